"""Warrant inquiry (Black & Hunter, Defs. 27 to 30)."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from pydantic import StrictBool

from ..errors import BadInput, IllegalMove, LimitReached
from ..explain.narration import Narrator
from ..explain.text import counted
from ..explain.trees import Tree
from ..logic.defeasible import Argument, Belief, Rule, read_literal
from ..logic.defeasible.delp.forest import uses_any, whole_forest
from ..logic.defeasible.delp.lines import LineOpening
from ..logic.defeasible.delp.marking import Marking
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.language.unification import match
from ..logic.defeasible.public.follow_ups import threats
from ..logic.defeasible.search.program import Program
from ..logic.syntax.literals import complement
from ..moves import Move
from ..outcomes import Outcome
from ..protocol import Setup
from . import explaining
from .nesting import Inquiry, InquirySettings

_READABLE = 40


class WarrantSettings(InquirySettings):
    both_sides: StrictBool = False
    """Whether the topic's complement is settled too."""


class WarrantInquiry(Inquiry, shallow="_changes", nested="threats"):
    """`warrant-inquiry`: the agents find out together whether a literal is warranted."""

    name = "warrant-inquiry"
    Settings = WarrantSettings
    enquiry = explaining.enquiry
    verdicts = ("warranted", "defeated", "no-argument")
    terms = explaining.TERMS

    def __init__(self, setup: Setup) -> None:
        topic = read_literal(setup.topic, general=setup.edition > 2, edition=setup.edition)
        super().__init__(setup, Rule(topic))
        self.claim = topic
        """The topic, as a literal. If it has variables, each of its instances is to be decided."""
        if self.topic.general and (setup.as_published or setup.settings.both_sides):
            other = "as_published" if setup.as_published else "both_sides"
            raise BadInput(f"a topic with variables cannot go with `{other}`", key=("topic",))
        self.root: Argument | None = None
        """As published, the one argument examined (Def. 27). By default all are."""
        self.sides = (self.claim, complement(self.claim))[: 1 + setup.settings.both_sides]
        """The claims that the dialogue sets out to decide."""
        if setup.settings.both_sides and not self.repaired:
            reason = "as published, an inquiry examines one argument for the topic, and no more"
            raise BadInput(reason, key=("both_sides",))
        self.contested += self.sides
        self.follow_ups.update(self.sides[1:])
        self.threats: dict[str, list[Rule]] = {}
        """For each public literal, the ways in which strict rules could make others attack it."""
        self._attackers: set[str] = set()
        self._compiled: Program | None = None
        self._changes: dict[frozenset[Belief], bool] = {}
        if not self.semantics.has_lines:
            # Nobody asserts what is certain, and yet strict rules may justify its complement too.
            self._contest([complement(one) for one in self.follow_ups.answers(topic)])

    @property
    def awaits_root(self) -> bool:
        """As published, whether the first argument for the topic has yet to be asserted."""
        return not self.repaired and self.root is None

    def check_assertion(self, argument: Argument) -> None:
        if not (self.awaits_root and self.at_top and argument.claim == self.claim):
            super().check_assertion(argument)

    def is_contested(self, literal: str) -> bool:
        return literal in self._attackers or (self._is_at_issue(literal) and self.root is None)

    def outcome(self) -> Outcome:
        if self.awaits_root:
            return Outcome("no-argument", f"No argument for {self.claim} was asserted.")
        return self.outcome_from(self.public)

    def outcome_from(self, *beliefs: Index) -> Outcome:
        """The outcome that these beliefs would give, taken together."""
        if self.topic.general:
            return _all_together(self.claim, self.answers_from(*beliefs))
        outcome = self._outcome_for(self.claim, self.program(*beliefs))
        if outcome.claim or len(self.sides) == 1:
            return outcome
        # The verdict stays one on the topic, so that `warranted` never means its opposite.
        other = self._outcome_for(self.sides[1], self.program(*beliefs))
        reason, trees = f"{outcome.reason} {other.reason}", (*outcome.trees, *other.trees)
        details = {"instead": other.claim} if other.claim else {}
        return replace(other, verdict=outcome.verdict, reason=reason, trees=trees, details=details)

    def answers_from(self, *beliefs: Index) -> dict[str, Outcome]:
        """The outcome for each instance of the topic that these beliefs give an argument for."""
        # An answer may be about someone who is named in no belief, but only in an offer.
        limits, ground = self.setup.limits, self.ground
        whole = Program(*beliefs, limits=limits, ground=ground, about=self.claim, named=self.named)
        found = {one: self._outcome_for(one, whole.afresh()) for one in whole.answers(self.claim)}
        return {one: found[one] for one in sorted(found) if found[one].verdict != "no-argument"}

    def forest(self, nodes: int | None = None) -> tuple[Tree, ...]:
        if self.awaits_root:
            return ()
        program = self.program(self.public)
        if self.root:
            return whole_forest(program, self._roots(program, self.claim), nodes)
        forests = (self.semantics.forest(program, one, nodes) for one in self._claims(program))
        return tuple(tree for forest in forests for tree in forest)

    def trees(self) -> tuple[Tree, ...]:
        try:
            return self.forest(_READABLE)
        except LimitReached:
            return super().trees()

    def explain(self, outcome: Outcome, words: Narrator) -> Iterable[str]:
        if self.topic.general:
            return explaining.explain_answers(self, self.answers_from(self.public), words)
        return explaining.explain(self, outcome, words, self.sides, self.root)

    def position(self, moves: Sequence[Move]) -> Hashable:
        return super().position(moves), self.root

    def _is_at_issue(self, literal: str) -> bool:
        return literal in self.sides or (
            self.topic.general and match(self.claim, literal) is not None
        )

    def _claims(self, program: Program) -> Sequence[str]:
        return sorted(program.answers(self.claim)) if self.topic.general else self.sides

    def _outcome_for(self, claim: str, program: Program) -> Outcome:
        if self.root:
            decision = Marking(program, self._roots(program, claim))
        else:
            decision = self.semantics.decide(program, claim, every_instance=not self.extended)
        program.close()
        warrant = tuple(filter(None, [decision.warrant]))
        won = claim if decision.won else None
        return Outcome(decision.verdict, decision.reason, won, None, warrant, decision.trees)

    def _roots(self, program: Program, claim: str) -> LineOpening:
        return LineOpening(program.node(claim), within=self.root.support if self.root else None)

    def _check_unasked(self, argument: Argument) -> None:
        if not self.at_top:
            super()._check_unasked(argument)
        if self.awaits_root or not self._changes_forest(argument):
            reason = "it would not change the dialectical trees of the topic"
            raise IllegalMove("inquiry.assert.off-topic", reason)

    def _changes_forest(self, argument: Argument) -> bool:
        if self.repaired and self._is_at_issue(argument.claim):
            return True
        if not self.semantics.has_lines:
            return self.is_contested(argument.claim)
        new = frozenset(belief for belief in argument.support if belief not in self.public)
        if self.plain and len(argument.support) == 1 and self._is_too_weak(*argument.support):
            return False
        if new not in self._changes:
            program = self.program(self.public, Index(new), budget=self._budget)
            self._changes[new] = any(
                uses_any(program, self._roots(program, one), new) for one in self._claims(program)
            )
        return self._changes[new]

    def _is_too_weak(self, fact: Belief) -> bool:
        """The commonest reason for a refusal, and one that needs no search of the forest."""
        if not fact.is_fact or fact.head in self.sides or self.public.about(fact.head):
            return False
        self._compiled = self._compiled or self.program(self.public, budget=self._budget)
        rival = self._compiled.node(complement(fact.head))
        return not rival.levels & ~self._compiled.up_to(fact.level - 1)

    def _contest(self, attackers: Sequence[str]) -> None:
        self._attackers.update(attackers)
        self.contested += attackers
        self.follow_ups.update(attackers)

    def _disclose(self, argument: Argument) -> list[str]:
        derivable = super()._disclose(argument)
        assumed = [literal for belief in argument.beliefs for literal in belief.absent]
        self._contest([*map(complement, derivable), *assumed])
        clashes = self.extended and self.ground.has_rules and self.semantics.has_lines
        for literal in derivable if clashes else ():
            self.threats[literal] = found = threats(self.ground, literal, self._budget)
            # Specificity looks at every strict way to a claim.
            self.follow_ups.update(
                [literal] * (self.ground.criterion == "specificity"), opened=found
            )
        self._changes, self._compiled = {}, None
        if self.awaits_root and argument.claim == self.claim:
            self.root = argument
        return derivable


def _all_together(topic: str, answers: Mapping[str, Outcome]) -> Outcome:
    """The outcome of an open question. Its claim is the first of the warranted answers."""
    won = [answer for answer in answers.values() if answer.claim]
    if won:
        share = f"{len(won):,} of the {counted(len(answers), 'answer')} to {topic}"
        verdict, reason = "warranted", f"The arguments warrant {share}."
    elif answers:
        verdict, reason = "defeated", f"Each answer to {topic} that was argued for is defeated."
    else:
        verdict, reason = "no-argument", f"There is no argument for any answer to {topic}."
    return Outcome(
        verdict,
        reason,
        claim=won[0].claim if won else None,
        arguments=tuple(argument for answer in won for argument in answer.arguments),
        trees=tuple(tree for answer in answers.values() for tree in answer.trees),
        details={"answers": [{"answer": a, "verdict": one.verdict} for a, one in answers.items()]},
    )
