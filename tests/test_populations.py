import gc
import json
import pickle
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import product
from random import Random
from statistics import pvariance
from threading import Barrier

import anyio
import networkx
import pytest
from helpers import FIXED

from argusim.agents.inquiry import exhaustive
from argusim.agents.planning import RandomOrder
from argusim.agents.seat import Seat
from argusim.agents.speech_acts import AgentProgram, BasicProtocol
from argusim.sim import (
    AgentFailed,
    BadInput,
    Experiment,
    IllegalMove,
    Playthrough,
    Replay,
    Scenario,
    batch,
    example,
    explain,
    replay,
    simulate,
)
from argusim.sim.analysis import metrics
from argusim.sim.logs.lines import LogWriter
from argusim.sim.populations.generator import arguments
from argusim.sim.populations.meetings import _drawn
from argusim.sim.runtime.session import Session
from argusim.sim.views.report import report
from argusim.sim.views.terminal import show_transcript

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
LONE = [name for name in FIXED if not example(name).dialogues]


def crowd(agents=6, talk="tell", **keys):
    made = arguments(1, agents, pro=3, con=3, each=2, talk=talk)
    return Scenario(**made | {"population": made["population"] | {"rounds": 3} | keys})


def pair(ann, bob, protocol="warrant-inquiry", **keys):
    agents = {"ann": ann, "bob": bob}
    agents = {name: {"beliefs": a} if isinstance(a, str) else a for name, a in agents.items()}
    return Scenario(protocol=protocol, topic="p", agents=agents, population={"rounds": 1} | keys)


def held(run, name):
    return set(run.private[name].beliefs)


def met(run):
    return [part.header.participants for part in run.dialogues.values()]


@pytest.mark.parametrize("name", LONE)
@pytest.mark.parametrize("learn", ["heard", "accepted"])
def test_every_protocol_runs_and_replays(name, learn, tmp_path):
    lone = example(name)
    keys = {"rounds": 1, "learn": learn, "size": min(3, len(lone.agents))}
    scenario = lone.replace(population=keys, opener=None, participants=None, script=None)
    run = simulate(scenario)
    assert run.finished and run.dialogues
    simulate(scenario, log=tmp_path / "log")
    assert replay(tmp_path / "log") == run


def test_with_no_learning_each_dialogue_is_what_it_would_be_alone():
    scenario = crowd(4, "inquire", learn="nothing", rounds=1, size=3)
    for part in simulate(scenario).dialogues.values():
        agents = {name: scenario.members[name] for name in part.header.participants}
        alone = Scenario(
            protocol="warrant-inquiry", topic="p", agents=agents, seed=part.header.seed
        )
        assert simulate(alone) == part


@pytest.mark.parametrize("seed", range(3))
def test_opinions_and_measures_follow_from_the_log_by_the_definitions(seed):
    scenario = crowd(talk="ask", rounds=6, partner="similar").replace(seed=seed)
    run = simulate(scenario)
    minds = {name: list(profile.beliefs) for name, profile in scenario.agents.items()}
    for name, mind in minds.items():
        Random(f"{seed} memory {name}").shuffle(mind)
    for number, measured in enumerate(run.opinions.measures()):
        for move in (m for m in run.moves if m.dialogue.startswith(f"{number}.")):
            if move.act == "ask":
                continue
            (fact,) = (belief for belief in move.content.support if "->" not in belief)
            assert fact in minds[move.speaker]
            (hearer,) = move.hearers
            assert move.dialogue == f"{number}.{hearer}"
            minds[hearer] = [*(old for old in minds[hearer] if old != fact), fact][-2:]
        opinions = [sum(fact.startswith("pro") for fact in mind) - 1 for mind in minds.values()]
        assert [row.opinion for row in run.opinions if row.round == number] == opinions
        distances = [abs(one - other) for one, other in product(opinions, repeat=2)]
        assert measured["polarisation"] == pytest.approx(pvariance(distances))
        assert measured["consensus"] == max(Counter(opinions).values()) / 6
        assert measured["agreeing"] == opinions.count(0) / 6


@pytest.mark.parametrize(
    ("learn", "gained"),
    [
        ("heard", {"a @1", "a -> p @1", "b @2", "b -> ~p @2"}),
        ("accepted", {"a @1", "a -> p @1"}),
        ("nothing", set()),
        (lambda view, heard: [b for b in heard if "->" not in b], {"a @1", "b @2"}),
    ],
)
def test_learning(learn, gained):
    scenario = pair("a; a -> p; b @2; b -> ~p @2; idle", "", learn=learn)
    scenario = scenario.replace(topic="~p")
    assert held(simulate(scenario), "bob") == gained


def test_a_stubborn_liar_misleads_others_and_not_itself():
    liar = {"members": ["ann"], "lies": "x; x -> ~p", "stubbornness": 1.0}
    scenario = pair("", "p @2", groups={"liar": liar}, rounds=2)
    run = simulate(scenario)
    assert held(run, "ann") == set() and "x @1" in held(run, "bob")
    assert scenario.judge().verdict == "warranted"
    assert [row["agreeing"] for row in run.opinions.measures()] == [1, 0, 0]


def test_the_alphabet_does_not_decide_what_is_forgotten():
    group = {"count": 40, "beliefs": "con; pro"}
    keys = {"rounds": 1, "memory": 1, "network": [], "groups": {"a": group}}
    run = simulate(Scenario(protocol="warrant-inquiry", topic="pro", population=keys))
    assert 10 < sum("pro @1" in held(run, name) for name in run.private) < 30


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_lies_are_counted_and_honest_repeats_are_not(protocol, tmp_path):
    liar = {"members": ["ann"], "lies": "x"}
    scenario = pair("x -> p", "", protocol, groups={"liar": liar}, rounds=2)
    run = simulate(scenario, log=tmp_path / "log")
    lies = run.private["ann"].lies
    assert {lie for _, lie in lies} == {"x @1"} and not run.private["bob"].lies
    assert "x @1" in held(run, "bob")
    moves = [run.moves[place - 1] for place, _ in lies]
    assert all(move.speaker == "ann" and "x @1" in str(move.content) for move in moves)
    assert len({move.dialogue for move in moves}) == len(moves) > 1
    assert metrics(run).lies == [(lie, "ann", place) for place, lie in lies]
    assert metrics(tmp_path / "log").lies is None


@pytest.mark.parametrize(("name", "kind"), [("care-team", BasicProtocol), ("paris", RandomOrder)])
def test_a_subclass_of_a_bundled_strategy_lasts_and_starts_each_dialogue_anew(name, kind):
    class Counting(kind):
        moves = 0

        def __call__(self, view):
            move = super().__call__(view)
            self.moves += move is not None
            return move

    class Afresh:
        def __init__(self):
            self.made = defaultdict(kind)

        def __call__(self, view):
            return self.made[view.dialogue](view)

    def played(strategy):
        lone = example(name)
        agents = {n: agent.replace(strategy=strategy) for n, agent in lone.agents.items()}
        keys = {"rounds": 2, "learn": "nothing"}
        return simulate(lone.replace(agents=agents, population=keys, opener=None))

    run = played(Counting)
    assert run.moves == played(Afresh).moves
    assert {n: own.strategy.moves for n, own in run.private.items()} == metrics(run).by_agent


def test_a_program_closes_each_of_its_dialogues_once():
    program = AgentProgram()
    program.closed = []
    program.on_close(lambda agent, event: agent.closed.append(agent.view.dialogue))
    run = simulate(pair({"strategy": program}, "p", "speech-acts", rounds=2))
    assert run.private["ann"].strategy.closed == list(run.dialogues)


def test_a_strategy_lasts_and_so_does_what_it_learns():
    class Counting:
        def __init__(self):
            self.seen = set()

        def __call__(self, view):
            self.seen.add(view.dialogue)
            if len(self.seen) == 1:
                view.learn("hunch")
            return exhaustive(view)

    run = simulate(pair({"strategy": Counting}, "p", rounds=2, learn="nothing"))
    assert run.private["ann"].strategy.seen == {"1.ann", "1.bob", "2.ann", "2.bob"}
    assert held(run, "ann") == {"hunch @1"}


def test_what_is_never_said_has_no_effect_on_the_log(tmp_path):
    for secret in ("", "secret"):
        made = arguments(1, 6, pro=3, con=3, each=2)
        made["agents"]["a1"]["beliefs"].append(secret)
        made["agents"]["a1"]["never_say"] = ["secret"]
        made["population"]["common"].append("secret -> p")
        made["population"]["partner"] = {"use": "similar", "strength": 9}
        run = simulate(Scenario(**made), log=tmp_path / f"log{len(secret)}")
    assert len({path.read_text() for path in tmp_path.iterdir()}) == 1
    assert [name for name in run.private if "secret @1" in held(run, name)] == ["a1"]


def test_whoever_concludes_the_pooled_claim_agrees():
    opinions = simulate(example("village-well")).opinions
    assert (opinions[0].verdict, opinions[0].claim) == ("no-argument", "~safe")
    assert opinions.pooled == "defeated" and opinions.measures()[0]["agreeing"] == 2 / 16


@pytest.mark.parametrize(
    ("protocol", "topic", "beliefs"),
    [("argument-inquiry", "a -> p", "a; a -> p"), ("grounded-game", "p", "p")],
)
def test_knowing_nothing_is_no_opinion_against(protocol, topic, beliefs):
    agents, keys = {"ann": {"beliefs": beliefs}, "bob": {}}, {"rounds": 1, "network": []}
    run = simulate(Scenario(protocol=protocol, topic=topic, agents=agents, population=keys))
    assert [row.opinion for row in run.opinions[:2]] == [1, 0]


def test_opinions_are_private():
    run = simulate(crowd())
    assert (copy := pickle.loads(pickle.dumps(run))) == run
    assert copy.opinions is None and not copy.private
    assert len(run.opinions) == 24 and run.opinions[-1][:2] == (3, "a6")


@pytest.mark.parametrize(
    "network",
    [
        "ring",
        {"use": "small-world", "neighbours": 2, "rewiring": 0},
        networkx.cycle_graph(6),
        [[f"a{n + 1}", f"a{(n + 1) % 6 + 1}"] for n in range(6)],
    ],
)
def test_only_neighbours_meet(network):
    pairs = met(simulate(crowd(network=network)))
    assert len(pairs) == 18
    assert {(int(one[1]) - int(other[1])) % 6 for one, other in pairs} == {1, 5}


def test_other_networks_and_partners():
    assert set(met(simulate(crowd(network=networkx.DiGraph([("a2", "a1")]))))) == {("a2", "a1")}
    tree = met(simulate(crowd(network={"use": "scale-free", "links": 1}, rounds=9)))
    assert len(set(map(frozenset, tree))) == 5
    chosen = met(simulate(crowd(partner=lambda name, near, *_: "a1" if "a1" in near else None)))
    assert len(chosen) == 15 and {other for _, other in chosen} == {"a1"}
    with pytest.raises(BadInput, match=r"population\.partner: expected None or 1"):
        simulate(crowd(partner=lambda name, *_: name))


def test_similar_partners_are_drawn_in_proportion():
    camps, rng = {1.0: ["me", "twin"], 0.0: ["b", "c"], -1.0: ["foe"]}, Random(0)
    drawn = Counter(_drawn("me", 1.0, camps, 2, 1, rng)[0] for _ in range(3000))
    shares = {name: count / 3000 for name, count in drawn.items()}
    assert shares == pytest.approx({"twin": 4 / 6, "b": 1 / 6, "c": 1 / 6}, abs=0.03)


def test_the_same_seed_gives_the_same_log_in_any_process(tmp_path):
    keys = arguments(1, 8, pro=3, con=3, each=2, talk="inquire")
    keys["population"] |= {"rounds": 2, "network": "small-world", "partner": "similar"}
    simulate(Scenario(**keys), log=tmp_path / "here", backend="trio")
    code = f"from argusim.sim import *; simulate(Scenario(**{keys}), log='there')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert (tmp_path / "here").read_bytes() == (tmp_path / "there").read_bytes()


def waiting(strategy, **keys):
    """Eight agents who inquire under a user's strategy, and so in several dialogues at once."""
    groups = {"all": {"members": 8, "strategy": strategy}}
    return crowd(8, "inquire", rounds=2, groups=groups, **keys)


def test_dialogues_with_no_agent_in_common_think_at_once():
    both = Barrier(2, timeout=10)

    def in_step(view):
        if not view.state.moves:
            both.wait()
        return exhaustive(view)

    assert simulate(waiting(in_step, network=[[0, 1], [2, 3]])).finished


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_the_log_is_that_of_one_dialogue_at_a_time(backend, tmp_path):
    async def dawdling(view):
        await anyio.sleep(Random().choice([0, 0, 0, 0.002]))
        return exhaustive(view)

    keys, moves = {"partner": "similar"}, []
    plain = simulate(waiting("exhaustive", **keys))
    scenario = waiting(dawdling, **keys)
    run = simulate(scenario, log=tmp_path / "log", on_move=moves.append, backend=backend)
    assert tuple(moves) == replay(tmp_path / "log").moves == plain.moves
    assert list(run.opinions) == list(plain.opinions)
    assert simulate(scenario, after=plain.moves, at=40).moves == plain.moves


def test_a_dialogue_that_fails_ahead_of_its_turn_is_logged_in_it(tmp_path):
    def failing(view):
        return 1 / 0 if view.dialogue == last and view.state.moves else exhaustive(view)

    *before, last = list(simulate(waiting("exhaustive")).dialogues)[:6]
    with pytest.raises(AgentFailed, match=f"ZeroDivisionError.*in the dialogue {last}"):
        simulate(waiting(failing), log=tmp_path / "log")
    parts = replay(tmp_path / "log").dialogues
    assert [name for name in parts if parts[name].finished] == before
    assert len(parts[last].moves) == 1


@pytest.mark.parametrize("keys", [{}, {"limits": {"moves": 12}}])
def test_a_killed_run_resumes(keys, tmp_path):
    scenario = crowd(3, "inquire", rounds=2, partner="similar", stubbornness=0.3).replace(**keys)
    whole = simulate(scenario, log=tmp_path / "log")
    text = (tmp_path / "log").read_bytes()
    for size in [*range(text.index(b"\n") + 1, len(text), len(text) // 9), len(text)]:
        (tmp_path / "cut").write_bytes(text[:size])
        again = simulate(scenario, after=tmp_path / "cut")
        assert again == whole and list(again.opinions) == list(whole.opinions)
    with pytest.raises(BadInput, match="not of this scenario"):
        simulate(scenario.replace(seed=5), after=tmp_path / "log")


def test_a_finished_run_can_be_given_more_rounds():
    assert simulate(crowd(rounds=4), after=simulate(crowd())) == simulate(crowd(rounds=4))


def test_the_limit_on_moves_is_for_each_dialogue(tmp_path):
    scenario = crowd().replace(limits={"moves": 2})
    assert simulate(scenario, log=tmp_path / "log").finished
    assert replay(tmp_path / "log", limits=scenario.limits).finished
    outcome = simulate(crowd(3, "inquire").replace(limits={"moves": 2})).outcome
    assert outcome.limit == "moves" and "9 of 9 dialogues" in outcome.reason


def test_ended_dialogues_are_let_go(tmp_path):
    def alive():
        gc.collect()
        return sum(type(thing) in (Seat, Session) for thing in gc.get_objects())

    counts = [alive()]

    def count(move):
        if move.dialogue == "9.a1":
            counts.append(alive())

    run = simulate(crowd(rounds=9), log=tmp_path / "log", on_move=count)
    assert counts[1] - counts[0] <= 4
    stream = Replay(tmp_path / "log")
    assert {len(stream.dialogues) for _ in stream} == {1} and stream.finished
    simulate(crowd(), log=tmp_path / "log", overwrite=True)
    assert len(run.moves) == 54
    with pytest.raises(BadInput, match="moved or changed"):
        run.moves[0]


@pytest.mark.parametrize(
    "forged", [{"round": 9}, {"participants": ["a1", "nobody"]}, {"dialogue": "1.x"}]
)
def test_a_forged_meeting_is_refused(forged, tmp_path):
    simulate(crowd(), log=tmp_path / "log")
    with LogWriter(tmp_path / "forged") as log:
        for record in map(json.loads, (tmp_path / "log").read_text().splitlines()):
            del record["check"]
            event = record.pop("event")
            log.write(event, record | forged if event == "meeting" else record)
    with pytest.raises(IllegalMove, match="could not have held"):
        replay(tmp_path / "forged")


def test_a_failure_names_its_dialogue_and_leaves_a_log(tmp_path):
    with pytest.raises(AgentFailed, match=r"ZeroDivisionError.*in the dialogue 1\."):
        simulate(crowd(learn=lambda view, heard: 1 / 0), log=tmp_path / "log")
    assert not replay(tmp_path / "log").finished


def test_views(capsys, tmp_path):
    run = simulate(crowd(), log=tmp_path / "log")
    show_transcript(run)
    shown = capsys.readouterr().out
    assert "polarisation" in shown and "tell" not in shown
    assert explain(tmp_path / "log") == explain(run) and "18 dialogues" in explain(run)
    assert '"3.a6"' in report(run)
    assert metrics(tmp_path / "log").moves == 18
    assert len(run.opinions.plot().axes[0].lines) == 6


def test_a_population_in_which_nobody_meets(capsys, tmp_path):
    run = simulate(crowd(network=[]), log=tmp_path / "log")
    show_transcript(run, everything=True)
    assert "0 dialogues" in capsys.readouterr().out
    assert replay(tmp_path / "log") == run and run.to_dict()["moves"] == []


def test_a_batch_has_the_measures_as_columns_and_trajectories():
    grid = {"population.network": ["ring", "complete"]}
    generator = {"use": "arguments", "agents": 4, "pro": 3, "con": 3, "each": 2}
    experiment = Experiment(generator=generator, grid=grid, repetitions=2)
    rows = batch(experiment, workers=1)
    measures = simulate(experiment.scenario_of(rows[0]["run"])).opinions.measures()
    assert rows[0]["consensus"] == measures[-1]["consensus"]
    assert rows[0]["polarisation.4"] == measures[4]["polarisation"]
    course = rows.summary("polarisation").plot().subfigs[1].axes[0].lines[0]
    assert course.get_ydata()[4] == pytest.approx(sum(r["polarisation.4"] for r in rows[::2]) / 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"network": "rign"}, "population.network: .*did you mean `?ring"),
        ({"network": {"use": "ring", "neighbours": 3}}, "population.network.neighbours"),
        ({"network": [["a1", "zed"]]}, "population.network: .*zed"),
        ({"network": ["a1"]}, "an edge is two agents"),
        ({"partner": {"use": "similar", "strenght": 2}}, "did you mean `?strength"),
        ({"learn": "mine.py:learn"}, "population.learn: .*allow-code"),
        ({"memory": 0}, "population.memory"),
        ({"size": 7}, "from 7 to"),
        ({"groups": {"g": {}}}, "either `count`"),
        ({"groups": {"g": {"members": 7}}}, "only 6 agents"),
        ({"groups": {"a": {"count": 1}}}, "already an agent named a1"),
        ({"groups": {"g": {"count": 1, "stuborness": 1}}}, "did you mean `?stubbornness"),
        ({"groups": {"g": {"count": 1, "lies": "->"}}}, "population.groups.g.lies"),
    ],
)
def test_bad_keys(keys, message):
    with pytest.raises(BadInput, match=message):
        crowd(**keys)


def test_a_population_cannot_be_stepped_by_hand():
    with pytest.raises(BadInput, match="only `simulate`"):
        Playthrough(crowd())


def test_a_generated_case_can_be_dealt_to_a_population():
    settings = {"population.rounds": 1, "population.network.use": "ring", "opener": None}
    experiment = Experiment(scenario="mammogram", deal={"agents": 5}, settings=settings)
    (row,) = batch(experiment, workers=1)
    assert (row["status"], row["dialogues"], row["pooled_verdict"]) == ("finished", 5, "defeated")


def test_lossy_links_replay_and_resume(tmp_path):
    keys = {"population": {"rounds": 2, "size": 3}, "network": {"loss": 0.3, "delay": 1}}
    scenario = example("care-team").replace(**keys, opener=None, participants=None)
    run = simulate(scenario, log=tmp_path / "log")
    assert any(part.losses for part in run.dialogues.values())
    assert simulate(scenario, after=tmp_path / "log", at=len(run.moves) // 2) == run


def test_a_list_of_moves_resumes_past_a_dialogue_that_was_cut_off():
    scenario = pair("a; b; c; a & b & c -> p", "d; d -> ~p", rounds=2).replace(limits={"moves": 7})
    run = simulate(scenario)
    assert not run.dialogues["1.ann"].finished
    again = simulate(scenario, after=list(run.moves))
    assert again.dialogues["1.ann"].outcome == run.dialogues["1.ann"].outcome
    assert held(again, "bob") == held(run, "bob")
