"""An abstract argumentation framework, and the questions that can be put to it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Self

from ...errors import BadInput, known_name, suggestion
from ...explain.tables import Table, block_html, paragraphs_html, table_html
from ...explain.trees import Row, Tree
from ...forking import Frozen
from ...limits import DEFAULT_LIMITS, Budget, Limits
from .drawing import LOOKS, Drawing, Node
from .graphs import Graph, Labelling, grounded
from .search import Search

SEMANTICS = ("grounded", "complete", "preferred", "stable")
_MOST_DRAWN = 40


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
        """From distinct names, and for each the places of its attackers. Nothing is checked."""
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
        inside = self._settled.accepted if extension is None else self._conflict_free(extension)
        return {
            name: "in" if number in inside else "undecided" if inside.isdisjoint(row) else "out"
            for number, (name, row) in enumerate(zip(self.arguments, self._graph, strict=True))
        }

    def drawing(self, extension: Iterable[object] | None = None) -> Drawing:
        """The graph laid out, with the `labelling` of this set."""
        nodes = [Node(name, label) for name, label in self.labelling(extension).items()]
        return Drawing(nodes, [(a, b) for b, row in enumerate(self._graph) for a in row])

    def extensions(self, semantics: str = "grounded") -> Iterator[frozenset[str]]:
        """The extensions, each found only when it is asked for."""
        semantics, budget = known_name(semantics, SEMANTICS, "semantics"), Budget(self.limits)

        def each() -> Iterator[frozenset[str]]:
            search = None if semantics == "grounded" else self._search(None, semantics, budget)
            parts = search and (search.each_maximal if semantics == "preferred" else search.each)
            for part in parts() if parts else [set[int]()]:
                yield self._named(part)

        return each()

    def credulous(self, argument: object, semantics: str = "grounded") -> "Acceptance":
        """Whether the argument is in some extension."""
        number, semantics = self._number(argument), known_name(semantics, SEMANTICS, "semantics")
        accepted, defeated = self._settled
        if semantics == "grounded" or number in defeated:
            part = set[int]() if number in accepted else None
        elif number in accepted and semantics != "stable":
            part = set[int]()
        else:
            part = self._search([number], semantics, Budget(self.limits)).find([number])
        if part is not None:
            extent = "the" if semantics == "grounded" else "a"
            return self._acceptance(number, True, f"is in {extent}", semantics, part)
        if semantics == "grounded":
            return self._acceptance(number, False, "is not in the", semantics, set())
        return self._acceptance(number, False, "is in no", semantics, None)

    def sceptical(self, argument: object, semantics: str = "grounded") -> "Acceptance":
        """Whether the argument is in every extension. If there is none, every argument is."""
        number, semantics = self._number(argument), known_name(semantics, SEMANTICS, "semantics")
        accepted, defeated = self._settled
        if semantics == "grounded":
            return self.credulous(argument)
        if semantics == "stable":
            if (part := self._some_stable) is None:
                reason = "There is no stable extension, so every argument is sceptically accepted"
                return Acceptance(True, f"{reason} and none is credulously accepted.", self)
            if number in accepted:
                part = None
            elif number in part:
                part = self._search(None, semantics, Budget(self.limits)).without(number)
        elif semantics == "complete" or number in accepted or number in defeated:
            part = None if number in accepted else set[int]()
        else:
            part = self._search([number], semantics, Budget(self.limits)).maximal_without(number)
        where = "is in every" if part is None else "is missing from a"
        return self._acceptance(number, part is None, where, semantics, part)

    def defence(
        self, holding: Iterable[str], attacking: Iterable[str], budget: Budget
    ) -> Callable[[str], bool] | None:
        """The test of membership in an admissible set that holds and attacks these, if any does."""
        inside, outside = (list(map(self._number, names)) for names in (holding, attacking))
        budget.spend(len(inside) + len(outside))
        part = self._search([*inside, *outside], "complete", budget).find(inside, outside)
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
    def _settled(self) -> Labelling:
        return grounded(self._graph)

    @cached_property
    def _undecided(self) -> list[int]:
        accepted, defeated = self._settled
        return [n for n in range(len(self._graph)) if n not in accepted and n not in defeated]

    @cached_property
    def _some_stable(self) -> set[int] | None:
        return self._search(None, "stable", Budget(self.limits)).find()

    def _number(self, argument: object) -> int:
        if (number := self._numbers.get(name := str(argument))) is None:
            raise BadInput(f"there is no argument `{name}`{suggestion(name, self.arguments)}")
        return number

    def _conflict_free(self, arguments: Iterable[object]) -> set[int]:
        if isinstance(arguments, str):
            raise BadInput(f"expected a set of arguments, such as `{{{arguments!r}}}`, not text")
        inside, names = set(map(self._number, arguments)), self.arguments
        for target in sorted(inside):
            if attackers := inside.intersection(self._graph[target]):
                attack = f"`{names[min(attackers)]}` attacks `{names[target]}`"
                raise BadInput(f"the set is not conflict-free, so it has no labelling: {attack}")
        return inside

    def _named(self, part: set[int]) -> frozenset[str]:
        return frozenset(map(self.arguments.__getitem__, self._settled.accepted | part))

    def _search(self, roots: list[int] | None, semantics: str, budget: Budget) -> Search:
        """Over the whole graph, or for a question about `roots`, which admissible sets answer."""
        if semantics == "stable" or roots is None:
            kind = "stable" if semantics == "stable" else "complete"
            return Search(self._graph, self._settled, self._undecided, kind, budget)
        return Search(self._graph, self._settled, roots, "admissible", budget)

    def _acceptance(
        self, number: int, holds: bool, where: str, semantics: str, part: set[int] | None
    ) -> "Acceptance":
        """`part` is an admissible set that, with the grounded extension, grows into the witness."""

        def extension() -> frozenset[str] | None:
            if part is None or semantics in ("grounded", "stable"):
                return None if part is None else self._named(part)
            search = self._search(None, semantics, Budget(self.limits))
            whole = grounded(self._graph, part).accepted - self._settled.accepted
            return self._named(search.maximal(whole) if semantics == "preferred" else whole)

        reason = f"{self.arguments[number]} {where} {semantics} extension."
        if not holds and number in self._settled.accepted:
            return Acceptance(
                holds, reason, self
            )  # It wins its dispute, but there is no extension.
        return Acceptance(holds, reason, self, extension, lambda: self._dispute(number, part))

    def _dispute(self, root: int, part: set[int] | None) -> Tree | None:
        """Every attack on an accepted argument, and one answer to each. None if it is neither."""
        (accepted, defeated), graph, inside = self._settled, self._graph, part or set[int]()
        if (
            root not in accepted
            and root not in defeated
            and inside.isdisjoint([root, *graph[root]])
        ):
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
    """Whether an argument is accepted. It is true or false, and finds its witness on request."""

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
    """For a notebook: a small framework is drawn, and a large one is listed."""
    labels = framework.labelling(extension)
    counts = Counter(labels.values())
    legend = ", ".join(f"{look.sign} {counts[label]:,} {label}" for label, look in LOOKS.items())
    heading = paragraphs_html([f"{caption} {legend}"])
    if len(labels) > _MOST_DRAWN:
        return block_html(heading, table_html(Table("", ["argument", "label"], [*labels.items()])))
    return block_html(heading, framework.drawing(extension).svg())
