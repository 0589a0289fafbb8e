"""One spelling for each name, whether its accents were typed composed or decomposed."""

from typing import Any, cast
from unicodedata import normalize

from ...protocols import BadInput

NAMING_CODE = ("strategy", "protocol", "generator", "use", "partner", "learn")
"""The keys that may name a Python file, as in `mine.py:Name`."""
_NAMING_FILES = ("beliefs_file", "tables", "file", "scenario", "command", "metrics")
_AS_TYPED = frozenset({"beliefs", *NAMING_CODE, *_NAMING_FILES})
"""The keys that are left alone. Beliefs are composed as they are read, and files' names never."""
_NAMED_BY_USERS = ("agents", "dialogues", "groups", "variants", "glossary")
"""The tables whose keys are the user's own words, and so may be any of the above."""
_DEEPEST = 100


def composed(data: Any, path: tuple[str, ...] = (), depth: int = 0) -> Any:
    """A name, or the keys of a scenario or an experiment, in Unicode's composed form."""
    kind = type(cast(object, data))
    if kind is str:
        return normalize("NFC", data)
    if depth > _DEEPEST:
        raise BadInput("lists or tables are nested too deeply", key=path[:1])
    if kind is list or kind is tuple:
        items = [composed(item, path, depth + 1) for item in data]
        return items if kind is list else tuple(items)
    if kind is not dict:
        return data
    table: dict[object, object] = {}
    has_names = bool(path) and path[-1] in _NAMED_BY_USERS
    for key, value in data.items():
        if (name := composed(key)) in table:
            reason = "this key is given twice, with its accents typed in two ways"
            raise BadInput(reason, key=(*path, name))
        as_typed = not has_names and str(name).rpartition(".")[2] in _AS_TYPED
        table[name] = value if as_typed else composed(value, (*path, name), depth + 1)
    return table
