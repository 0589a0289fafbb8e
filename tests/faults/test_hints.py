"""Slips are named, with their place, and only to whoever wrote them."""

import json
from io import StringIO
from pathlib import Path

import anyio
import pytest
from helpers import inquiry

from argusim.agents import BeliefBase, Command
from argusim.protocols import BadInput
from argusim.protocols.logic import LOGICS
from argusim.sim import (
    Experiment,
    Scenario,
    SlipWarning,
    asimulate,
    batch,
    example,
    replay,
    simulate,
)
from argusim.sim.experiments.generators import GENERATORS
from argusim.sim.scenario.bundled import example_paths


@pytest.mark.parametrize(
    ("name", "topic", "wrong", "right"),
    [
        ("mammogram", "~MAM", "MAM", "mam"),
        ("care-team", "reassign(visit, anna)", "anna", "ana"),
        ("alibi", "paid & guilt", "guilt", "guilty"),
        ("train-delay", "later", "later", "late"),
        ("server-outage", "outages", "outages", "outage"),
        ("paris", "at(pariss)", "pariss", "paris"),
    ],
)
def test_a_misspelt_topic_is_an_ordinary_result_with_a_hint(name, topic, wrong, right):
    scenario = example(name).replace(topic=topic)
    with pytest.warns(SlipWarning, match=wrong):
        assert simulate(scenario).finished
    assert scenario.hints() == [f"topic: no belief mentions `{wrong}`; did you mean `{right}`?"]


def test_no_hint_without_a_near_miss():
    assert not [name for name in example_paths() if example(name).hints()]
    assert not any(part.hints() for part in example("care-home").parts.values())
    assert not example("mammogram").replace(topic="weather").hints()
    assert not inquiry("birds", "bird", "", strict="bird -> birds").hints()


@pytest.mark.parametrize(
    ("topic", "facts", "hint"),
    [
        ("treat(1)", "ill(00001)", "`1`; did you mean `00001`?"),
        ("treat(1)", "ill(00001); dose(00001, 1)", "`1` in that place; did you mean `00001`?"),
        ("treat(007)", "takes(tea, 7)", "`007`; did you mean `7`?"),
        ("treat(2)", "ill(00001); age(P, N) & N > 2 -> old(P)", "`2`"),
        ("~treat(zoe)", "ill(ann)", "`zoe`"),
        ("treat(00001)", "ill(00001); dose(00001, 1)", None),
        ("treat(1)", "ill(1); ward(00001)", None),
        ('treat("Li, Bo")', 'mother(ann, "Li, Bo")', None),
    ],
)
def test_a_topic_whose_individual_nobody_knows(topic, facts, hint):
    hints = inquiry(topic, "ill(P) -> treat(P)", facts).hints()
    assert hints == ([f"topic: no belief mentions {hint}"] if hint else [])


def test_in_a_society_anyone_may_know_the_individual():
    agents = {"a": {"beliefs": "ill(P) -> treat(P)"}, "b": {}, "c": {"beliefs": "ill(zoe)"}}
    dialogues = {
        "lab": {"topic": "ill(zoe)", "participants": ["c", "b"]},
        "ward": {"topic": "treat(zoe)", "participants": ["a", "b"]},
    }
    assert not Scenario(protocol="speech-acts", agents=agents, dialogues=dialogues).hints()


def test_a_society_names_the_dialogue():
    keys = {"protocol": "speech-acts", "topic": "fevers"}
    scenario = Scenario(agents={"a": {"beliefs": "fever"}, "b": {}}, dialogues={"ward": keys})
    assert scenario.hints()[0].startswith("dialogues.ward.topic: no belief mentions `fevers`")


def test_the_hint_is_printed_but_never_recorded(cli):
    keys = inquiry("pregnent", "", "pregnant").model_dump(mode="json")
    Path("case.json").write_text(json.dumps(keys))
    status, shown, said = cli("run", "case.json", "--log", "log")
    assert status == 0 and "pregnant" not in shown and said.endswith("did you mean `pregnant`?\n")
    _, shown, said = cli("run", "case.json", "--json")
    assert "pregnant" in said and "pregnant" not in shown + Path("log").read_text()
    assert replay("log") == simulate(inquiry("pregnent", "", ""))


@pytest.mark.parametrize("logic", ["defeasible", "classical"])
def test_an_unknown_answer(cli, logic):
    Path("b").write_text('takes(ann, "St John\'s wort"); late')
    beliefs = BeliefBase.load("b", logic)
    assert beliefs.query('takes(ann, "st johns wort")').hint.endswith('`"St John\'s wort"`?')
    assert beliefs.query("late").hint is beliefs.query("weather").hint is None
    hint = "no belief mentions `lat`; did you mean `late`?"
    assert str(beliefs.query("lat")).endswith(hint)
    assert cli("query", "b", "lat", "--logic", logic)[1].endswith(f"hint: {hint}\n")
    assert json.loads(cli("query", "b", "lat", "--logic", logic, "--json")[1])["hint"] == hint


def test_a_variable_is_not_a_misspelling():
    beliefs = BeliefBase.parse("likes(ann, tea)")
    assert beliefs.query("likes(Ann, teas)").hint.endswith("`teas`; did you mean `tea`?")


CASE = """\
protocol = "warrant-inquiry"
topic = "give(p1)"
agents.doctor.beliefs = '''
ill(p1); ill(P) -> give(P) @2
pregnant(P) -> ~give(P)
takes(P, warfarin) -> ~give(P)
allergy(P, penicillin) -> ~give(P)
frail(x) -> ~give(x)
'''
agents.records.beliefs = 'pregant(p1); takes(p1, warfarin, 5); allergy(p1, "Penicillin"); frail(p1)'
"""


def test_each_slip_is_reported_with_its_line(cli):
    Path("case.toml").write_text(CASE)
    status, shown, said = cli("check", "case.toml")
    assert (status, shown) == (2, "")
    found = {int(line.split(":")[2]): line for line in said.splitlines()}
    words = {5: "pregant(p1)", 6: "number of arguments", 7: "Penicillin", 8: "write `X`"}
    assert found.keys() == words.keys() and all(words[n] in found[n] for n in words)
    assert all(": agents.doctor.beliefs: " in line for line in found.values())
    assert cli("run", "case.toml", "--log", "log")[::2] == (0, said)
    assert "pregant" not in Path("log").read_text()
    assert len(json.loads(cli("check", "case.toml", "--json")[1])["hints"]) == 4
    assert cli("check", "mammogram") == (0, "No slips were found.\n", "")
    with pytest.warns(SlipWarning) as warned:
        simulate(Scenario.load("case.toml"))
    assert [w.filename for w in warned] == [__file__] * 4
    with pytest.warns(SlipWarning):
        anyio.run(asimulate, Scenario.load("case.toml"))


def test_a_player_sees_no_slip(cli, monkeypatch, recwarn):
    Path("case.toml").write_text(CASE + 'agents.visitor.beliefs = "curious"')
    monkeypatch.setattr("sys.stdin", StringIO("quit\n"))
    _, shown, said = cli("play", "case.toml", "--as", "visitor")
    assert "pregant" not in shown + said and not recwarn.list


def test_beliefs_are_checked_once_for_all_copies_of_a_scenario(monkeypatch):
    checks = []
    monkeypatch.setattr(LOGICS["defeasible"], "slips", lambda *given: checks.append(given) or ())
    scenario = inquiry("b", "a -> b", "a")
    for topic in "aba":
        simulate(scenario.replace(topic=topic))
    assert len(checks) == 1


@pytest.mark.parametrize(
    ("rules", "facts", "word"),
    [
        ("pregnant(P) -> risk(P)", "Pregnant(ann)", "Pregnant(ann)"),
        ("weak_kidneys(P) -> risk(P)", "weakKidneys(ann)", "weakKidneys"),
        ("not pregnant(P) & ill(P) -> risk(P)", "pregnnat(ann)", "pregnnat"),
        ("pregnant(P) -> risk(P)", "pregnant(bo); pregant(ann)", "pregant"),
        ("takes(P, warfarin) -> risk(P)", 'takes(bo, warfarin); takes(ann, "WARFARIN")', "WARF"),
        ("takes(P, warfarin) -> risk(P)", "takes(ann, warferin)", "warferin"),
        ("takes(P, D) -> risk(P)", "takes(bo, tea); takes(ann, tea, 2)", "number of"),
        ("stage(P, 4) -> risk(P)", 'stage(ann, "4")', '"4"'),
        ("ward(P, 7) -> risk(P)", "ward(ann, 007)", "007"),
        ("usual(P): ill(P) -> risk(P)", "weak(P) -> ~usuall(P)", "does not undercut"),
        ("usual(P): ill(P) -> risk(P)", "weak(P) -> ~usual(P, 1)", "does not undercut"),
        ("weight(P, W) & W > 90 -> risk(P)", "wieght(ann, 4)", "wieght"),
        ("pregnant -> risk(ann)", "pregnant(ann)", "number of"),
        ("ill(P) -> risk(P); well(P) -> ~riskk(P)", "", "conflicts with no belief"),
        ("ill(P) -> risk(P); well(P) -> ~risk(P, high)", "", "conflicts with no belief"),
        ("age(P, N) & less(N, 18) -> risk(P)", "age(ann, 3)", "built-in"),
        ("takes(P, D) & toxic(D) -> risk(P)", 'takes(ann, "Tea"); toxic(tea)', "two ways"),
        ("ill(P) -> risk(P); well(P) -> ~risk(P)", 'ill(ann); well("Ann")', 'well("Ann")'),
        ("a(P, N) -> b(N); b(N) & ~c(N) -> risk(ann)", "a(ann, 007); ~c(7)", "~c(7)"),
        ("lives(P, W) & wet(W) -> risk(P)", 'lives(ann, "Hull, UK"); wet("hull, uk")', "two ways"),
        ("pregnant -> ill; ill -> risk(ann)", "pregant; other -> more", "pregant"),
        ("pregnant(patient) -> risk(patient)", "pregnant(ann)", "write `Patient`"),
        ("ill(P) -> risk(P); well(P) -> ~rik(P)", "", "deny `risk(P)`"),
        ("ill(P) -> risk(P); well(P) -> ~rsik(P)", "", "deny `risk(P)`"),
        ("ill -> give; well -> ~giv", "", "deny `give`"),
        ("egrf(P, N) & N < 30 -> risk(P)", "egfr(ann, 20)", "`egfr(ann, 20)`"),
        ("gefr(P) -> risk(P)", "egfr(ann)", "`egfr(ann)`"),
        ("low_bim(P) -> risk(P)", "low_bmi(ann)", "`low_bmi(ann)`"),
        ("lab(P, egrf) -> risk(P)", "lab(ann, egfr)", "`lab(ann, egfr)`"),
        ("hvi -> risk(ann)", "hiv", "`hiv`"),
    ],
)
def test_near_misses(rules, facts, word):
    [hint] = inquiry("risk(ann)", rules, facts + "; seen(ann)").hints()
    assert word in hint and hint.startswith("agents.")


@pytest.mark.parametrize(
    "beliefs",
    [
        "hypertension(P) -> risk(P); hypotension(ann)",
        "typical(P) -> risk(P); atypical(ann)",
        "ast(P) & cold(P) & hip(P) -> risk(P); sat(ann); colt(ann); hips(ann)",
        "employer(P) -> risk(P); employee(ann); smoker(P) -> risk(P); smoke(ann)",
        "sign_a(P) & sign1(P) -> risk(P); sign_b(ann); sign2(ann); sign11(ann)",
        "level(P, -5) & ward(P, 10) -> risk(P); level(ann, 5); ward(ann, 100)",
        "~pregnant(P) -> risk(P); pregnant(ann)",
        "risk(P, high) -> risk(P)",
        "age(P, A) & A > 65 & A != 70 -> old(P); age(ann, 66); 1 < 2 -> sure",
        "strong(P): a(P) -> b(P); strung(P): c(P) -> b(P); d(P) -> ~strung(P)",
        "dose(P): adult(P) -> dose(P, 10); safe(P): a(P) -> b(P); safe(ann, 1); ~safe(ann, 1)",
        "rule(x): a -> b; rule(y): c -> b; d -> ~rule(y)",
        "parent(P) -> parents(P)",
        "takes(P, warfarin) -> avoid(P, warfarin); takes(ann, tea)",
        "bird(opus) -> flies(opus); bird(tweety) -> flies(tweety); bird(tweety)",
        "bird(opus) -> flies(opus); bird(tweety); fish(opus)",
        "a -> care; b -> ~car; car; c(P) -> wine(P); d -> ~win; e -> cold; f -> ~colt",
        "bird(a) -> flies(a); penguin(a); bird(tweety)",
        "less(X, Y) -> more(Y, X); less(one, two)",
        'lives(P, W) -> risk(P); lives(ann, "Leeds, UK"); lives(bo, york)',
        'lives(P, W) & damp(W) -> risk(P); lives(ann, york); damp(york); name(ann, "Ann")',
        'name(P, N) & ill(P) -> greet(N); ill(ann); name(ann, "Ann")',
    ],
)
def test_what_is_meant_to_differ(beliefs):
    assert inquiry("weather", beliefs, "").hints() == []


def test_an_individual_that_is_asked_about_is_no_variable(cli):
    beliefs = "pregnant(ann) -> risk(ann); pregnant(bo)"
    assert inquiry("risk(ann)", beliefs, "").hints() == []
    Path("b").write_text(beliefs)
    assert not cli("query", "b", "risk(ann)")[2] and "`Ann`" in cli("query", "b", "risk(bo)")[2]


def test_a_classical_conditional_and_a_strict_rule():
    agents = {"a": {"beliefs": "pregnant & ill -> ~give"}, "b": {"beliefs": "pregant | ~ill"}}
    [hint] = Scenario(protocol="inquiry", topic="give", agents=agents).hints()
    assert "`pregnant` does not match `pregant`" in hint
    [hint] = inquiry("bird", "pengiun", "", strict="penguin -> bird").hints()
    assert "pengiun" in hint


def test_a_child_process_hides_only_the_slips_that_it_could_explain():
    agents = {
        "a": {"beliefs": "pregnant -> risk; pregant", "never_say": ["secret"]},
        "b": {"command": Command("lab")},
    }
    keys = {"topic": "risks", "glossary": {"hiv": "it is HIV"}, "agents": agents}
    premise, mark = Scenario(protocol="warrant-inquiry", **keys).hints()
    assert "`pregant`" in premise and "`secret`" in mark


def test_an_empty_file_of_beliefs_is_a_slip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lost.beliefs").write_text("")
    agents = {"a": {"beliefs_file": "lost.beliefs", "beliefs": "ill"}, "b": {}}
    hints = Scenario(protocol="warrant-inquiry", topic="risk", agents=agents).hints()
    assert hints == ["lost.beliefs: agents.a: this file is empty"]


def test_a_table_that_gives_no_fact_is_pointed_out(cli):
    Path("lost.csv").write_text("id,drug\n")
    Path("sparse.csv").write_text("id,drug\nann,\n")
    tables = [
        {"file": name, "facts": ["known({id})", "takes({id}, {drug})"]}
        for name in ("lost.csv", "sparse.csv")
    ]
    agents = {"a": {"tables": tables}, "b": {}}
    hints = Scenario(protocol="warrant-inquiry", topic="known(ann)", agents=agents).hints()
    assert hints == ["lost.csv: agents.a: no row of this table gives a fact"]


def test_a_society_is_checked_whole_and_once():
    agents = {"a": {"beliefs": "pregnant -> risk"}, "b": {}, "c": {"beliefs": "pregant"}}
    dialogues = {n: {"topic": "risk", "participants": ["b", n]} for n in "ac"}
    dialogues["again"] = dialogues["a"]
    assert len(Scenario(protocol="speech-acts", agents=agents, dialogues=dialogues).hints()) == 1


@pytest.mark.parametrize(
    ("criterion", "rule", "said"),
    [
        ("rules_priorities", "picnic -< sunny", ""),
        ("rules_priorities", "picnic -< suny", "p.delp:3: a priority names `suny -> picnic`"),
        ("more_specific", "picnic -< sunny", "p.delp:3: `has_priority("),
    ],
)
def test_priorities_in_a_query(cli, criterion, rule, said):
    Path("p.delp").write_text(
        f"use_criterion({criterion}).\npicnic -< sunny. ~picnic -< windy.\n"
        f"has_priority(({rule}), (~picnic -< windy)).\nsunny. windy."
    )
    status, _, errors = cli("query", "p.delp", "picnic")
    assert status == 0 and said in errors and bool(errors) == bool(said)


def test_priorities_in_a_scenario():
    def hints(higher, criterion="priorities"):
        keys = {"criterion": criterion, "priorities": [[higher, "w(X) -> ~p(X)"]]}
        return inquiry("p(a)", "s(Y) -> p(Y); s(a)", "w(Y) -> ~p(Y)", **keys).hints()

    assert hints("s(X) -> p(X)") == hints("s(a) -> p(a)") == []
    assert hints("t(X) -> p(X)")[0].startswith("priorities: a priority names `t(X) -> p(X)`")
    assert "is not used" in hints("s(X) -> p(X)", "specificity")[0]


@pytest.mark.parametrize(
    ("key", "matches"),
    [
        *((key, True) for key in ("takes", "takes(P, X)", "takes(P, tea)", "~give(bo)")),
        *((key, False) for key in ("take", "takes(P)", "takes(P, gin)", "give(bo, tea)")),
    ],
)
def test_a_glossary_entry_that_matches_nothing(key, matches):
    scenario = inquiry("give(ann)", "ill(P) -> give(P)", "takes(ann, tea)", glossary={key: "words"})
    assert scenario.hints() == ([] if matches else [f"glossary: no belief mentions `{key}`"])


@pytest.mark.parametrize(
    ("right", "wrong", "place"),
    [
        ('preconditions = ["grant"]', 'preconditions = ["garnt"]', "book.preconditions"),
        ('effects = ["tickets"]', 'effects = ["tickts"]', "book.effects"),
        ('["at(calais)"]', '["at(callais)"]', "train-from-calais.preconditions"),
    ],
)
def test_a_misspelt_literal_in_a_plan(tmp_path, right, wrong, place):
    text = example_paths()["paris"].read_text().replace(right, wrong, 1)
    (file := tmp_path / "paris.toml").write_text(text)
    line = text[: text.index(wrong)].count("\n") + 1
    hints = Scenario.load(file).hints()
    assert any(hint.startswith(f"{file}:{line}: ") and f".{place}: " in hint for hint in hints)
    assert len(hints) <= 2


@pytest.mark.parametrize("name", list(GENERATORS))
def test_no_generated_scenario_has_a_slip(name):
    for seed in range(10):
        assert Scenario.model_validate(GENERATORS[name](seed)).hints() == []


def test_advice_on_a_scenario_file(cli):
    Path("a.toml").write_text('topic = "a"\nagents.x.beliefs = "a\nb"')
    assert 'several lines goes between """' in cli("check", "a.toml")[2]
    text = example_paths()["paris"].read_text()
    Path("a.toml").write_text(text.replace("ferry = { valid", "ferry = { needs"))
    assert cli("check", "a.toml")[2].endswith(
        "expected one of level, preconditions, effects, side_effects, termination, valid\n"
    )


def test_a_notebook_shows_only_the_callers_lines():
    with pytest.raises(BadInput) as raised:
        inquiry("a", "a => b", "")
    shown = "\n".join(raised.value._render_traceback_())
    assert __file__ in shown and raised.value.reason in shown and "a => b" in shown
    assert "syntax.py" not in shown and shown.count("\n") < 12


def test_a_batch_looks_for_no_slips(monkeypatch):
    monkeypatch.setattr(Scenario, "hints", lambda self: 1 / 0)
    [row] = batch(Experiment(scenario=inquiry("b", "pregnant -> b", "pregant")), workers=1)
    assert row["status"] == "finished"


def test_a_topic_is_never_offered_as_its_own_correction():
    script = [{"speaker": "a1", "act": "justify", "content": "c -> ~p; c"}]
    assert not inquiry("p", "", "", protocol="speech-acts", script=script).hints()
