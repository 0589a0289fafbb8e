"""What the planner lets out, under both of its protocols."""

import re
from functools import partial
from itertools import permutations
from random import Random

import delp_oracle as delp
import pytest
from helpers import deal, inquiry
from ledgers import named, records
from proofs import contested_proof

from argusim.agents.disclosure import cues
from argusim.sim import simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")
PEOPLE = ["k", "m"]


@pytest.fixture(params=["warrant-inquiry", "speech-acts"])
def dialogue(request):
    return partial(inquiry, protocol=request.param)


def facts_in(transcript):
    gained = (item for move in transcript.moves for item in move.gained)
    return {item.partition(" @")[0] for item in gained if "@" in item and "->" not in item}


@pytest.mark.parametrize("other", ["tb", "a_cough"])
def test_no_fact_is_said_for_the_agents_own_rule_while_a_premise_is_missing(dialogue, other):
    lab = f"hiv(ann); hiv(P) & {other}(P) -> ~give(P)"
    alone = simulate(dialogue("give(ann)", "give(ann) @2", lab))
    assert alone.outcome.claim == "give(ann)" and facts_in(alone) == {"give(ann)"}
    helped = simulate(dialogue("give(ann)", f"give(ann) @2; {other}(ann)", lab))
    assert helped.outcome.claim != "give(ann)" and "hiv(ann)" in facts_in(helped)


@pytest.mark.parametrize("weak", ["ache", "tremor"])
def test_the_strongest_rule_is_served_first_however_its_premises_are_spelt(dialogue, weak):
    rules = f"clot(P) -> needs(P); {weak}(P) -> needs(P) @2; needs(P) -> give(P) @3"
    transcript = simulate(dialogue("give(ann)", f"{rules}; clot(ann); {weak}(ann)", ""))
    assert facts_in(transcript) == {"clot(ann)"}


def test_a_variable_that_nothing_binds_ranges_over_the_others_individuals(dialogue):
    rules = "recall -> suspect(X); suspect(X) & not checked(X) -> ~ship"
    own = f"ship @2; checked(box1); recall; {rules}"
    assert simulate(dialogue("ship", own, "")).outcome.claim == "ship"
    assert simulate(dialogue("ship", own, "box(box2)")).outcome.claim != "ship"


def test_one_defeat_at_a_conclusion_rules_out_every_instance(dialogue):
    doctor = "treat @3; stroke; frequent -> ~treat @2; stroke & frequent -> treat"
    rule = "admitted(A) & admitted(B) & admitted(C) & A < B & B < C -> frequent"
    transcript = simulate(dialogue("treat", doctor, [rule, *map("admitted({})".format, range(30))]))
    assert transcript.outcome.claim == "treat"
    assert sum(fact.startswith("admitted") for fact in facts_in(transcript)) == 3


def test_each_record_that_falls_costs_a_few_moves(dialogue):
    rules = "billed(X) & flagged(X) -> audit @2; cleared(X) -> ~flagged(X)"
    flagged = [f"{fact} @2" for fact in records("flagged", range(20))]
    hands = records("billed", range(20)), flagged, records("cleared", range(20))
    transcript = simulate(dialogue("audit", rules, *hands))
    assert not transcript.outcome.claim and len(named(transcript)) == 20
    assert len(transcript.moves) <= 25 * 20


def test_the_topic_is_established_exactly_when_the_definitions_warrant_it(dialogue):
    rng, seen = Random(0), set()
    for _ in range(20):
        clauses = sorted(c for c in delp.random_general_program(rng, PEOPLE) if c[3])
        program = delp.ground(clauses, PEOPLE)
        topic = rng.choice(sorted(delp.derive(program)) or ["p(k)"])
        agents = [
            {"beliefs": hand, "say_last": rng.sample(["p(_)", "q(_)", "r(_, _)"], rng.randrange(2))}
            for hand in deal(list(map(delp.text, clauses)), rng.randint(2, 3), rng)
        ]
        forest = delp.Delp(program).forest(topic)
        is_warranted = any(len(line) == 1 and mark == "U" for line, (mark, _) in forest.items())
        assert (simulate(dialogue(topic, *agents)).outcome.claim == topic) == is_warranted, agents
        seen.add(is_warranted)
    assert seen == {True, False}


def test_an_offer_gives_a_count_only_to_a_power_of_two(dialogue):
    hands = records("billed", range(37)), records("flagged", (3, 50, 51))
    transcript = simulate(dialogue("audit", "billed(X) & flagged(X) -> audit", *hands))
    assert set(re.findall(r"(\w+)\(_0\) ~([1-9]\d*)", str(transcript.moves))) == {
        ("billed", "64"),
        ("flagged", "4"),
    }


def test_a_rule_is_not_stated_if_nobody_has_records_for_one_of_its_premises(dialogue):
    rule = "hiv(P) & pale(P) -> refer(P)"
    for lab, is_stated in ("hiv(ann)", False), ("hiv(ann); pale(bob)", True):
        assert ("->" in str(simulate(dialogue("refer(ann)", rule, lab)).moves)) == is_stated


def test_a_question_about_a_predicate_is_answered_without_a_count(dialogue):
    transcript = simulate(dialogue("refer(c1)", "hiv(P) -> refer(P)", records("hiv", range(50))))
    assert transcript.outcome.claim and "~64" not in str(transcript.moves)


def test_a_strategy_that_answers_no_questions_is_given_the_rule():
    def only_asserts(view):
        moves = [move for move in view.options() if move.act != "offer"]
        return moves[0] if moves else None

    lab = {"beliefs": "hiv(ann)", "strategy": only_asserts}
    assert simulate(inquiry("refer(ann)", "hiv(P) -> refer(P)", lab, "")).outcome.claim


def test_what_is_certain_can_still_be_contested_through_a_strict_rule():
    scenario = inquiry("~c", "", "d @2", strict=["d -> c", "~c"], semantics="grounded")
    assert simulate(scenario).outcome.verdict == scenario.judge().verdict


def test_a_fact_with_a_variable_counts_as_a_record(dialogue):
    scenario = dialogue("odd(ann)", "likes(P, P) -> odd(_Who)", "likes(ann, _Who)")
    assert simulate(scenario.replace(limits={"moves": 50})).outcome.claim == "odd(ann)"


def test_a_defeater_that_could_only_defend_itself_rules_nothing_out(dialogue):
    hands = "c @2; not d -> ~c; d @2", "not d -> ~d @2"
    for beliefs in hands, ("c @2; not ~d -> ~c @2; ~d @2", "~c -> d"):
        scenario = dialogue("c", *beliefs, semantics="grounded")
        assert simulate(scenario).outcome.claim is scenario.judge().claim is None


def test_under_last_link_a_rule_from_a_literal_to_itself_counts(dialogue):
    hands = "fit(ann)", "~fit(ann) @2; ~fit(P) -> ~fit(ann)"
    scenario = dialogue("fit(ann)", *hands, semantics="grounded", criterion="last-link")
    assert simulate(scenario).outcome.claim is scenario.judge().claim is None


@pytest.mark.parametrize("holder_is_first", [False, True])
def test_nothing_stands_in_for_an_individual_whom_an_agent_names_last(dialogue, holder_is_first):
    hands = ["fit(_Anyone) @2; fit(P) -> go", {"beliefs": "~fit(ann)", "say_last": "~fit(_)"}]
    scenario = dialogue("go", *(reversed(hands) if holder_is_first else hands))
    assert simulate(scenario).outcome.claim is scenario.judge().claim is None


def test_a_stand_in_serves_if_what_is_said_last_names_nobody(dialogue):
    scenario = dialogue("go", "fit(_Anyone); fit(P) -> go", {"beliefs": "z", "say_last": "z"})
    assert simulate(scenario).outcome.claim == scenario.judge().claim == "go"


def test_nothing_stands_in_for_an_individual_whom_a_rule_excludes(dialogue):
    scenario = dialogue("go", "fit(_Anyone); fit(P) & P != ann -> go", "tall(ann)")
    assert simulate(scenario).outcome.claim is scenario.judge().claim is None


@pytest.mark.parametrize(
    "hands",
    [
        ("a -> go; b(Y) & e -> a; e", "b(k)"),
        ("a & z -> go; b(Y) & e -> a; b(Y) & f -> z; e; f", "b(k)"),
        ("e(m); b(m, Y) & e(m) -> go", "b(m, k)"),
        ("b(m); b(m) & e -> z", "c(k); e", "c(Y) -> d(m, m); d(Y, Y) -> a(k); a(k) & z -> go"),
        ("b(X) -> a(X) @2; b(_X); b(k) @3", "~go @3; a(Y) -> go"),
    ],
)
def test_agents_do_not_all_wait_for_each_other(dialogue, hands):
    for seating in permutations(hands):
        assert simulate(dialogue("go", *seating)).outcome.claim == "go"


def test_no_fact_is_said_for_a_join_below_a_rule_that_lacks_another_premise(dialogue):
    lab = "hiv(ann); hiv(P) & takes(P, D) -> risk(P); risk(P) & tb(P) -> ~give(P)"
    transcript = simulate(dialogue("give(ann)", "give(ann) @2; takes(ann, x); tb(bo)", lab))
    assert transcript.outcome.claim == "give(ann)" and "hiv(ann)" not in facts_in(transcript)


@pytest.mark.parametrize("batch", range(3))
def test_a_deep_argument_is_found_though_every_step_of_it_is_needed(dialogue, batch):
    rng, claims = Random(batch), set()
    for _ in range(25):
        beliefs = contested_proof(rng)
        rules = [belief for belief in beliefs if "->" in belief and rng.random() < 0.7]
        hands = deal([b for b in beliefs if b not in rules], rng.randint(2, 3), rng)
        rng.choice(hands).extend(rules)
        scenario = dialogue("go", *hands)
        claims.add(claim := simulate(scenario).outcome.claim)
        assert claim == scenario.judge().claim, hands
    assert {"go", None} <= claims


@pytest.mark.parametrize("strict", ["open(desk)", "invoiced(X) -> billed(X)"])
def test_strict_knowledge_beside_the_defeats_keeps_the_work_in_step_with_records(dialogue, strict):
    rules = "billed(X) & flagged(X) -> audit @2; cleared(X) -> ~flagged(X)"
    flagged = [f"{fact} @2" for fact in records("flagged", range(40))]
    hands = records("billed", range(40)), flagged, records("cleared", range(40))
    scenario = dialogue("audit", rules, *hands, strict=strict, limits={"steps": 25_000})
    assert simulate(scenario).outcome.verdict in ("defeated", "no-agreement")


@pytest.mark.parametrize("strict", ["open(desk)", "vip(X) -> known(X)"])
def test_strict_knowledge_beside_a_join_does_not_call_for_every_instance(dialogue, strict):
    doctor = "treat @3; stroke; frequent -> ~treat @2; stroke & frequent -> treat"
    rule = "came(A) & came(B) & came(C) & A < B & B < C -> frequent"
    ward = [rule, *(f"came({day})" for day in range(200))]
    scenario = dialogue("treat", doctor, ward, strict=strict, limits={"steps": 50_000})
    assert simulate(scenario).outcome.claim == scenario.judge().claim == "treat"


@pytest.mark.parametrize("known", ["", "other(k)"])
@pytest.mark.parametrize("held", ["", "q(X) -> r(X)"])
def test_a_strict_proof_about_anyone_needs_only_a_name(dialogue, known, held):
    scenario = dialogue("go", held, f"{held}; {known}", strict="p(X) -> go; p(_)")
    assert simulate(scenario).outcome.claim == scenario.judge().claim == "go"


def test_an_inquiry_names_nobody_for_a_strict_proof_about_anyone():
    transcript = simulate(inquiry("go", "q(X) -> r(X)", "other(c1)", strict="p(X) -> go; p(_)"))
    assert transcript.outcome.claim == "go" and not named(transcript)


def test_an_agent_misses_no_news_that_bears_on_a_want(dialogue, monkeypatch):
    """It says the same if any news makes it look at all its wants again."""
    rng = Random(0)
    cases = [deal(contested_proof(rng), 3, rng) for _ in range(10)]
    # The first argument defeats itself, so the others look for another way while they wait.
    holder = "k(X) -> go @5; k(X) & not n(X) -> ~k(X) @4; k(d) -> k(c) @3; e -> k(d) @3"
    cases.append(["k(c) @4", "k(c) @4; e -> k(d) @3", holder])
    runs = [simulate(dialogue("go", *hands)) for hands in cases]
    monkeypatch.setattr(cues, "concerns_all", lambda news: True)
    assert [simulate(dialogue("go", *hands)) for hands in cases] == runs


def test_a_stronger_copy_of_a_rule_is_not_kept_back():
    hands = "f(X) -> e(X) @3; f(k)", "e(X) -> a(X); f(X) -> e(X); ~a(k); f(k) @3"
    scenario = inquiry("a(Z)", *hands)
    assert simulate(scenario).outcome.answers == scenario.judge().answers == {"a(k)": "warranted"}


def test_a_strict_rule_is_served_though_the_agent_has_one_like_it(dialogue):
    rules = "p(k) -> b @4; b -> a(m, n) @5; p(X) -> a(X, m) @2; a(X, Y) -> p(X) @3"
    scenario = dialogue("p(m)", rules, "~p(k) @4; p(k) @4", strict="a(X, Y) -> p(k)")
    assert simulate(scenario).outcome.claim == scenario.judge().claim == "p(m)"
