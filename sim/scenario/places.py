"""Finding a key or a belief in a file's text, since neither TOML nor JSON keeps its place."""

import json
import re
from unicodedata import normalize

from ...protocols.errors import BadInput, Key


def locate(error: BadInput, text: str) -> None:
    """Set an error's line and column, by following its key and then its excerpt."""
    text = normalize("NFC", text)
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
    """The number of the first line, from a key on, that has the words of an excerpt."""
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
