"""The rules of a hidden-profile dialogue."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..errors import BadInput, IllegalMove
from ..explain.narration import Narrator, few, listed
from ..explain.text import counted
from ..logic.defeasible import Belief, read_beliefs, read_literal
from ..logic.defeasible.language.reading import ground
from ..moves import Effect, Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from ..turns import Turns
from .task import Task, TaskSettings

_ACTS = ("ask", "tell", "vote", "pass")


class HiddenProfile(Protocol, shallow="asked told votes _public"):
    """`hidden-profile`: the agents ask and tell in turn until all pass, and then vote unseen.

    The rules only count. What follows from the facts is for each agent to work out.
    """

    name = "hidden-profile"
    logic = "defeasible"
    Settings = TaskSettings
    replies: Mapping[str, Collection[str]] = dict.fromkeys(_ACTS, _ACTS)
    ends_in_silence = False
    verdicts = ("chosen", "undecided")
    terms: Mapping[str, str] = {
        "ask": "Asks the others for a fact that a shared rule mentions.",
        "tell": "Makes one of the speaker's own facts known to all, whether asked for or not.",
        "pass": "Says nothing in this turn. Once all have passed in a row, the vote begins.",
        "vote": "Casts the speaker's vote for one option, which the others do not see.",
        "chosen": "One option had more votes than any other.",
        "undecided": "No option had more votes than every other.",
    }
    forces: Mapping[str, str] = {"ask": "Pure Questioning"}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.settings: TaskSettings = setup.settings
        self.task = task = Task(setup)
        self.topic = task.topic
        self.asked: dict[str, Move] = {}
        """Each fact that was asked for, with the move that asked."""
        self.told: dict[Belief, Move] = {}
        """Each fact that was told, with the move that told it."""
        self.votes: dict[str, str | None] = {}
        """Each vote so far. An agent's copy has None for all but its own, as for an abstention."""
        self._public = {belief.head for belief in task.shared if belief.is_fact}
        self._passes = 0

    @property
    def is_voting(self) -> bool:
        """Whether the discussion is over."""
        return self._passes == len(self.participants)

    def is_public(self, fact: str) -> bool:
        """Whether a fact, without its level, was shared from the start or has been told."""
        return fact in self._public

    def tells_left(self, agent: str) -> int:
        """How many more facts an agent may tell."""
        return self.settings.budget - sum(m.speaker == agent for m in self.told.values())

    def asks_left(self, agent: str) -> int:
        """How many more questions an agent may ask."""
        return self.settings.asks - sum(m.speaker == agent for m in self.asked.values())

    def objection(self, turns: Turns) -> str | None:
        if turns.backtracking and turns.take_turns is True and turns.moves_per_turn == 1:
            return None
        return "the agents move once each in turn, and may answer any earlier question"

    def read(self, act: str, content: object) -> Any:
        if act == "pass":
            if content is not None:
                raise BadInput("`pass` has no content")
            return None
        if not isinstance(content, str):
            raise BadInput(f"`{act}` needs {'an option' if act == 'vote' else 'a fact'}")
        if act == "tell":
            facts = read_beliefs(content, self.setup.limits, edition=self.setup.edition)
            if len(facts) != 1 or not facts[0].is_fact:
                raise BadInput("`tell` takes one fact")
            return ground(facts[0])
        if act == "vote" and content in self.settings.options:
            return self.task.choices[self.settings.options.index(content)]
        return read_literal(content, edition=self.setup.edition)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        """The target: for a fact, the question that asked for it, and else the move before."""
        question = self.asked.get(move.content.head) if move.act == "tell" else None
        return question.number if question else move.number - 1 or None, move.hearers

    def check(self, move: Move) -> None:
        speaker, act = move.speaker, move.act
        fact = move.content.head if act == "tell" else move.content
        if len(move.hearers) < len(self.participants) - 1:
            raise IllegalMove("hidden.hearers", "every move is made to the whole group")
        if act == "vote" and not self.is_voting:
            raise IllegalMove("hidden.vote.early", "the vote begins once all have passed in a row")
        if act == "vote" and move.content not in self.task.choices:
            raise IllegalMove("hidden.vote.option", f"vote for {' or '.join(self.task.choices)}")
        if act in ("ask", "tell") and self.is_voting:
            raise IllegalMove("hidden.closed", "the discussion is over, and it is time to vote")
        if act == "ask" and not self.asks_left(speaker):
            raise IllegalMove("hidden.ask.budget", f"{speaker} may ask no more questions")
        if act == "ask" and fact not in self.task.premises:
            raise IllegalMove("hidden.ask.premise", f"no shared rule needs the fact `{fact}`")
        if act == "ask" and (fact in self.asked or self.is_public(fact)):
            raise IllegalMove("hidden.repeated", f"`{fact}` is already known or asked for")
        if act == "tell" and not self.tells_left(speaker):
            raise IllegalMove("hidden.tell.budget", f"{speaker} may tell no more facts")
        if act == "tell" and self.is_public(fact):
            raise IllegalMove("hidden.repeated", f"`{fact}` is already known to all")

    def apply(self, move: Move) -> Effect:
        if self.is_voting:
            self.votes[move.speaker] = move.content
            self.finished = len(self.votes) == len(self.participants)
            return Effect()
        self._passes = self._passes + 1 if move.act == "pass" else 0
        if move.act == "ask":
            self.asked[move.content] = move
        elif move.act == "tell":
            self.told[move.content] = move
            self._public.add(move.content.head)
        return Effect(commits=self.beliefs_in(move))

    def heard_as(self, move: Move, hearer: str) -> Move:
        return move._replace(content=None) if move.act == "vote" else move

    def given(self) -> Iterable[str]:
        return self.task.shared

    def beliefs_in(self, move: Move) -> Iterable[str]:
        return [move.content] if move.act == "tell" else []

    def claims_in(self, move: Move) -> Iterable[str]:
        return ()

    def options(self, speaker: str, beliefs: Any, heard: Sequence[Move]) -> Iterator[Move]:
        """Every fact that the speaker holds or could ask for, whether or not it would matter."""
        if self.is_voting:
            yield from (Move(speaker, "vote", choice) for choice in self.task.choices)
        else:
            held = {fact.head for fact in beliefs}
            yield from (Move(speaker, "tell", fact) for fact in beliefs)
            yield from (Move(speaker, "ask", p) for p in self.task.premises if p not in held)
        yield Move(speaker, "pass")

    def outcome(self) -> Outcome:
        tally = Counter(filter(None, self.votes.values()))
        most = max(tally.values(), default=0)
        leaders = [choice for choice in tally if tally[choice] == most]
        details = {"votes": {agent: vote for agent, vote in self.votes.items() if vote}}
        if len(leaders) == 1:
            reason = f"{leaders[0]} has {most} of {counted(tally.total(), 'vote')}."
            return Outcome("chosen", reason, leaders[0], details=details)
        reason = f"{listed(leaders)} have {counted(most, 'vote')} each."
        return Outcome("undecided", reason if tally else "Nobody has voted.", details=details)

    def explain(self, outcome: Outcome, words: Narrator, /) -> Iterator[str]:
        def telling(fact: Belief) -> str:
            move, question = self.told[fact], self.asked.get(fact.head)
            said = f"answered {question.speaker}" if question else "volunteered"
            return f"In move {move.number}, {move.speaker} {said} that {words.clause(fact)}."

        if outcome.claim:
            yield f"The group decided that {words.clause(outcome.claim)}."
        else:
            yield "The group decided nothing, since no option had more votes than every other."
        for choice in dict.fromkeys(self.votes.values()):
            voters = listed(agent for agent, vote in self.votes.items() if vote == choice)
            vote = f"The vote that {words.clause(choice)}" if choice else "No vote"
            yield f"{vote} came from {voters}."
        yield from few(list(self.told), telling, "fact") if self.told else ["Nobody told a fact."]
        if unanswered := sum(not self.is_public(fact) for fact in self.asked):
            yield f"{counted(unanswered, 'question')} went unanswered."
