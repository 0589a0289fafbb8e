import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import structlog
from helpers import brief, inquiry
from schemas import log_schema

from argusim.sim import BadInput, IllegalMove, example, replay, simulate
from argusim.sim.scenario.bundled import example_paths

SCHEMA = json.loads((Path(__file__).parents[1] / "docs/log.schema.json").read_text())


@pytest.fixture
def log(tmp_path):
    simulate(example("mammogram"), log=tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


def edit(log, line, **changes):
    lines = log.read_text().splitlines()
    lines[line - 1] = json.dumps(json.loads(lines[line - 1]) | changes)
    log.write_text("\n".join(lines) + "\n")


def test_the_published_schema_is_up_to_date():
    assert log_schema() == SCHEMA


@pytest.mark.parametrize("name", example_paths())
def test_each_example_replays_and_fits_the_published_schema(name, tmp_path):
    transcript = simulate(brief(name), log=tmp_path / "log")
    assert transcript.finished
    assert replay(tmp_path / "log") == transcript
    validator = jsonschema.Draft202012Validator(SCHEMA)
    for line in (tmp_path / "log").read_bytes().splitlines():
        validator.validate(json.loads(line))


def test_the_same_bytes_on_any_backend_and_hash_seed(tmp_path):
    program = """if True:
        import sys
        from pathlib import Path
        from helpers import brief
        from argusim.sim import simulate
        from argusim.sim.exports import FORMATS, export
        from argusim.sim.scenario.bundled import example_paths
        for name in example_paths():
            run = simulate(brief(name), log=f"{name}.jsonl", backend=sys.argv[1])
            for kind in FORMATS if name in ("mammogram", "painting") else ():
                Path(f"{name}.{kind}").write_text(export(run, kind), "utf-8")
    """
    runs = []
    for backend, seed in [("asyncio", "1"), ("trio", "2")]:
        (folder := tmp_path / seed).mkdir()
        env = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(__file__).parent)}
        subprocess.run([sys.executable, "-c", program, backend], cwd=folder, env=env, check=True)
        runs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert runs[0] and runs[0] == runs[1]


def test_every_prefix_replays_as_unfinished(log):
    data, whole = log.read_bytes(), replay(log)
    for end in range(data.index(b"\n") + 1, len(data) - 1, 53):
        log.write_bytes(data[:end])
        prefix = replay(log)
        assert prefix.moves == whole.moves[: len(prefix.moves)]
        assert len(prefix.moves) >= data[:end].count(b"\n") - 1
        assert (prefix.outcome.verdict, prefix.outcome.limit) == ("cut-off", "unfinished")


@pytest.mark.parametrize(
    ("line", "changes", "rule"),
    [
        (5, {"content": {"support": ["x @1"], "claim": "x"}}, "inquiry.assert.off-topic"),
        (5, {"content": {"support": ["pain @2"], "claim": "pain"}}, "log.altered"),
        (3, {"speaker": "surgeon", "hearers": ["patient"]}, "turns.3.speaker"),
        (3, {"number": 7}, "log.altered"),
        (1, {"seed": 1}, "log.altered"),
        (19, {"verdict": "warranted"}, "log.altered"),
        (19, {"verdict": "cut-off"}, "log.altered"),
        (19, {"reason": "Because."}, "log.altered"),
    ],
)
def test_replay_stops_at_the_first_bad_record(log, line, changes, rule):
    edit(log, line, **changes)
    with pytest.raises(IllegalMove) as caught:
        replay(log)
    assert (caught.value.line, caught.value.rule) == (line, rule)
    assert f"run.jsonl:{line}: " in str(caught.value)


@pytest.mark.parametrize(
    ("line", "changes", "words"),
    [
        (1, {"version": 4}, "format version 4"),
        (1, {"protocol": "os:system"}, "no protocol"),
        (2, {"event": "gossip"}, "not a log record"),
        (2, {"hearers": 3}, "hearers"),
    ],
)
def test_malformed_records(log, line, changes, words):
    edit(log, line, **changes)
    with pytest.raises(BadInput, match=words) as caught:
        replay(log)
    assert caught.value.line == line


def test_a_log_as_an_editor_saves_it(log):
    whole = replay(log)
    lines = [json.dumps(json.loads(line)) + " \t" for line in log.read_text().splitlines()]
    log.write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    assert replay(log) == whole


def test_an_existing_file_is_kept_unless_asked(log):
    before = log.read_bytes()
    with pytest.raises(BadInput, match="exists"):
        simulate(example("warrant-inquiry"), log=log)
    assert log.read_bytes() == before
    simulate(example("warrant-inquiry"), log=log, overwrite=True)
    assert len(replay(log).moves) == 24


def test_nothing_unuttered_is_logged(tmp_path):
    glossary = {"a": "the topic", "secret": "a private matter"}
    scenario = inquiry("a", "a; secret", "secret -> b", glossary=glossary, order=["secret"])
    assert simulate(scenario, log=tmp_path / "log").glossary == {"a": "the topic"}
    text = (tmp_path / "log").read_text()
    assert "secret" not in text and "private" not in text
    assert not structlog.is_configured()
