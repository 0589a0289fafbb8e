"""The conduct of one dialogue: who is asked what, what a reply does, and who is told."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Self

from ..protocols import AgentFailed, Dialogue, IllegalMove, LimitReached, Move, Outcome
from ..protocols.dialogue import check_speaker
from ..protocols.forking import Forkable
from ..protocols.limits import Budget
from ..protocols.outcomes import stopped_by
from .family import Family, Offer
from .messages import Ended, Failed, Floor, Heard, Opened, Pass, Question, Refused, Reply, Say
from .offers import Offers
from .post import Losses, Post

Fault = IllegalMove | AgentFailed | LimitReached
"""What stops a dialogue."""
_VALUES = (
    "family seated opening script outcome limit offered asked _floor _refusal _refused _leaving"
)


class _AgentAtLimit(LimitReached):
    """A limit that an agent has reported, in its own words."""

    def __str__(self) -> str:
        return self.advice


def refuse_request(move: Move, _origin: object) -> None:
    """Refuse an agent's request to open a dialogue that does not wait for one."""
    reason = f"only an `on_demand` dialogue can be opened from another, and {move.dialogue} is not"
    raise IllegalMove("society.elsewhere", reason)


class Conduct(Forkable, shared=_VALUES, shallow="moves notices _told"):
    """The referee's side of one dialogue, as plain state that does no input or output.

    Put the `question` to the `speaker`, and pass the reply to `answer`. When there is no question,
    call `proceed`. Hand on the `notices` as they gather, and go on until there is an `outcome`.
    """

    def __init__(
        self,
        dialogue: Dialogue,
        family: Family,
        seed: int,
        seated: Mapping[str, bool],
        name: str | None = None,
    ) -> None:
        self.dialogue, self.family, self.name = dialogue, family, name
        self.seated: Mapping[str, bool] = seated
        """Who is told of the moves, and whether each may repeat them elsewhere."""
        self.opening: Opened | None = Opened(name)
        """The notice that it begins, until that has been given."""
        self.request: Callable[[Move, Any], None] = refuse_request
        """Takes a move that is meant to open another dialogue, and this one."""
        self.script: Sequence[Move] | None = None
        self.network: Post | None = None
        self.budget = Budget(dialogue.state.setup.limits, "moves")
        """The dialogues of a society share one."""
        self.moves: list[Move] = []
        self.notices: list[tuple[str, Opened | Heard]] = []
        self.outcome: Outcome | None = None
        self.limit: LimitReached | None = None
        self.speaker = ""
        """Who has the floor, or last had it."""
        self.has_turn = False
        """A society's referee sets this. Opening, ending, a move or a request clears it."""
        self.may_fork = False
        """Set this before the first question if it will be forked. It makes each move dearer."""
        self._deliveries = Budget(dialogue.state.setup.limits, "deliveries")
        self._told = dict.fromkeys(dialogue.state.participants, 0)
        self.offered = Offer("", 0)
        """The latest offer of the floor."""
        self._floor: Floor | None = None
        self.asked: Question | None = None
        """The question that awaits its reply."""
        self._refusal: IllegalMove | None = None
        self._refused: tuple[Move, ...] = ()
        self._leaving: tuple[str, ...] | None = None
        """Once the dialogue is over, who has yet to be told so."""
        self._offers = Offers(self.family, Random(f"{seed} floor"))

    # A playthrough drives a lone dialogue as it drives a society's referee, which has these too.

    @property
    def current(self) -> Self:
        return self

    def due(self) -> Self | None:
        return None if self.outcome else self

    def standing(self) -> Outcome:
        """The outcome, were the dialogue to end now."""
        return self.outcome or self.dialogue.outcome()

    def question(self) -> Question | None:
        """What to ask the speaker. It stays the same until it is answered."""
        if self.asked is None and not self.opening:
            if self._leaving:
                self.speaker, self.asked = self._leaving[0], Ended(self.name)
            elif self._leaving is None and self.script is None and (offer := self._next_offer()):
                self.offer(offer)
        return self.asked

    def answer(self, reply: Reply) -> Move | None:
        """Take the speaker's reply, and return the move that it has made, if any."""
        if isinstance(reply, Failed):
            raise self._fault(reply)
        move = reply.move if isinstance(reply, Say) else None
        if isinstance(self.asked, Refused):
            self._note_refusal(self.asked.rule)
            # Over a lossy link anyone can be mistaken, so one that insists only loses the floor.
            move = None if self.network and move in self._refused else move
        if move is None:
            self.asked, self._leaving = None, self._leaving and self._leaving[1:]
        elif self._leaving:
            self.request(move, self)
        else:
            check_speaker(move, self.speaker)
            if move.dialogue in (None, self.name):
                return self._try(move)
            self.request(move, self)
            self.new_round()
        return None

    def proceed(self) -> Move | None:
        """With nobody to ask: begin, make the script's next move, or go toward the end."""
        state = self.dialogue.state
        if opened := self.opening:
            self.opening, self.has_turn = None, False
            self.notices += [(name, opened) for name in self.seated]
        elif self.adjourned:
            self.end(self.conclude())
        elif move := self.scripted:
            self.speaker = move.speaker
            self.budget.spend()
            return self.make(self.dialogue.check(move))
        elif self.script is not None or state.finished or state.ends_in_silence:
            self.adjourn()
        else:
            self.asked = self._floor  # A playthrough may yet give it a move.
            raise AgentFailed(self.speaker, 0, "it made no move where one was needed")
        return None

    def make(self, move: Move) -> Move:
        """Apply and send a move that has passed `check`. Return it as the run will hold it."""
        dialogue = self.dialogue
        if len(move.hearers) > 1:  # `limits.moves` bounds the others.
            self._deliveries.spend(len(move.hearers))
        self.new_round()
        move = dialogue.apply(move)
        named = move if self.name is None else move._replace(dialogue=self.name)
        self.moves.append(move)
        self.send(named, dialogue.deliveries(named))
        return named

    def stop(self, fault: Fault) -> None:
        """A limit cuts the dialogue off. Any other fault is completed and raised."""
        if isinstance(fault, LimitReached):
            self.limit = fault
            return self.end(self._cut_off(fault))
        fault.number = self.dialogue.turn_manager.moves + 1
        if isinstance(fault, IllegalMove):
            fault.speaker = self.speaker
        if self.name is not None:
            fault.reason += f" (in the dialogue {self.name})"
        self._note_fault(fault)
        raise fault

    def reseed(self, seed: int) -> None:
        """Draw anew from here on. Whoever has the floor keeps it."""
        self._offers = Offers(self.family, Random(f"{seed} floor"))
        if self.network:
            self.network.reseed(seed)
        if isinstance(self.asked, Floor):
            self.asked = None
            self.pass_to(self.offered)

    @property
    def scripted(self) -> Move | None:
        """The script's next move."""
        script, made = () if self.opening or self.adjourned else self.script or (), len(self.moves)
        return script[made] if made < len(script) else None

    @property
    def adjourned(self) -> bool:
        """Whether nothing more will be said, though the agents may have yet to be told."""
        return self._leaving is not None

    def has_heard_all(self, agent: str) -> bool:
        return self._told[agent] == len(self.moves)

    def draws(self) -> object:
        """The state of the draws for the floor."""
        return self._offers.draws()

    def offer(self, offer: Offer) -> None:
        """Give someone the floor."""
        self.speaker, self.offered, self._refused = offer.speaker, offer, ()
        number = self.dialogue.turn_manager.moves + 1
        self.asked = self._floor = Floor(self.name, number, offer.turn, offer.silence, offer.lull)

    def pass_to(self, wanted: tuple[Any, ...]) -> None:
        """Have everyone pass until an offer that begins so. If none comes, make it all the same."""
        while isinstance(self.question(), Floor | Refused):
            if self.offered[: len(wanted)] == wanted:
                return
            self.answer(Pass())
        self.offer(Offer(*wanted))

    def new_round(self) -> None:
        """Offer the floor from the start again."""
        self._offers.end(self.dialogue)
        self.asked = self._floor = None
        self.has_turn = False

    def send(self, move: Move, deliveries: Iterable[tuple[str, Move]]) -> None:
        """Send the latest move on its way, and give notice of what now arrives."""
        if self.network:
            reliable = move.act in self.dialogue.state.reliable_acts
            self._note_move(self.network.send(move, deliveries, reliable))
            self._arrive(self.network.links.tick())
            return
        self._note_move(None)
        whole = Heard(move)
        for name, heard in deliveries:
            if name in self.seated:
                self._told[name] += heard is move
                self.notices.append((name, whole if heard is move else Heard(heard)))

    def adjourn(self) -> None:
        """Let the late moves arrive, and then tell each agent that the dialogue is over."""
        self._await_late_moves()
        self.asked, self._leaving = None, () if self.script is not None else tuple(self.seated)

    def conclude(self) -> Outcome:
        """The outcome, now that nothing more will be said."""
        return self.dialogue.conclude(scripted=self.script is not None)

    def end(self, outcome: Outcome) -> None:
        self.outcome, self.has_turn = outcome, False

    def _next_offer(self) -> Offer | None:
        if self.dialogue.state.finished:
            return None
        offer = self._offers.next(self.dialogue, self.may_fork)
        # Delay is counted in moves, so without this a silence would turn it into loss.
        if (offer is None or offer.silence or offer.lull) and self._await_late_moves():
            self._offers.end(self.dialogue)
            return self._next_offer()
        return offer

    def _try(self, move: Move) -> Move | None:
        """An agent that has missed moves may choose again. Any other has broken the rule."""
        self.budget.spend()  # A refused move counts too, so that no agent can try for ever.
        try:
            turn = self.offered.turn
            checked = self.dialogue.check(move if move.turn == turn else move._replace(turn=turn))
        except IllegalMove as refusal:
            if self.has_heard_all(self.speaker):
                raise
            self._refusal, self._refused = refusal, (*self._refused, move)
            self.asked = Refused(self.name, refusal.rule)
            return None
        return self.make(checked)

    def _fault(self, failed: Failed) -> Fault:
        if failed.limit:
            return _AgentAtLimit(failed.limit, 0, failed.reason)
        if not failed.rule:
            return AgentFailed(self.speaker, 0, failed.reason)
        # An agent that could have known better has broken the rule that it was refused by.
        refusal = self._refusal if isinstance(self.asked, Refused) else None
        return refusal or IllegalMove(failed.rule, failed.reason)

    def _await_late_moves(self) -> bool:
        """Return whether there were any."""
        if not (self.network and self.network.links.in_flight):
            return False
        self.network.after_silence = True
        self._arrive(self.network.links.flush())
        return True

    def _arrive(self, arrivals: Iterable[tuple[str, Move, bool]]) -> None:
        for name, heard, whole in arrivals:
            if name in self.seated:
                # An agent that has taken in a move out of its order may be mistaken ever after.
                self._told[name] += whole and self._told[name] == heard.number - 1
                self.notices.append((name, Heard(heard)))

    def _cut_off(self, limit: LimitReached) -> Outcome:
        return stopped_by(limit)

    def _note_move(self, losses: Losses | None) -> None:
        """For a subclass that keeps a record: the latest move stands."""

    def _note_refusal(self, rule: str) -> None:
        """Likewise, a move was refused over what its speaker had missed."""

    def _note_fault(self, fault: IllegalMove | AgentFailed) -> None:
        """Likewise, the speaker has failed."""
