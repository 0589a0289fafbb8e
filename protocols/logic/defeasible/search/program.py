"""The part of some belief bases that a goal depends on, compiled for search.

Levels are bits here, the strongest lowest. Each literal carries the set of levels that its
arguments can have, which lets a search ask for a level and not try what cannot reach it.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from ....forking import Forkable
from ....limits import Budget, Limits
from ...recursion import reachable
from ...syntax.literals import complement
from ..language.beliefs import STRICT, Belief
from ..language.index import Index
from ..language.unification import constants_in
from ..public.common_ground import NO_GROUND, CommonGround
from .grounding import Instances

ANY_LEVEL = -1
CERTAIN = 1
"""The bit of the common ground. An agent's own facts have the next one."""


class Node:
    """A literal in a program, which has one node for each."""

    __slots__ = ("clauses", "levels", "literal", "rival", "uses")

    def __init__(self, literal: str) -> None:
        self.literal = literal
        self.rival: Node | None = None
        self.levels = 0
        """The levels of its derivations, consistent or not. Empty if it has none."""
        self.clauses: list[Clause] = []
        """The clauses for it that can fire, in the order in which they first did."""
        self.uses: list[Clause] = []
        """The clauses that have it as a premise."""


class Clause:
    """A belief in a program, linked to the nodes of its head and its premises."""

    __slots__ = ("belief", "body", "head", "level", "levels")

    def __init__(self, belief: Belief, head: Node, body: list[Node], level: int) -> None:
        self.belief = belief
        self.head = head
        self.body = body
        self.level = level
        self.levels = 0


_LEVELS = attrgetter("levels")


class Program(Forkable, shared="constants _levels _bits _nodes _compiled _followed _reached"):
    """The beliefs of some sources, each compiled only when a goal needs it."""

    def __init__(
        self,
        *sources: Index,
        limits: Limits,
        ground: CommonGround = NO_GROUND,
        budget: Budget | None = None,
        about: str = "",
        named: Collection[str] | None = (),
    ) -> None:
        """`about` is the question. Its constants count among the program's, as do those `named`.

        With None, more individuals are expected, so nothing stands in for one if there are none.
        """
        self.constants = (*constants_in(about), *(named or ())) or (None if named is None else ())
        self._nodes: dict[str, Node] = {}
        self.limits = limits
        self.ground = ground
        self.budget = budget or Budget(limits)
        self.plain = ground.criterion == "levels"
        """Whether all that is compiled so far lies in Black & Hunter's fragment of DeLP."""
        self.assumed = set[str]()
        """The literals that any of it assumes absent."""
        self._has_strict = bool(ground.strict)
        self.sources = (ground.strict, *sources) if self._has_strict else sources
        self.general = any(source.general for source in self.sources)
        self._compiled: dict[Belief, Clause] = {}
        self._followed: set[Node] = set()
        self._reached: dict[object, dict[Node, int]] = {}
        self._levels = [STRICT, *sorted(set[int]().union(*[source.levels for source in sources]))]
        self._bits = {level: 1 << rank for rank, level in enumerate(self._levels)}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Nodes and clauses link up too deeply for recursion, so they are copied in two passes."""
        other = super().__deepcopy__(memo)
        other._reached = {}
        other._nodes = nodes = {literal: Node(literal) for literal in self._nodes}
        other._followed = {nodes[node.literal] for node in self._followed}
        other._compiled = clauses = {}
        for belief, clause in self._compiled.items():
            body = [nodes[premise.literal] for premise in clause.body]
            new = Clause(belief, nodes[belief.head], body, clause.level)
            new.levels, clauses[belief], memo[id(clause)] = clause.levels, new, new
        for literal, node in self._nodes.items():
            twin = memo[id(node)] = nodes[literal]
            twin.levels, twin.rival = node.levels, node.rival and nodes[node.rival.literal]
            twin.clauses = [clauses[clause.belief] for clause in node.clauses]
            twin.uses = [clauses[clause.belief] for clause in node.uses]
        return other

    @cached_property
    def _lookups(self) -> Sequence[Index | Instances]:
        """Where the beliefs about a literal are found, without variables."""
        return [self.instances] if self.general else self.sources

    @cached_property
    def instances(self) -> Instances:
        return Instances(self.sources, self.budget, self.constants)

    def answers(self, goal: str) -> Sequence[str]:
        """The derivable literals that a goal with variables stands for."""
        return self.instances.tables.answers(goal)

    def afresh(self) -> "Program":
        """A copy with nothing compiled, for another goal. It shares this one's instances."""
        own = self.sources[self._has_strict :]
        other = Program(*own, limits=self.limits, ground=self.ground, budget=self.budget)
        other.instances = self.instances
        return other

    def close(self) -> None:
        """End all search. The arguments that were found stay readable.

        Nodes and clauses refer to each other, and left so they would cost the garbage collector
        half as much as the search did.
        """
        unlinked: list[Clause] = []
        for node in self._nodes.values():
            node.rival, node.clauses, node.uses = None, unlinked, unlinked

    def node(self, literal: str) -> Node:
        """The node for a literal, with everything that could derive it compiled."""
        node = self._nodes.get(literal)
        if node is None:
            beliefs: list[Belief] = []
            node = self._intern(literal, beliefs)
            self._compile(beliefs)
        return node

    def literals(self) -> Iterable[str]:
        """The literals that have been compiled so far."""
        return self._nodes

    def rival(self, node: Node, levels: int = ANY_LEVEL) -> Node | None:
        """The node for the complement. May be None if no belief for it has one of these levels."""
        if node.rival is None:
            literal = complement(node.literal)
            for lookup in self._lookups:
                for belief in lookup.about(literal):
                    if self._bits[belief.level] & levels:
                        return self.node(literal)
        return node.rival

    def clause(self, belief: Belief) -> Clause | None:
        """The compiled belief, or None for an instance whose premises cannot be derived."""
        self.node(belief.head)
        return self._compiled.get(belief)

    def strict_uses(self, node: Node) -> list[Clause]:
        """The strict rules that can fire and have this literal as a premise."""
        if not self.ground.has_rules:
            return []
        if node not in self._followed:
            self._followed.add(node)
            for rule, binding in self.ground.using(node.literal):
                conclusions = self.instances.tables.conclusions
                for head in conclusions(rule.bound(binding)) if rule.general else [rule.head]:
                    self.node(head)
        return [clause for clause in node.uses if clause.level == CERTAIN and clause.levels]

    def level_of(self, bit: int) -> int:
        return self._levels[bit.bit_length() - 1]

    def up_to(self, level: float) -> int:
        """The bits of all the levels that are at least as strong as this one."""
        return (1 << bisect_right(self._levels, level)) - 1

    def levels_without(
        self, goal: Node, left_out: Collection[Node], ruled_out: Mapping[Node, int]
    ) -> dict[Node, int]:
        """The levels left to the literals below a goal, if some literals and levels are barred."""
        self.budget.spend(len(left_out) + len(ruled_out))
        # Among a few literals with many rules, the same question comes up in line after line.
        if (key := (goal, frozenset(left_out), frozenset(ruled_out.items()))) in self._reached:
            return self._reached[key]
        below = reachable(
            [goal], lambda node: [p for one in node.clauses for p in one.body if p not in left_out]
        )
        levels = dict.fromkeys(below, 0)
        pending = [clause for node in below[:0:-1] for clause in node.clauses]
        for clause in pending:
            head = clause.head
            reached = _combined(clause.level, [levels.get(premise, 0) for premise in clause.body])
            if reached := reached & ~ruled_out.get(head, 0) & ~levels[head]:
                levels[head] |= reached
                pending += [use for use in head.uses if use.head in levels and use.head is not goal]
        self.budget.spend(len(pending))
        self._reached[key] = levels
        return levels

    def admits(self, beliefs: Iterable[Belief]) -> bool:
        """Whether `extend` can take these in.

        A new level would move the bits of the others, and instances are made once for all.
        """
        return not any(
            self.general or belief.general or self._bits.get(belief.level, CERTAIN) == CERTAIN
            for belief in beliefs
        )

    def extend(self, beliefs: Iterable[Belief]) -> list[Clause]:
        """Take in beliefs that a source has gained. Return the clauses with new derivations."""
        wanted = [b for b in beliefs if b not in self._compiled and b.head in self._nodes]
        self._compile(wanted[:])
        self._reached = {}
        clauses = [clause for clause in map(self._compiled.get, wanted) if clause and clause.levels]
        heads: set[Node] = set()
        for clause in clauses:
            if clause.head not in heads:
                heads.add(clause.head)
                clauses += [use for use in clause.head.uses if use.levels]
        self.budget.spend(len(clauses))
        return list(dict.fromkeys(clauses))

    def _intern(self, literal: str, to_compile: list[Belief]) -> Node:
        nodes, opposite = self._nodes, complement(literal)
        node = nodes[literal] = Node(literal)
        if opposite in nodes:
            node.rival, nodes[opposite].rival = nodes[opposite], node
        for lookup in self._lookups:
            to_compile += lookup.about(literal)
        if self._has_strict and (self.ground.mentions(literal) or self.ground.mentions(opposite)):
            self.plain = False
        return node

    def _compile(self, beliefs: list[Belief]) -> None:
        nodes, compiled, bits = self._nodes, self._compiled, self._bits
        fresh: list[Clause] = []
        for belief in beliefs:
            if belief in compiled:
                continue
            if belief.comparisons:
                if belief.is_void:
                    continue
                belief.check_comparisons()
            if belief.level or not (belief.body or self.ground.strict.holds(belief)):
                level = bits[belief.level]
            else:
                level = CERTAIN
            if belief.absent:
                self.plain = False
                self.assumed.update(belief.absent)
            body: list[Node] = []
            clause = compiled[belief] = Clause(belief, nodes[belief.head], body, level)
            fresh.append(clause)
            for literal in belief.body:
                node = nodes.get(literal) or self._intern(literal, beliefs)
                body.append(node)
                node.uses.append(clause)
        self._propagate(fresh)

    def _propagate(self, pending: list[Clause]) -> None:
        """Grow the sets of levels to a fixed point, deepest clause first."""
        queued = set(pending)
        pending.reverse()
        for clause in pending:
            queued.discard(clause)
            body = clause.body
            if body and not body[0].levels:
                continue  # Most clauses that cannot fire yet show it at their first premise.
            levels = _combined(clause.level, map(_LEVELS, body)) if body else clause.level
            if not levels:
                continue
            head = clause.head
            if not clause.levels:
                head.clauses.append(clause)
            clause.levels = levels
            if levels & ~head.levels:
                head.levels |= levels
                for use in head.uses:
                    if use not in queued:
                        queued.add(use)
                        pending.append(use)
        self.budget.spend(len(pending))


def _combined(level: int, premises: Iterable[int]) -> int:
    """A clause's levels, from its own and its premises'. The weakest part decides (Def. 9)."""
    levels = floor = level
    for below in premises:
        if not below:
            return 0
        levels |= below
        if (strongest := below & -below) > floor:
            floor = strongest
    return levels & -floor
