import shlex
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

from ....agents.files import save, using
from ....protocols import BadInput
from ....protocols.explain.text import printable
from ....protocols.extras import extra
from ...experiments import Experiment, Summary
from ...experiments.batching import Batch
from ...experiments.experiment import experiment_paths
from ...experiments.summary import METHODS
from ...runtime.running import simulate
from .. import options
from ..inputs import find_file
from ..output import FAILED, PARTIAL, how_to_resume, interruptible, print_json, show_run, tell

_PICTURES = (".png", ".svg", ".pdf")
_NAME = f"A TOML or JSON file, or one of {', '.join(experiment_paths())}."


def command(
    name: Annotated[str, typer.Argument(metavar="EXPERIMENT", help=_NAME)],
    output: options.Results = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Add a variant with this language model in every seat."),
    ] = None,
    repetitions: Annotated[int | None, typer.Option(help="Use this many repetitions.")] = None,
    workers: options.Workers = None,
    concurrency: options.Concurrency = 1,
    scheduler: options.Scheduler = None,
    logs: options.Logs = None,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Summarise this. May be repeated.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the summary: .png, .svg or .pdf.")
    ] = None,
    latex: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the summary as LaTeX tables.")
    ] = None,
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="Run this one row, and show its dialogue.")
    ] = None,
    overwrite: options.Afresh = False,
    allow_code: options.AllowCode = False,
    as_json: options.Json = False,
    everything: options.All = False,
) -> None:
    """Run an experiment: many seeded dialogues, and a summary of them."""
    path = find_file(name, experiment_paths(), "experiment")
    experiment = Experiment.load(path, allow_code=allow_code)
    if model:
        added = {one: {"agents.*.strategy": {"use": "llm", "model": one}} for one in model}
        experiment = experiment.replace(variants=(experiment.variants or {"default": {}}) | added)
    if repetitions is not None:
        experiment = experiment.replace(repetitions=repetitions)
    if measure:
        experiment = experiment.replace(measures=measure)
    if run is not None:
        if output or plot or latex or logs or scheduler:
            others = "-o, --plot, --latex, --logs and --scheduler"
            raise BadInput(f"--run shows one dialogue: drop {others}")
        show_run(simulate(experiment.scenario_of(run)), as_json, everything)
        return
    if plot:
        _check_picture(plot, overwrite)
    if latex:
        if latex.resolve() in {path.resolve() for path in (output, plot) if path}:
            raise BadInput("--latex needs a file of its own", str(latex))
        _check_free(latex, overwrite)
    how = Batch(output, workers, concurrency, scheduler, logs, overwrite, tell)
    with interruptible(how_to_resume(output, overwrite)), how.completed(experiment.job) as rows:
        summary = Summary(experiment, rows)
    if as_json:
        print_json({"runs": summary.counts, "missing": summary.missing, "summary": summary.rows})
    else:
        again = [name, *(f"--model={one}" for one in model or ()), *["--allow-code"] * allow_code]
        _show(summary, f"argusim batch {shlex.join(again)}", everything)
    if latex:
        save(summary.to_latex(), latex, overwrite)
    if plot:
        figure = summary.plot()
        with using(plot):
            figure.savefig(plot, dpi=150)
    partial = summary.counts["cut-off"] or summary.missing
    raise typer.Exit(FAILED if summary.counts["failed"] else PARTIAL if partial else 0)


def _check_picture(path: Path, overwrite: bool) -> None:
    extra("matplotlib", "plot")
    if path.suffix.lower() not in _PICTURES:
        raise BadInput(f"the name must end in one of {', '.join(_PICTURES)}", str(path))
    _check_free(path, overwrite)


def _check_free(path: Path, overwrite: bool) -> None:
    """Refuse a file that could not be written, before the runs, which may take hours."""
    if path.exists() and not overwrite:
        raise BadInput("this file exists; remove it, or name another", str(path))
    with using(path), path.open("ab") if path.exists() else TemporaryFile(dir=path.parent):
        pass


def _show(summary: Summary, command: str, everything: bool) -> None:
    from ...views.terminal import Terminal

    out = Terminal(everything)
    if summary.title:
        out.note(summary.title, "bold")
    out.tables(summary.tables())
    if summary.measures:
        out.note(METHODS)
    out.line((f"{summary.tally}.", "bold"))
    if fault := summary.first_fault:
        cause = fault["error"] or f"cut off by `{fault['limit']}`"
        out.line(f"The first: {cause}")
        # Not wrapped, so that it can be copied.
        print(printable(f"To see it: {command} --run {fault['run']}"))
