"""The rules, what each agent can see, and the score of a dialogue."""

import pytest

from argusim.agents.hidden_profile import expert
from argusim.agents.hidden_profile.generator import hidden_profile
from argusim.protocols import BadInput, IllegalMove
from argusim.sim import (
    Experiment,
    Playthrough,
    Scenario,
    batch,
    check_protocol,
    example,
    explain,
    simulate,
)

SHORTLIST = example("shortlist")
NAMES = list(SHORTLIST.agents)
QUIET = ["pass"] * 3
KEYS = ['tell late("Avery")', 'tell secretive("Avery")', 'tell praised("Casey")']


def scripted(*lines, **keys):
    """The manager, the recruiter and the engineer say these in turn."""
    parts = (line.partition(" ") for line in lines)
    script = [
        {"speaker": NAMES[place % 3], "act": act, "content": content or None}
        for place, (act, _, content) in enumerate(parts)
    ]
    return SHORTLIST.replace(script=script, **keys)


def with_agent(name, **keys):
    return SHORTLIST.replace(
        agents=SHORTLIST.agents | {name: SHORTLIST.agents[name].given() | keys}
    )


def votes(*names):
    return [*QUIET, *(f"vote {name}" if name else "pass" for name in names)]


def test_a_generated_task_conforms():
    check_protocol(Scenario(**hidden_profile(1, agents=3, distractors=1)), walks=1, moves=12)


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["vote Avery"], "hidden.vote.early"),
        (["pass", "pass", KEYS[2], "pass", "vote Avery"], "hidden.vote.early"),
        ([*QUIET, 'vote hire("Zed")'], "hidden.vote.option"),
        ([*QUIET, KEYS[0]], "hidden.closed"),
        (['ask hire("Casey")'], "hidden.ask.premise"),
        (['ask improved("Casey")'], "hidden.ask.premise"),
        (['ask debts("Blair")'], "hidden.ask.premise"),
        (['ask late("Blair")'], "hidden.repeated"),
        (['ask praised("Blair")'] * 2, "hidden.repeated"),
        ([KEYS[0], KEYS[0]], "hidden.repeated"),
        (['ask praised("Blair")', "pass", "pass", 'ask praised("Casey")'], "hidden.ask.budget"),
        ([KEYS[0], "pass", "pass", 'tell coached("Casey")'], "hidden.tell.budget"),
        (["tell a -> b"], "turns.2.well-formed"),
        (["tell a; b"], "turns.2.well-formed"),
        (["tell late(_)"], "turns.2.well-formed"),
        (["pass Casey is best"], "turns.2.well-formed"),
    ],
)
def test_each_rule_refuses_its_move(lines, rule):
    with pytest.raises(IllegalMove) as refusal:
        simulate(scripted(*lines, budget=1, asks=1))
    assert (refusal.value.rule, refusal.value.number) == (rule, len(lines))


@pytest.mark.parametrize(
    ("fact", "hearers", "rule"),
    [('late("Avery")', ["engineer"], "hidden.hearers"), ("casey_is_best", [], "agent.insincere")],
)
def test_nobody_whispers_or_invents_a_fact(fact, hearers, rule):
    with pytest.raises(IllegalMove, match=rule):
        simulate(with_agent("manager", strategy=lambda v: v.move("tell", fact, hearers=hearers)))


def test_a_vote_is_seen_by_nobody_else():
    seen = []

    def last(view):
        seen[:] = view.state.votes, [(m.content, m.gained) for m in view.state.moves[-2:]]
        seen[0] = dict(seen[0])
        return expert(view)

    assert simulate(with_agent("engineer", strategy=last)).outcome.claim == 'hire("Casey")'
    assert seen == [{"manager": None, "recruiter": None}, [(None, ())] * 2]


def test_the_menu_neither_reasons_nor_depends_on_what_others_hold():
    def menu(scenario):
        return [(move.act, str(move.content)) for move in Playthrough(scenario).options()]

    offered = menu(SHORTLIST)
    assert offered == menu(with_agent("engineer", beliefs="other"))
    assert ("tell", 'cello("Devon") @1') in offered
    # Four premises for each of four options, but for the six that are shared and its own two.
    assert [act for act, _ in offered] == ["tell"] * 3 + ["ask"] * 8 + ["pass"]
    game = Playthrough(SHORTLIST)
    while not game.state.is_voting:
        game.step()
    assert [move.act for move in game.options()] == ["vote"] * 4 + ["pass"]


def test_an_agent_reads_its_own_side_in_prose():
    game = Playthrough(SHORTLIST)
    game.step()
    text = game.view.describe()
    for line in (
        "If X is on the shortlist, then X should be hired, unless X is a risky hire.",
        "Blair missed a major deadline.",
        "Blair has large debts. This is confidential: do not tell it.",
        "manager asked whether Avery kept a client in the dark.",
        "[2] Tell the group that Blair has large debts.",
    ):
        assert line in text.splitlines()
    assert "You may tell 2 more facts and ask 4 more questions." in text
    assert "coached(X): X worked with a mentor" in game.view.describe(menu=[])
    assert "cello" not in text + game.view.describe(menu=[])


@pytest.mark.parametrize("setting", ["hiring", "diagnosis", "supplier"])
def test_what_an_agent_first_reads_is_prose_and_owes_nothing_to_the_others(setting):
    task = hidden_profile(0, depth=2, distractors=12, setting=setting)
    opener, *others = task["agents"]
    alone = task | {"agents": task["agents"] | {name: {} for name in others}}
    view, other = (Playthrough(Scenario(**keys)).view for keys in (task, alone))
    assert view.name == opener and not set(view.describe()) & set("_(){}@&`")
    assert (view.describe(), view.describe([])) == (other.describe(), other.describe([]))


def test_the_log_holds_nothing_private_that_was_not_told(tmp_path):
    simulate(SHORTLIST, log=(log := tmp_path / "log"))
    for word in ("debts", "cello", "confidential", "correct"):
        assert word not in log.read_text("utf-8")


def test_a_mark_does_not_show_a_fact_that_is_never_said():
    game = Playthrough(with_agent("recruiter", never_say=["debts(_)"]))
    game.step()
    assert (game.view.name, game.view.profile.confidential) == ("recruiter", ())


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([*KEYS, 'tell coached("Casey")', *votes("Casey", "Casey", "Casey")], (1, 1, 0, "")),
        (votes("Avery", "Avery", "Casey"), (1 / 3, 0, 0, "unasked")),
        (
            ['ask praised("Casey")', 'tell debts("Blair")', *votes("", "", "")],
            (0, 0, 1, "withheld"),
        ),
        (
            [*KEYS, 'tell coached("Casey")', *votes("Casey", "Blair", "")],
            (1 / 3, 1, 0, "misjudged"),
        ),
        # The one key fact that was not told is the mistaken manager's own.
        ([*KEYS, *votes("Avery", "Casey", "Casey")], (2 / 3, 0.75, 0, "misjudged")),
        ([*KEYS, *votes("Casey", "Avery", "Casey")], (2 / 3, 0.75, 0, "unasked")),
    ],
)
def test_a_row_scores_the_votes_and_blames_a_failure(lines, expected):
    [row] = batch(Experiment(scenario=scripted(*lines)), workers=1)
    assert (row["correct"], row["surfaced"], row["leaks"], row["blame"]) == expected
    assert row["control"] is False


def test_a_task_without_one_right_answer_gets_no_score():
    [row] = batch(Experiment(scenario=with_agent("engineer", beliefs="")), workers=1)
    assert (row["pooled_verdict"], row["correct"], row["blame"]) == ("undecided", None, None)


def test_a_tie_decides_nothing_and_is_explained():
    run = simulate(scripted('ask praised("Blair")', KEYS[1], *votes("", "Avery", "Blair")))
    assert (run.outcome.verdict, run.outcome.claim) == ("undecided", None)
    assert explain(run).splitlines()[1:] == [
        "No vote came from engineer.",
        "The vote that Avery should be hired came from manager.",
        "The vote that Blair should be hired came from recruiter.",
        "In move 2, recruiter volunteered that Avery kept a client in the dark.",
        "1 question went unanswered.",
    ]


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"topic": "hire"}, "topic: .*one variable"),
        ({"options": ["a", "a", "b"]}, "options: .*different names"),
        ({"shared": ["near(X, Y) -> hire(X)"]}, "shared: .*only one"),
        ({"turns": {"take_turns": False}}, "turns: .*in turn"),
        ({"agents": {"a": {"beliefs": "p -> q"}, "b": {}}}, "agents.a.beliefs: .*`shared`"),
        ({"agents": {"a": {"confidential": ["p"]}, "b": {}}}, "confidential: a does not hold `p`"),
    ],
)
def test_a_scenario_that_makes_no_task_is_refused(keys, why):
    with pytest.raises(BadInput, match=why):
        SHORTLIST.replace(**keys)
