"""`basic` over records and marks: the pooled verdict, and no bystander named."""

import re
from random import Random

import delp_oracle as delp
import pytest
from helpers import deal, inquiry, spoken

from argusim.protocols import BadInput, IllegalMove
from argusim.sim import Playthrough, replay, simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
PEOPLE = ["k", "m", "n"]


def dialogue(topic, *hands, **keys):
    return inquiry(topic, *hands, protocol="speech-acts", **keys)


def said(transcript):
    return {item for move in transcript.moves for item in move.gained if "@" in item}


def general_program(rng, people):
    """With the facts of a second one, so that rules have records to join."""
    more = [clause for clause in delp.random_general_program(rng, people) if not clause[1]]
    return {*delp.random_general_program(rng, people), *more}


def program(kind, rng):
    """Beliefs as text, and the heads of those that could be derived."""
    if kind == "schemata":
        schemata = delp.random_schemata(rng, ["9", "10", "11"])
        texts = [delp.schema_text(schema, rng) for schema in schemata]
        return texts, delp.derive(delp.ground_schemata(schemata, "p(9)"))
    if kind == "ground":
        clauses = delp.random_program(rng, size=12)
        return list(map(delp.text, clauses)), delp.derive(clauses)
    clauses = general_program(rng, PEOPLE)
    if kind == "instances":
        rules = {clause for clause in clauses if clause[1] and clause[3] and rng.random() < 0.8}
        clauses = clauses - rules | {
            one for one in delp.ground(rules, PEOPLE) if rng.random() < 0.4
        }
    return list(map(delp.text, sorted(clauses))), delp.derive(delp.ground(clauses, PEOPLE))


def case(kind, seed):
    """A scenario with marks, and the same without marks and without what is never said."""
    rng = Random(f"{kind} {seed}")
    texts, heads = program(kind, rng)
    strict = [text for text in texts if text.endswith("@strict") and "->" in text]
    own = [text for text in texts if text not in strict]
    topic = rng.choice(sorted(heads - {str(b).split(" @")[0] for b in own}) or sorted(heads) or "a")
    marked, plain = [], []
    for hand in deal(own, rng.randint(2, 4), rng):
        predicates = [re.sub(r"\(.*| @.*", "", text.split("-> ")[-1]) for text in hand]
        never, last = ({p for p in predicates if rng.random() < share} for share in (0.05, 0.25))
        marked.append({"beliefs": hand, "never_say": marks(never), "say_last": marks(last)})
        plain.append([text for text, p in zip(hand, predicates, strict=True) if p not in never])
    grounded = {"semantics": "grounded"}
    logics = [{}, {}, {"criterion": "specificity"}, grounded, grounded | {"criterion": "last-link"}]
    keys = {"strict": strict, "seed": seed, **rng.choice(logics)}
    return dialogue(topic, *marked, **keys), dialogue(topic, *plain, **keys)


def marks(predicates):
    places = {"p": "(_)", "q": "(_)", "n": "(_)", "r": "(_, _)"}
    return [name + places.get(name[-1], "") for name in sorted(predicates)]


@pytest.mark.parametrize("kind", ["ground", "general", "instances", "schemata"])
def test_they_agree_exactly_when_the_pooled_beliefs_warrant_a_side(kind, tmp_path):
    verdicts = set()
    for seed in range(10):
        marked, plain = case(kind, seed)
        transcript = simulate(marked, log=tmp_path / "log", overwrite=True)
        assert transcript.moves[-1].act == "closedialogue", seed
        assert transcript.outcome.claim == marked.judge().claim == plain.judge().claim, seed
        assert replay(tmp_path / "log") == transcript
        verdicts.add(transcript.outcome.verdict)
    assert verdicts == {"agreement", "no-agreement"}


def people_in(*things):
    return set(re.findall(r"u\d", str(things)))


def bystanders(seed):
    """Those named, and those in no whole argument, if one agent holds all that names anyone."""
    rng, people = Random(seed), [f"u{n}" for n in range(4)]
    clauses = general_program(rng, people)
    general = sorted(clause for clause in clauses if clause[1])
    instances = sorted(clause for clause in delp.ground(general, people) if clause[3])
    clauses |= set(rng.sample(instances, min(6, len(instances))))
    strict = [clause for clause in general if not clause[3]]
    beliefs = [delp.text(clause) for clause in sorted(clauses) if clause[3]]
    records = [text for text in beliefs if people_in(text) - {"u0"} or "->" not in text]
    hands = deal([text for text in beliefs if text not in records], rng.randint(2, 4), rng)
    hands[-1] = {"beliefs": hands[-1] + records, "say_last": ["~p(_)"] * (rng.random() < 0.3)}
    topic = re.sub("[XYZ]", "u0", rng.choice(general)[0])
    scenario = dialogue(topic, *hands, strict=list(map(delp.rule_text, strict)), seed=seed)
    transcript = simulate(scenario)
    assert transcript.outcome.claim == scenario.judge().claim, seed
    steps = delp.ground([*strict, *map(as_clause, said(transcript))], people)
    known = delp.derive(steps)
    whole = [step for step in steps if set(step[1]) <= known]
    given = people_in(topic, strict, "u0")
    involved = given | people_in([step for step in whole if not step[3]])
    for _ in people:
        involved |= people_in([step for step in whole if people_in(step[0]) <= involved])
    named = people_in(spoken(transcript))
    return named - given, named - involved


def as_clause(belief):
    return belief.head, belief.body, belief.absent, belief.level


def test_where_one_agent_holds_the_records_only_whole_arguments_name_anyone():
    found = list(map(bystanders, range(50)))
    assert sum(bool(named) for named, _ in found) > 5
    assert not any(idle for _, idle in found)


@pytest.mark.parametrize(
    ("lab", "claim", "is_named"),
    [
        ("coughs(X) -> sick(X)", None, False),
        ("coughs(X) -> sick(X); coughs(bob)", "isolate(ann)", True),
        ("sick(cy)", None, True),  # Someone must be named before they can compare.
    ],
)
def test_a_rule_about_someone_is_given_only_if_another_could_complete_it(lab, claim, is_named):
    doctor = "sick(bob) -> isolate(ann); coughs(di)"
    transcript = simulate(dialogue("isolate(ann)", doctor, lab))
    assert transcript.outcome.claim == claim
    assert "a1: ask {sick(_0)}" in spoken(transcript)
    assert ("bob" in str(spoken(transcript))) == is_named


@pytest.mark.parametrize(
    ("lab", "is_said"), [("", False), ("pale(bob)", False), ("pale(ann)", True)]
)
def test_a_rule_that_nobody_could_complete_gives_no_fact_away(lab, is_said):
    hospital = "hiv(P) & pale(P) -> refer(P); hiv(ann)"
    assert ("hiv(ann) @1" in said(simulate(dialogue("refer(ann)", hospital, lab)))) == is_said


def test_a_recursive_rule_names_only_those_whom_it_reaches():
    hands = ["knows(X, Y) -> trusts(X, Y); trusts(X, Y) & trusts(Y, Z) -> trusts(X, Z)"], []
    for n in range(5):
        hands[n % 2].append(f"knows(u{n}, u{n + 1}); knows(x{n}, x{n + 1})")
    transcript = simulate(dialogue("trusts(u0, u5)", *hands))
    assert transcript.outcome.claim == "trusts(u0, u5)"
    assert not re.search(r"x\d", str(spoken(transcript)))


def test_nobody_on_the_ward_is_named_for_no_argument():
    records = "ward(ann, w1); ward(bob, w1); ward(cy, w1); ward(di, w2); mrsa(di)"
    rule = "ward(P, W) & ward(Q, W) & mrsa(Q) -> isolate(P)"
    transcript = simulate(dialogue("isolate(ann)", rule, records))
    assert transcript.outcome.verdict == "no-agreement"
    assert not re.search(r"\b(bob|cy|di|w1)\b", " ".join(spoken(transcript)))


def test_one_instance_is_given_and_another_only_if_that_falls():
    bank = [f"{kind}(c{n})" for n in range(30) for kind in ("billed", "flagged")]
    rule = "billed(X) & flagged(X) -> audit @2"

    def customers(auditor):
        transcript = simulate(dialogue("audit", auditor, bank))
        assert transcript.outcome.claim == "audit"
        return set(re.findall(r"c\d+", " ".join(said(transcript))))

    (first,) = customers(rule)
    assert len(customers(f"{rule}; ~flagged({first})")) == 2


@pytest.mark.parametrize("rule", ["billed(X) & flagged(X)", "flagged(X) & paid(X)"])
def test_split_records_give_the_shorter_list(rule):
    bank = [f"{kind}(c{n})" for n in range(30) for kind in ("billed", "paid")]
    scenario = dialogue("audit", f"{rule} -> audit", bank, "flagged(c7); flagged(x)")
    transcript = simulate(scenario)
    assert transcript.outcome.claim == "audit"
    assert set(re.findall(r"c\d+", " ".join(said(transcript)))) == {"c7"}
    assert "a3: advertise {flagged(_0) ~2}" in spoken(transcript)
    game = Playthrough(scenario)
    while not game.finished:
        (game := game.fork()).step()
    assert game.moves == transcript.moves


def test_a_closed_answer_spares_the_records():
    hands = "billed(X) & flagged(X) -> audit; due -> audit", "billed(c)", "flagged(c)", "due"
    assert "billed(c) @1" not in said(simulate(dialogue("audit", *hands)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("doctor", "lab", "is_said"),
    [
        ("fit; fit -> give @2; hiv -> ~give", "hiv", True),
        ("fit; fit -> give; hiv -> ~give @2", "hiv", False),  # It is too weak to turn anything.
        ("hiv -> give; fit -> give", "hiv; fit", False),
        ("hiv -> give", "hiv", True),
        ("hiv -> ~give; ulcer -> ~give; give @2", "hiv; ulcer", False),
    ],
)
def test_what_is_said_last_is_said_only_if_it_could_still_turn_the_verdict(
    doctor, lab, is_said, seed
):
    hands = [doctor, {"beliefs": lab, "say_last": ["hiv"]}]
    scenario = dialogue("give", *hands[:: -1 if seed else 1], seed=seed)
    transcript = simulate(scenario)
    assert transcript.outcome.claim == scenario.judge().claim
    assert ("hiv @1" in said(transcript)) == is_said


def test_a_question_that_no_longer_matters_draws_out_nothing():
    lab = {"beliefs": "fit(ann); tested(P) -> hiv(P)", "say_last": ["hiv(_)"]}
    transcript = simulate(dialogue("give(ann)", "hiv(P) -> give(P); fit(P) -> give(P)", lab))
    assert transcript.outcome.claim == "give(ann)"
    assert not any("hiv" in line for line in spoken(transcript) if line.startswith("a2"))


@pytest.mark.parametrize(("boss", "is_said"), [("hiv -> p", True), ("hiv -> p; p", False)])
def test_hearsay_is_said_last_too(boss, is_said):
    first = {"topic": "hiv", "participants": ["a1", "a2"], "may_repeat": True}
    second = {"topic": "p", "participants": ["a2", "a3"], "after": ["first"]}
    gp = {"say_last": "hiv"}
    society = dialogue("", "hiv", gp, boss, dialogues={"first": first, "second": second})
    transcript = simulate(society).dialogues["second"]
    assert transcript.outcome.claim == "p"
    assert ("hiv @1" in said(transcript)) == is_said


def test_as_published_there_are_ten_acts_and_nothing_is_held_back():
    with pytest.raises(BadInput, match="say_last: as published"):
        dialogue("p", {"beliefs": "p", "say_last": "p"}, "", as_published=True)
    acts = [("a1", "opendialogue"), ("a2", "acceptdialogue"), ("a1", "advertise")]
    script = [{"speaker": speaker, "act": act} for speaker, act in acts]
    assert len(simulate(dialogue("p", "", "", script=script)).moves) == 3
    with pytest.raises(IllegalMove, match="`advertise` is not an act"):
        simulate(dialogue("p", "", "", script=script, as_published=True))
