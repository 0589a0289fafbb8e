from pathlib import Path
from typing import Annotated

import typer

from ....agents import BeliefBase
from ....protocols.errors import under
from ....protocols.logic import DEFAULT_LOGIC, LOGICS
from ...scenario.hints import base_hints
from ...views.terminal import show_answer
from . import AsJson, Everything, LimitOption, limits_of, print_hints, print_json

_LOGIC = f"{' or '.join(LOGICS)}. By default {DEFAULT_LOGIC}, unless the file's suffix has its own."


def command(
    file: Annotated[Path, typer.Argument(help="A file of beliefs.")],
    literal: Annotated[str, typer.Argument(help="What to ask about.")],
    logic: Annotated[str | None, typer.Option(help=_LOGIC)] = None,
    semantics: Annotated[str | None, typer.Option(help="For a logic that has several.")] = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="Transpose strict rules.")] = False,
    as_json: AsJson = False,
    everything: Everything = False,
    limit: LimitOption = None,
) -> None:
    """Ask one belief base a question, and show the trees that decide it."""
    beliefs = BeliefBase.load(file, logic, limits_of(limit))
    given = {"semantics": semantics, "transpose": transpose or None}
    options = {key: value for key, value in given.items() if value is not None}
    with under("the question"):
        answer = beliefs.query(literal, **options)
    if as_json:
        print_json(answer.to_dict())
    else:
        show_answer(answer, everything)
    print_hints(base_hints(beliefs, answer.question))
