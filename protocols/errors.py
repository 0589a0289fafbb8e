"""Every error that argusim raises on purpose."""

from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

Key = tuple[str | int, ...]


class ArgusimError(Exception):
    """The base of all our errors."""

    def __reduce__(self) -> tuple[object, ...]:
        # Worker processes send errors back, and the default would drop keyword fields.
        return type(self).__new__, (type(self),), self.__dict__


@dataclass(eq=False)
class BadInput(ArgusimError):
    """Something that the user wrote cannot be used. The fields say where it is."""

    reason: str
    """What is wrong, without the place."""
    file: str | None = None
    """The file that holds the fault, if it is in one."""
    line: int | None = None
    """The line of the file or the text, from 1."""
    column: int | None = None
    """The column in that line, from 1."""
    key: Key = ()
    """The path of keys that leads to it, such as `("agents", "ann", "beliefs")`."""
    excerpt: str | None = None
    """The text at that place, to show with the message."""

    @staticmethod
    def at(reason: str, text: str, offset: int) -> "BadInput":
        """The error at one character of a text, with its line as the excerpt."""
        start = text.rfind("\n", 0, offset) + 1
        line, excerpt = text.count("\n", 0, offset) + 1, text[start:].partition("\n")[0]
        return BadInput(reason, line=line, column=offset - start + 1, excerpt=excerpt)

    def __str__(self) -> str:
        spot = [str(part) for part in (self.line, self.column) if part is not None]
        if self.file is not None:
            places = [":".join([self.file, *spot])]
        else:
            places = [f"line {', column '.join(spot)}"] if spot else []
        if self.key:
            places.append(".".join(map(str, self.key)))
        return ": ".join([*places, self.reason])

    def _render_traceback_(self) -> list[str]:
        """For IPython: the caller's own lines and the message, without the reader's frames."""
        from traceback import StackSummary, format_exception, walk_tb

        frames = walk_tb(self.__traceback__)
        packages = ("argusim", "pydantic", "IPython", "contextlib")
        own = (
            f for f in frames if f[0].f_globals.get("__name__", "").split(".")[0] not in packages
        )
        cause = format_exception(self.__cause__) if self.__cause__ else []
        lines = [*cause, *StackSummary.extract(own).format(), f"BadInput: {self}"]
        if self.excerpt and len(self.excerpt) < 200 and self.excerpt.isprintable():
            lines.append(f"    {self.excerpt}")
        return [line.rstrip() for line in lines]


@dataclass(eq=False)
class BadValue(BadInput):
    """A comparison or a sum was given a value that it cannot use."""

    terms: tuple[str, ...] = ()
    """The constants that are of the wrong kind."""
    premises: tuple[str, ...] = ()
    """The literals that may have supplied them."""


@dataclass(eq=False)
class IllegalMove(ArgusimError):
    """A move breaks a rule. A protocol gives the rule and reason; the referee adds the rest."""

    rule: str
    """The rule's id, such as `inquiry.open.repeated`."""
    reason: str
    """How the move breaks the rule, in words."""
    speaker: str | None = None
    """Who made the move."""
    number: int | None = None
    """The number that the move would have had."""
    file: str | None = None
    """The log that holds the move, if it was read from one."""
    line: int | None = None
    """The move's line in that log."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file else ""
        move = f"move {self.number} by {self.speaker} breaks " if self.number else ""
        return f"{place}{move}{self.rule}: {self.reason}"


@dataclass(eq=False)
class AgentFailed(ArgusimError):
    """An agent's strategy raised, or gave no move where it had to."""

    agent: str
    """The agent's name."""
    number: int
    """The number that its move would have had."""
    reason: str
    """What went wrong."""

    def __str__(self) -> str:
        return f"agent {self.agent} failed at move {self.number}: {self.reason}"


@dataclass(eq=False)
class LimitReached(ArgusimError):
    """The work passed one of the `Limits`. A run turns this into a `cut-off` outcome."""

    limit: str
    """The limit's name, such as `steps`."""
    value: float
    """The value that the limit had."""
    advice: str = ""
    """A way round the limit, if one is known."""

    def __str__(self) -> str:
        return f"reached the limit `limits.{self.limit}` ({self.value:,}){self.advice}"


@contextmanager
def under(*key: str | int) -> Generator[None]:
    """Say which scenario key any bad input found in this block stands under."""
    try:
        yield
    except BadInput as error:
        error.key = (*key, *error.key)
        raise


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt word: the nearest known one, or else all of them."""
    names = list(known)
    if close := get_close_matches(word, names, n=1):
        return f"; did you mean `{close[0]}`?"
    return listing(word, names) if 0 < len(names) <= 24 else ""


def listing(word: str, known: Iterable[str]) -> str:
    """The end of a message that lists every known word, for where a near one would mislead."""
    return f"; expected one of {', '.join(known)}"


def check_known(name: str, known: Collection[str], kind: str) -> str:
    """Return the name if it is spelt exactly as a known one. Otherwise raise `BadInput`."""
    if name not in known:
        raise BadInput(f"there is no {kind} `{name}`{suggestion(name, known)}")
    return name


def known_name(
    name: str,
    known: Iterable[str],
    kind: str,
    advice: Callable[[str, Iterable[str]], str] = suggestion,
) -> str:
    """The known name that is meant, forgiving letter case and `_` for `-`. Raises `BadInput`."""
    names = list(known)
    plain = name.strip().lower().replace("_", "-")
    if plain not in names:
        raise BadInput(f"there is no {kind} `{name}`{advice(plain, names)}")
    return plain
