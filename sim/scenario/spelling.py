"""One spelling for each name, whether its accents were typed composed or decomposed."""

from typing import Any, cast
from unicodedata import normalize

from ...protocols import BadInput

# Beliefs are composed as they are read. The rest may name a file, or be a strategy's own options.
_AS_TYPED = frozenset(
    {
        "beliefs",
        "beliefs_file",
        "tables",
        "file",
        "strategy",
        "protocol",
        "scenario",
        "generator",
        "use",
        "metrics",
    }
)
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
    for key, value in data.items():
        if (name := composed(key)) in table:
            reason = "this key is given twice, with its accents typed in two ways"
            raise BadInput(reason, key=(*path, name))
        typed = str(name).rpartition(".")[2] in _AS_TYPED
        table[name] = value if typed else composed(value, (*path, name), depth + 1)
    return table
