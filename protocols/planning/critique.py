"""The plan critique protocol (Medellin-Gasque et al., Section 4)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import JsonValue

from ..errors import BadInput, IllegalMove, suggestion
from ..explain.narration import Narrator
from ..explain.tables import Table
from ..moves import Effect, Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from ..turns import Turns
from . import explaining
from .beliefs import Belief, World, read_conditions
from .case import Case, contradictory
from .catalogue import CATALOGUE
from .proposal import Proposal
from .questions import CriticalQuestion
from .record import Critique, Exchange, outcome_of, survivors
from .settings import PlanSettings
from .utterances import Evidence, Query, read_evidence, read_proposal, read_query, write


class PlanCritique(Protocol, shared="catalogue", nested="conceded"):
    """`plan-critique`: each agent proposes until a plan survives, and the second then selects."""

    name = "plan-critique"
    verdicts = ("selected", "no-agreement")
    Settings = PlanSettings
    replies = {  # noqa: RUF012
        "propose": ("question", "accept"),
        "question": ("answer", "retract", "propose", "swap", "select"),
        "answer": ("concede",),
        "concede": (),
        "retract": (),
        "accept": ("swap", "select"),
        "swap": ("propose", "select"),
        "select": (),
    }
    turns = Turns.model_construct(moves_per_turn="unlimited")
    forces = {**Protocol.forces, "concede": "Agreeing"}  # noqa: RUF012
    ends_in_silence = False
    terms = explaining.TERMS
    closing_acts = ("accept", "swap", "select")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._two_agents()
        self.goal = tuple(dict.fromkeys(read_conditions(setup.topic, setup.edition)))
        """The topic, as the literals that both agents want."""
        if literal := contradictory(self.goal):
            raise BadInput(f"the goal holds both `{literal}` and its complement")
        self.topic = " & ".join(self.goal)
        settings: PlanSettings = setup.settings or PlanSettings()
        own = {question.id: question.question() for question in settings.questions}
        self.catalogue: Mapping[str, CriticalQuestion] = {**CATALOGUE, **own}
        """Every question that may be asked, by its id."""
        self.swapped = False
        """Whether the opener has handed over, so that the other agent proposes."""
        self.critiques: list[Critique] = []
        """Each proposal so far, with the questions that were put to it."""
        self.proposed: set[str] = set()
        """The plans that the present proponent has tried."""
        self.conceded: dict[str, set[Belief]] = {name: set() for name in setup.participants}
        """The beliefs that each agent has given up in the face of better evidence."""
        self.answered = Counter[tuple[str, bool]]()
        """The count of answered questions, by their category and whether they defeated a plan."""
        self.due: tuple[str, ...] = ("propose", "swap")
        """The acts that may come next."""
        self._counter_proposals = settings.counter_proposals
        self._latest: dict[str, int] = {}

    @property
    def speaker(self) -> str:
        """The agent whose move is due."""
        proponent = self.participants[1 if self.swapped else 0]
        return self._other(proponent) if self.due[0] in ("question", "concede") else proponent

    @property
    def query(self) -> Query:
        """The latest question."""
        return next(reversed(self.critiques[-1].asked))

    @property
    def best(self) -> str | None:
        """The surviving plan that would be selected now, if there is one."""
        return next((critique.proposal.plan for critique in survivors(self.critiques)), None)

    def objection(self, turns: Turns) -> str | None:
        moves = turns.moves_per_turn
        roomy = moves == "unlimited" or (isinstance(moves, int) and moves > 2 and not turns.exactly)
        if turns.backtracking and roomy and isinstance(turns.take_turns, bool):
            return None
        return "it needs backtracking, no turn function, and turns of one to three moves"

    def may_speak(self, participant: str) -> bool:
        return participant == self.speaker

    def read(self, act: str, content: object) -> Any:
        if act == "propose":
            return read_proposal(content, self.setup)
        if act == "answer":
            return read_evidence(content, self.setup)
        if act == "question":
            query = read_query(content, self.setup)
            question = self.catalogue.get(query.question)
            return replace(query, wording=question.wording) if question else query
        if content is not None and act in ("concede", "swap"):
            raise BadInput(f"`{act}` takes no content")
        if not isinstance(content, str | None):
            raise BadInput(f"`{act}` takes the name of a plan")
        return content

    def write(self, content: Any) -> JsonValue:
        return write(content)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        # This cannot wait for `check`, since a move out of place has no target to fill in.
        if move.speaker != self.speaker or move.act not in self.due:
            awaited = f"{self.speaker} must now {' or '.join(self.due)}"
            raise IllegalMove(f"planning.{move.act}.out-of-place", awaited)
        target = self._latest.get(self._other(move.speaker))
        if move.act in ("question", "accept"):
            target = self.critiques[-1].number
        if move.target not in (None, target):
            raise IllegalMove("planning.target", f"it must reply to move {target or 'none'}")
        return target, move.hearers

    def check(self, move: Move) -> None:
        act, content = move.act, move.content
        if act == "propose":
            self._check_proposal(content)
        elif act == "question":
            self._check_query(content)
        elif act == "answer":
            self._check_answer(content)
        elif act == "select" and content != self.best:
            raise IllegalMove("planning.select.not-best", f"the choice is {self.best or 'no plan'}")
        elif act in ("accept", "retract") and content != (plan := self.critiques[-1].proposal.plan):
            raise IllegalMove(f"planning.{act}.not-open", f"the open proposal is {plan}")

    def apply(self, move: Move) -> Effect | None:
        act, content, speaker = move.act, move.content, move.speaker
        self._latest[speaker] = move.number
        if act == "propose":
            self.critiques.append(Critique(content, speaker, self._other(speaker), move.number))
            self.proposed.add(content.plan)
            self.due = ("question", "accept")
            return Effect([f"do {content.plan}"])
        if act == "swap":
            self.swapped, self.proposed = True, set()
            self._await_proposal()
        elif act == "select":
            self.finished = True
        else:
            return self._examine(self.critiques[-1], move)
        return None

    def outcome(self) -> Outcome:
        return outcome_of(self.critiques)

    def explain(self, outcome: Outcome, words: Narrator) -> Iterable[str]:
        return explaining.explain(self.critiques, self.topic, outcome, words)

    def says_something(self, move: Move) -> bool:
        """Whether it is more than a swap, a question that finds no fault, or a reply to that."""
        if move.act == "question":
            return bool(move.content.fault)
        if move.act in ("answer", "concede"):
            return bool(move.content or move.lost)
        return move.act != "swap"

    def tables(self, outcome: Outcome) -> list[Table]:
        return [explaining.comparison(self.critiques)] if self.critiques else []

    def caption(self, text: str) -> str:
        code, _, question = text.partition("] ")
        return question if question and code.removeprefix("[") in self.catalogue else text

    def who_won(self) -> str | None:
        return next((critique.proponent for critique in survivors(self.critiques)), None)

    def beliefs_in(self, move: Move) -> Iterable[str]:
        content = move.content
        if isinstance(content, Proposal):
            return (*(belief for belief in content.outline if belief.items), *content.premises)
        if isinstance(content, Query):
            return content.grounds
        return content if isinstance(content, Evidence) else ()

    def _other(self, agent: str) -> str:
        return self.participants[1 - self.participants.index(agent)]

    def _examine(self, critique: Critique, move: Move) -> Effect:
        plan = f"do {critique.proposal.plan}"
        if move.act == "question":
            critique.asked[move.content] = None
            self.due = ("answer",)
            return Effect(move.content.grounds, depth=1)
        if move.act == "answer":
            critique.exchanges.append(exchange := Exchange(self.query, move.content))
            self.answered[self.catalogue[self.query.question].category, exchange.stands] += 1
            self.due = ("retract",) if exchange.stands else ("concede",)
            return Effect(move.content, depth=1)
        if move.act == "accept":
            critique.status = "accepted"
            self.due = ("select",) if self.swapped else ("swap",)
            return Effect([plan])
        exchange = critique.exchanges[-1]
        if move.act == "concede":
            self.conceded[move.speaker].update(exchange.overturned)
            self.due = ("question", "accept")
            return Effect(retracts=exchange.overturned, depth=1)
        critique.status = "retracted"
        self._await_proposal()
        grounds = exchange.query.grounds
        beaten = [b for b in exchange.answer if any(ground.overturns(b) for ground in grounds)]
        # A plan of the same name may have been accepted from the other side.
        return Effect(retracts=beaten if self.best == move.content else [plan, *beaten])

    def _await_proposal(self) -> None:
        may_propose = not self.swapped or len(self.proposed) < self._counter_proposals
        closing = "select" if self.swapped else "swap"
        self.due = ("propose", closing) if may_propose else (closing,)

    def _check_proposal(self, proposal: Proposal) -> None:
        if proposal.plan in self.proposed:
            raise IllegalMove("planning.propose.repeated", f"{proposal.plan} was proposed before")
        if not {*self.goal} <= {*proposal.goal}:
            raise IllegalMove("planning.propose.off-topic", f"the goal must include {self.topic}")

    def _check_query(self, query: Query) -> None:
        critique, name = self.critiques[-1], query.question
        proposal = critique.proposal
        if (question := self.catalogue.get(name)) is None:
            reason = f"there is no question `{name}`{suggestion(name, self.catalogue)}"
            raise IllegalMove("planning.question.unknown", reason)
        if query.element not in proposal.elements[question.about]:
            reason = f"the open proposal has no {question.about} `{query.element}`"
            raise IllegalMove("planning.question.off-topic", reason)
        if query in critique.asked:
            raise IllegalMove("planning.question.repeated", "it was asked of this proposal before")
        if query.grounds and not query.fault:
            raise IllegalMove("planning.question.unfounded", "it gives grounds, but no fault")
        # A user's test is left out here, because a replay does not have it.
        test = question.test if name in CATALOGUE and query.fault else None
        if test and not any(test(Case(proposal, World(query.grounds)), query.element)):
            raise IllegalMove("planning.question.unfounded", "its grounds show no such fault")

    def _check_answer(self, evidence: Evidence) -> None:
        grounds, claims = World(self.query.grounds), self.critiques[-1].proposal.claims
        for belief in evidence:
            if not ((ground := grounds.get(*belief.key)) and belief.contradicts(ground)):
                reason = f"`{belief}` contradicts none of the question's grounds"
                raise IllegalMove("planning.answer.off-topic", reason)
            if (claim := claims.get(*belief.key)) and belief.contradicts(claim):
                reason = f"`{belief}` contradicts the proposal"
                raise IllegalMove("planning.answer.inconsistent", reason)
