"""Lazy construction of arguments, strongest first.

A minimal, consistent support picks one belief for each literal that it needs, with no cycle and
no complementary pair. We search those picks from the claim down, and fix each subargument's level
as we go. A dead end jumps back to the latest pick that caused it.
"""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from ....limits import Limits
from ..language.beliefs import Argument, Belief
from ..language.index import Index
from ..public.common_ground import NO_GROUND, CommonGround
from .consequences import clash_in, flaw_in
from .program import ANY_LEVEL, CERTAIN, Clause, Node, Program

Derivation: TypeAlias = dict[Node, tuple[int, Clause]]
"""The level and last belief of the subargument for each literal. The claim comes first.

Premises that the common ground makes certain are left out.
"""

_Agenda: TypeAlias = "tuple[Node, int, _Pick | None, _Agenda] | None"
"""A linked list of the literals to derive, each with its levels and the pick that needs it."""
_Way: TypeAlias = tuple[int, Clause, int]
"""A level, a clause, and the place of its first premise at that level, or -1 if none must be."""

# After this many dead ends in cycles, looking ahead costs less than trying every path round them.
_TANGLED = 50


def argument_of(derivation: Derivation) -> Argument:
    return argument_from([clause for _, clause in derivation.values()])


def argument_from(clauses: Sequence[Clause]) -> Argument:
    """The argument that uses these clauses, of which the first concludes its claim."""
    support = frozenset([clause.belief for clause in clauses if clause.level != CERTAIN])
    claim = clauses[0].head.literal
    if len(support) == len(clauses):
        return Argument(support, claim)
    return Argument(support, claim, frozenset(clause.belief for clause in clauses) - support)


def flaw_of(argument: Argument, limits: Limits, ground: CommonGround = NO_GROUND) -> str | None:
    """How an argument fails Def. 6, if it does: `underived`, `inconsistent` or `not-minimal`."""
    if not ground.strict and _is_plainly_sound(argument):
        return None
    program = Program(Index(argument.support), limits=limits, ground=ground, about=argument.claim)
    clauses = [program.clause(belief) for belief in argument.beliefs]
    support = [clause for clause in clauses if clause and clause.level != CERTAIN]
    flaw = flaw_in(program, program.node(argument.claim), support)
    return flaw or ("not-minimal" if len(support) < len(clauses) else None)


def _is_plainly_sound(argument: Argument) -> bool:
    """A quick test for one belief for each literal needed, and no cycle, rival or assumption."""
    by_head = {belief.head: belief for belief in argument.support}
    uses = Counter([premise for belief in argument.support for premise in belief.body])
    ready = [] if argument.claim in uses else [argument.claim]
    for literal in ready:
        belief = by_head.get(literal)
        if not belief or belief.absent or not belief.level or "~" + literal in by_head:
            return False
        if belief.comparisons and belief.is_void:
            return False
        for premise in belief.body:
            uses[premise] -= 1
            if not uses[premise]:
                ready.append(premise)
    return 0 < len(ready) == len(argument.support) and not uses.total()


class _Pick:
    """The choice of how to derive one literal."""

    __slots__ = ("causes", "depth", "levels", "node", "parent", "rest", "ways")

    def __init__(
        self,
        node: Node,
        levels: int,
        parent: "_Pick | None",
        rest: _Agenda,
        ways: Iterator[_Way],
    ) -> None:
        self.node = node
        self.levels = levels
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.rest = rest
        self.ways = ways
        self.causes: set[Node] | None = None


class Derivations:
    """The arguments for a claim at some levels that contradict nothing in `side`."""

    def __init__(
        self,
        program: Program,
        claim: Node,
        levels: int,
        side: Container[Node] = (),
        within: Container[Belief] | None = None,
        last: Sequence[Clause] | None = None,
    ) -> None:
        """`within` limits the beliefs that they use, and `last` the clause that they end in."""
        self._within = within
        self._claim = claim
        self._levels = levels
        self._program = program
        self._side = side
        self._last = last
        self._ruled_out: dict[Node, int] = {}
        self._denied: set[str] = set()
        self._rejected: set[Node] | None = None
        self.obstacles: set[Node] = set()
        """The literals of `side` that stood in the way."""

    def reject(self, picks: Iterable[Node]) -> None:
        """Skip the arguments that share these picks with the last one."""
        self._rejected = set(picks)

    def rule_out(self, point: Node, level: int) -> None:
        """Skip the arguments that have this level at `point`, as the last one has."""
        self._ruled_out[point] = self._ruled_out.get(point, 0) | level
        self._rejected = {point}

    def avoid(self, literals: Sequence[Node]) -> None:
        """Skip the arguments that have all these literals, as the last one has."""
        if len(literals) == 1:
            self.rule_out(literals[0], ANY_LEVEL)
        else:
            self.reject(literals)

    def deny(self, assumed: Node, user: Node) -> None:
        """Skip the arguments that assume a literal absent. The last one first did so at `user`."""
        self._denied.add(assumed.literal)
        self._rejected = {user}

    @cached_property
    def within_reach(self) -> Collection[Node]:
        """The literals that the arguments can have."""
        return self._program.levels_without(self._claim, (), {}).keys()

    def __iter__(self) -> Iterator[Derivation]:
        claim = self._claim
        if claim.levels & CERTAIN:
            clause = next(clause for clause in claim.clauses if clause.levels & CERTAIN)
            return iter([{claim: (CERTAIN, clause)}] if self._levels & CERTAIN else ())
        return self._search() if self._program.plain else self._sifted()

    def _sifted(self) -> Iterator[Derivation]:
        """The derivations, less those that strict rules make redundant, inconsistent or alike."""
        seen: set[frozenset[Clause]] = set()
        for derivation in self._search():
            support = [clause for _, clause in derivation.values() if clause.level != CERTAIN]
            self._program.budget.spend(2 * len(derivation))
            if (key := frozenset(support)) not in seen:
                seen.add(key)
                if (flaw := flaw_in(self._program, self._claim, support)) is None:
                    yield derivation
                elif flaw == "inconsistent":
                    self._learn_from_clash(derivation)

    def _learn_from_clash(self, derivation: Derivation) -> None:
        program = self._program
        if clash := clash_in(program, derivation):
            return self.avoid(clash)
        for user, (_, last) in derivation.items():
            for assumed in map(program.node, last.belief.absent):
                if assumed.levels & CERTAIN:
                    return self.deny(assumed, user)
                if clash := clash_in(program, derivation, [assumed]):
                    return self.reject([user, *clash])
        return None

    def _search(self) -> Iterator[Derivation]:
        """Each derivation in turn. The `causes` of a dead end are the picks that led to it."""
        side, ruled_out, budget = self._side, self._ruled_out, self._program.budget
        derivation: Derivation = {}
        picks: dict[Node, _Pick] = {}
        cycles = 0
        agenda: _Agenda = (self._claim, self._levels, None, None)
        while True:
            # Take the next literal. It is met already, or gets a pick, or is a dead end.
            pick: _Pick | None = None
            causes: set[Node] | None = None
            if agenda is None:
                budget.spend(len(derivation) >> 3)
                yield derivation.copy()
                causes, self._rejected = self._rejected or set(derivation), None
            else:
                node, levels, parent, agenda = agenda
                if node in derivation:
                    level, clause = derivation[node]
                    cycle = _cycle(picks[node], parent) if clause.body else None
                    if level & levels and not cycle:
                        continue
                    causes = cycle or {node}
                    cycles += bool(cycle)
                elif node.levels & CERTAIN:
                    if levels & CERTAIN:
                        continue
                    causes = set()
                elif (rival := node.rival) and rival in side:
                    self.obstacles.add(rival)
                    causes = set()
                elif rival and rival in derivation:
                    causes = {rival}
                else:
                    clauses = node.clauses if parent or self._last is None else self._last
                    ways = self._ways(node, levels, clauses)
                    pick = picks[node] = _Pick(node, levels, parent, agenda, ways)
                if causes is not None and parent:
                    causes.add(parent.node)

            # Take the pick's next way. While there is none, go back to the latest cause.
            tangled = cycles >= _TANGLED
            while (way := pick and next(self._open(pick) if tangled else pick.ways, None)) is None:
                if pick:
                    causes = pick.causes or set()
                    if not causes:
                        ruled_out[pick.node] = ruled_out.get(pick.node, 0) | pick.levels
                    if pick.parent:
                        causes.add(pick.parent.node)
                if not causes:
                    return
                pick = _jump_back(picks, derivation, causes)

            assert pick is not None
            budget.spend()
            derivation[pick.node] = way[:2]
            agenda = _premises(way, pick, pick.rest) if way[1].body else pick.rest

    def _open(self, pick: _Pick) -> Iterator[_Way]:
        """The ways that can be completed without coming back to a literal that waits on them."""
        waiting, above = {pick.node}, pick.parent
        while above:
            waiting.add(above.node)
            above = above.parent
        within_reach = self._program.levels_without(pick.node, waiting, self._ruled_out)
        for way in pick.ways:
            unmet = _premises(way, pick, None)
            while unmet and within_reach.get(unmet[0], 0) & unmet[1]:
                unmet = unmet[3]
            if unmet is None:
                yield way
            else:
                pick.causes = (pick.causes or set()) | waiting - {pick.node}

    def _ways(self, node: Node, levels: int, clauses: Sequence[Clause]) -> Iterator[_Way]:
        """The ways to derive a literal at these levels, strongest first."""
        ruled_out, denied = self._ruled_out, self._denied
        if (within := self._within) is not None:
            clauses = [c for c in clauses if c.belief in within or c.level == CERTAIN]
        levels &= node.levels
        while levels:
            level = levels & -levels
            levels ^= level
            for clause in clauses:
                if node in ruled_out and ruled_out[node] & level:
                    break
                if not clause.levels & level:
                    continue
                if denied and not denied.isdisjoint(clause.belief.absent):
                    continue
                if clause.level == level:
                    yield level, clause, -1
                    continue
                for place, premise in enumerate(clause.body):
                    if premise.levels & level and not ruled_out.get(node, 0) & level:
                        yield level, clause, place
                    if not premise.levels & (level - 1):
                        break


def _premises(way: _Way, pick: _Pick, rest: _Agenda) -> _Agenda:
    """A way's premises, each with the levels that it leaves open to them, ahead of the rest."""
    level, clause, first = way
    place = len(clause.body)
    while place:
        place -= 1
        levels = 2 * level - 1 if place > first else level if place == first else level - 1
        rest = (clause.body[place], levels, pick, rest)
    return rest


def _jump_back(picks: dict[Node, _Pick], derivation: Derivation, causes: set[Node]) -> _Pick:
    """Undo the picks after the latest cause of a dead end, which inherits the other causes."""
    while (node := next(reversed(picks))) not in causes:
        picks.popitem()
        derivation.pop(node, None)
    pick = picks[node]
    causes.discard(node)
    pick.causes = causes | pick.causes if pick.causes else causes
    return pick


def _cycle(pick: _Pick, user: _Pick | None) -> set[Node] | None:
    """The picks from `pick` down to `user`, if `pick` is still waiting on it."""
    path = {pick.node}
    while user and user.depth > pick.depth:
        path.add(user.node)
        user = user.parent
    return path if user is pick else None
