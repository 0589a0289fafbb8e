"""Beliefs about a framework, as text: an argument `a`, or an attack `b attacks a`."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

from ...errors import BadInput

_BARE = re.compile(r"\w++(?:[-.']\w++)*+")
QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4})++"'
NAME = f"{_BARE.pattern}|{QUOTED}"
STATEMENT = rf"({NAME})(?:[^\S\n]++attacks[^\S\n]++({NAME}))?"
EXPECTED = (
    "expected an argument, `a`, or an attack, `b attacks a`; put other names in double quotes"
)
_STATEMENT = re.compile(rf"\s*+{STATEMENT}\s*+")


def name_in(spelling: str) -> str:
    """The argument that a match of `NAME` stands for."""
    return json.loads(spelling) if spelling[0] == '"' else spelling


@lru_cache  # Each move is spelt and read by every copy of the dialogue.
def spelt(*names: str) -> str:
    """The canonical text of an argument, or of an attack by one on another."""
    return " attacks ".join(
        name if _BARE.fullmatch(name) else json.dumps(name, ensure_ascii=False) for name in names
    )


def spelt_set(names: Iterable[str], most: int | None = 20) -> str:
    """Arguments in braces, in the order of their names. Those past the `most` are only counted."""
    ordered = sorted(names)
    shown = list(map(spelt, ordered[:most]))
    if more := len(ordered) - len(shown):
        shown.append(f"and {more:,} more")
    return f"{{{', '.join(shown)}}}"


def names_in(text: object) -> tuple[str, ...]:
    """An argument alone, or an attacker and its target. Empty if the text is neither."""
    return _names_in(text) if isinstance(text, str) else ()


@lru_cache
def _names_in(text: str) -> tuple[str, ...]:
    found = _STATEMENT.fullmatch(text)
    return tuple(name_in(name) for name in found.groups() if name) if found else ()


def read_statement(text: object) -> tuple[str, ...]:
    """As `names_in`, but raises `BadInput` if the text is neither."""
    if not (names := names_in(text)):
        raise BadInput(EXPECTED)
    return names
