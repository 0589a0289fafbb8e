"""What a language means. Code that serves every logic asks this, and takes no text apart."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, cast

from ..errors import BadInput
from ..explain.trees import Row
from ..limits import DEFAULT_LIMITS, Limits
from .hints.near_misses import near_miss
from .hints.slips import Slip
from .syntax.templates import Template, template
from .theory import Theory


class Case(NamedTuple):
    """An argument of any logic, as canonical text."""

    claim: str
    """What it argues for."""
    support: tuple[str, ...] = ()
    """The beliefs that it rests on."""

    def __str__(self) -> str:
        return f"<{{{'; '.join(self.support)}}}, {self.claim}>"


class Step(NamedTuple):
    """One inference in an argument."""

    claim: str
    """What this step concludes."""
    premises: tuple[str, ...] = ()
    """What it concludes that from."""
    beliefs: tuple[str, ...] = ()
    """Those of the premises that are beliefs of the support, and not worked out in other steps."""
    rule: str | None = None
    """The belief that leads from the premises to the claim, if one does."""


class Attack(NamedTuple):
    """An attacker and its target, as places in a list of arguments."""

    attacker: int
    """The place of the argument that attacks."""
    target: int
    """The place of the argument that is attacked."""
    point: str
    """What is denied: the target's claim, a premise's statement, or a step between them."""


class Logic:
    """A stateless description of a language. The defaults treat each formula as opaque text."""

    name: str = "plain"
    """As it is registered in the entry point group `argusim.logics`."""
    terms: Mapping[str, str] = {}
    """For a legend: what each of its symbols and technical words means."""
    relations: Mapping[str, str] = {}
    """Plain words for an argument in each `Row.relation`, such as "a stronger argument"."""

    def in_edition(self, edition: int) -> Self:
        """The logic as it reads and words the text of a log in this format."""
        return self

    def read(self, text: str, limits: Limits, suffix: str = "") -> Collection[object]:
        """Parse beliefs, or raise `BadInput`. `suffix` is that of their file, such as `.delp`."""
        return [self.claim(line, limits) for line in text.splitlines() if line.strip()]

    def theory(self, beliefs: Iterable[Any], limits: Limits) -> Theory:
        """What answers queries about the beliefs that `read` gave."""
        raise BadInput(f"the logic `{self.name}` has no reasoner")

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        """The canonical text of a claim. Raises `BadInput` if the text is not one."""
        return " ".join(text.split())

    def contrary(self, claim: str) -> str | None:
        """The claim that denies this one, if there is one."""
        return None

    def equivalent(self, one: str, other: str) -> bool:
        """Whether two canonical claims say the same."""
        return one == other

    def split(self, belief: str) -> tuple[str, str]:
        """A belief's statement, and its level as written. That is empty if it has none."""
        return belief, ""

    def statement(self, belief: str) -> str:
        """A belief without its level."""
        return self.split(belief)[0]

    def matcher(self, mark: str) -> Callable[[str], bool]:
        """Tests whether a belief or a claim matches an agent's mark. Raises `BadInput` if bad."""
        claim = self.claim(mark)
        return lambda text: self.statement(text) == claim

    def atoms(self, text: str) -> Iterable[str]:
        """The glossary keys that a text discloses, in the order in which they occur."""
        return re.findall(r"\w+", text)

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

    def argument(self, content: Any) -> Case | None:
        """The argument that a move or a tree node holds: anything with `claim` and `support`."""
        if isinstance(content, dict):
            # A log that is read without its protocol's class holds plain data.
            fields = cast(dict[str, Any], content)
            claim, support = fields.get("claim"), fields.get("support")
        else:
            claim, support = getattr(content, "claim", None), getattr(content, "support", None)
        if claim is None or not isinstance(support, frozenset | set | tuple | list):
            return None
        return Case(str(claim), tuple(sorted(map(str, cast(Iterable[object], support)))))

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
        """In a dialectical tree a child defeats its parent. Say whether the reverse holds too."""
        return False

    def in_words(self, text: str, glossary: Mapping[str, str]) -> str:
        """A formula in a glossary's words, or else a legend of its atoms, which may be empty."""
        if text in glossary:
            return glossary[text]
        known = (atom for atom in dict.fromkeys(self.atoms(text)) if atom in glossary)
        return "; ".join(f"{atom}: {glossary[atom]}" for atom in known)

    def clause(self, text: str, glossary: Mapping[str, str]) -> str:
        """A claim or a belief as words that can follow "that", with or without a glossary."""
        return glossary.get(text) or glossary.get(self.statement(text)) or f"`{text}` holds"

    def steps(self, content: Any) -> list[Step]:
        """The inferences of an argument, from its claim backwards. Other content has none."""
        if not (argument := self.argument(content)):
            return []
        premises = tuple(b for b in argument.support if self.statement(b) != argument.claim)
        return [Step(argument.claim, premises, premises or argument.support)]

    def texts_in(self, content: Any) -> Iterable[str]:
        """What a move with this content makes public, as texts to look up in a glossary."""
        return [str(content)]

    def glossary_key(self, key: str, words: str) -> str:
        """A key as moves will spell it. One that is no claim stays as typed."""
        try:
            return str(self.claim(key))
        except BadInput:
            return key

    def entries(self, text: str, glossary: Mapping[str, str]) -> dict[str, str]:
        """The entries of a glossary that uttering this text calls for."""
        return {key: glossary[key] for key in (text, *self.atoms(text)) if key in glossary}

    def in_latex(self, text: str, escape: Callable[[str], str]) -> str:
        """A formula for LaTeX's text mode. All but its symbols must pass through `escape`."""
        return escape(text)
