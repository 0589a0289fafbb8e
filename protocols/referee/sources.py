"""Where a dialogue's replies come from: its agents, a script, or an earlier run."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import BadInput, IllegalMove
from ..forking import Forkable, Frozen
from ..moves import Move
from .events import Ask, Conclusion, Made, Refusal, Request
from .messages import PASS, Ended, Failed, Floor, Invited, Ready, Recall, Reply, Say
from .referee import Referee

ANOTHER = "the log is not of this scenario"
Entry = Made | Refusal | Request | Conclusion
"""A record of an earlier run. Between two of them, everyone who was asked passed."""


class Agents(Frozen):
    """The usual source: every question is put to the agent that it is for."""

    def prompt(self, referee: Referee) -> Ask | None:
        """Return the next question that needs a reply, or else take the dialogue a step on."""
        return referee.question() or referee.proceed()

    def receive(self, referee: Referee, ask: Ask, reply: Reply) -> None:
        referee.receive(reply)


class Script(Frozen):
    """The moves of the meeting's script, in their order. The agents only listen."""

    def prompt(self, referee: Referee) -> Ask | None:
        dialogue, rest = referee.dialogue, referee.meeting.script or ()
        if invitation := referee.asked:
            return invitation
        if referee.number > len(rest):
            return referee.end(dialogue.conclude(scripted=True))
        move = rest[referee.number - 1]
        turn = move.turn or dialogue.turn_manager.turn_for(move)
        return Ask(move.speaker, Floor(referee.meeting.name, referee.number, turn), Say(move))

    def receive(self, referee: Referee, ask: Ask, reply: Reply) -> None:
        if ask.scripted:
            referee.impose(ask.scripted.move)
        else:
            referee.receive(reply)


class Likeness(NamedTuple):
    """How far a resumed dialogue is known to be like the earlier one."""

    same_draws: bool = True
    """Whether the floor goes round in the same order."""
    same_play: frozenset[str] = frozenset()
    """The agents that are sure to choose as they did, unless their beliefs have changed."""
    never_learnt: frozenset[str] = frozenset()
    """The agents whose moves were made by strategies that never learn."""


class Kept(Forkable, shared="_likeness", shallow="entries _rehearsing"):
    """The replies that one dialogue had in an earlier run.

    An agent that `rehearses` is offered the floor as it was then, for as long as it replies as it
    did, which restores its strategy's state. Any other is only asked to `Recall` its own moves.
    """

    def __init__(self, entries: Iterable[Entry], likeness: Likeness) -> None:
        self.entries = deque(entries)
        """The entries that have yet to happen again."""
        self._likeness = likeness
        self._rehearsing = set[str]()

    def prompt(self, referee: Referee) -> Ask | None:
        entry = self.entries[0]
        if (ask := referee.asked) and isinstance(ask.question, Invited):
            return ask
        if isinstance(entry, Conclusion) and entry.outcome.verdict == "cut-off":
            return referee.end(entry.outcome)
        if (ask := referee.question()) is None:
            if isinstance(entry, Made | Refusal):
                self._depart(entry.speaker, "it passes")
                return self._repeat(referee)
            return referee.proceed()
        is_due = self._is_due(referee, ask)
        # Under other draws the floor goes round in another order, so the passes are not known.
        if ask.agent in self._rehearsing and (is_due or self._likeness.same_draws):
            return ask
        if is_due:
            return self._repeat(referee)
        return ask if isinstance(ask.question, Ended) else referee.receive(PASS)

    def receive(self, referee: Referee, ask: Ask, reply: Reply) -> None:
        if isinstance(reply, Ready) and reply.rehearses:
            self._rehearsing.add(ask.agent)
        if isinstance(reply, Failed) and reply.rule and isinstance(ask.question, Recall | Floor):
            raise self.misfit(f"it breaks {reply.rule}: {reply.reason}")
        if isinstance(ask.question, Recall) and not isinstance(reply, Failed):
            self._make(referee)
        elif not isinstance(reply, Say):
            referee.receive(reply)
        elif ask.agent in self._rehearsing:
            self._compare(referee, ask, reply)
        else:
            referee.receive(PASS)

    def next_move(self) -> Move | None:
        return next((entry.move for entry in self.entries if isinstance(entry, Made)), None)

    def misfit(self, why: str) -> BadInput:
        """The error for a next move that this scenario could not have led to."""
        move = self.next_move()
        key = ("dialogues", move.dialogue) if move and move.dialogue else ()
        what = f"its move {move.number} is `{move}`" if move else "it has no more moves"
        return BadInput(f"{ANOTHER}: {what}, but {why}", key=key)

    def _is_due(self, referee: Referee, ask: Ask) -> bool:
        """Whether the next entry can be the reply to this question."""
        entry, question = self.entries[0], ask.question
        if isinstance(entry, Conclusion) or entry.speaker != ask.agent:
            return False
        if not isinstance(entry, Made):
            return True
        if entry.losses and entry.losses.after_silence and not referee.deliveries.after_silence:
            return False
        turn = entry.move.turn or referee.dialogue.turn_manager.turn_for(entry.move)
        return not isinstance(question, Floor) or question.turn == turn

    def _repeat(self, referee: Referee) -> Ask | None:
        """Have the next entry happen, with no strategy asked."""
        match entry := self.entries[0]:
            case Made(move):
                checked = self._checked(referee, move)._replace(dialogue=referee.meeting.name)
                if move.speaker not in referee.meeting.guests:
                    return self._make(referee)
                may_have_learnt = move.speaker not in self._likeness.never_learnt
                return Ask(move.speaker, Recall(checked, may_have_learnt))
            case Refusal():
                referee.refuse(entry.speaker, entry.rule)
            case Request():
                opening = referee.meeting.openings.get(entry.opens)
                act = (opening and opening.act) or ""
                referee.receive(Say(Move(entry.speaker, act, dialogue=entry.opens)))
            case Conclusion():
                pass
        self.entries.popleft()
        return None

    def _compare(self, referee: Referee, ask: Ask, reply: Say) -> None:
        """Go on with a rehearsing agent's move if the earlier run may have had it."""
        entry, move, question = self.entries[0], reply.move, ask.question
        is_due = self._is_due(referee, ask)
        if move.dialogue in (None, referee.meeting.name):
            turn = question.turn if isinstance(question, Floor) else move.turn
            try:
                checked = referee.dialogue.check(move._replace(turn=turn))
            except IllegalMove:
                is_excused = not referee.deliveries.has_heard(ask.agent, referee.number - 1)
                kind = Refusal if is_excused else None
            else:
                kept = is_due and isinstance(entry, Made) and self._checked(referee, entry.move)
                if checked == kept:
                    return self._make(referee)
                kind = None
        else:
            kind = Request
        if kind is None:
            return self._depart(ask.agent, f"it says `{move}`")
        referee.receive(reply)
        if is_due and isinstance(entry, kind):
            self.entries.popleft()
        return None

    def _make(self, referee: Referee) -> None:
        made = self.entries.popleft()
        assert isinstance(made, Made)
        referee.impose(made.move, made.losses)

    def _checked(self, referee: Referee, move: Move) -> Move:
        try:
            return referee.dialogue.check(move)
        except IllegalMove as refusal:
            raise self.misfit(f"it breaks {refusal.rule}: {refusal.reason}") from None

    def _depart(self, agent: str, how: str) -> None:
        """The agent does not reply as it did, so its strategy is asked no more."""
        if agent in self._rehearsing and agent in self._likeness.same_play:
            raise self.misfit(f"{agent} would not have let it come to that, as {how}")
        self._rehearsing.discard(agent)


Source = Agents | Script | Kept
