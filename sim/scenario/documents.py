"""Reading TOML and JSON files, and the base of the models that stand for a whole file."""

import json
import re
import tomllib
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast
from unicodedata import name

from pydantic import ModelWrapValidatorHandler, ValidationError, ValidationInfo, model_validator

from ...agents.files import Readable, fetch
from ...agents.profile import Origin
from ...agents.validation import bad_input, given_keys
from ...protocols import BadInput, Limits, Model
from .places import locate
from .spelling import composed

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_IN_A_STRING = (
    "TOML: Illegal character",
    "TOML: Found invalid",
    'TOML: Expected "\'"',
    "JSON: Invalid control",
)


class Document(Model):
    """The keys of a whole file. They are checked together as it is made, and raise `BadInput`."""

    def replace(self, **keys: Any) -> Self:
        """A checked copy with some keys changed."""
        origin = self.origin._replace(allow_models=True)
        return self.model_validate(given_keys(self) | keys, context=origin)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        # pydantic's copy skips validation, and would keep what was derived from the old keys.
        return self.replace(**update or {})

    @cached_property
    def origin(self) -> Origin:
        """The folder that its files are found in, and whether it may load code."""
        return Origin()

    def _check_can_start(self) -> None:
        """Refuse keys that are valid one by one, but could not run together."""

    @model_validator(mode="wrap")
    @classmethod
    def _check(
        cls, data: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        try:
            made = handler(composed(data))
        except ValidationError as error:
            raise bad_input(error, cls) from None
        if info.context:
            cast(dict[str, Any], made.__dict__).setdefault("origin", info.context)
        made._check_can_start()
        return made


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
    """A syntax error that names the character at fault, which the parsers leave out."""
    lines = text.replace("\r\n", "\n").split("\n", line)
    found = "".join(lines[line - 1 : line])[column - 1 : column] if column else ""
    if found == "\r":
        reason += " (save the file with LF or CRLF line ends)"
    elif not found and reason.startswith(_IN_A_STRING):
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
