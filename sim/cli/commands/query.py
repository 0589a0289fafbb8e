from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ....agents import BeliefBase
from ....protocols.errors import BadInput, under
from ....protocols.logic import DEFAULT_LOGIC, LOGICS, Theory
from ....protocols.logic.abstract.logic import AbstractTheory
from ....protocols.logic.abstract.statements import spelt_set
from ...scenario.hints import base_hints
from ...views.terminal import Terminal
from .. import options
from ..inputs import limits_of
from ..output import print_hints, print_json

_LISTED = 100
_LOGIC = f"{' or '.join(LOGICS)}. By default {DEFAULT_LOGIC}, unless the file's suffix has its own."


def command(
    file: Annotated[Path, typer.Argument(help="A file of beliefs.")],
    literal: Annotated[str | None, typer.Argument(help="What to ask about.")] = None,
    logic: Annotated[str | None, typer.Option(help=_LOGIC)] = None,
    semantics: Annotated[str | None, typer.Option(help="For a logic that has several.")] = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="Transpose strict rules.")] = False,
    as_json: options.Json = False,
    everything: options.All = False,
    limit: options.Limit = None,
) -> None:
    """Ask one belief base a question, and show the trees that decide it.

    With no question, list the extensions of a framework.
    """
    beliefs = BeliefBase.load(file, logic, limits_of(limit))
    given = {"semantics": semantics, "transpose": transpose or None}
    chosen = {key: value for key, value in given.items() if value is not None}
    if literal is None:
        theory = beliefs.theory.with_options(chosen) if chosen else beliefs.theory
        _list_extensions(theory, as_json, everything)
        return
    with under("the question"):
        answer = beliefs.query(literal, **chosen)
    if as_json:
        print_json(answer.to_dict())
    else:
        answer.lay_out(Terminal(everything))
    print_hints(base_hints(beliefs, answer.question))


def _list_extensions(theory: Theory, as_json: bool, everything: bool) -> None:
    if not isinstance(theory, AbstractTheory):
        raise BadInput("say what to ask about; only a framework can list its extensions")
    semantics, out = theory.semantics, Terminal()
    found = theory.framework.extensions(semantics)
    if as_json:
        print_json({"semantics": semantics, "extensions": sorted(map(sorted, found))})
        return
    shown = list(islice(found, None if everything else _LISTED))
    for members in sorted(map(sorted, shown), key=lambda members: (len(members), members)):
        out.line(spelt_set(members, None))
    if not shown:
        out.line(f"There is no {semantics} extension.")
    elif next(found, None) is not None:
        out.line(f"There are more than these {_LISTED}. Add --all to list every one.")
