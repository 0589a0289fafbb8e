"""Explanations say what the log shows, and no more."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from helpers import deal, inquiry

from argusim.agents import BeliefBase
from argusim.protocols import BadInput, Outcome, Protocol, Row, Tree
from argusim.protocols.logic import logic_named
from argusim.sim import Scenario, explain, replay, simulate
from argusim.sim.analysis.paragraphs import legend
from argusim.sim.analysis.review import Review

# Random beliefs and a shared glossary leave some atoms unused.
pytestmark = pytest.mark.filterwarnings("ignore:.*no belief mentions")

RULES = """
age(P, A) & A > 65 -> elderly(P); usual(P): adult(P) -> dose(P) @2
elderly(P) & takes(P, X) & toxic(X) -> ~usual(P)
"""
GLOSSARY = {
    "age(P,A)": "{P} is {A} years old",
    "takes(P, X)": "{P} takes {X}",
    "takes(P, lithium)": "{P} is on lithium",
    "dose(P)": "{P} should get the usual dose",
    "~usual(P)": "the usual dose does not suit {P}",
    "hiv(P)": "{P} has a virus",
}


def explained(*args, **keys):
    return explain(simulate(inquiry(*args, **keys)))


@pytest.mark.parametrize(
    ("example", "result", "reason"),
    [
        (
            "mammogram",
            "Not on what was said. It is not established",
            "she is pregnant (from patient)",
        ),
        ("old-oak", "No. Both agents agree that the old oak", "because bats roost in it"),
        ("alibi", "The winner is prosecutor", "because the friend was paid to testify"),
        ("care-team", "agrees that Ana should not take over", "withdrawn by coordinator"),
        (
            "server-outage",
            "Yes. Both agents agree that the site",
            "nobody showed that the certificate",
        ),
        ("train-delay", "is that the evening train will be late", "the line is flooded"),
        ("paris", "The chosen plan is john's PL6", "that the norm expenses-policy has expired"),
        (
            "paris",
            "PL6",
            "that `fog` holds, because john had stronger evidence that `fog` does not",
        ),
        ("deposit", "Yes. tenant upheld", "left on time. In move 4, landlord objected"),
        ("running-example", "It is not established", "A tie is enough"),
        ("care-home", "3 dialogues, and no verdict of its own", "ward: It is established"),
    ],
)
def test_the_first_line_gives_the_result_and_the_rest_the_reason(runs, example, result, reason):
    first, _, rest = explain(runs(example)).partition("\n")
    assert result in first and reason in rest


def test_a_log_explains_itself_as_its_run_does(name, cli, runs):
    cli("run", name, "--log", "run.jsonl")
    assert explain("run.jsonl") == (text := explain(runs(name)))
    status, shown, _ = cli("explain", "run.jsonl")
    assert status == 0 and " ".join(text.split()) in " ".join(shown.split())
    data = json.loads(cli("explain", "run.jsonl", "--json")[1])
    assert (data["explanation"], data["rules_checked"]) == (text, True)


def random_beliefs(rng):
    def literal():
        return rng.choice(["", "", "~"]) + rng.choice("abcd")

    rules = [
        ({literal() for _ in range(rng.choice([0, 0, 1, 1, 2]))}, literal()) for _ in range(10)
    ]
    rules = [(sorted(body), head) for body, head in rules if not {head, f"~{head}"} & body]
    return [f"{' & '.join(b)}{' -> ' * bool(b)}{h} @{rng.randint(1, 3)}" for b, h in rules]


def derivable(beliefs):
    rules = [re.findall(r"~?[a-d]", belief) for belief in beliefs]
    known = set()
    for _ in rules:
        known |= {rule[-1] for rule in rules if known.issuperset(rule[:-1])}
    return known


@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_sentences_are_true_of_the_log(protocol):
    rng, gaps, credits = Random(protocol), 0, 0
    glossary = {sign + atom: f"<{sign}{atom}>" for atom in "abcd" for sign in ("", "~")}
    for _ in range(50):
        hands = deal(random_beliefs(rng), 3, rng)
        run = simulate(inquiry("a", *hands, protocol=protocol, glossary=glossary))
        text, said = explain(run), {str(item) for move in run.moves for item in move.gained}
        for clauses in re.findall(r"(?:showed|shown) (that .*?), which could", text):
            for literal in re.findall(r"<(~?\w)>", clauses):
                gaps += 1
                assert literal not in derivable(item for item in said if "@" in item)
        for literal, speaker in re.findall(r"<(~?\w)> \(from (\w+)\)", text):
            credits += 1
            own = (item for move in run.moves if move.speaker == speaker for item in move.gained)
            assert any(item.startswith(f"{literal} @") for item in own)
        settled = re.search(r"(?:It is established|agrees) that (.*)\.", text.partition("\n")[0])
        assert (settled and settled[1]) == (run.outcome.claim and f"<{run.outcome.claim}>")
    assert gaps > 10 and credits > 10


@pytest.mark.parametrize("protocol", ["persuasion", "extended-persuasion"])
def test_it_names_the_winner_that_the_protocol_names(protocol):
    rng, verdicts = Random(protocol), set()
    for _ in range(60):
        run = simulate(inquiry("a", *deal(random_beliefs(rng), 2, rng), protocol=protocol))
        verdicts.add((run.outcome.verdict, run.outcome.claim))
        named = re.search(r"winner is (\w+)|(\w+), who therefore counts", explain(run))
        if run.outcome.verdict != "cannot-start":
            assert (named[1] or named[2]) == run.state.who_won()
    assert {("accepted", "a"), ("accepted", "~a")} <= verdicts


@pytest.mark.parametrize(
    ("title", "words", "beliefs", "start"),
    [
        ("Is the drug safe?", "the drug is safe", "a", "Yes. It is"),
        ("Does the drug help her?", "the drug helps her", "a", "Yes. It is"),
        ("Is the drug safe?", "the drug is safe", "a; ~a", "Not on what was said. It is not"),
        ("Is the drug unsafe?", "the drug is safe", "a", "It is"),
        ("Does the drug harm her?", "the drug helps her", "a", "It is"),
        ("Is the drug not safe?", "the drug is not safe", "a", "It is"),
        ("Is the drug safe for Ann?", "the drug is safe", "a", "It is"),
        ("Did the dog chase the man?", "the man chased the dog", "a", "It is"),
    ],
)
def test_a_title_is_answered_only_if_it_asks_about_the_topic(title, words, beliefs, start):
    assert explained("a", beliefs, "", title=title, glossary={"a": words}).startswith(start)


def test_an_argument_that_nobody_weighed_is_no_yes():
    keys = {"title": "Is it safe?", "glossary": {"a": "it is safe"}, "protocol": "argument-inquiry"}
    assert explained("b -> a", "b -> a; ~a", "b", **keys).startswith("The agents found")


def test_reasons_in_a_list_keep_their_meaning():
    text = explained("g", "a & not x -> g; a", "")
    assert "that `a` holds and it cannot be shown that `x` holds" in text
    text = BeliefBase.parse("a | b; a -> c; b -> c", "classical").query("c").explain()
    assert "(`a` holds or `b` holds), (if `a` holds, then `c` holds) and (if `b`" in text


def test_classical_constants_are_not_said_to_hold():
    base = BeliefBase.parse("alarm -> false; true -> lit", "classical")
    assert "if `alarm` holds, then a contradiction follows" in base.query("alarm").explain()
    assert "is that in any case `lit` holds" in base.query("lit").explain()


def test_an_undecided_argument_is_not_said_to_stand():
    base = BeliefBase.parse("b attacks a; b attacks c; c attacks b", "abstract")
    assert base.query("a", semantics="preferred").explain().splitlines() == [
        "Undecided: some preferred extensions accept `a`, and others do not.",
        "Those that accept it can defend it as follows.",
        "`b` attacks `a`, but `c` answers that attack.",
    ]
    assert "neither accepts nor rejects `a`" in base.query("a").explain()


def test_the_command_says_what_a_query_lacks(cli):
    Path("ice.beliefs").write_text("rain & cold -> ice; rain")
    assert "do not show that `cold` holds" in cli("query", "ice.beliefs", "ice")[1]


@pytest.mark.parametrize("beliefs", ["a; a & b -> c", "a @strict; a & b -> c", "a. c -< a, b."])
def test_a_missing_premise_is_named_beside_strict_knowledge_too(beliefs):
    assert "do not show that `b` holds" in BeliefBase.parse(beliefs).query("c").explain()


def test_a_node_is_glossed_by_the_literals_in_it(runs):
    words = logic_named("defeasible").in_words("tenant: claim refund", runs("deposit").glossary)
    assert words == "refund: the deposit must be returned"


def test_a_defeat_does_not_establish_the_opposite():
    text = explained("g", "g @2", "~g")
    assert "does not establish the opposite" in text and "It is established" not in text


def test_an_argument_too_weak_to_defeat_is_still_told():
    text = explained("g", "a -> g; b -> ~g @3", "a; b", protocol="speech-acts")
    assert "the argument that `g` does not hold, because `b` holds (from a2)" in text


def test_only_a_premise_that_was_asked_for_is_missing():
    facts = "adult(ann); age(ann, 40); takes(ann, lithium); toxic(lithium)"
    text = explained("dose(ann)", RULES, facts, glossary=GLOSSARY)
    assert "shown that ann is A years old and A is more than 65 (for some A)" in text
    assert "takes" not in text


def test_premises_that_went_unsought_do_not_pass_as_lacking():
    assert "sought" in explained("g", "a & b -> g", "") and "sought" not in explained(
        "g", "a -> g", ""
    )


def test_a_claim_is_not_missing_as_a_premise_of_itself():
    lines = explained("g", "a -> g; g -> a; b -> a", "").splitlines()
    assert [line.partition(" holds")[0][-3:] for line in lines[1:]] == ["`a`", "`b`"]
    assert "or that" not in lines[2]


def test_a_long_argument_is_cut_to_the_point_at_which_it_fails():
    chain = "; ".join(f"p{n + 1} -> p{n} @2" for n in range(30))
    text = explained("p0", chain, "p30; why; why -> ~p20")
    assert "rely on the claim that `p20` holds" in text and "because `why` holds" in text
    assert "p10" not in text and "p10" not in explained("p0", chain, "p30")
    assert "`p30` holds, which could" in explained("p0", chain, "")


def test_a_partial_log_gives_no_result(cli):
    cli("run", "mammogram", "--log", "run.jsonl")
    lines = Path("run.jsonl").read_text().splitlines(keepends=True)
    Path("short.jsonl").write_text("".join(lines[:9]))
    status, shown, _ = cli("explain", "short.jsonl")
    assert status == 3 and "This is partial" in shown and "established" not in shown


class Vote(Protocol):
    replies = {"say": ()}  # noqa: RUF012

    def outcome(self):
        tree = Tree([Row(0, "p", "D"), Row(1, "q", "U", "attacker")])
        return Outcome("lost", "The motion fell.", trees=(tree,))

    def who_won(self):
        return "b"


def test_a_protocol_class_is_explained_with_its_claim():
    class Auction(Vote):
        def outcome(self):
            return Outcome("sold", "The hammer fell.", claim="bob pays 3")

    run = simulate(Scenario(protocol=Auction, topic="lamp", agents={"a": {}, "b": {}}))
    assert explain(run).startswith("On `lamp`, the verdict is `sold`, with the claim `bob pays 3`.")


def test_any_protocol_is_explained_and_an_unchecked_log_says_so(tmp_path):
    script = [{"speaker": "a", "act": "say", "content": "p"}]
    keys = {"topic": "p", "agents": {"a": {}, "b": {}}, "glossary": {"p": "we should go"}}
    run = simulate(Scenario(protocol=Vote, script=script, **keys), log=tmp_path / "log")
    assert explain(run).splitlines() == [
        "On whether we should go, the verdict is `lost`. The winner is b. The motion fell.",
        'The point "we should go" fails.',
        'Against "we should go" there is `q` (attacker), which stands.',
    ]
    unchecked = explain(replay(tmp_path / "log"))
    assert "unconfirmed" in unchecked.partition("\n")[0] and "winner" not in unchecked


def test_a_pattern_enters_the_log_as_the_instances_that_were_uttered(tmp_path):
    facts = 'adult(ann); age(ann, 72); takes(ann, "St John\'s"); toxic("St John\'s"); hiv(ann)'
    scenario = inquiry("dose(ann)", RULES, f"{facts}; age(bob, 9)", glossary=GLOSSARY)
    run = simulate(scenario, log=tmp_path / "log")
    for words in ("does not suit ann", "ann is 72 years old", "ann takes St John's (from a2)"):
        assert words in explain(run)
    assert not re.search("virus|bob|lithium", (tmp_path / "log").read_text())


def test_the_words_for_a_negation_wait_for_it():
    glossary = {"a": "it is safe", "~a": "it has been recalled"}
    assert simulate(inquiry("a", "a", "", glossary=glossary)).glossary == {"a": "it is safe"}
    assert simulate(inquiry("a", "a", "~a", glossary=glossary)).glossary == glossary


def test_a_slot_that_is_no_variable_is_refused():
    with pytest.raises(BadInput, match=r"`\{Q\}` is not a variable of `ill\(P\)`"):
        inquiry("a", "", "", glossary={"ill(P)": "{Q} is ill"})


def test_an_answer_explains_itself():
    base = BeliefBase.parse(f"{RULES}; adult(ann); age(ann, 72); takes(ann, lithium); age(cy, 5)")
    assert explain(base.query("dose(ann)")).startswith("Yes: it is established that `dose(ann)`")
    assert "do not show that `adult(cy)` holds" in base.query("dose(cy)").explain()
    text = (base | BeliefBase.parse("toxic(lithium)")).query("dose(ann)").explain(GLOSSARY)
    assert text.startswith("Undecided") and "ann is on lithium" in text
    text = BeliefBase.parse("a; a -> b", "classical").query("~b").explain()
    assert "the answer is no" in text and "against it is that `b` holds, because `a` holds" in text


def test_the_legend_has_the_terms_that_occur(runs):
    assert {"@", "~", "open", "close", "proper defeater"} <= {*legend([Review(runs("mammogram"))])}
    assert "blocking defeater" not in legend([Review(runs("mammogram"))])
    assert {"K", "A", "know"} <= {*legend([Review(runs("alibi"))])}
