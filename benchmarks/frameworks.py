"""Abstract frameworks: random graphs beside two other packages, and long games. CPU time.

Install the others with `pip install -e ".[dev,peers]"`. Each is timed from lists of arguments and
attacks to its answer.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from argusim import agents
from argusim.sim import LimitReached, Scenario, simulate

SECONDS, GRAPHS = 10, 21
QUESTIONS = [
    ("credulous", "grounded"),
    ("credulous", "preferred"),
    ("sceptical", "preferred"),
    ("credulous", "stable"),
    ("sceptical", "stable"),
]
FURTHER = [
    ("credulous", "conflict-free"),
    ("credulous", "admissible"),
    ("credulous", "ideal"),
    ("credulous", "semi-stable"),
    ("sceptical", "semi-stable"),
    ("credulous", "stage"),
    ("sceptical", "stage"),
]
PYGARG = {
    "conflict-free": "CF",
    "admissible": "AD",
    "grounded": "GR",
    "ideal": "ID",
    "preferred": "PR",
    "semi-stable": "SST",
    "stable": "ST",
}


def random_attacks(size: int, degree: int, seed: int) -> list[tuple[int, ...]]:
    rng, attacks = Random(seed), set()
    while len(attacks) < size * degree:
        attacks.add(tuple(rng.sample(range(1, size + 1), 2)))
    return sorted(attacks)


def _argusim():
    framework = agents.Framework
    framework("a", ["aa"]).credulous("a", "stable")  # Loads the solver, as the imports below do.
    return lambda names, attacks, mode, semantics: getattr(framework(names, attacks), mode)(
        "1", semantics
    )


def _pygarg():
    from pygarg.dung import solver

    asks = {
        "credulous": solver.credulous_acceptability,
        "sceptical": solver.skeptical_acceptability,
    }
    return lambda names, attacks, mode, kind: asks[mode](names, attacks, "1", PYGARG[kind])[0]


def _python_argumentation():
    """It has no query but to list the extensions."""
    from py_arg.abstract_argumentation_classes import abstract_argumentation_framework as graphs
    from py_arg.abstract_argumentation_classes.argument import Argument
    from py_arg.abstract_argumentation_classes.defeat import Defeat
    from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension
    from py_arg.algorithms.semantics.get_preferred_extensions import get_preferred_extensions
    from py_arg.algorithms.semantics.get_stable_extensions import get_stable_extensions

    def ask(names, attacks, mode, semantics):
        made = {name: Argument(name) for name in names}
        defeats = [Defeat(made[one], made[other]) for one, other in attacks]
        graph = graphs.AbstractArgumentationFramework("", list(made.values()), defeats)
        listing = {"preferred": get_preferred_extensions, "stable": get_stable_extensions}
        found = listing.get(semantics, lambda graph: [get_grounded_extension(graph)])(graph)
        return (any if mode == "credulous" else all)(made["1"] in one for one in found)

    return ask


SOLVERS = {"argusim": _argusim, "pygarg": _pygarg, "py_arg": _python_argumentation}


def _timed(job, *args) -> str:
    start = process_time()
    try:
        result = job(*args)
    except (LimitReached, RecursionError) as error:
        result = type(error).__name__
    return f"{(process_time() - start) * 1e3:,.1f} ms ({result})"


def _seconds(solver: str, seed: int, question: tuple[str, str]) -> float:
    ask, names = SOLVERS[solver](), [str(n) for n in range(1, 1001)]
    attacks = [list(map(str, attack)) for attack in random_attacks(1000, 4, seed)]
    start = process_time()
    ask(names, attacks, *question)
    return process_time() - start


def _over_graphs(solver: str, question: tuple[str, str]) -> str:
    """Random graphs differ a hundredfold in how hard they are, so one would not do."""
    seconds = []
    with get_context("spawn").Pool(1) as pool:
        for seed in range(1, GRAPHS + 1):
            result = pool.apply_async(_seconds, (solver, seed, question))
            result.wait(SECONDS)
            if not result.ready():
                return f"over {SECONDS} s on graph {seed}"
            try:
                seconds.append(result.get())
            except (LimitReached, RecursionError) as error:
                return f"{type(error).__name__} on graph {seed}"
    return f"median {median(seconds) * 1e3:,.1f} ms, slowest {max(seconds) * 1e3:,.1f} ms"


def beside_others() -> Iterator[tuple[str, str]]:
    for question in QUESTIONS + FURTHER:
        able = {"argusim": True, "pygarg": question[1] in PYGARG, "py_arg": question in QUESTIONS}
        for solver in filter(find_spec, filter(able.get, SOLVERS)):
            label = f"{GRAPHS} graphs of 1,000 arguments and 4,000 attacks, {' '.join(question)}"
            yield f"{label}: {solver}", _over_graphs(solver, question)


def large(size: int) -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "graph.af")
        lines = (f"{one} {other}\n" for one, other in random_attacks(size, 2, 1))
        path.write_text(f"p af {size}\n{''.join(lines)}")
        label = f"{size:,} arguments, {2 * size:,} attacks"
        first = _timed(lambda: bool(agents.Framework.load(path).sceptical(1, "preferred")))
        yield f"{label}, load and one question", first
        graph = agents.Framework.load(path)
    graph.credulous(1)
    for mode, semantics in QUESTIONS:
        ask = getattr(graph, mode)
        figure = _timed(lambda a, s: sum(bool(a(n, s)) for n in range(1, 101)), ask, semantics)
        yield f"{label}, 100 more questions, {mode} {semantics}", figure


def games() -> Iterator[tuple[str, str]]:
    for size in (10_000, 100_000):
        line = {"beliefs": [f"a{n + 1} attacks a{n}" for n in range(size)]}
        scenario = Scenario(protocol="grounded-game", topic="a0", agents={"p": line, "o": line})
        figure = _timed(lambda s: f"{len(simulate(s).moves):,} moves", scenario)
        yield f"grounded game along a line of {size:,} attacks", figure


def measure() -> Iterator[tuple[str, str]]:
    if hasattr(agents, "Framework"):
        yield from beside_others()
        yield from large(100_000)
        yield from games()
