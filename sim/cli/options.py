"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Scenario = Annotated[
    str, Argument(metavar="SCENARIO", help="A TOML or JSON file, or a bundled example.")
]
AllowCode = Annotated[
    bool, Option("--allow-code", help="Allow the code and models that the file names.")
]
AsPublished = Annotated[bool, Option("--as-published", help="Follow the paper, faults included.")]
Limit = Annotated[
    list[str] | None,
    Option("--limit", metavar="NAME=N", help="Set a limit, such as steps. May be repeated."),
]

Log = Annotated[Path, Argument(metavar="LOG", help="A log written by a run.")]
Dialogue = Annotated[
    str | None, Option(metavar="NAME", help="Take this one of a society's dialogues.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
All = Annotated[bool, Option("--all", help="Leave out no move and no tree node.")]

Seat = Annotated[str, Option("--as", metavar="AGENT", help="The seat to take.")]
NewLog = Annotated[Path | None, Option(metavar="FILE", help="Write the log here.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")]
After = Annotated[Path | None, Option(metavar="LOG", help="Keep this log's moves, and play on.")]
At = Annotated[int | None, Option(metavar="N", help="Keep only the first N.")]

Results = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write or resume a .csv, .jsonl or .parquet."),
]
Workers = Annotated[int | None, Option(help="How many processes. By default, one for each core.")]
Concurrency = Annotated[int, Option(metavar="N", help="How many runs wait at once in a process.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Logs = Annotated[Path | None, Option(metavar="FOLDER", help="Write each run's log here.")]
Afresh = Annotated[bool, Option("--overwrite", help="Start afresh, replacing the files.")]
