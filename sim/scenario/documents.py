"""TOML and JSON files, and finding the place in one that an error is about."""

import json
import re
import tomllib
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unicodedata import name, normalize

from ...agents.files import Fetched, StrPath, read_text
from ...protocols import BadInput, Limits
from ...protocols.errors import Key

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_IN_A_STRING = (
    "TOML: Illegal character",
    "TOML: Found invalid",
    'TOML: Expected "\'"',
    "JSON: Invalid control",
)


@contextmanager
def document(path: StrPath | Fetched, limits: Limits) -> Generator[Any]:
    """Give a file's data. Bad input found in the block gains the file, line and column."""
    path, text = path if isinstance(path, Fetched) else (path, read_text(path, limits))
    try:
        yield _parse(text, Path(path).suffix.lower() == ".json")
    except BadInput as error:
        if error.file is None:
            error.file = str(path)
            if error.key:
                _locate(error, normalize("NFC", text))
        raise


def _parse(text: str, is_json: bool) -> Any:
    try:
        if not is_json:
            return tomllib.loads(text)
        data = json.loads(text, object_pairs_hook=_table)
        if _SURROGATE.search(text):
            json.dumps(data, ensure_ascii=False).encode()
        return data
    except UnicodeEncodeError as error:
        raise BadInput(f"{error.object[error.start]!a} is only half of a character") from None
    except json.JSONDecodeError as error:
        raise _invalid(
            f"JSON: {error.msg.removesuffix(' at')}", text, error.lineno, error.colno
        ) from None
    except ValueError as error:
        # Before Python 3.14, tomllib gives the place only in its message.
        reason, _, place = str(error).partition(" (at ")
        numbers = [int(number) for number in re.findall(r"\d+", place)]
        line, column = numbers or (text.rstrip().count("\n") + 1, None)
        raise _invalid(f"{'JSON' if is_json else 'TOML'}: {reason}", text, line, column) from None
    except RecursionError:
        raise BadInput("lists or tables are nested too deeply") from None


def _invalid(reason: str, text: str, line: int, column: int | None) -> BadInput:
    """The parsers do not say what they found, and the culprit is often hard to see."""
    found = "".join(text.split("\n", line)[line - 1 : line])[column - 1 : column] if column else ""
    if found in ("", "\r") and reason.startswith(_IN_A_STRING):
        several = 'text of several lines goes between """ and """' if "TOML" in reason else ""
        reason += f" (a quote is not closed; {several or 'give several lines as a list'})"
    elif found and not (found.isascii() and found.isprintable()):
        reason += f" (found {name(found, ascii(found))}"
        reason += "; a key with such a letter needs quotes)" if found.isalpha() else ")"
    return BadInput(f"not valid {reason}", None, line, column)


def _table(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise BadInput(f"the key `{key}` is given twice in one object")
        table[key] = value
    return table


def _locate(error: BadInput, text: str) -> None:
    """Neither parser keeps positions, so follow the key, and then the excerpt, through the text."""
    if (offset := _offset(text, error.key)) is None:
        error.line = error.column = None
        return
    if error.excerpt and error.column:
        before, after = error.excerpt[: error.column - 1], error.excerpt[error.column - 1 :]
        for spell in (str, _escaped):
            line = re.escape(spell(before) + spell(after))
            if match := re.compile(rf"(?<=[\"'\n]){line}(?=[\"'\r\n])").search(text, offset):
                offset = match.start() + len(spell(before))
                break
    error.line = text.count("\n", 0, offset) + 1
    error.column = offset - text.rfind("\n", 0, offset)


def line_of(text: str, key: Key, excerpt: str) -> int | None:
    """The first line after a key that has the words of some canonical text, however it is spelt."""
    text = normalize("NFC", text)
    words = list(map(re.escape, re.findall(r"\w+", excerpt)))
    if not words or (start := _offset(text, key) if key else 0) is None:
        return None
    # Some syntaxes put a rule's parts in another order, so any line with all of its words will do.
    in_order = r"\b" + r"[^\w\n]+".join(words) + r"\b"
    in_any_order = "".join(rf"(?=.*\b{word}\b)" for word in words)
    for pattern in (in_order, f"(?m)^{in_any_order}"):
        for match in re.compile(pattern).finditer(text, start):
            line = text[text.rfind("\n", 0, match.start()) + 1 : match.start() + 1]
            if not line.lstrip().startswith(("#", "%")):
                return text.count("\n", 0, match.start()) + 1
    return None


def _offset(text: str, key: Key) -> int | None:
    offset = None
    for part in key:
        pattern = re.compile(rf"(?<![\w-]){re.escape(str(part))}[\"']?\s*[=:.\]]")
        if match := pattern.search(text, offset or 0):
            offset = match.start()
    return offset


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
