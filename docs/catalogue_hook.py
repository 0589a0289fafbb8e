"""A hook for MkDocs, which writes the tables of critical questions and generators from the code."""

import inspect
import json
from importlib.metadata import distribution

from argusim.protocols.planning.catalogue import CATALOGUE


def on_page_markdown(markdown, **_):
    for name, rows in {"questions": questions, "generators": generators}.items():
        if (marker := f"*The built manual lists the {name} here.*") in markdown:
            markdown = markdown.replace(marker, "\n".join(rows()))
    return markdown


def questions():
    yield "| category | id | layer | wording |\n|---|---|---|---|"
    for question in CATALOGUE.values():
        wording = question.wording.replace("{}", f"*{question.about}*")
        yield f"| {question.category} | `{question.id}` | {question.layer} | {wording} |"


def generators():
    yield "| generator | protocol | options, with their defaults |\n|---|---|---|"
    for entry in distribution("argusim").entry_points.select(group="argusim.generators"):
        generate = entry.load()
        _seed, *options = inspect.signature(generate).parameters.values()
        shown = ", ".join(
            f"`{each.name}`" + ("" if each.default is None else f" {json.dumps(each.default)}")
            for each in options
        )
        yield f"| `{entry.name}` | `{generate(0)['protocol']}` | {shown} |"
