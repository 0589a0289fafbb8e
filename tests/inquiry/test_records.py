"""Inquiries over records: the pooled verdict, with bystanders left out."""

import re
from itertools import pairwise
from pathlib import Path
from random import Random

import delp_oracle as delp
import pytest
from helpers import deal, inquiry
from ledgers import AUDIT, named, playing, records

from argusim.agents import BeliefBase
from argusim.protocols import Move
from argusim.sim import BadInput, IllegalMove, Playthrough, example, replay, simulate

pytestmark = pytest.mark.filterwarnings("ignore::argusim.sim.SlipWarning")


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
def test_the_verdict_is_the_pooled_one_in_the_whole_language(semantics, tmp_path):
    rng, verdicts = Random(semantics), set()
    for _ in range(30):
        schemata = delp.random_schemata(rng, ["9", "10", "11"])
        strict = [delp.schema_text(one, rng) for one in schemata if not one[0][3]]
        own = [delp.schema_text(one, rng) for one in schemata if one[0][3]]
        agents = [
            {
                "beliefs": hand,
                "strategy": rng.choice(["frugal", "frugal", "exhaustive"]),
                "say_last": rng.sample(["p(_)", "q(_)", "r(_, _)"], rng.choice([0, 0, 1])),
            }
            for hand in deal(own, rng.randint(2, 4), rng)
        ]
        topic = rng.choice(sorted(delp.derive(delp.ground_schemata(schemata, "p(9)"))) or ["p(9)"])
        keys = {"strict": strict, "semantics": semantics, "both_sides": rng.random() < 0.3}
        try:
            scenario = inquiry(topic, *agents, **keys)
        except BadInput:
            continue  # The strict knowledge is contradictory.
        transcript = simulate(scenario, log=tmp_path / "log", overwrite=True)
        ours, pooled = transcript.outcome, scenario.judge()
        assert (ours.verdict, ours.claim) == (pooled.verdict, pooled.claim), scenario.model_dump()
        assert replay(tmp_path / "log") == transcript
        verdicts.add(ours.verdict)
    assert verdicts >= {"warranted", "defeated"}


@pytest.mark.parametrize("strategy", ["frugal", "exhaustive"])
def test_with_one_holder_of_records_only_complete_arguments_name_anyone(strategy):
    rng, complete = Random(0), 0
    for _ in range(50):
        people = [f"c{n}" for n in range(6)]
        facts = [f"{p}({c})" for p in "pqrs" for c in people if rng.random() < 0.3]
        facts += [f"link({rng.choice(people)}, {rng.choice(people)})" for _ in range(4)]
        one, two, three, four = rng.sample("pqrs", 4)
        rules = [
            rng.choice([f"{one}(X) & mid(X) -> t @2", f"{one}(X) & link(X, Y) & mid(Y) -> t @2"]),
            rng.choice([f"{two}(X) -> mid(X)", f"link(X, Y) & {two}(Y) -> mid(X)"]),
            f"{three}(X) & {four}(X) -> ~t",
        ]
        hands = deal(rules, rng.randint(2, 4), rng)
        rng.choice(hands).extend(facts)
        scenario = inquiry("t", *playing(strategy, *hands))
        transcript = simulate(scenario)
        said = [move.content for move in transcript.moves if move.act == "assert"]
        public = BeliefBase(transcript.state.public)
        whole = [*public.arguments("t"), *public.arguments("~t")]
        for arguments in (whole, [argument for argument in said if len(argument.support) > 1]):
            assert named(transcript) == set(re.findall(r"c\d+", str(arguments))), hands
        assert transcript.outcome.verdict == scenario.judge().verdict
        complete += bool(whole)
    assert 10 < complete < 50


def random_proof(rng, goal, depth):
    """The beliefs in one derivation, with some of each rule's individuals made variables."""
    if not depth:
        return [goal]
    premises = [
        f"p{rng.getrandbits(30)}({', '.join(rng.choices(['c1', 'c2', 'c3'], k=rng.randint(1, 2)))})"
        for _ in range(rng.randint(1, 3))
    ]
    rule = f"{' & '.join(premises)} -> {goal}"
    for name, variable in rng.sample([("c1", "X"), ("c2", "Y"), ("c3", "Z")], rng.randint(0, 3)):
        rule = rule.replace(name, variable)
    below = (random_proof(rng, premise, rng.randrange(depth)) for premise in premises)
    return [rule, *(belief for beliefs in below for belief in beliefs)]


@pytest.mark.parametrize(("protocol", "cases"), [("warrant-inquiry", 25), ("speech-acts", 12)])
def test_the_only_argument_is_found_however_it_is_dealt_and_marked(protocol, cases):
    rng = Random(0)
    for _ in range(cases):
        agents = [
            {"beliefs": hand, "say_last": [b for b in hand if "->" not in b and rng.random() < 0.2]}
            for hand in deal(random_proof(rng, "t", 3), rng.randint(2, 4), rng)
        ]
        assert simulate(inquiry("t", *agents, protocol=protocol)).outcome.claim == "t", agents


def test_a_ward_is_not_published_for_no_argument():
    rule = "ward(P, W) & ward(Q, W) & mrsa(Q) -> isolate(P)"
    wards = "ward(ann, w1); ward(bob, w1); ward(cy, w1); ward(di, w2); mrsa(di)"
    transcript = simulate(inquiry("isolate(ann)", rule, wards))
    assert transcript.outcome.verdict == "no-argument" and list(transcript.state.named) == ["ann"]
    offers = [move.content for move in transcript.moves if move.act == "offer"]
    assert offers == [
        ("mrsa(_0) ~0", "ward(_0, _1) ~0", "ward(ann, _0) ~0"),
        ("mrsa(_0)", "ward(_0, _1)", "ward(ann, _0)"),
        ("ward(_0, _1) ~4",),
    ]


@pytest.mark.parametrize("short", ["billed", "flagged"])
@pytest.mark.parametrize("seats", [(0, 1), (1, 0)])
def test_the_shorter_list_is_given(short, seats):
    long = "flagged" if short == "billed" else "billed"
    hands = [records(short, (100, 101, 102)), records(long, range(40))]
    transcript = simulate(inquiry("audit", AUDIT, *(hands[seat] for seat in seats)))
    assert transcript.outcome.verdict == "no-argument"
    assert named(transcript) == {"c100", "c101", "c102"}


def test_no_list_is_given_if_nobody_could_go_on():
    hands = records("billed", range(5)), records("billed", range(5, 9))
    assert not named(simulate(inquiry("audit", AUDIT, *hands)))


def test_a_transitive_rule_names_no_stranger():
    rules = ["friend(X, Y) -> trusts(X, Y)", "trusts(X, Y) & trusts(Y, Z) -> trusts(X, Z)"]
    pairs = [*pairwise(range(9)), *pairwise(range(20, 40))]
    links = [f"friend(c{a}, c{b}); friend(c{b}, c{a})" for a, b in pairs]
    transcript = simulate(inquiry("trusts(c0, c8)", [*rules, *links[::2]], links[1::2]))
    assert transcript.outcome.verdict == "warranted"
    assert named(transcript) == {f"c{n}" for n in range(9)}


def test_argument_inquiry_joins_in_private_too():
    bank = [*records("billed", range(50)), *records("flagged", (7, 8, 70))]
    scenario = inquiry("audit -> act", [AUDIT, "audit -> act"], bank, protocol="argument-inquiry")
    transcript = simulate(scenario)
    assert len(transcript.outcome.arguments) == 2 and named(transcript) == {"c7", "c8"}


def test_as_published_has_only_the_papers_moves():
    scenario = inquiry("audit", AUDIT, "billed(c1); billed(c2); flagged(c2)", as_published=True)
    transcript = simulate(scenario)
    assert set(transcript.header.strategies.values()) == {"exhaustive"}
    assert "offer" not in transcript.header.replies and named(transcript) == {"c1", "c2"}
    asked = inquiry("a", *playing("frugal", "a", ""), as_published=True)
    assert "plays as `exhaustive`" in str(asked.hints())


@pytest.mark.parametrize(
    ("other", "verdict", "names"),
    [
        ("q(c1); r(c2); r(c3)", "warranted", {"c1", "c2"}),
        ("q(c1)", "defeated", {"c1"}),
        ("", "warranted", set()),
    ],
)
def test_a_variable_that_nothing_binds_ranges_over_everyones_individuals(other, verdict, names):
    scenario = inquiry("a", "not q(Z) -> s(Z); s(_) -> a", other)
    transcript = simulate(scenario)
    assert transcript.outcome.verdict == scenario.judge().verdict == verdict
    assert named(transcript) == names


@pytest.mark.parametrize(
    ("moves", "rule"),
    [
        ([("open", "b -> a"), ("offer", "b")], "inquiry.offer.nested"),
        ([("offer", "p(zoe, X)")], "inquiry.offer.names"),
        ([("offer", [1])], "turns.2.well-formed"),
    ],
)
def test_an_offer_names_nobody_and_stands_at_the_top(moves, rule):
    dialogue = inquiry("a", "", "").dialogue()
    with pytest.raises(IllegalMove, match=rule):
        for place, move in enumerate([("open", "a"), *moves]):
            dialogue.step(Move(f"a{place % 2 + 1}", *move))


def test_a_format_1_log_has_no_offers():
    state = replay(Path(__file__).parents[1] / "fixtures/warrant-inquiry.jsonl").state
    assert "offer" not in state.replies and "offer" in simulate(example("mammogram")).state.replies


@pytest.mark.parametrize(
    "turns", [{}, {"take_turns": False}, {"take_turns": False, "moves_per_turn": "unlimited"}]
)
def test_a_join_goes_on_alike_in_a_fork_and_under_other_turns(turns):
    bank = {"beliefs": records("billed", range(9)), "say_last": "billed(c3)"}
    game = Playthrough(inquiry("audit", AUDIT, bank, records("flagged", (3, 11, 12)), turns=turns))
    forks = []
    while not game.finished:
        forks.append(game.fork())
        game.step()
    assert game.outcome.verdict == "warranted"
    for fork in forks[::8]:
        while not fork.finished:
            fork.step()
        assert fork.moves == game.moves


def test_one_individuals_records_are_found_among_very_many():
    rows = [f"takes(c{n}, d{n % 7}); takes(c{n}, e{n % 5})" for n in range(1200)]
    rules = ["takes(P, X) & risky(X) -> warn(P)", "risky(d1)", "takes(c0, X) -> takes(c12, d1)"]
    answers = [BeliefBase.parse(rows + rules).query(f"warn(c{n})").answer for n in (1, 10, 12)]
    assert answers == ["yes", "undecided", "yes"]


@pytest.mark.parametrize(
    "hands",
    [
        ("e(Y) & k(X, Y) -> a(X); k(c1, c1)", "b(c1) -> e(c1); b(c1)"),
        ("g(Y, Y) & p(X) -> a(c1); s(c0)", "s(c0) -> g(c2, c2); p(c2)"),
    ],
)
def test_a_rule_about_one_individual_can_be_part_of_a_join(hands):
    assert simulate(inquiry("a(c1)", *hands)).outcome.verdict == "warranted"


def test_one_agent_may_have_the_record_and_another_the_individuals():
    scenario = inquiry("t", "p(X) & q(X) -> t; q(c1)", "r", strict="r -> p(_X)")
    assert simulate(scenario).outcome.verdict == "warranted"


def test_a_fact_with_a_variable_can_be_one_record_of_a_join():
    scenario = inquiry("a", "r(Y, Y) & s(Y) -> a; s(c1)", "r(_Z, c1)")
    assert simulate(scenario).outcome.verdict == "warranted"
