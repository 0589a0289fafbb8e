"""Reading TOML and JSON files."""

import json
import re
import tomllib
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unicodedata import name

from ...agents.files import Readable, fetch
from ...protocols import BadInput, Limits
from .places import locate

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_IN_A_STRING = (
    "TOML: Illegal character",
    "TOML: Found invalid",
    'TOML: Expected "\'"',
    "JSON: Invalid control",
)


@contextmanager
def document(path: Readable, limits: Limits) -> Generator[Any]:
    """Give a file's data. Bad input found in the block gains the file, line and column."""
    path, text = fetch(path, limits)
    try:
        yield _parse(text, Path(path).suffix.lower() == ".json")
    except BadInput as error:
        if error.file is None:
            error.file = path
            if error.key:
                locate(error, text)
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
        reason = f"JSON: {error.msg.removesuffix(' at')}"
        raise _invalid(reason, text, error.lineno, error.colno) from None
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
        in_toml = 'text of several lines goes between """ and """'
        advice = in_toml if "TOML" in reason else "give several lines as a list"
        reason += f" (a quote is not closed; {advice})"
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
