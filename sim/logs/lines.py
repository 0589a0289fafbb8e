"""Writing and reading the lines of a log."""

import json
from collections.abc import Iterator, MutableMapping
from decimal import Decimal
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self, cast
from unicodedata import normalize
from zlib import crc32

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from ...agents.files import StrPath, create, decode, unusable
from ...agents.validation import bad_input
from ...protocols import BadInput, Limits
from .records import RECORDS, VERSION, AnyRecord, Header, altered

_SORTED = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, sort_keys=True, separators=(",", ":")
).encode

_LONGEST_LINE = 64 << 20
"""The bound on a line if `file_size` is not set. It is high enough for every log of 0.1.0."""


def checksum(record: dict[str, Any], before: int, version: int = VERSION) -> int:
    """The CRC-32 of a record's canonical form, in which order and spelling do not show."""
    if version == 1:
        return crc32(to_json(record), before)
    text = _SORTED(record)
    if ".0" in text or "e+" in text:  # It may hold a whole number as a float.
        text = _SORTED(json.loads(text, parse_float=_number))
    return crc32(text.encode(), before)


def _number(text: str) -> int | float:
    # By its digits, since the float nearest to 1e30 is not 10**30.
    return int(Decimal(text)) if float(text).is_integer() else float(text)


class LogWriter:
    """Each record reaches the file as it is written, so a killed run leaves a usable prefix."""

    def __init__(self, path: StrPath, overwrite: bool = False) -> None:
        import structlog  # A quarter of the start-up time, which a run without a log is spared.

        self._path = path
        self._check = 0
        self._lock = Lock()
        self._file = create(path, overwrite)
        # Built directly, so that the application's own structlog configuration has no say.
        logger = structlog.make_filtering_bound_logger(0)
        self._logger = cast(Any, logger)(structlog.BytesLogger(self._file), [self._render], {})

    def write(self, event: str, data: dict[str, Any]) -> None:
        try:
            with self._lock:
                if self._file.closed:
                    raise ValueError("the log is closed")
                self._logger.info(event, **data)
        except OSError as error:
            raise unusable(self._path, error) from None
        except ValueError as error:
            # A user's protocol can hand us anything.
            why = bad_input(error, RECORDS[event]) if isinstance(error, ValidationError) else error
            raise BadInput(f"this {event} cannot be logged: {why}", str(self._path)) from None

    def _render(self, _logger: object, _method: str, data: MutableMapping[str, Any]) -> bytes:
        record = {"event": data["event"], **data}
        # Most moves need no validation: a user's protocol gives only their content and depth.
        if type(record.get("content")) is not str or type(record["depth"]) is not int:
            RECORDS[record["event"]].__pydantic_validator__.validate_python(record)
        line = to_json(record)
        self._check = checksum(record, self._check)
        return b'%s,"check":"%08x"}' % (line[:-1], self._check)

    def close(self) -> None:
        """Any thread may call this. It waits for a line that is being written."""
        with self._lock:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failed: object, *_: object) -> None:
        try:
            self.close()
        except OSError as error:
            if not failed:
                raise unusable(self._path, error) from None


class LogLine(NamedTuple):
    number: int
    record: AnyRecord
    intact: bool
    """Whether the record's checksum holds."""

    def verify(self) -> None:
        if not self.intact:
            reason = "the checksum shows that this record is not as it was written"
            if isinstance(self.record, Header) and self.record.version == 1:
                reason += " (in format 1, even the order of its keys counts)"
            raise altered(reason)


def read_log(path: StrPath, limits: Limits) -> Iterator[LogLine]:
    """The records, one at a time. A last line that was cut short in writing is passed over."""
    name, check, version = str(path), 0, 0
    if "file_size" not in limits.model_fields_set:
        limits = limits.model_copy(update={"file_size": _LONGEST_LINE})
    try:
        with Path(path).open("rb") as file:
            for number, raw in enumerate(iter(lambda: file.readline(limits.file_size + 1), b""), 1):
                try:
                    text = decode(raw, name, limits, number)
                    if not text.strip():
                        continue
                    data = _data(text, name, number)
                except BadInput:
                    if raw.endswith(b"\n") or len(raw) > limits.file_size or not version:
                        raise
                    return
                record = _record(data, name, number)
                version = version or data.get("version", VERSION)
                summed = _checksum(data, check, version)
                if record.check != f"{summed:08x}":
                    # Some editors decompose accents on saving.
                    data = _data(normalize("NFC", text), name, number)
                    record, summed = _record(data, name, number), _checksum(data, check, version)
                check = summed
                yield LogLine(number, record, record.check == f"{check:08x}")
    except (OSError, ValueError) as error:
        raise unusable(path, error) from None


def _checksum(data: dict[str, Any], before: int, version: int) -> int:
    data.pop("check", None)
    return checksum(data, before, version)


def _data(text: str, file: str, line: int) -> dict[str, Any]:
    try:
        data = from_json(text.rstrip(), allow_inf_nan=False)
    except ValueError as error:
        reason, _, column = str(error).partition(" at line 1 column ")
        if text.strip() in ("{", "["):
            reason = "each record takes one line, as `jq -c` writes it"
        place = int(column) if column.isdigit() else None
        raise BadInput(f"not a log record: {reason}", file, line, place) from None
    if not isinstance(data, dict):
        raise BadInput("not a log record: expected a JSON object", file, line)
    return cast(dict[str, Any], data)


def _record(data: dict[str, Any], file: str, line: int) -> AnyRecord:
    model = RECORDS.get(str(data.get("event")))
    if model is None:
        raise BadInput(f"not a log record: `event` is one of {', '.join(RECORDS)}", file, line)
    if (version := data.get("version", VERSION)) not in range(1, VERSION + 1):
        reason = f"this log has format version {version!r}, and this argusim reads 1 to {VERSION}"
        raise BadInput(reason, file, line)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = bad_input(error, model)
        problem.file, problem.line = file, line
        raise problem from None
