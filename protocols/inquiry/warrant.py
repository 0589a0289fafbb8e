"""Warrant inquiry (Black & Hunter, Defs. 27 to 30)."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from pydantic import StrictBool

from ..errors import BadInput, IllegalMove, LimitReached
from ..explain.trees import Tree
from ..logic.defeasible import Argument, Belief, Rule, read_literal
from ..logic.defeasible.delp.forest import uses_any, whole_forest
from ..logic.defeasible.delp.lines import Opening
from ..logic.defeasible.delp.semantics import Marking
from ..logic.defeasible.delp.warrant import decide
from ..logic.defeasible.language.index import Index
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
    verdicts = ("warranted", "defeated", "no-argument")
    terms, explain = explaining.TERMS, explaining.explain

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, Rule(read_literal(setup.topic, edition=setup.edition)))
        self.claim = str(self.topic)
        """The topic, as a literal."""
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

    @property
    def awaits_root(self) -> bool:
        """As published, whether the first argument for the topic has yet to be asserted."""
        return not self.repaired and self.root is None

    def check_assertion(self, argument: Argument) -> None:
        if not (self.awaits_root and self.at_top and argument.claim == self.claim):
            super().check_assertion(argument)

    def is_contested(self, literal: str) -> bool:
        return literal in self._attackers or (literal in self.sides and self.root is None)

    def outcome(self) -> Outcome:
        if self.awaits_root:
            return Outcome("no-argument", f"No argument for {self.claim} was asserted.")
        return self.outcome_from(self.public)

    def outcome_from(self, *beliefs: Index) -> Outcome:
        """The outcome that these beliefs would give, taken together."""
        outcome = self._outcome_for(self.claim, beliefs)
        if outcome.claim or len(self.sides) == 1:
            return outcome
        # The verdict stays one on the topic, so that `warranted` never means its opposite.
        other = self._outcome_for(self.sides[1], beliefs)
        reason, trees = f"{outcome.reason} {other.reason}", (*outcome.trees, *other.trees)
        details = {"instead": other.claim} if other.claim else {}
        return replace(other, verdict=outcome.verdict, reason=reason, trees=trees, details=details)

    def forest(self, nodes: int | None = None) -> tuple[Tree, ...]:
        if self.awaits_root:
            return ()
        program = self.program(self.public)
        if self.root:
            return whole_forest(program, self._roots(program, self.claim), nodes)
        forests = (self.semantics.forest(program, side, nodes) for side in self.sides)
        return tuple(tree for forest in forests for tree in forest)

    def trees(self) -> tuple[Tree, ...]:
        try:
            return self.forest(_READABLE)
        except LimitReached:
            return super().trees()

    def position(self, moves: Sequence[Move]) -> Hashable:
        return super().position(moves), self.root

    def _outcome_for(self, claim: str, beliefs: Sequence[Index]) -> Outcome:
        program = self.program(*beliefs)
        if self.root:
            decision = Marking(decide(program, self._roots(program, claim)), program)
        else:
            decision = self.semantics.decide(program, claim, every_instance=not self.extended)
        program.close()
        warrant = tuple(filter(None, [decision.warrant]))
        won = claim if decision.won else None
        return Outcome(decision.verdict, decision.reason, won, None, warrant, decision.trees)

    def _roots(self, program: Program, claim: str) -> Opening:
        return Opening(program.node(claim), within=self.root.support if self.root else None)

    def _check_unasked(self, argument: Argument) -> None:
        if not self.at_top:
            super()._check_unasked(argument)
        if self.awaits_root or not self._changes_forest(argument):
            reason = "it would not change the dialectical trees of the topic"
            raise IllegalMove("inquiry.assert.off-topic", reason)

    def _changes_forest(self, argument: Argument) -> bool:
        if self.repaired and argument.claim in self.sides:
            return True
        if not self.semantics.has_lines:
            return self.is_contested(argument.claim)
        new = frozenset(belief for belief in argument.support if belief not in self.public)
        if self.plain and len(argument.support) == 1 and self._is_too_weak(*argument.support):
            return False
        if new not in self._changes:
            program = self.program(self.public, Index(new), budget=self._budget)
            self._changes[new] = any(
                uses_any(program, self._roots(program, side), new) for side in self.sides
            )
        return self._changes[new]

    def _is_too_weak(self, fact: Belief) -> bool:
        """The commonest reason for a refusal, and one that needs no search of the forest."""
        if not fact.is_fact or fact.head in self.sides or self.public.about(fact.head):
            return False
        self._compiled = self._compiled or self.program(self.public, budget=self._budget)
        rival = self._compiled.node(complement(fact.head))
        return not rival.levels & ~self._compiled.up_to(fact.level - 1)

    def _disclose(self, argument: Argument) -> list[str]:
        derivable = super()._disclose(argument)
        assumed = [literal for belief in argument.beliefs for literal in belief.absent]
        attackers = [*map(complement, derivable), *assumed]
        self._attackers.update(attackers)
        self.contested += attackers
        self.follow_ups.update(attackers)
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
