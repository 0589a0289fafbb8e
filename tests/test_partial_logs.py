"""Whatever is read from a partial or unchecked log says so."""

import json
from pathlib import Path

import pytest
from helpers import inquiry

from argusim.sim import example, replay, simulate
from argusim.sim.analysis import (
    diff,
    metric_rows,
    metrics,
    moment,
    move_rows,
    states,
    verdict_changes,
)
from argusim.sim.logs.lines import LogWriter
from argusim.sim.logs.phrases import PARTIAL, TURNS_ONLY
from argusim.sim.logs.transcript import PartialWarning

SHOWING = ["replay", "replay --move 2", "replay --metrics", "structure", "structure whole"]
WRITING = ["export --to apx", "export --to csv -o out", "report"]


def rewrite(source, target, change):
    records = [json.loads(line) for line in Path(source).read_text().splitlines()]
    with LogWriter(target) as writer:
        for record in change(records):
            del record["check"]
            writer.write(record.pop("event"), record)


@pytest.fixture
def logs(cli):
    def forged(records):
        header, *moves, outcome = records
        return [header | {"built_in": False}, *moves, outcome | {"verdict": "warranted"}]

    simulate(example("mammogram"), log="whole")
    rewrite("whole", "part", lambda records: records[:8])
    rewrite("whole", "forged", forged)


@pytest.mark.parametrize("command", SHOWING + WRITING)
@pytest.mark.parametrize(
    ("log", "status", "note"),
    [("part", 3, PARTIAL), ("whole --limit moves=3", 3, PARTIAL), ("forged", 0, TURNS_ONLY)],
)
def test_every_command_says_so(cli, logs, recwarn, command, log, status, note):
    name, *options = command.split()
    code, out, err = cli(name, *log.split(), *options)
    assert (code, err.count("argusim:"), err.count(note)) == (status, 1, 1)
    assert not [w for w in recwarn if w.category is PartialWarning]
    if command in SHOWING:
        assert note in " ".join(out.split())
        data = json.loads(cli(name, *log.split(), *options, "--json")[1])
        assert (data["finished"], data["rules_checked"]) == (status == 0, status != 0)


@pytest.mark.parametrize("command", SHOWING + WRITING)
def test_a_whole_log_has_no_caveat(cli, logs, command):
    name, *options = command.split()
    code, out, err = cli(name, "whole", *options)
    assert code == 0 and "argusim:" not in err and "partial" not in out


@pytest.mark.parametrize(
    ("log", "flags"), [("whole", (True, True)), ("part", (False, True)), ("forged", (True, False))]
)
def test_every_result_carries_the_flags(logs, recwarn, log, flags):
    for result in replay(log), metrics(log), moment(log, 2), diff("whole", log), diff(log, "whole"):
        assert (result.finished, result.rules_checked) == flags
    assert {(r["finished"], r["rules_checked"]) for r in move_rows(log) + metric_rows(log)} == {
        flags
    }
    states(log)
    verdict_changes(log)
    assert [w.category for w in recwarn] == ([] if all(flags) else [PartialWarning] * 2)
    assert (str(diff(log, log)) == "no difference") == all(flags)


def test_no_figure_is_given_where_none_is_known(logs):
    found = metrics("forged")
    assert (found.disclosed, found.rests_on, found.verdict_changes) == (None, None, None)
    simulate(inquiry("a", "a", ""), log="other")
    rows = metric_rows("whole", "forged", "other")
    assert [row["disclosed"] for row in rows] == [5, None, 1]
    assert [row["disclosed.a1"] for row in rows] == [0, None, 1]
    assert {row["disclosed"] for row in move_rows("forged")} == {None}
    assert replay("forged").state.logic == "defeasible"


def test_the_users_functions(cli):
    def criterion(first, second):
        return True

    live = simulate(inquiry("a", "a", "~a", criterion=criterion), log="log")
    assert live.rules_checked and replay("log", criterion=criterion).rules_checked
    assert not replay("log").rules_checked
    turns = {"moves_per_turn": lambda *_: 1, "exactly": True}
    live = simulate(example("negotiation").replace(turns=turns, script=None), log="turns")
    assert live.rules_checked
    assert not replay("turns").rules_checked and not metrics("turns").rules_checked


def test_a_societys_dialogues(cli):
    live = simulate(example("care-home"), log="whole")
    rewrite("whole", "part", lambda records: records[:-3])
    part = replay("part")
    assert live.finished and not part.finished
    assert {name for name, each in part.dialogues.items() if not each.finished} == {"rota"}
    assert cli("replay", "part", "--dialogue", "ward")[0] == 0
    assert cli("replay", "part", "--dialogue", "rota", "--move", "1")[0] == 3
    assert cli("replay", "part", "--metrics")[0] == 3
