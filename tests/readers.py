"""Each reader, with inputs to start from and ways to damage them. `fuzz.py` runs these at length.

A reader takes a file. Any error but one of our own is a fault.
"""

import json
import re
import tomllib
from contextlib import redirect_stdout, suppress
from functools import partial
from io import StringIO
from pathlib import Path

from pydantic_core import to_json

from argusim.agents import BeliefBase
from argusim.agents.registry import FAMILIES
from argusim.protocols import ArgusimError, Limits
from argusim.sim import Scenario, replay, simulate
from argusim.sim.analysis import metrics
from argusim.sim.experiments.experiment import Experiment, experiment_paths
from argusim.sim.exports import FORMATS, export
from argusim.sim.logs.lines import checksum
from argusim.sim.scenario.bundled import example_paths
from argusim.sim.structure import structure_of
from argusim.sim.views.report import report
from argusim.sim.views.terminal import show_transcript

DOCS = Path(__file__).parent.parent / "docs"
SMALL = Limits(moves=40, steps=5000, arguments=200, nodes=200)
ODD = [None, True, False, 0, -1, 2, 2.5, 10**30, "", " ", "~", "*", "X", "p(X)", "a -> b", "\0"]
ODD += [[], {}, "cut-off", "function f", "unlimited", "random", "frugal", "society", *FAMILIES]
KEYS = [*Scenario.model_fields, *Experiment.model_fields, "strategy", "use", "strict", "after"]
WORDS = [*"~&|;,.(){}<>@_X\"'#%\n¬“”é\u0301", "->", "<->", "-<", "<-", " not ", "true", "/*", "(X)"]
WORDS += ["@strict", "use_criterion(priorities)", "has_priority((a -> b), (c -> ~b))"]
VIEWS = [partial(export, to=name) for name in FORMATS]
VIEWS += [show_transcript, report, structure_of, lambda run: json.dumps(run.to_dict())]
VIEWS += [lambda run: (metrics(run).row(), metrics(run).verdict_changes)]


def beliefs(path, logic="defeasible"):
    base = BeliefBase.load(path, logic, SMALL)
    try:
        assert BeliefBase.parse(str(base), logic) == base
    except ArgusimError as error:
        raise AssertionError("printed beliefs cannot be read back") from error
    for belief in list(base)[:2]:
        str(base.query(belief.head if logic == "defeasible" else belief.formula))


def scenario(path):
    loaded, made = Scenario.load(path), path.with_name("run.jsonl")
    loaded.hints()
    transcript = simulate(loaded.replace(limits=SMALL), log=made, overwrite=True)
    try:
        assert not transcript.finished or replay(made) == transcript
    except ArgusimError as error:
        raise AssertionError("a run's own log does not replay") from error


def log(path):
    """The checksums are made good first, so that a changed record reaches the rules."""
    check, lines = 0, path.read_bytes().split(b"\n")
    for number, line in enumerate(lines):
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            record = json.loads(line)
            record.pop("check", None)
            check = checksum(record, check)
            lines[number] = to_json(record | {"check": f"{check:08x}"})
    path.write_bytes(b"\n".join(lines))
    transcript = replay(path, limits=SMALL)
    with redirect_stdout(StringIO()):
        VIEWS[check % len(VIEWS)](transcript)


READERS = {
    "defeasible": (beliefs, ".beliefs"),
    "classical": (partial(beliefs, logic="classical"), ".beliefs"),
    "delp": (beliefs, ".delp"),
    "toml": (scenario, ".toml"),
    "json": (scenario, ".json"),
    "experiment": (Experiment.load, ".json"),
    "log": (log, ".jsonl"),
}


def accepts(reader, data, folder):
    read, suffix = READERS[reader]
    (path := Path(folder, f"input{suffix}")).write_bytes(data)
    try:
        read(path)
    except ArgusimError:
        return False
    return True


def seeds(reader, folder):
    """Our examples, the files in our manual, and their logs."""
    suffix = READERS[reader][1]
    examples = [path.read_text("utf-8") for path in example_paths().values()]
    texts = (*examples, *_shown(".toml"))
    scenarios = [re.sub(r"\brounds = \d+", "rounds = 1", text) for text in texts]
    if suffix in (".beliefs", ".delp"):
        yield from _shown(suffix)
        for path in example_paths().values() if suffix == ".beliefs" else ():
            yield from (str(agent.beliefs) for agent in Scenario.load(path).agents.values())
    elif reader == "experiment":
        bundled = [path.read_text("utf-8") for path in experiment_paths().values()]
        for text in (*bundled, *_shown(".toml", "experiments.md")):
            yield json.dumps(tomllib.loads(text))
    elif reader == "log":
        for text in scenarios:
            with suppress(ArgusimError):
                made = Path(folder, "seed.jsonl")
                simulate(Scenario(**tomllib.loads(text)), log=made, overwrite=True)
                yield (records := made.read_text("utf-8"))
                # These two are taken on trust, so whatever they hold reaches the views.
                yield records.replace('"built_in":true', '"built_in":false')
                yield re.sub(r'(?<="verdict":")[^"]*', "cut-off", records)
    else:
        for text in scenarios:
            yield text if reader == "toml" else json.dumps(tomllib.loads(text))


def _shown(suffix, pages="*.md"):
    for page in sorted(DOCS.glob(pages)):
        for block in page.read_text("utf-8").split("```")[1::2]:
            title, _, text = block.partition("\n")
            if title.endswith(f'{suffix}"'):
                yield text


def damaged(reader, data, rng, scramble=None):
    """Changed bytes seldom leave JSON valid, so there we mostly change one value."""

    def retyped(text):
        if scramble and rng.random() < 0.5:
            return scramble(text)
        at = rng.randint(0, len(text))
        return text[:at] + rng.choice(WORDS).encode() + text[at + rng.choice([0, 0, 1, 3]) :]

    if READERS[reader][1].startswith(".json") and rng.random() < 0.9:
        with suppress(ValueError, IndexError, RecursionError):
            records = [json.loads(line) for line in data.splitlines()]
            _change_one(list(_places(records)), rng, retyped)
            return b"\n".join(map(to_json, records))
    return retyped(data)


def _places(data):
    pending = [data]
    for holder in pending:
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])


def _change_one(places, rng, retyped):
    (holder, key), (other, name) = rng.choice(places), rng.choice(places)
    value, copied, kind = holder[key], json.loads(json.dumps(other[name])), rng.randrange(9)
    if kind < 3 and isinstance(value, str):
        holder[key] = retyped(value.encode(errors="replace")).decode(errors="ignore")
    elif kind < 5:
        namesakes = [place[each] for place, each in places if each == key]
        holder[key] = json.loads(json.dumps(rng.choice([*namesakes, copied])))
    elif kind < 7:
        holder[key] = rng.choice(ODD)
    elif kind < 8:
        del holder[key]
    elif isinstance(holder, list):
        holder.insert(key, copied)
    else:
        holder[rng.choice([str(name), rng.choice(KEYS)])] = copied


def page_data(html):
    """The run that a report holds, unpacked as its script does."""
    values = []
    for entry in json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', html, re.S)[1]):
        if isinstance(entry, list):
            form, *entry = (values[place] for place in entry)
            if form == "batches":
                entry = [item for batch in entry for item in batch]
            elif form != "list":
                entry = dict(zip(form, entry, strict=True))
        values.append(entry)
    return values[-1]
