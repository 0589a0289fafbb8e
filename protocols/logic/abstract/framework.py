"""An abstract argumentation framework, and the questions that can be put to it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Self

from ...errors import BadInput, known_name, listing, suggestion
from ...explain.blocks import Picture
from ...explain.layout import Layout
from ...explain.tables import Table
from ...explain.trees import Row, Tree
from ...forking import Frozen
from ...limits import DEFAULT_LIMITS, Budget, Limits
from .drawing import LOOKS, Drawing, Vertex
from .graphs import Graph, Settled, connected, grounded
from .search import SetSearch
from .statements import spelt_set

SEMANTICS = {
    "conflict-free": "conflict-free",
    "admissible": "admissible",
    "complete": "complete",
    "grounded": "complete",
    "ideal": "complete",
    "preferred": "complete",
    "semi-stable": "complete",
    "stable": "stable",
    "stage": "conflict-free",
}
"""Each semantics, with the kind of set from which it picks its extensions."""
UNIQUE = ("grounded", "ideal")
"""The semantics that have exactly one extension."""
_WIDEST = ("semi-stable", "stage")
_MOST_DRAWN = 40


def semantics_named(name: str) -> str:
    return known_name(name, SEMANTICS, "semantics", listing)


class Framework(Frozen):
    """Arguments and the attacks among them (Dung 1995). Each question has `limits.steps`."""

    def __init__(
        self,
        arguments: Iterable[object] = (),
        attacks: Iterable[tuple[object, object]] = (),
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        """An argument is known by its `str`. An attack is an attacker and then its target."""
        self.arguments = tuple(dict.fromkeys(map(str, arguments)))
        """The names of the arguments."""
        self.limits = limits
        """The limits on each question."""
        graph: list[list[int]] = [[] for _ in self.arguments]
        for attacker, target in attacks:
            graph[self._number(target)].append(self._number(attacker))
        self._graph: Graph = graph

    @classmethod
    def numbered(cls, arguments: Iterable[str], graph: Graph, limits: Limits) -> Self:
        """A framework from distinct names, and the places of each one's attackers. Unchecked."""
        made = cls(limits=limits)
        made.arguments, made._graph = tuple(arguments), graph
        return made

    @cached_property
    def attacks(self) -> Collection[tuple[str, str]]:
        """Each attacker with its target."""
        names = self.arguments
        rows = zip(names, self._graph, strict=True)
        return {(names[one], target): None for target, row in rows for one in row}.keys()

    def attackers(self, argument: object) -> list[str]:
        """The arguments that attack this one."""
        return [self.arguments[one] for one in dict.fromkeys(self._graph[self._number(argument)])]

    def labelling(self, extension: Iterable[object] | None = None) -> dict[str, str]:
        """Each argument as `in`, `out` or `undecided` under a conflict-free set.

        The default is the grounded extension.
        """
        inside = self._settled.accepted if extension is None else self._members(extension)
        if conflict := next(self._faults(inside, "conflict-free"), None):
            raise BadInput(f"the set is not conflict-free, so it has no labelling: {conflict}")
        return {
            name: "in" if number in inside else "undecided" if inside.isdisjoint(row) else "out"
            for number, (name, row) in enumerate(zip(self.arguments, self._graph, strict=True))
        }

    def drawing(self, extension: Iterable[object] | None = None) -> Drawing:
        """The graph laid out, with the `labelling` of this set."""
        nodes = [Vertex(name, label) for name, label in self.labelling(extension).items()]
        return Drawing(nodes, [(a, b) for b, row in enumerate(self._graph) for a in row])

    def extensions(self, semantics: str = "grounded") -> Iterator[frozenset[str]]:
        """The extensions, each found only when it is asked for."""
        semantics = semantics_named(semantics)
        return (self._named(part, semantics) for part in self._parts(semantics))

    def credulous(self, argument: object, semantics: str = "grounded") -> "Acceptance":
        """Whether the argument is in some extension."""
        number, semantics = self._number(argument), semantics_named(semantics)
        accepted, defeated = self._settled
        if semantics in UNIQUE:
            is_open = semantics == "ideal" and number not in accepted and number not in defeated
            part = self._search_above([number]).ideal() if is_open else set[int]()
            holds = number in accepted or number in part
            where = "is in the" if holds else "is not in the"
            return self._acceptance(number, holds, where, semantics, part)
        # Seek a part of an extension that holds the argument.
        if semantics == "conflict-free":
            part = None if number in self._graph[number] else {number}
        elif number in defeated and semantics != "stage":
            part = None
        elif semantics == "stable":
            part = self._search(semantics).find([number])
        elif number in accepted and semantics != "stage":
            part = set[int]()
        elif semantics in _WIDEST:
            part = self._search(semantics, around=number).widest(holding=[number])
        else:
            part = self._search_above([number]).find([number])
        article = "an" if semantics == "admissible" else "a"
        where = "is in no" if part is None else f"is in {article}"
        return self._acceptance(number, part is not None, where, semantics, part)

    def sceptical(self, argument: object, semantics: str = "grounded") -> "Acceptance":
        """Whether the argument is in every extension. If there is none, every argument is."""
        number, semantics = self._number(argument), semantics_named(semantics)
        accepted, defeated = self._start(semantics)
        if semantics in UNIQUE:
            return self.credulous(argument, semantics)
        if semantics in ("conflict-free", "admissible"):
            reason = f"{self.arguments[number]} is missing from the smallest {semantics} set."
            return Acceptance(False, reason, self, frozenset)
        # Seek a part of an extension that lacks the argument.
        if semantics == "stable":
            if (part := self._some_stable) is None:
                reason = "There is no stable extension, so every argument is sceptically accepted"
                return Acceptance(True, f"{reason} and none is credulously accepted.", self)
            if number in accepted:
                part = None
            elif number in part:
                part = self._search(semantics).without(number)
        elif semantics == "complete" or number in accepted or number in defeated:
            part = None if number in accepted else set[int]()
        elif semantics in _WIDEST:
            part = self._search(semantics, around=number).widest(lacking=[number])
        else:
            part = self._search_above([number]).maximal_without(number)
        where = "is in every" if part is None else "is missing from a"
        return self._acceptance(number, part is None, where, semantics, part)

    def check(self, arguments: Iterable[object], semantics: str = "grounded") -> "Acceptance":
        """Whether a set is an extension. If it is not, the answer's `reason` says why."""
        inside, semantics = self._members(arguments), semantics_named(semantics)
        fault = next(self._faults(inside, semantics), None)
        reason = f"The set is not {semantics}: {fault}." if fault else f"The set is {semantics}."
        members = frozenset(self.arguments[number] for number in inside)
        return Acceptance(not fault, reason, self, lambda: None if fault else members)

    def defence(
        self, holding: Iterable[str], attacking: Iterable[str], budget: Budget
    ) -> Callable[[str], bool] | None:
        """The test of membership in an admissible set that holds and attacks these, if any does."""
        inside, outside = (list(map(self._number, names)) for names in (holding, attacking))
        budget.spend(len(inside) + len(outside))
        part = self._search_above([*inside, *outside], budget).find(inside, outside)
        if part is None:
            return None
        accepted, numbers = self._settled.accepted, self._numbers
        return lambda name: (number := numbers.get(name)) in part or number in accepted

    def __contains__(self, argument: object) -> bool:
        return str(argument) in self._numbers

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Framework):
            return False
        return {*self.arguments} == {*other.arguments} and self.attacks == other.attacks

    def __hash__(self) -> int:
        return hash(frozenset(self.arguments))

    def __repr__(self) -> str:
        return f"<Framework of {len(self.arguments):,} arguments and {len(self.attacks):,} attacks>"

    def _repr_html_(self) -> str:
        return _html(self, None, "The grounded labelling.")

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.arguments, range(len(self.arguments)), strict=True))

    @cached_property
    def _settled(self) -> Settled:
        return grounded(self._graph)

    @cached_property
    def _some_stable(self) -> set[int] | None:
        return self._search("stable").find()

    def _number(self, argument: object) -> int:
        if (number := self._numbers.get(name := str(argument))) is None:
            raise BadInput(f"there is no argument `{name}`{suggestion(name, self.arguments)}")
        return number

    def _members(self, arguments: Iterable[object]) -> set[int]:
        if isinstance(arguments, str):
            raise BadInput(f"expected a set of arguments, such as `{{{arguments!r}}}`, not text")
        return set(map(self._number, arguments))

    def _faults(self, inside: set[int], semantics: str) -> Iterator[str]:
        """The reasons why a set is no extension. Only the first is sure to be true."""
        graph, names, kind = self._graph, self.arguments, SEMANTICS[semantics]
        threats = [(one, member) for member in sorted(inside) for one in graph[member]]
        yield from (f"`{names[a]}` attacks `{names[b]}`" for a, b in threats if a in inside)
        out = {number for number, row in enumerate(graph) if not inside.isdisjoint(row)}
        for a, b in threats if kind != "conflict-free" else ():
            if a not in out:
                yield f"`{names[a]}` attacks `{names[b]}`, and no member attacks `{names[a]}`"
        for number, name in enumerate(names):
            if kind == "stable" and number not in inside and number not in out:
                yield f"it neither holds nor attacks `{name}`"
            if kind == "complete" and number not in inside and out.issuperset(graph[number]):
                yield f"it defends `{name}`, but does not hold it"
        part = inside - self._start(semantics).accepted
        if semantics in UNIQUE:
            other, words = next(self._parts(semantics)), f"the {semantics} extension is"
        elif semantics == "preferred":
            other, words = self._search(semantics).maximal(part), "it lies in the admissible set"
        elif semantics in _WIDEST:
            other = self._search(semantics).widen(part)
            words = f"a wider range is that of the {kind} set"
        else:
            return
        if other != part:
            yield f"{words} {spelt_set(self._named(other, semantics))}"

    def _start(self, semantics: str) -> Settled:
        """The labels that every extension shares, as far as they are known without a search."""
        includes_grounded = SEMANTICS[semantics] in ("complete", "stable")
        return self._settled if includes_grounded else Settled(set(), {})

    def _named(self, part: set[int], semantics: str) -> frozenset[str]:
        return frozenset(map(self.arguments.__getitem__, self._start(semantics).accepted | part))

    def _parts(self, semantics: str) -> Iterator[set[int]]:
        """What each extension adds to the `_start`."""
        if semantics in UNIQUE:
            yield self._search(semantics).ideal() if semantics == "ideal" else set()
        elif semantics == "preferred":
            yield from self._search(semantics).each_maximal()
        else:
            search = self._search(semantics)
            yield from search.each_widest() if semantics in _WIDEST else search.each()

    def _search(self, semantics: str, around: int | None = None) -> SetSearch:
        """A search of the undecided arguments, or of those that are connected to `around`."""
        accepted, defeated = start = self._start(semantics)
        roots = [n for n in range(len(self._graph)) if n not in accepted and n not in defeated]
        if around is not None:
            roots = connected(self._graph, roots, around)
        return SetSearch(self._graph, start, roots, SEMANTICS[semantics], Budget(self.limits))

    def _search_above(self, roots: list[int], budget: Budget | None = None) -> SetSearch:
        """A search for admissible sets, among the arguments that bear on these."""
        budget = budget or Budget(self.limits)
        return SetSearch(self._graph, self._settled, roots, "admissible", budget)

    def _acceptance(
        self, number: int, holds: bool, where: str, semantics: str, part: set[int] | None
    ) -> "Acceptance":
        """The answer about one argument. Its witness is grown from `part`, if it is asked for."""
        reason = f"{self.arguments[number]} {where} {semantics} extension."
        if semantics == "stable" and not holds and number in self._settled.accepted:
            # It wins its dispute, but there is no extension.
            return Acceptance(holds, reason, self)
        defended = SEMANTICS[semantics] != "conflict-free"
        return Acceptance(
            holds,
            reason,
            self,
            lambda: None if part is None else self._named(self._grown(part, semantics), semantics),
            lambda: self._dispute(number, part) if defended else None,
        )

    def _grown(self, part: set[int], semantics: str) -> set[int]:
        """What a whole extension that includes this part adds to the `_start`."""
        if semantics in UNIQUE:
            return next(self._parts(semantics))
        if semantics in ("conflict-free", "stable"):
            return part
        if semantics in _WIDEST:
            return self._search(semantics).widest(holding=part) or part
        whole = grounded(self._graph, part).accepted - self._start(semantics).accepted
        return self._search(semantics).maximal(whole) if semantics == "preferred" else whole

    def _dispute(self, root: int, part: set[int] | None) -> Tree | None:
        """The tree of attacks and answers that decides an argument. None if it is undecided."""
        (accepted, defeated), graph, inside = self._settled, self._graph, part or set[int]()
        is_settled = root in accepted or root in defeated
        if not is_settled and inside.isdisjoint([root, *graph[root]]):
            return None
        rows, seen, pending = list[Row](), set[int](), [(0, root)]
        while pending:
            depth, number = pending.pop()
            stands, again = number in accepted or number in inside, number in seen
            relation = "attacks, as above" if again else "attacks" if depth else ""
            rows.append(Row(depth, self.arguments[number], "U" if stands else "D", relation))
            seen.add(number)
            if again:
                continue
            if stands:
                pending += [(depth + 1, one) for one in reversed(dict.fromkeys(graph[number]))]
            elif number in defeated:
                pending.append((depth + 1, defeated[number]))
            else:
                pending.append((depth + 1, min(inside.intersection(graph[number]))))
        return Tree(rows)


class Acceptance:
    """Whether an argument or a set is accepted. It finds its witness on request."""

    def __init__(
        self,
        holds: bool,
        reason: str,
        framework: Framework,
        extension: Callable[[], frozenset[str] | None] = lambda: None,
        dispute: Callable[[], Tree | None] = lambda: None,
    ) -> None:
        self._holds, self.reason, self._framework = holds, reason, framework
        self._extension, self._dispute = extension, dispute

    @cached_property
    def extension(self) -> frozenset[str] | None:
        """An extension that shows the answer. None where the answer is about all extensions."""
        return self._extension()

    @cached_property
    def dispute(self) -> Tree | None:
        """The dispute that defends or defeats the argument, if one decides the answer."""
        return self._dispute()

    def __bool__(self) -> bool:
        return self._holds

    def __repr__(self) -> str:
        return f"<{self._holds}: {self.reason}>"

    def _repr_html_(self) -> str:
        shown = "the grounded labelling" if self.extension is None else "that extension"
        caption = f"{self._holds}: {self.reason} This is {shown}."
        return _html(self._framework, self.extension, caption)


def _html(framework: Framework, extension: Iterable[str] | None, caption: str) -> str:
    """A labelling for a notebook. A small framework is drawn, and a large one is listed."""
    labels = framework.labelling(extension)
    counts = Counter(labels.values())
    legend = ", ".join(f"{look.sign} {counts[label]:,} {label}" for label, look in LOOKS.items())
    out = Layout()
    out.line(f"{caption} {legend}")
    if len(labels) > _MOST_DRAWN:
        out.titled(Table("", ["argument", "label"], [*labels.items()]))
    else:
        out.draw(Picture(framework.drawing(extension).svg))
    return out.html()
