"""Dotted keys such as `agents.*.strategy`: setting them, and naming their values in a row."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel

from ...agents.beliefs.marks import MARKS, overlaid
from ...agents.beliefs.tables import TableKeys
from ...agents.command import Command
from ...agents.files import Fetched, fetch
from ...agents.profile import Origin, Profile
from ...agents.validation import given_keys, validated
from ...protocols import BadInput
from ...protocols.errors import check_known, under
from ..analysis.measuring import Scalar
from ..scenario.loading import loaded
from ..scenario.population import Group, Population
from ..scenario.society import DialogueKeys
from ..scenario.spelling import NAMING_CODE

Keys = dict[str, Any]
_NAMED_PARTS = ("agents", "dialogues")
_TABLES = (dict, Profile, DialogueKeys, Population, Group)


def table_of(value: object) -> Keys | None:
    """A copy of a table, or of the keys that a model was given."""
    if isinstance(value, Profile):
        return value.given()
    if isinstance(value, BaseModel):
        return given_keys(value)
    return dict(cast(Keys, value)) if isinstance(value, Mapping) else None


def native(value: Any) -> Any:
    """A value with Python's scalars in place of NumPy's. Arrays stay, for the user's code."""
    if type(value) is dict:
        return {key: native(item) for key, item in cast(Keys, value).items()}
    if type(value) is list or isinstance(value, Iterator):  # An iterator is read only once.
        return [native(item) for item in cast(list[object], value)]
    return value.item() if getattr(value, "shape", None) == () else value


def dotted(table: Mapping[str, Any], prefix: str = "") -> Keys:
    """Nested tables as dotted keys. A table with `use` stays whole, since it is one value."""
    flat: Keys = {}
    for key, value in table.items():
        found = {f"{prefix}{key}": value}
        if isinstance(value, Mapping) and value and "use" not in value:
            found = dotted(cast(Keys, value), f"{prefix}{key}.")
        if twice := flat.keys() & found.keys():
            raise BadInput(f"`{min(twice)}` is given twice")
        flat |= found
    return flat


def changed(keys: Keys, settings: Mapping[str, Any]) -> Keys:
    """A copy with these settings. The more specific of two that overlap wins, but marks add up."""
    for key in sorted(settings, key=lambda key: (key.count("."), -key.count("*"))):
        keys = _set(keys, key.split("."), settings[key], "")
    return keys


def _set(holder: object, path: list[str], value: object, name: str) -> Keys:
    table = table_of(holder)
    if table is None:
        if holder is not None and name not in (*NAMING_CODE, "network"):
            raise BadInput(f"this is not a table, so it has no `{path[0]}`")
        table = {} if holder is None else {"use": holder}
    key, *rest = path
    if key == "*" and not table:
        raise BadInput("`*` matches nothing here")
    if name in _NAMED_PARTS and table and key != "*":
        check_known(key, table, name[:-1])
    for each in list(table) if key == "*" else [key]:
        with under(each):
            if rest:
                table[each] = _set(table.get(each), rest, value, each)
            else:
                table = layered(table, {each: value})
    return table


def layered(*layers: Keys) -> Keys:
    """The keys of all the layers. A later value replaces an earlier one, but keeps its marks."""
    keys: Keys = {}
    for layer in layers:
        keys |= {key: _with_marks(key, keys.get(key), value) for key, value in layer.items()}
    return keys


def _with_marks(key: str, old: object, new: object) -> object:
    """A new value, with the marks of the one that it replaces."""
    before, after = table_of(old), table_of(new)
    if before is None or after is None:
        name = key.rpartition(".")[2]
        return overlaid({name: old}, {name: new})[name] if name in MARKS else new
    kept = layered({k: v for k, v in before.items() if k in after or (k in MARKS and v)}, after)
    is_same = kept.keys() == after.keys() and all(kept[k] is after[k] for k in kept)
    return new if is_same else kept


def portable(keys: Mapping[str, Any], origin: Origin, within: str = "") -> Keys:
    """The same keys with every file that they name read in, since a worker may not have it."""
    read = dict(keys)
    for key, value in keys.items():
        path = f"{within}.{key}"
        *above, last = path.split(".")
        with under(key):
            if last == "beliefs_file":
                if not isinstance(read.pop(key), str | PathLike):
                    raise BadInput("expected the name of a file")
                beside = key.removesuffix("_file")
                listed = keys.get(beside, [])
                file = _fetched(value, origin)
                read[beside] = [file, *listed] if isinstance(listed, list) else [file, listed]
            elif last == "tables" and isinstance(value, list | tuple):
                read[key] = [_with_cells(table, origin) for table in cast(list[object], value)]
            elif last == "file" and above[-1] == "network" and isinstance(value, str | Path):
                read[key] = _fetched(value, origin)
            elif last == "command" and "agents" in above and isinstance(value, list):
                read[key] = Command.read(cast(object, value), origin.folder, origin.allow_code)
            elif last in NAMING_CODE and isinstance(value, str):
                read[key] = loaded(value, origin)
            elif last != "glossary" and isinstance(value, _TABLES):
                read[key] = portable(table_of(cast(object, value)) or {}, origin, path)
    return read


def _fetched(name: Any, origin: Origin) -> Fetched:
    """A file under the name that was given, so that moving its folder changes no digest."""
    return fetch(origin.folder / name, origin.limits)._replace(name=str(name))


def _with_cells(table: object, origin: Origin) -> object:
    """A table's keys with its file read. Bad keys are left to be reported with their agent."""
    keys = table_of(table) or {}
    try:
        checked = validated(TableKeys, keys)
    except BadInput:
        return table
    if not isinstance(checked.file, Path):
        return table
    sheet = checked.sheet(origin.folder, origin.limits)
    return keys | {"file": sheet._replace(name=str(checked.file))}


def label(value: object) -> Scalar:
    """A setting's value as one cell of a row."""
    if value is None or isinstance(value, str | int | float):
        return value
    plain = json.dumps(value, default=_plain, sort_keys=True, ensure_ascii=False)
    return json.loads(plain) if plain.startswith('"') else plain


def _plain(value: Any) -> object:
    if isinstance(value, PathLike):
        return fspath(cast(PathLike[str], value))
    if isinstance(value, BaseModel):
        return dict(value)
    name = getattr(value, "__name__", type(value).__name__)
    if is_dataclass(value) and not isinstance(value, type):
        return {"use": name} | {field.name: getattr(value, field.name) for field in fields(value)}
    return name
