"""DeLP programs, as TweetyProject and the Prolog interpreter write them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ....errors import BadInput
from ....limits import Limits
from ...syntax.formulas import COMPARISONS, Compound, Formula
from ...syntax.literals import NAME, NUMBER, QUOTATION
from .beliefs import STRICT, Belief
from .reading import DefeasibleReader, Statement, UseCriterion
from .variables import mark_doubtful, refuse_doubtful

_ONLY_IN_DELP = re.compile(r"-<|<-(?![>0-9])|\)\s*::|use_criterion\(\w+\)\s*\.")
_FULL_STOP = re.compile(r"\.\s*(?:%.*)?$", re.MULTILINE)
_PROLOG = {
    **dict.fromkeys(["==", "=:=", "is"], "="),
    **dict.fromkeys(["\\=", "\\==", "=\\="], "!="),
    "=<": "<=",
    "@=<": "@<=",
}
_SPELLINGS = COMPARISONS | _PROLOG
_OPERATOR = "|".join(map(re.escape, sorted(_SPELLINGS, key=len, reverse=True)))


def read_either(text: str, limits: Limits) -> list[Statement]:
    """The statements of a text in our syntax or in DeLP's. No text is valid in both."""
    try:
        return DefeasibleReader(text, limits).statements()
    except BadInput as error:
        ours = error
    if _ONLY_IN_DELP.search(text):
        return read_program(text, limits)
    if not _FULL_STOP.search(text) or re.search("->|→", re.sub(rf"{QUOTATION}|%.*", "", text)):
        raise ours
    try:
        return _FactReader(text, limits).statements()
    except BadInput as error:
        # The syntax that got further is the one that was meant.
        raise max(error, ours, key=lambda e: e.line or 0) from None


def read_program(text: str, limits: Limits) -> list[Statement]:
    """The statements of a text that is known to be a DeLP program."""
    return _DelpReader(text, limits).statements()


class _DelpReader(DefeasibleReader):
    """A reader of clauses such as `h -< a, b.`"""

    TOKEN = re.compile(
        rf"(?:\s|%[^\n]*|/\*(?s:.*?)\*/)*+({NUMBER}(?!\w)|{NAME}|[(),.]|-<|<-(?![0-9])|::|:-"
        rf"|{_OPERATOR}|/\*(?s:.*)|{QUOTATION}|\S|\Z)"
    )
    HINTS = DefeasibleReader.HINTS | {
        ".": "a literal is missing",
        ",": "a literal is missing",
        "-": "write negation as `~`, and a rule as `h -< a, b.` or `h <- a, b.`",
        ":-": "write a rule as `h -< a, b.` or `h <- a, b.`",
        "&": "join premises with `,`",
        **dict.fromkeys(";|", "write one rule for each alternative"),
    }
    COMPARISONS = _SPELLINGS

    def statements(self) -> list[Statement]:
        read = [s for s in super().statements() if not (isinstance(s, Belief) and s.head == "true")]
        if not any(isinstance(statement, UseCriterion) for statement in read):
            labelled = "::" in self.tokens
            read.append(UseCriterion("levels" if labelled else "specificity", implied=not labelled))
        return read

    def beliefs(self) -> Iterator[tuple[Formula, int, int]]:
        while token := self.tokens[start := self.at]:
            if token.startswith("/*"):
                raise self.error("this comment is not closed")
            if token == "has_priority":
                yield self.priority(0), STRICT, start
            else:
                yield *(self._labelled() if token == "(" else self._clause(0)), start
            if not self.accept("."):
                if self.tokens[self.at] in self.HINTS:
                    raise self.unexpected("`.`")
                raise self.error("expected `.` to end the clause here", self.at - 1, after=True)

    def doubted(self, belief: Belief) -> Belief:
        return mark_doubtful(belief)

    def written(self, belief: Belief) -> str:
        name = f"{belief.name}: " if belief.name else ""
        premises = ", ".join([*belief.premises, *map(str, belief.comparisons)])
        clause, label = f"{name}{belief.head} -< {premises}", Decimal(1001 - belief.level) / 1000
        return f"{clause}." if label == 1 else f"({clause})::{label}."

    def ranked_rule(self, depth: int) -> Formula:
        return self._clause(depth)[0]

    def _labelled(self) -> tuple[Formula, int]:
        """Read `(clause)::0.7`. The scale is fixed, so the levels of different files compare."""
        self.expect("(")
        formula, level = self._clause(0)
        self.expect(")")
        if not self.accept("::"):
            return formula, level
        label = self.tokens[self.at]
        if not re.fullmatch(r"0(\.[0-9]{1,3}0*)?|1(\.0+)?", label):
            raise self.unexpected("a label from 0 to 1, with at most three decimal places,")
        self.at += 1
        doubt = int(1000 * (1 - Decimal(label)))
        return formula, 1 + doubt if doubt else level

    def _clause(self, depth: int) -> tuple[Formula, int]:
        """Read a clause as the formula and the level that our own syntax would give."""
        start, name, head = self.at, None, self.operand(depth)
        if self.accept(":"):
            name, head = head, self.operand(depth)
        level = 1 if self.accept("-<") else STRICT
        premises: list[Formula] = []
        if (level or self.accept("<-")) and self.tokens[self.at] not in (".", ")"):
            while not premises or self.accept(","):
                premises.append(self.operand(depth))
        if conditions := tuple(premise for premise in premises if premise != "true"):
            head = Compound("->", (Compound("&", conditions, start), head), start)
        return (Compound(":", (name, head), start) if name else head), level


class _FactReader(_DelpReader):
    """A reader of text that only its full stops show to be DeLP, where a capital may be a slip."""

    def doubted(self, belief: Belief) -> Belief:
        return refuse_doubtful(belief)
