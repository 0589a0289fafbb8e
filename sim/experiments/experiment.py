"""An experiment: a scenario or a generator, the settings to vary, and how often."""

from collections.abc import Collection, Iterator
from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from inspect import signature
from itertools import product
from math import prod
from os import PathLike
from typing import Any, Self, cast

from pydantic import Field, StrictInt, field_validator

from ...agents.files import Readable, fetch
from ...agents.profile import Origin
from ...agents.registry import is_registered
from ...agents.validation import given_keys
from ...protocols import BadInput
from ...protocols.errors import known_name, under
from ...protocols.limits import DEFAULT_LIMITS
from ..scenario import Scenario
from ..scenario.bundled import bundled_in, example_paths
from ..scenario.documents import Document, document
from ..scenario.loading import loaded
from .cells import Cell, InstanceSource, cell_of, described
from .measures import Measure
from .rows import Row
from .runs import COLUMNS, Job, Metric
from .settings import Keys, dotted, label, layered, native, portable

MOST_CELLS = 100_000

_Choice = tuple[Row, Keys]
"""One step along an axis of the grid: how a row shows it, and what it sets."""


class Experiment(Document):
    """Many runs: a scenario or a generator, and the settings to compare. `batch` runs it."""

    title: str = ""
    """A heading for the summary."""
    scenario: Any = None
    """A `Scenario`, its keys, its file, or the name of a bundled example."""
    generator: Any = None
    """A name, a function from a seed to a scenario, or a table with `use` and options."""
    deal: Any = None
    """How to pool the beliefs and share them out anew, as in `{"agents": 3}`."""
    repetitions: StrictInt = Field(default=1, gt=0, le=10**9)
    """How many instances each combination of settings meets."""
    seed: StrictInt = 0
    """The number that fixes every instance."""
    settings: Keys = Field(default_factory=Keys)
    """Dotted keys that hold for every run."""
    grid: Keys = Field(default_factory=Keys)
    """A list of values for each setting. Every combination is run."""
    variants: dict[str, Keys] = Field(default_factory=dict[str, Keys])
    """Named tables of settings that change together. Each is crossed with the grid."""
    metrics: Keys = Field(default_factory=Keys)
    """More columns, each a function of a run's transcript and scenario."""
    measures: tuple[str, ...] = ()
    """What the summary shows: columns of numbers, and shares, written `COLUMN=VALUE`."""

    def __init__(self, /, **keys: Any) -> None:
        super().__init__(**keys)

    # That `__init__` is only for type checkers. Without this mark, pydantic drops the `Origin`.
    __init__.__pydantic_base_init__ = True  # pyright: ignore[reportFunctionMemberAccess]

    @classmethod
    def load(cls, path: Readable, *, allow_code: bool = False) -> Self:
        """Read a TOML or JSON file."""
        file = fetch(path, DEFAULT_LIMITS)
        with document(file, DEFAULT_LIMITS) as data:
            return cls.model_validate(data, context=Origin.of(file, allow_code))

    def scenario_of(self, run: str) -> Scenario:
        """The scenario behind a row, from its `run` column."""
        name, _, number = run.strip().partition("-")
        cell = self.job.cells.get(name)
        if cell and number.isdecimal() and len(number) < 20 and int(number):
            return cell.scenario(cell.instance(int(number)))
        raise BadInput(f"this experiment has no run `{run}`; take one from the `run` column")

    @cached_property
    def job(self) -> Job:
        """The experiment as workers get it, with every file read in."""
        metrics = {name: self._metric(name, spec) for name, spec in self.metrics.items()}
        cells, verdicts, columns = zip(*self._cells(), strict=True)
        possible = {verdict for some in verdicts for verdict in some} if all(verdicts) else ()
        added = dict.fromkeys(column for some in columns for column in some)
        by_id = {cell.id: cell for cell in cells}
        return Job(by_id, metrics, sorted(possible), list(added), self.repetitions)

    def _cells(self) -> Iterator[tuple[Cell, Collection[str], Collection[str]]]:
        """Each cell, with the verdicts and the columns that `_try_out` finds for it."""
        with under("scenario"):
            scenario = self._scenario_keys()
        given = {k: v for k in ("generator", "deal") if (v := getattr(self, k)) is not None}
        fixed = portable(given, self.origin)
        with under("settings"):
            fixed |= portable(dotted(self.settings), self.origin)
        axes = self._axes()
        if prod(map(len, axes)) > MOST_CELLS:
            raise BadInput(f"more than {MOST_CELLS:,} combinations of settings", key=("grid",))
        sources: dict[str, InstanceSource] = {}
        for choices in product(*axes):
            labels = {key: value for shown, _ in choices for key, value in shown.items()}
            settings = layered(fixed, *(keys for _, keys in choices))
            if not scenario and "generator" not in settings:
                raise BadInput("an experiment needs a `scenario` or a `generator`")
            try:
                cell = cell_of(self.seed, scenario, settings, labels)
                _check_same(cell.source, sources.setdefault(cell.source.id, cell.source))
                verdicts, columns = _try_out(cell, self.origin.allow_models)
            except BadInput as error:
                if labels:
                    error.reason += f" (with {described(labels)})"
                raise
            yield cell, verdicts, columns

    def _scenario_keys(self) -> Keys:
        scenario: object = self.scenario
        if scenario is None:
            return {}
        if self.generator is not None:
            raise BadInput("give a scenario or a generator; `settings` adds keys to either")
        if isinstance(scenario, str | PathLike):
            name, examples = str(cast(object, scenario)), example_paths()
            path = self.origin.folder / name
            if not path.is_file() and not path.suffix:
                path = examples[known_name(name, examples, "file or example")]
            scenario = Scenario.load(path, allow_code=self.origin.allow_code)
        elif not isinstance(scenario, Scenario):
            scenario = Scenario.model_validate(scenario, context=self.origin)
        return portable(given_keys(scenario), scenario.origin)

    def _axes(self) -> list[list[_Choice]]:
        with under("grid"):
            grid = dotted(self.grid)
            axes = [list(self._steps(key, values)) for key, values in grid.items()]
        variants: list[_Choice] = []
        for name, keys in self.variants.items():
            with under("variants", name):
                settings = dotted(keys)
                if both := [key for key in settings if key in grid]:
                    raise BadInput("the grid sets this too", key=(both[0],))
                variants.append(({"variant": name}, portable(settings, self.origin)))
        return [*axes, variants] if variants else axes

    def _steps(self, key: str, values: Any) -> Iterator[_Choice]:
        values = values.tolist() if hasattr(values, "tolist") else values
        if not isinstance(values, list | tuple | range) or not values:
            raise BadInput("expected a list with at least one value", key=(key,))
        # The class of turns is a setting, and the number of turns a result.
        column = "scenario.turns" if key == "turns" else key
        seen: set[object] = set()
        for place, value in enumerate(map(native, cast(list[object], values)), 1):
            if (name := label(value)) in seen:
                if isinstance(value, str | int | float):
                    raise BadInput(f"`{value}` is listed twice", key=(key,))
                name = f"{name} #{place}"
            seen.add(name)
            yield {column: name}, portable({key: value}, self.origin)

    def _metric(self, name: str, spec: object) -> Metric:
        with under("metrics", name):
            if name in (*COLUMNS, *self.grid) or "." in name:
                raise BadInput("this name is kept for a column of our own")
            metric = loaded(spec, self.origin)
            try:
                signature(cast(Metric, metric)).bind("transcript", "scenario")
            except (TypeError, ValueError):
                raise BadInput("a metric is a function of a transcript and a scenario") from None
        return cast(Metric, metric)

    @field_validator("repetitions", "seed", "deal", "settings", "scenario", "grid", mode="before")
    @classmethod
    def _from_numpy(cls, value: object) -> object:
        return native(value)

    def _check_can_start(self) -> None:
        try:
            job = self.job
        except RecursionError:
            raise BadInput("keys, lists or tables are nested too deeply") from None
        for measure in self.measures:
            Measure(measure, job)


def _check_same(source: InstanceSource, namesake: InstanceSource) -> None:
    if source.generator and source is not namesake and source.digest != namesake.digest:
        reason = "two different generators, or options, go by one name; give each its own"
        raise BadInput(reason, key=("generator",))


def _try_out(cell: Cell, allow_models: bool) -> tuple[Collection[str], Collection[str]]:
    """Refuse now the settings that would fail every run. Any other fault belongs to its row.

    Returns the verdicts that the cell's runs can reach, or none if they are not known, and the
    columns that their family adds.
    """
    try:
        instance = cell.instance(1)
    except BadInput:
        raise
    except Exception:
        return (), ()
    scenario = cell.scenario(instance, allow_models)
    if scenario.dialogues or scenario.population:  # The row's verdict is then no protocol's.
        return (), ()
    protocol = scenario.family.protocol
    # The user's own generator may choose another protocol for the next seed.
    varies = cell.source.is_users_own and "protocol" not in cell.settings
    # A subclass inherits the list, but may give verdicts of its own.
    listed = "verdicts" in vars(protocol) or is_registered(protocol)
    return protocol.verdicts if listed and not varies else (), scenario.family.columns


def experiment_paths() -> dict[str, Traversable]:
    return bundled_in(files("argusim.sim.experiments") / "bundled")


def bundled_experiment(name: str) -> Experiment:
    """One of the experiments that come with argusim, such as `attitudes`."""
    paths = experiment_paths()
    return Experiment.load(paths[known_name(name, paths, "experiment")])
