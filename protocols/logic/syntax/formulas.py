"""The reader of the belief syntax, which gives formulas that each logic then interprets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import ClassVar, NamedTuple
from unicodedata import normalize

from ...errors import BadInput, suggestion
from ...limits import DEFAULT_LIMITS, Limits
from .editions import LATEST
from .literals import (
    NAME,
    NUMBER,
    QUOTATION,
    complement,
    constant,
    is_name,
    is_variable,
    put_together,
    text_constant,
    unquoted,
)
from .sums import AGGREGATES, BINDING, FUNCTIONS, Sum
from .values import quoted_constant

_SYMBOLS = {
    **dict.fromkeys("¬∼", "~"),
    **dict.fromkeys("→⇒⟶", "->"),
    **dict.fromkeys("↔⇔⟷", "<->"),
    "∧": "&",
    "∨": "|",
    "⟨": "<",
    "⟩": ">",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
COMPARISONS = {
    operator: operator for operator in ("<", "<=", ">", ">=", "=", "!=", "@<", "@<=", "@>", "@>=")
}
_OPENS_SUM = {"(", "-", *FUNCTIONS, *AGGREGATES}
_BARE_DATE = re.compile(r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}")
_QUOTE_DATE = 'put a date in quotes, as in `"2024-01-31"`'
_NUMBER = re.compile(NUMBER)
CONNECTIVES = {"<->": 1, "->": 2, "|": 3, "&": 4}
"""How tightly each binary connective binds."""
_SEPARATORS = (";", "\n")
_HINTS = {
    "!": "write negation as `~`",
    "-": "write negation as `~`, and a rule as `a -> b`",
    "=": "write a rule as `a -> b`",
    "||": "write `|` for or",
    "&&": "write `&` for and",
    "==": "write `=`",
    "=<": "write `<=`",
    "@=<": "write `@<=`",
    "<>": "write `!=`",
    ",": "join premises with `&`, and separate beliefs with `;`",
    ".": "beliefs end with `;` or a new line",
    **dict.fromkeys("\"'“‘", "this quote is not closed"),
}


class Compound(NamedTuple):
    """A formula other than a literal. `&` and `|` take any number of parts.

    The parts of a comparison are terms or sums. Those of `:` are a name and the rule it names.
    """

    operator: str
    parts: tuple["Compound | str", ...]
    token: int
    """Where the operator stands, for `Reader.error`."""


Formula = Compound | str


def premises_of(rule: Compound) -> list[Formula]:
    """What `&` joins before a rule's arrow, however it is bracketed."""
    pending, premises = [rule.parts[0]], list[Formula]()
    for part in pending:
        if isinstance(part, str) or part.operator != "&":
            premises.append(part)
        else:
            pending += part.parts
    return premises


class Reader:
    """A reader of propositional formulas. It finds a token's line only to report an error."""

    TOKEN: ClassVar[re.Pattern[str]] = re.compile(
        rf"[^\S\n]*(?:#[^\n]*)?({NUMBER}(?!\w)|{NAME}|[(),\n]|<?->|[<>!=]=|@?=<|<>|&&|\|\|"
        rf"|@[<>]=?|{QUOTATION}|\S|\Z)"
    )
    HINTS: ClassVar[dict[str, str]] = _HINTS
    INSTEAD_OF_VARIABLES: ClassVar[str] = ""
    """Advice that ends the message with which a variable is refused."""
    RULES: ClassVar[bool] = False
    """Whether there are variables, `not` and the names of rules."""
    COMPARISONS: ClassVar[dict[str, str]] = {}
    """Each spelling of a comparison, with its operator."""
    DEFAULT_LEVEL: ClassVar[int] = 1
    WORD_LEVELS: ClassVar[dict[str, int]] = {}

    def __init__(self, text: str, limits: Limits = DEFAULT_LIMITS, edition: int = LATEST) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self._text = normalize("NFC", text)
        self.tokens: list[str] = self.TOKEN.findall(self._text)
        if not text.isascii():
            self.tokens = [_SYMBOLS.get(token, token) for token in self.tokens]
        self.tokens += ["", ""]
        self.at: int = 0
        self.edition = edition
        self._nesting = limits.nesting
        self._operands = 0
        """The number of terms so far in the comparison that is being read."""

    def beliefs(self) -> Iterator[tuple[Formula, int, int]]:
        """Every belief in the text: its formula, its level and the token where it starts."""
        self.skip_separators()
        yield from self.belief_set() if self.tokens[self.at] == "{" else self._beliefs("")
        self.end()

    def belief_set(self) -> Iterator[tuple[Formula, int, int]]:
        self.expect("{")
        yield from self._beliefs("}")
        self.expect("}")

    def formula(self, binding: int = 1, depth: int = 0) -> Formula:
        """Read up to the first operator that binds less tightly than `binding`."""
        tokens = self.tokens
        left = self.operand(depth)
        if tokens[self.at] == ":" and self.RULES and binding == 1:
            token = self.at
            self.at += 1
            return Compound(":", (left, self.formula(1, depth + 1)), token)
        while CONNECTIVES.get(operator := tokens[self.at], 0) >= binding:
            token, parts = self.at, [left]
            # Arrows group to the right, so they take the rest as their one other part.
            tighter = CONNECTIVES[operator] + (1 if operator in ("&", "|") else 0)
            while tokens[self.at] == operator:
                self.at += 1
                parts.append(self.formula(tighter, depth + 1))
            left = Compound(operator, tuple(parts), token)
        return left

    def atom(self) -> str:
        name = self.tokens[self.at]
        if not is_name(name):
            raise self.unexpected("a name")
        self.at += 1
        if self.tokens[self.at] != "(":
            return name
        terms: list[str] = []
        while not terms or self.tokens[self.at] == ",":
            self.at += 1
            terms.append(self._term())
        if self.tokens[self.at] == "(":
            raise self.error("an argument cannot have arguments of its own; quote it")
        if self.tokens[self.at][:1] == "-" and _NUMBER.fullmatch(self.tokens[self.at]):
            raise self.error(_QUOTE_DATE)
        self.expect(")")
        return put_together(name, terms)

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"`{token}`")

    def skip_separators(self) -> None:
        while self.tokens[self.at] in _SEPARATORS:
            self.at += 1

    def end(self) -> None:
        self.skip_separators()
        if self.tokens[self.at]:
            raise self.unexpected("nothing more")

    def unexpected(self, wanted: str) -> BadInput:
        token = self.tokens[self.at]
        found = "the end of the line" if token in ("", "\n") else f"`{token[:40]}`"
        if not token.strip().isprintable():
            found = ascii(token[:40])
        hint = f" ({self.HINTS[token]})" if token in self.HINTS else ""
        return self.error(f"expected {wanted} but found {found}{hint}")

    def error(self, reason: str, token: int | None = None, after: bool = False) -> BadInput:
        """An error at the start of a token, by default the present one, or just `after` it."""
        matches = self.TOKEN.finditer(text := self._text)
        match = next(islice(matches, self.at if token is None else token, None), None)
        first, last = match.span(1) if match else (len(text), len(text))
        return BadInput.at(reason, text, last if after else first)

    def _beliefs(self, closer: str) -> Iterator[tuple[Formula, int, int]]:
        tokens = self.tokens
        while True:
            self.skip_separators()
            start = self.at
            if tokens[start] == closer:
                return
            if tokens[start] == "(" and not self._compares() and (pair := self._pair()):
                yield *pair, start
                self.accept(",")
                continue
            formula = self.formula()
            level = self._level() if self.accept("@") else self.DEFAULT_LEVEL
            if tokens[self.at] != closer and tokens[self.at] not in _SEPARATORS:
                raise self.unexpected("the end of the belief")
            yield formula, level, start

    def _pair(self) -> tuple[Formula, int] | None:
        """The papers' `(a -> b, 3)`, unless the bracket only groups a formula."""
        start = self.at
        self.at += 1
        formula = self.formula()
        if not self.accept(","):
            self.at = start
            return None
        level = self._level()
        self.expect(")")
        return formula, level

    def _level(self) -> int:
        token = self.tokens[self.at]
        if token in self.WORD_LEVELS:
            self.at += 1
            return self.WORD_LEVELS[token]
        if not (token.isdecimal() and len(token) <= 15 and int(token) > 0):
            raise self.unexpected("a level (a whole number from 1)")
        self.at += 1
        return int(token)

    def _check_depth(self, depth: int) -> None:
        if depth > self._nesting:
            reason = f"the formula is nested deeper than `limits.nesting` ({self._nesting})"
            raise self.error(reason)

    def operand(self, depth: int) -> Formula:
        self._check_depth(depth)
        token, after = self.tokens[self.at], self.tokens[self.at + 1]
        # Before a bracket, only a function can begin a comparison, so most literals skip the test.
        if (after != "(" or token in _OPENS_SUM) and self._compares():
            return self._comparison(depth)
        if token == "~":
            place = self.at
            self.at += 1
            inner = self.operand(depth + 1)
            return complement(inner) if isinstance(inner, str) else Compound("~", (inner,), place)
        if token == "(":
            self.at += 1
            inner = self.formula(1, depth + 1)
            self.expect(")")
            return inner
        if token == "not" and self.RULES and (after in ("~", "(") or is_name(after)):
            place = self.at
            self.at += 1
            return Compound("not", (self.operand(depth + 1),), place)
        return self.word(depth)

    def word(self, depth: int) -> Formula:
        """An operand that begins with a name."""
        return self.atom()

    def _compares(self) -> bool:
        """Whether a comparison begins here. A function's name may be a predicate's too."""
        tokens, at, depth = self.tokens, self.at, 0
        if not self.COMPARISONS or tokens[at] == "not":
            return False
        while tokens[at] not in self.COMPARISONS or at == self.at:
            token = tokens[at]
            depth += (token == "(") - (token == ")")
            fits = token in ("(", ")") or token in BINDING or (token == "," and depth)
            if not (0 <= depth <= self._nesting and (fits or _is_term(token))):
                return False
            at += 1
        return not depth and (tokens[at + 1] in _OPENS_SUM or _is_term(tokens[at + 1]))

    def _comparison(self, depth: int) -> Compound:
        self._operands = 0
        left, place = self._sum(1, depth), self.at
        if self.tokens[place] not in self.COMPARISONS:
            raise self.unexpected("a comparison")
        self.at += 1
        return Compound(self.COMPARISONS[self.tokens[place]], (left, self._sum(1, depth)), place)

    def _sum(self, binding: int, depth: int) -> str:
        """Read up to the first operator that binds less tightly than `binding`."""
        tokens, left = self.tokens, self._factor(depth)
        while True:
            signed = tokens[self.at][:1] == "-" and _NUMBER.fullmatch(tokens[self.at])
            operator = "-" if signed else tokens[self.at]
            if BINDING.get(operator, 0) < binding:
                return left
            if signed:  # In `A -1` the sign is the operator.
                tokens[self.at] = tokens[self.at][1:]
            else:
                self.at += 1
            left = Sum(operator, (left, self._sum(BINDING[operator] + 1, depth)))

    def _factor(self, depth: int) -> str:
        self._check_depth(depth)
        if self.accept("("):
            inner = self._sum(1, depth + 1)
            self.expect(")")
            return inner
        self._operands += 1
        if self._operands > self._nesting:
            raise self.error(f"this has more terms than `limits.nesting` ({self._nesting})")
        if self.accept("-"):
            return Sum("-", ("0", self._factor(depth + 1)))
        name, place = self.tokens[self.at], self.at
        if _BARE_DATE.fullmatch("".join(self.tokens[place : place + 3])):
            raise self.error(_QUOTE_DATE)
        if self.tokens[place + 1] != "(":
            return self._term()
        if name in AGGREGATES:
            reason = "work it out in the table, as a database view does, and give it as a fact"
            raise self.error(f"`{name}(...)` is an aggregate, and rules have none: {reason}")
        if name not in FUNCTIONS:
            raise self.error(f"there is no function `{name}`{suggestion(name, FUNCTIONS)}")
        self.at += 1
        parts: list[str] = []
        while self.accept("," if parts else "("):
            parts.append(self._sum(1, depth + 1))
        self.expect(")")
        if len(parts) not in FUNCTIONS[name]:
            count = f"{len(parts)} argument{'s' * (len(parts) > 1)}"
            raise self.error(f"`{name}` does not take {count}", place)
        return Sum(name, parts)

    def _term(self) -> str:
        token = self.tokens[self.at]
        if is_name(token):
            if not self.RULES and is_variable(token):
                reason = f"`{token}` would be a variable; quote it to use it as a constant"
                raise self.error(reason + self.INSTEAD_OF_VARIABLES)
        elif not _is_term(token):
            raise self.unexpected("a name, a number or quoted text")
        elif _NUMBER.match(token):
            token = token if self.edition == 1 else constant(token)
        else:
            token = (quoted_constant if self.edition >= 3 else text_constant)(unquoted(token))
            if token[0] == "0" and self.edition == 1:  # There `"007"` is not `007`.
                token = f'"{token}"'
        self.at += 1
        return token


def _is_term(token: str) -> bool:
    quoted = len(token) > 1 and token[0] in "\"'“‘"
    return quoted or is_name(token) or bool(_NUMBER.fullmatch(token))


class RuleReader(Reader):
    """A reader of the whole syntax, with variables, comparisons, `not` and named rules."""

    RULES = True
    COMPARISONS = COMPARISONS


@lru_cache(maxsize=4096)
def formula_in(text: str) -> Formula | None:
    """A formula of either logic, with its numbers as they are written.

    None where the text, or any of it, is outside the syntax.
    """
    try:
        reader = RuleReader(text, edition=1)
        formula = reader.formula()
        reader.end()
    except BadInput:
        return None
    commented = "#" in text and "#" in re.sub(QUOTATION, "", text)
    stray_not = isinstance(formula, Compound) and formula.operator == "not"
    return None if commented or stray_not else formula
