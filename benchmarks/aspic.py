"""Grounded ASPIC+ and Prakken's persuasion. CPU time."""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

from argusim.agents import BeliefBase
from argusim.sim import LimitReached, Scenario, simulate


def _timed(work: Callable[[], object], times: int = 1) -> str:
    """The quickest of some runs."""
    seconds = []
    for _ in range(times):
        start = process_time()
        try:
            result = work()
        except LimitReached as limit:
            result = f"reached limits.{limit.limit}"
        seconds.append(process_time() - start)
    return f"{min(seconds) * 1e3:,.1f} ms ({result})"


def _label(base: BeliefBase) -> str:
    labels = list(base.labelling(semantics="grounded").values())
    return ", ".join(f"{labels.count(label):,} {label}" for label in ("in", "out", "undecided"))


def _run(scenario: Scenario) -> str:
    run = simulate(scenario, warn=False)
    return f"{len(run.moves):,} moves, {run.outcome.verdict}"


def measure() -> Iterator[tuple[str, str]]:
    if not hasattr(BeliefBase, "labelling"):
        return
    from argusim.agents.disputes.generator import theory
    from argusim.agents.inquiry.generator import defeasible, layered_beliefs

    for size in (1_000, 10_000):
        chain = [f"not p{n + 1} -> p{n}" for n in range(size)]
        shapes = {
            "in layers": layered_beliefs(size, 1, conflict=0.4)[0],
            "in layers with cycles": layered_beliefs(size, 1, conflict=0.4, cycles=0.2)[0],
            "that attack in a tree": theory(1, size // 2, overlap=1)["agents"]["opponent"][
                "beliefs"
            ],
            "that attack in a chain": chain,
        }
        for shape, beliefs in shapes.items():
            base = BeliefBase.parse(beliefs)
            for criterion in ("levels", "last-link"):
                figure = _timed(partial(_label, base.compared_by(criterion)), 3)
                yield f"label {len(base):,} beliefs {shape}, {criterion}", figure
    ring = BeliefBase.parse([*chain, f"p{size}", f"not p0 -> p{size}"])
    yield f"label {len(ring):,} beliefs that attack in a ring", _timed(partial(_label, ring))
    for size in (100, 1_000):
        for protocol in ("warrant-inquiry", "speech-acts"):
            keys = defeasible(1, size) | {"protocol": protocol, "semantics": "grounded"}
            yield f"{protocol}, {size:,} beliefs", _timed(partial(_run, Scenario(**keys)))
    for size in (100, 1_000, 10_000):
        scenario = Scenario(**theory(1, size))
        yield f"prakken-persuasion, {size:,} rules", _timed(partial(_run, scenario))
    for size in (100, 1_000):
        agents = {"p": {"beliefs": chain[:size:2]}, "o": {"beliefs": chain[1:size:2]}}
        scenario = Scenario(protocol="prakken-persuasion", topic="p0", agents=agents)
        yield f"prakken-persuasion, a chain of {size:,} attacks", _timed(partial(_run, scenario))
