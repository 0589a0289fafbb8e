"""How a logic's formulas and arguments are put into words. None of it needs a reasoner."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, cast

from ..errors import BadInput
from ..limits import DEFAULT_LIMITS, Limits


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
    """The premises that are beliefs of the support, and not worked out in other steps."""
    rule: str | None = None
    """The belief that leads from the premises to the claim, if one does."""


class Wording:
    """The part of a `Logic` that explanations use. The defaults treat a formula as opaque text."""

    terms: Mapping[str, str] = {}
    """For a legend: what each of its symbols and technical words means."""
    relations: Mapping[str, str] = {}
    """Plain words for an argument in each `Row.relation`, such as "a stronger argument"."""

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        """The canonical text of a claim. Raises `BadInput` if the text is not one."""
        return " ".join(text.split())

    def contrary(self, claim: str) -> str | None:
        """The claim that denies this one, if there is one."""
        return None

    def split(self, belief: str) -> tuple[str, str]:
        """A belief's statement, and its level as written. That is empty if it has none."""
        return belief, ""

    def statement(self, belief: str) -> str:
        """A belief without its level."""
        return self.split(belief)[0]

    def atoms(self, text: str) -> Iterable[str]:
        """The glossary keys that a text discloses, in the order in which they occur."""
        return re.findall(r"\w+", text)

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

    def in_words(self, text: str, glossary: Mapping[str, str]) -> str:
        """The glossary's words for a formula, or else its entries for the formula's atoms."""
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
