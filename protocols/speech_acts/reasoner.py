"""Warrant, over fixed beliefs and premises that come and go."""

from collections.abc import Iterable

from ..explain.trees import Tree
from ..forking import Forkable
from ..limits import Budget, Limits
from ..logic.defeasible import Argument, Belief
from ..logic.defeasible.decisions import Decision
from ..logic.defeasible.delp.semantics import semantics_of
from ..logic.defeasible.language.index import GrowingIndex, Index
from ..logic.defeasible.language.unification import is_ground
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.search.consequences import closure
from ..logic.defeasible.search.program import Program


class Reasoner(Forkable, shared="_fixed", shallow="_premises _named"):
    """Every cache is here. A new premise extends them, and the loss of one discards them."""

    _index: GrowingIndex

    def __init__(
        self,
        fixed: Iterable[Index],
        ground: CommonGround,
        limits: Limits,
        topic: str = "",
        every_instance: bool = False,
        is_whole: bool = True,
    ) -> None:
        """The trees in a format 1 log were found among `every_instance` of the rules.

        Unless it `is_whole`, it may yet learn of individuals, and so lets nothing stand in for one.
        """
        self._every_instance = every_instance
        self._topic, self._is_whole = topic, is_whole
        self._named = set[str]()
        self._ground = ground
        self._semantics = semantics_of(ground)
        self._fixed = tuple(fixed)
        self._limits = limits
        self._budget = Budget(limits)
        self._premises: dict[Belief, None] = {}
        self._uncompiled: list[Belief] = []
        self._program: Program | None = None
        self._attempts: dict[str, Decision] = {}

    def add(self, premise: Belief) -> None:
        if premise not in self._premises and not any(premise in index for index in self._fixed):
            self._premises[premise] = None
            self._uncompiled.append(premise)
            self._attempts.clear()

    def remove(self, premise: Belief) -> None:
        if premise in self._premises:
            del self._premises[premise]
            self._program = None
            self._attempts.clear()

    def meet(self, individuals: Iterable[str]) -> None:
        """Let a variable that no premise binds stand for these too."""
        if new := set(individuals) - self._named:
            self._named |= new
            if self._program and self._program.general:
                self._program = None
                self._attempts.clear()

    def warrants(self, literal: str) -> bool:
        return self._attempt(literal).won

    def warrant(self, literal: str) -> Argument | None:
        """An undefeated argument for the literal, if it has one."""
        return self._attempt(literal).warrant

    def trees(self, literal: str) -> tuple[Tree, ...]:
        return self._attempt(literal).trees

    def forest(self, literal: str) -> tuple[Tree, ...]:
        return self._semantics.forest(self._compiled(), literal)

    def conclusions(self) -> list[str]:
        """What its fixed beliefs derive, other than through a head with variables."""
        program = self._compiled()
        heads = [b.head for index in self._fixed for b in index if is_ground(b.head)]
        derived = closure(program, (node for node in map(program.node, heads) if node.levels))
        return sorted(node.literal for node in derived)

    def _attempt(self, literal: str) -> Decision:
        if literal not in self._attempts:
            program = self._compiled()
            self._attempts[literal] = self._semantics.decide(
                program, literal, every_instance=self._every_instance
            )
        return self._attempts[literal]

    def _compiled(self) -> Program:
        new, self._uncompiled = self._uncompiled, []
        if self._program is None or not self._program.admits(new):
            self._index = GrowingIndex(self._premises)
            sources = (*self._fixed, self._index)
            self._program = Program(
                *sources,
                limits=self._limits,
                ground=self._ground,
                budget=self._budget,
                about=self._topic,
                named=self._named or (() if self._is_whole else None),
            )
        elif new:
            self._program.extend(self._index.extend(new))
        return self._program
