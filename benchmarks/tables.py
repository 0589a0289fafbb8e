"""Loading many facts, and checking them for slips. Each load has a process of its own."""

import resource
import subprocess
import sys
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path
from random import Random
from string import ascii_letters
from tempfile import TemporaryDirectory
from time import process_time

from argusim.agents import BeliefBase
from argusim.sim import Limits, Scenario, simulate

from .workloads import DISPUTE, dealt, typical, workloads

ROWS = 250_000
FACTS = ["age({id}, {age})", "takes({id}, {drug}) @2", "ward({id}, {ward})", "kg({id}, {kg})"]
RULES = "takes(P, m7) & ward(P, w3) -> review(P) @2; age(P, 90) -> ~review(P)"
HAS_TABLES = hasattr(BeliefBase, "from_rows")


def measure() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as folder:
        table, text = Path(folder, "records.csv"), Path(folder, "records.beliefs")
        _write(table, text)
        yield "a million facts from a belief file", _apart("file", text)
        if HAS_TABLES:
            yield "a million facts from CSV", _apart("table", table)
            text.write_text(_densest(Limits().file_size))
            yield "the shortest distinct facts, up to `file_size`", _apart("file", text)
    beliefs, _ = next(workloads("sparse", 100_000))
    for slip, label in ((["pregnant -> ~goal", "pregant"], ", with a slip"), ([], "")):
        start = process_time()
        scenario = dealt(beliefs + DISPUTE + slip, "goal")
        loaded = process_time()
        scenario.hints()
        yield f"100,000 propositional beliefs{label}", _shares(start, loaded, process_time())
    took = typical(lambda: simulate(scenario.replace(seed=1)))
    yield "a small dispute among them, in a new copy of the scenario", f"{took:.1f} ms"


def _write(table: Path, text: Path) -> None:
    rng = Random(0)
    with table.open("w") as rows, text.open("w") as facts:
        rows.write("id,age,drug,ward,kg\n")
        for place in range(ROWS):
            row = {"id": f"p{place}", "age": rng.randrange(100), "drug": f"m{rng.randrange(500)}"}
            row |= {"ward": f"w{rng.randrange(40)}", "kg": rng.randrange(400, 1200) / 10}
            rows.write(",".join(map(str, row.values())) + "\n")
            facts.writelines(fact.format(**row) + "\n" for fact in FACTS)


def _densest(size: int) -> str:
    names = ("".join(name) for length in count(1) for name in product(ascii_letters, repeat=length))
    facts: list[str] = []
    while (size := size - len(name := next(names)) - 1) >= 0:
        facts.append(name)
    return "\n".join(facts)


def _apart(kind: str, path: Path) -> str:
    command = [sys.executable, "-m", "benchmarks.tables", kind, str(path)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def _shares(start: float, loaded: float, checked: float) -> str:
    share = (checked - loaded) / (loaded - start)
    return f"{loaded - start:.2f} s of CPU to load, and hints add {share:.0%}"


if __name__ == "__main__":
    kind, path = sys.argv[1:]
    keys = (
        {"beliefs_file": path} if kind == "file" else {"tables": [{"file": path, "facts": FACTS}]}
    )
    start = process_time()
    scenario = Scenario(
        protocol="warrant-inquiry",
        topic="review(p0)",
        agents={"doctor": {"beliefs": RULES}, "records": keys},
        limits=Limits(file_size=64 << 20),
    )
    loaded, peak = process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    scenario.hints()
    shares = _shares(start, loaded, process_time())
    after = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{shares}; {peak / 1024:,.0f} MB, and {after / 1024:,.0f} MB after hints")
