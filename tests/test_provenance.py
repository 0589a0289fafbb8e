"""A scenario is refused just when it could not have produced the log."""

import pytest
from helpers import FIXED, inquiry
from readers import page_data

from argusim.agents.inquiry import exhaustive
from argusim.sim import BadInput, Limits, Scenario, example, replay, simulate
from argusim.sim.runtime.provenance import check_provenance
from argusim.sim.scenario.bundled import example_paths
from argusim.sim.views.report import report


def disguised(scenario):
    """With strategies that are not known to be built in, so that the run cannot be repeated."""

    def own(part, agent):
        strategy = part.strategies[agent].fresh
        made = {}

        async def mine(view):
            return made.setdefault(view.dialogue, made.get(view.dialogue) or strategy())(view)

        return mine

    if not scenario.dialogues:
        agents = scenario.agents.items()
        return scenario.replace(
            agents={n: p.model_copy(update={"strategy": own(scenario, n)}) for n, p in agents}
        )
    dialogues = {}
    for name, part in scenario.parts.items():
        agents = {agent: {"strategy": own(part, agent)} for agent in part.agents}
        dialogues[name] = scenario.dialogues[name].model_copy(update={"agents": agents})
    return scenario.replace(dialogues=dialogues)


@pytest.mark.parametrize("name", FIXED)
@pytest.mark.parametrize(
    "keys", [{}, {"seed": 5, "as_published": True}, {"limits": Limits(moves=5)}]
)
def test_the_right_scenario_is_accepted(name, keys, tmp_path):
    scenario = example(name)
    for played in (scenario.replace(**keys), disguised(scenario.replace(**keys))):
        run = simulate(played, log=tmp_path / "run.jsonl", overwrite=True)
        for transcript in (run, replay(tmp_path / "run.jsonl")):
            assert check_provenance(scenario, transcript).seed == played.seed


def edited(name, old, new, folder):
    text = example_paths()[name].read_text("utf-8")
    assert old in text
    (folder / "edited.toml").write_text(text.replace(old, new), "utf-8")
    return Scenario.load(folder / "edited.toml")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("mammogram", "preg @2", "~preg @2"),
        ("mammogram", "preg @2", "preg @3"),
        ("mammogram", "\ntopic", '\nstrict = "x -> y"\ntopic'),
        ("mammogram", "\ntopic", '\ncriterion = "specificity"\ntopic'),
        ("mammogram", 'opener = "surgeon"', 'opener = "patient"'),
        ("care-home", 'may_repeat = ["nurse"]', ""),
        ("care-home", "dialogues.outing", "dialogues.trip"),
    ],
)
def test_an_edited_scenario_is_refused(name, old, new, tmp_path):
    for played in (example(name), disguised(example(name))):
        with pytest.raises(BadInput, match="not of this scenario"):
            check_provenance(edited(name, old, new, tmp_path), simulate(played))


def test_a_belief_that_would_have_been_spoken_cannot_be_added():
    with pytest.raises(BadInput, match="its move 4 is"):
        check_provenance(inquiry("g", "g", "~g"), simulate(inquiry("g", "g", "")))


def test_liars_and_scripts_need_not_hold_what_they_say():
    def lie(view):
        move = view.move("assert", "<{g}, g>")
        return move if view.state.moves and view.allows(move) else exhaustive(view)

    liar = inquiry("g", "", {"strategy": lie, "sincere": False})
    run = simulate(liar)
    script = [{"speaker": m.speaker, "act": m.act, "content": m.content} for m in run.moves]
    scripted = inquiry("g", "", "", script=script)
    assert run.outcome.verdict == "warranted"
    check_provenance(liar, run)
    check_provenance(scripted, simulate(scripted))
    with pytest.raises(BadInput, match="neither holds nor has heard"):
        check_provenance(inquiry("g", "", ""), run)


def test_a_users_strategy_may_have_learnt_what_it_uttered(tmp_path):
    def fetching(view):
        view.learn("culture")
        return exhaustive(view)

    lab = inquiry("treat", "culture -> treat", {"strategy": fetching})
    run = simulate(lab, log=tmp_path / "run.jsonl")
    assert run.outcome.verdict == "warranted"
    check_provenance(lab, replay(tmp_path / "run.jsonl"))
    resumed = simulate(lab, after=run)
    assert resumed.moves == run.moves and "culture @1" in resumed.private["a2"].beliefs
    shown = page_data(report(run, lab))["dialogues"][0]["private"]["agents"][1]
    assert shown["more"] == {"said, though the scenario does not give it": ["culture @1"]}
    with pytest.raises(BadInput, match="neither holds nor has heard"):
        check_provenance(inquiry("treat", "culture -> treat", ""), run)
    with pytest.raises(BadInput, match="neither holds nor has heard"):
        check_provenance(lab, simulate(inquiry("treat", "culture -> treat", "culture")))
    marked = inquiry("treat", "culture -> treat", {"strategy": fetching, "never_say": "culture"})
    with pytest.raises(BadInput, match="not of this scenario"):
        check_provenance(marked, run)
