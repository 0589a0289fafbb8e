"""The interface of a logic. Code that serves every logic asks it, and takes no text apart."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from ..errors import BadInput
from ..explain.trees import Row
from ..explain.wording import Case, Wording
from ..limits import Limits
from .hints.near_misses import near_miss
from .hints.slips import Slip
from .syntax.templates import Template, template
from .theory import Theory


class Attack(NamedTuple):
    """An attacker and its target, as places in a list of arguments."""

    attacker: int
    """The place of the argument that attacks."""
    target: int
    """The place of the argument that is attacked."""
    point: str
    """What is denied: the target's claim, a premise's statement, or a step between them."""


class Logic(Wording):
    """A stateless description of a language. The defaults treat each formula as opaque text."""

    name: str = "plain"
    """As it is registered in the entry point group `argusim.logics`."""

    def in_edition(self, edition: int) -> Self:
        """The logic as it reads and words the text of a log in this format."""
        return self

    def read(self, text: str, limits: Limits, suffix: str = "") -> Collection[object]:
        """Parse beliefs, or raise `BadInput`. `suffix` is that of their file, such as `.delp`."""
        return [self.claim(line, limits) for line in text.splitlines() if line.strip()]

    def theory(self, beliefs: Iterable[Any], limits: Limits) -> Theory:
        """The theory that answers queries about the beliefs that `read` gave."""
        raise BadInput(f"the logic `{self.name}` has no reasoner")

    def equivalent(self, one: str, other: str) -> bool:
        """Whether two canonical claims say the same."""
        return one == other

    def rule_parts(self, belief: str) -> tuple[str, tuple[str, ...]]:
        """A rule's conclusion and premises. Any other belief is its statement, with none."""
        return self.statement(belief), ()

    def matcher(self, mark: str) -> Callable[[str], bool]:
        """The test of whether a belief or a claim matches a mark. A bad mark raises `BadInput`."""
        claim = self.claim(mark)
        return lambda text: self.statement(text) == claim

    def individuals(self, text: str) -> Iterable[str]:
        """The individuals that a belief or a claim names."""
        return ()

    def near_miss(self, question: str, beliefs: Iterable[str]) -> str | None:
        """A hint, if the question looks like a misspelling of something in the beliefs."""
        return near_miss(question, beliefs)

    def mentions(self, beliefs: str, key: str) -> bool:
        """Whether a glossary's key could apply to these beliefs, which are one to a line."""
        return all(word in beliefs for word in re.findall(r"\w+", key))

    def slips(self, theories: Sequence[Theory], given: Iterable[str]) -> Iterable[Slip]:
        """What seems mistyped in theories that are used together, or in their common ground."""
        return ()

    def template(self, text: str, limits: Limits) -> Template:
        """A belief that names a table's columns in braces. Cells become constants of our syntax."""
        return template(text, lambda filled: self.read(filled, limits))

    def weak_points(self, argument: Case) -> Iterable[tuple[str | None, str]]:
        """Each claim that would attack an argument, with the point that it would deny."""
        points = (argument.claim, *map(self.statement, argument.support))
        return [(self.contrary(point), point) for point in points]

    def attacks(self, arguments: Sequence[Case], beliefs: Collection[str]) -> Iterator[Attack]:
        """The attacks among arguments, whatever their strength, given the beliefs disclosed."""
        claiming: dict[str | None, list[int]] = {}
        for place, argument in enumerate(arguments):
            claiming.setdefault(argument.claim, []).append(place)
        for target, argument in enumerate(arguments):
            for denial, point in self.weak_points(argument):
                yield from (Attack(place, target, point) for place in claiming.get(denial, ()))

    def defeats_back(self, parent: Row, child: Row) -> bool:
        """Whether a node of a dialectical tree defeats the child that defeats it."""
        return False
