"""One question about each of 2,000 patients, among a hospital, a pharmacy and an insurer."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import anyio
import psutil

from argusim.agents import Command
from argusim.sim import Parties, Scenario, simulate

HOSPITAL = """
arrhythmia(P) & stroke_risk(P) -> needs_thinner(P) @3
clot(P) -> needs_thinner(P) @2
elderly(P) & hypertension(P) -> stroke_risk(P) @2
elderly(P) & diabetes(P) -> stroke_risk(P) @2
prior_stroke(P) -> stroke_risk(P)
needs_thinner(P) -> indicated(P, thinner) @3
pregnant(P) -> ~indicated(P, thinner)
indicated(P, D) & dose_ok(P, D) & covered(P, D) -> dispense(P, D) @4
bleed_risk(P) -> ~dispense(P, thinner) @3
ulcer(P) -> bleed_risk(P) @3
ulcer(P) & healed(P) -> ~bleed_risk(P) @2
hiv(P) & low_platelets(P) -> bleed_risk(P) @2
"""
PHARMACY = """
usual_dose(P, D) & not needs_less(P, D) -> dose_ok(P, D) @2
weak_kidneys(P) & elderly(P) -> needs_less(P, thinner) @2
needs_less(P, D) & low_dose(P, D) -> dose_ok(P, D) @2
takes(P, X) & interacts(X, D) & not stopping(P, X) -> ~dispense(P, D) @2
takes(P, X) & painkiller(X) -> bleed_risk(P) @3
interacts(m0, thinner); interacts(m1, thinner); painkiller(m2); painkiller(m3)
"""
INSURER = """
member(P, C) & formulary(C, D) -> covered(P, D) @3
arrears(P) -> ~covered(P, thinner) @2
arrears(P) & hardship(P) -> covered(P, thinner)
prior_stroke(P) & member(P, basic) -> covered(P, thinner)
formulary(gold, thinner); formulary(silver, thinner)
"""
DIAGNOSES = {
    "arrhythmia": 0.8, "clot": 0.4, "elderly": 0.5, "hypertension": 0.7, "diabetes": 0.3,
    "prior_stroke": 0.3, "pregnant": 0.03, "ulcer": 0.15, "healed": 0.3, "hiv": 0.15,
    "low_platelets": 0.1, "weak_kidneys": 0.2,
}  # fmt: skip


CHILD = sys.executable, "-c", "from argusim.sim.cli import main; main()", "agent"
TOPICS = [f"dispense(p{n}, thinner)" for n in range(0, 2_000, 10)]


def clinic(patients: int) -> dict[str, dict[str, object]]:
    """Each party's keys: its rules, and its made-up records."""
    rng = Random(0)
    hospital, pharmacy, insurer = [HOSPITAL], [PHARMACY], [INSURER]
    for p in (f"p{n}" for n in range(patients)):
        hospital += [f"{name}({p})" for name, share in DIAGNOSES.items() if rng.random() < share]
        pharmacy += [f"takes({p}, m{n})" for n in rng.sample(range(25), 3)]
        pharmacy += [f"usual_dose({p}, thinner)"] * (rng.random() < 0.9)
        pharmacy += [f"low_dose({p}, thinner)"] * (rng.random() < 0.3)
        insurer += [f"member({p}, {rng.choice(['gold', 'silver', 'basic'])})"]
        insurer += [f"{name}({p})" for name in ("arrears", "hardship") if rng.random() < 0.2]
    hands = {"hospital": hospital, "pharmacy": pharmacy, "insurer": insurer}
    return {name: {"beliefs": hand} for name, hand in hands.items()}


def _clocks() -> tuple[float, float]:
    """The time, and the CPU time of this process and its children."""
    children = (sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return perf_counter(), process_time() + sum(children)


def _since(start: tuple[float, float]) -> str:
    wall, cpu = (
        1e3 * (now - then) / len(TOPICS) for then, now in zip(start, _clocks(), strict=True)
    )
    return f"{wall:.1f} ms a case, and {cpu:.1f} ms of CPU"


async def _staying_up(scenario: Scenario) -> str:
    async with Parties(scenario, warn=False) as parties:
        await parties.decide(scenario.topic)  # A child reads its file for the first case.
        start = _clocks()
        for topic in TOPICS:
            await parties.decide(topic)
        return _since(start)


def measure() -> Iterator[tuple[str, str]]:
    agents = clinic(2_000)
    scenario = Scenario(protocol="warrant-inquiry", topic=TOPICS[0], agents=agents)
    simulate(scenario)
    start = _clocks()
    for topic in TOPICS:
        simulate(scenario.replace(topic=topic))
    yield "a loop over simulate", _since(start)
    yield "Parties, in memory", anyio.run(_staying_up, scenario)
    with TemporaryDirectory() as folder:
        for name, keys in agents.items():
            Path(folder, f"{name}.json").write_text(json.dumps(keys))
        apart = {
            name: {"command": Command(*CHILD, f"{name}.json", folder=folder)} for name in agents
        }
        yield "Parties, three children", anyio.run(_staying_up, scenario.replace(agents=apart))
