"""The JSON Schemas in `docs/`, as the code gives them. Run this file to write them anew."""

import json
from inspect import getdoc
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from argusim.protocols import Move
from argusim.protocols.referee.messages import TYPES, Polled, Stance, adapter
from argusim.sim.logs.records import VERSION, AnyRecord


def log_schema() -> dict[str, Any]:
    """The JSON Schema of one line of a log."""
    line: TypeAdapter[AnyRecord] = TypeAdapter(AnyRecord)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One line of an argusim log, format version {VERSION}",
        **line.json_schema(),
    }


def message_schema() -> dict[str, Any]:
    """The JSON Schema of one line between a run and a child process."""
    kinds = {name: kind for name, kind in TYPES.items() if kind not in (Polled, Stance)}
    _, schema = TypeAdapter.json_schemas([(k, "validation", adapter(k)) for k in kinds.values()])
    parts = schema["$defs"]
    for name, kind in kinds.items():
        part = parts[kind.__name__]
        part["description"] = getdoc(kind)  # pydantic 2.10 leaves out a dataclass's.
        part["properties"] = {"type": {"const": name}, **part["properties"]}
        part["required"] = ["type", *part.get("required", ())]
    # pydantic describes a named tuple as an array, but a line holds a move as an object.
    fields = dict(zip(Move._fields, parts["Move"]["prefixItems"], strict=True))
    parts["Move"] = {"type": "object", "properties": fields, "required": ["speaker", "act"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line between an argusim run and an agent's process",
        "oneOf": [{"$ref": f"#/$defs/{kind.__name__}"} for kind in kinds.values()],
        "$defs": parts,
    }


if __name__ == "__main__":
    for name, schema in {"log": log_schema(), "messages": message_schema()}.items():
        path = Path(__file__).parents[1] / f"docs/{name}.schema.json"
        path.write_text(json.dumps(schema, indent=2) + "\n", "utf-8")
