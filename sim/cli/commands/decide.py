from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ....protocols.explain.narration import counted
from ....protocols.explain.text import printable
from ...experiments.caseload import OURS, caseload_of, column_named
from ...experiments.cells import described
from . import (
    AllowCode,
    LimitOption,
    ScenarioArgument,
    check_apart,
    find_scenario,
    minding_children,
    print_hints,
    tell,
)
from .batch import Afresh, Concurrency, Logs, Output, Scheduler, Workers, resumable


def command(
    name: ScenarioArgument,
    topic: Annotated[
        str, typer.Argument(metavar="TOPIC", help="With columns in braces, as in renew({id}).")
    ],
    cases: Annotated[Path, typer.Option(metavar="FILE", help="A table with a row for each case.")],
    output: Output = None,
    expect: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="List the cases whose verdict differs from this."),
    ] = None,
    workers: Workers = None,
    concurrency: Concurrency = 1,
    scheduler: Scheduler = None,
    logs: Logs = None,
    overwrite: Afresh = False,
    allow_code: AllowCode = False,
    limit: LimitOption = None,
) -> None:
    """Decide each case in a table, and give its verdict and the reason."""
    check_apart(cases, output)
    scenario = find_scenario(name, allow_code, limit=limit)
    job = caseload_of(scenario, topic, cases)
    if expect is not None:
        column_named(expect, job.cases[0][0])  # Before the cases, which may take hours.
    with resumable(output, overwrite), minding_children(scenario):
        rows = job.decided(output, workers, scheduler, logs, overwrite, tell, concurrency)
    differing = [] if expect is None else rows.unexpected(expect)
    failed = [row for row in rows if row["error"]]
    for row in differing or failed[:1] if output or expect is not None else rows:
        own = described({column: cell for column, cell in row.items() if column not in OURS})
        print(printable(f"{own}: {row['verdict'] or 'failed'}. {row['reason'] or row['error']}"))
    counts = Counter(row["verdict"] or "failed" for row in rows)
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    print(printable(f"{counted(len(rows), 'case')}: {tally}."))
    if expect is not None:
        number = counted(len(differing), "case")
        print(printable(f"The verdict differs from `{expect}` in {number}."))
    print_hints(scenario.hints())
    raise typer.Exit(1 if differing or failed else 3 if counts["cut-off"] else 0)
