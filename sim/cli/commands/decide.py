from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ....protocols.explain.text import counted, printable
from ...experiments.batching import Batch
from ...experiments.caseload import caseload_of, column_named
from ...experiments.rows import shown
from .. import options
from ..inputs import check_apart, find_scenario
from ..output import (
    FAILED,
    PARTIAL,
    how_to_resume,
    interruptible,
    minding_children,
    print_hints,
    tell,
)


def command(
    name: options.Scenario,
    topic: Annotated[
        str, typer.Argument(metavar="TOPIC", help="With columns in braces, as in renew({id}).")
    ],
    cases: Annotated[Path, typer.Option(metavar="FILE", help="A table with a row for each case.")],
    output: options.Results = None,
    expect: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="List the cases whose verdict differs from this."),
    ] = None,
    workers: options.Workers = None,
    concurrency: options.Concurrency = 1,
    scheduler: options.Scheduler = None,
    logs: options.Logs = None,
    overwrite: options.Afresh = False,
    allow_code: options.AllowCode = False,
    limit: options.Limit = None,
) -> None:
    """Decide each case in a table, and give its verdict and the reason."""
    check_apart(cases, output)
    scenario = find_scenario(name, allow_code, limit)
    job = caseload_of(scenario, topic, cases)
    # A misspelt column is refused before the cases, which may take hours.
    column = None if expect is None else column_named(expect, job.cases[0].row)
    with interruptible(how_to_resume(output, overwrite)), minding_children(scenario):
        rows = job.decided(Batch(output, workers, concurrency, scheduler, logs, overwrite, tell))
    differing = [] if expect is None else rows.unexpected(expect)
    failed = [row for row in rows if row["error"]]
    # With a file of results or a column to compare, only what needs attention is listed.
    listed = set(map(id, (differing or failed[:1]) if output or column else rows))
    for number, (row, case) in enumerate(zip(rows, job.cases, strict=True), 1):
        if id(row) in listed:
            found = f"{case.topic or f'Case {number}'}: {row['verdict'] or 'failed'}"
            found += f" for {row['answers']}" if row.get("answers") else ""
            found += f", and not {shown(row[column]) or 'blank'}" if column and differing else ""
            print(printable(f"{found}. {row['reason'] or row['error']}"))
    counts = Counter(row["verdict"] or "failed" for row in rows)
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    print(printable(f"{counted(len(rows), 'case')}: {tally}."))
    if expect is not None:
        number = counted(len(differing), "case")
        print(printable(f"The verdict differs from `{expect}` in {number}."))
    print_hints(scenario.hints())
    raise typer.Exit(FAILED if differing or failed else PARTIAL if counts["cut-off"] else 0)
