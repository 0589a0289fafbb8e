"""Resuming and branching."""

from pathlib import Path

import pytest
from helpers import FIXED, inquiry, spoken

from argusim.agents.inquiry import exhaustive
from argusim.agents.speech_acts import BasicProtocol
from argusim.protocols import Move
from argusim.sim import BadInput, Scenario, example, replay, simulate
from argusim.sim.runtime.provenance import check_provenance
from argusim.sim.scenario.bundled import example_paths

OLD_LOGS = sorted((Path(__file__).parents[1] / "fixtures").glob("*.jsonl"))


def under(strategy, scenario):
    agents = scenario.agents.items()
    return scenario.replace(
        agents={n: p.model_copy(update={"strategy": strategy}) for n, p in agents}
    )


@pytest.mark.parametrize("name", FIXED)
def test_a_killed_run_ends_as_it_would_have(name, tmp_path):
    scenario, old, new = example(name), tmp_path / "old", tmp_path / "new"
    whole = simulate(scenario, log=old)
    old.write_bytes(old.read_bytes()[: old.stat().st_size * 3 // 4])
    resumed = simulate(scenario, after=old, log=new)
    assert resumed == whole == replay(new)
    assert 0 < replay(new).header.resumed == len(replay(old).moves)
    assert simulate(scenario, after=new, at=2) == whole


def test_random_draws_go_on_from_where_they_were():
    scenario = under("random", example("care-team"))
    whole = simulate(scenario)
    assert all(simulate(scenario, after=whole, at=n) == whole for n in range(len(whole.moves) + 1))
    endings = {simulate(scenario.replace(seed=n), after=whole, at=2).moves for n in range(8)}
    assert len(endings) > 1 and {moves[:2] for moves in endings} == {whole.moves[:2]}


def test_logs_of_format_1_resume():
    by_topic = {}
    for scenario in map(example, example_paths()):
        header = simulate(scenario.replace(limits={"moves": 1})).header
        by_topic[header.protocol, header.topic, header.title] = scenario
    logs = {log: (h.protocol, h.topic, h.title) for log in OLD_LOGS for h in [replay(log).header]}
    found = {log: by_topic[key] for log, key in logs.items() if key in by_topic}
    assert len(found) >= 8
    for log, scenario in found.items():
        resumed = simulate(scenario, after=log, at=4)
        assert resumed.finished and resumed.moves[:4] == replay(log).moves[:4]


@pytest.mark.parametrize("name", ["mammogram", "care-home"])
def test_a_branch_under_other_strategies_is_still_of_its_scenario(name, tmp_path):
    scenario = example(name)
    runs = (simulate(under("random", scenario).replace(seed=n)) for n in range(99))
    first = next(run for run in runs if len(run.moves) > 6)
    branch = simulate(scenario, after=first, at=6, log=tmp_path / "log")
    assert branch.moves[:6] == first.moves[:6] and branch.finished
    check_provenance(scenario, replay(tmp_path / "log"))
    empty = scenario.replace(agents=dict.fromkeys(scenario.agents, {}))  # noqa: RUF024
    with pytest.raises(BadInput, match="not of this scenario"):
        check_provenance(empty, branch)


def test_a_users_strategy_is_not_asked_for_a_kept_move():
    asked = []

    def mine(view):
        asked.append(len(view.state.moves) + 1)
        return exhaustive(view)

    whole = simulate(example("mammogram"))
    assert simulate(under(mine, example("mammogram")), after=whole, at=9).moves == whole.moves
    assert min(asked) == 10


def test_what_if_she_had_said_this():
    scenario = inquiry("a", "b -> a", "b")
    moves = simulate(scenario).moves
    at = next(m.number for m in moves if m.speaker == "a2" and m.act == "assert") - 1
    closing = Move("a2", "close", moves[at - 1].content)
    branch = simulate(scenario, after=[*moves[:at], closing])
    assert branch.moves[at].act == "close" and branch.finished
    with pytest.raises(BadInput, match=r"its move 1 is .* breaks"):
        simulate(scenario, after=[closing])


@pytest.mark.parametrize("rehearsed", [True, False])
def test_a_dialogue_that_a_handler_opened_is_kept(rehearsed):
    nurse = BasicProtocol()
    nurse.on_addition("fever")(lambda agent, _: agent.send("opendialogue", dialogue="alarm"))
    agents = {"carer": {"beliefs": "fever"}, "doctor": {"beliefs": "fever -> visit"}}
    dialogues = {
        "round": {"topic": "fever", "participants": ["carer", "nurse"], "may_repeat": True},
        "alarm": {"topic": "visit", "participants": ["nurse", "doctor"], "on_demand": True},
    }
    scenario = Scenario(protocol="speech-acts", agents=agents | {"nurse": {}}, dialogues=dialogues)
    programmed = scenario.replace(agents=agents | {"nurse": {"strategy": nurse}})
    whole = simulate(programmed)
    assert whole.dialogues["alarm"].moves
    for at in range(len(whole.moves) + 1):
        resumed = simulate(programmed if rehearsed else scenario, after=whole, at=at)
        assert resumed == whole if rehearsed else resumed.moves[:at] == whole.moves[:at]


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (inquiry("b", "b -> a", "b"), "topic"),
        (inquiry("a", "b -> a", ""), "would not have"),
        (inquiry("a", "b -> a; a", "b"), "would not have"),
        (inquiry("a", "b -> a", {"strategy": lambda view: None}), "neither holds nor has heard"),
        (example("care-home"), "different dialogues"),
    ],
)
def test_a_scenario_that_could_not_have_made_the_moves_is_refused(other, why):
    with pytest.raises(BadInput, match=why):
        simulate(other, after=simulate(inquiry("a", "b -> a", "b")))


def test_the_command_takes_the_logs_seed_and_never_replaces_the_log(cli):
    cli("run", "care-team", "--seed", 4, "--log", "old")
    before = Path("old").read_bytes()
    assert cli("run", "care-team", "--after", "old", "--at", 1, "--log", "new")[0] == 0
    assert spoken(replay("new")) == spoken(replay("old"))
    for words, why in [
        (["--after", "old", "--log", "./old", "--overwrite"], "would replace"),
        (["--after", "old", "--at", 999], "no move 999"),
        (["--at", 1], "--after"),
    ]:
        status, _, error = cli("run", "care-team", *words)
        assert status == 2 and why in error
    assert Path("old").read_bytes() == before


@pytest.mark.parametrize("strategy", [None, lambda view: next(iter(view.options()), None)])
def test_a_list_of_moves_resumes_past_a_dialogue_that_ended_in_silence(strategy):
    chain = "; ".join(f"c{n}; c{n + 1}; c{n + 1} attacks c{n}" for n in range(4))
    beliefs = {"beliefs": f"a; b; b attacks a; {chain}", "strategy": strategy}
    dialogues = {"short": {"topic": "a"}, "next": {"topic": "c0", "after": ["short"]}}
    dialogues["long"] = {"topic": "c0"}
    agents = {"ann": beliefs, "bob": beliefs}
    scenario = Scenario(protocol="grounded-game", agents=agents, dialogues=dialogues)
    run = simulate(scenario)
    assert simulate(scenario, after=list(run.moves)).moves == run.moves
