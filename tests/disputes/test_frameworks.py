"""Frameworks: their semantics, their files and their queries."""

import json
import subprocess
import sys
from itertools import combinations, islice, permutations
from pathlib import Path
from random import Random

import pytest
from dung_oracle import extensions, random_graph

from argusim.agents import BeliefBase, Framework
from argusim.protocols import BadInput, LimitReached, Limits


def check_dispute(tree, attacks):
    rows, line, under = list(tree), [], {}
    for row in rows:
        del line[row.depth :]
        under.setdefault(row.content, set())
        if line:
            assert (row.content, line[-1].content) in attacks and row.mark != line[-1].mark
            under[line[-1].content].add(row.content)
        line.append(row)
    assert len({(row.content, row.mark) for row in rows}) == len(under)
    for row in rows:
        attackers = {a for a, b in attacks if b == row.content}
        assert under[row.content] == attackers if row.mark == "U" else under[row.content]


def test_every_semantics_against_brute_force():
    for seed in range(250):
        names, attacks = random_graph(Random(seed))
        graph = Framework(names, attacks + attacks[:1])
        for semantics, expected in extensions(names, attacks).items():
            found = list(graph.extensions(semantics))
            assert set(found) == expected and len(found) == len(expected), (seed, semantics)
            for name in names:
                some, every = graph.credulous(name, semantics), graph.sceptical(name, semantics)
                assert bool(some) == any(name in one for one in expected), (seed, semantics)
                assert bool(every) == all(name in one for one in expected), (seed, semantics)
                if some:
                    assert some.extension in expected and name in some.extension
                    assert semantics in ("conflict-free", "stage") or some.dispute.mark == "U"
                if not every:
                    assert every.extension in expected and name not in every.extension
                for answer in (one for one in (some, every) if one.dispute):
                    assert (answer.dispute.mark == "U") == bool(answer)
                    check_dispute(answer.dispute, attacks)


def test_checking_every_set_against_brute_force():
    for seed in range(60):
        names, attacks = random_graph(Random(seed), 6)
        graph = Framework(names, attacks)
        groups = [frozenset(c) for n in range(len(names) + 1) for c in combinations(names, n)]
        for semantics, expected in extensions(names, attacks).items():
            assert {one for one in groups if graph.check(one, semantics)} == expected, seed


FLOATING = "a attacks b; b attacks a; a attacks c; b attacks c; c attacks d"
SELF_DEFEAT = "a attacks b; b attacks a; b attacks b; a attacks c"
UNEVEN = "a attacks b; b attacks a; b attacks c; c attacks c; e attacks e"


@pytest.mark.parametrize(
    ("text", "members", "semantics", "fault"),
    [
        (FLOATING, "ac", "conflict-free", "`a` attacks `c`"),
        (FLOATING, "d", "admissible", "`c` attacks `d`, and no member attacks `c`"),
        (FLOATING, "a", "complete", "it defends `d`, but does not hold it"),
        (FLOATING, "a", "stable", "it neither holds nor attacks `d`"),
        (FLOATING, "ad", "grounded", "the grounded extension is {}"),
        (SELF_DEFEAT, "", "ideal", "the ideal extension is {a}"),
        (SELF_DEFEAT, "", "preferred", "it lies in the admissible set {a}"),
        (UNEVEN, "a", "semi-stable", "a wider range is that of the complete set {b}"),
        (UNEVEN, "a", "stage", "a wider range is that of the conflict-free set {b}"),
    ],
)
def test_a_check_says_why_not(text, members, semantics, fault):
    answer = Framework.parse(text).check(set(members), semantics)
    assert not answer and answer.reason == f"The set is not {semantics}: {fault}."


def test_ranges_are_compared_within_one_connected_part():
    cycles = [(f"{n}.{k}", f"{n}.{(k + 1) % 3}") for n in range(60) for k in range(3)]
    text = "; ".join([UNEVEN, *(f"{a} attacks {b}" for a, b in cycles)])
    graph = Framework.parse(text, Limits(steps=20_000))
    assert not graph.credulous("a", "stage") and graph.sceptical("b", "stage")


def test_a_query_with_no_argument_lists_the_extensions(cli):
    Path("a.tgf").write_text('a\n"b, c"\nd\n#\na "b, c"\n"b, c" a\nd d')
    assert cli("query", "a.tgf")[:2] == (0, "{}\n")
    assert cli("query", "a.tgf", "--semantics", "admissible")[1] == '{}\n{a}\n{"b, c"}\n'
    assert cli("query", "a.tgf", "--semantics", "stable")[1] == "There is no stable extension.\n"
    found = json.loads(cli("query", "a.tgf", "--semantics", "stage", "--json")[1])
    assert found == {"semantics": "stage", "extensions": [["a"], ["b, c"]]}
    Path("many.af").write_text("p af 7")
    words = ("query", "many.af", "--semantics", "conflict-free")
    assert "more than these 100" in cli(*words)[1] and cli(*words, "--all")[1].count("{") == 128
    Path("a.beliefs").write_text("a")
    assert "say what to ask about" in cli("query", "a.beliefs")[2]


def test_an_unknown_concept_is_never_taken_for_a_known_one():
    for ask in (
        lambda: Framework("a").extensions("semi-stage"),
        lambda: BeliefBase.parse("a").query("a", semantics="ungrounded"),
        lambda: BeliefBase.parse("a").compared_by("weakest-link"),
        lambda: BeliefBase.parse("use_criterion(weakest-link)"),
    ):
        with pytest.raises(BadInput, match="; expected one of"):
            ask()


def test_extensions_come_lazily_and_a_question_ignores_what_does_not_bear_on_it():
    pairs = [(2 * n + side, 2 * n + 1 - side) for n in range(500) for side in (0, 1)]
    assert len(set(islice(Framework(range(1000), pairs).extensions("preferred"), 3))) == 3
    assert not Framework(range(1000), pairs, Limits(steps=200)).sceptical(0, "preferred")
    assert list(Framework(range(1000), pairs, Limits(steps=50_000)).extensions("ideal")) == [set()]


def pigeons(holes):
    """It has a stable extension only if each of `holes + 1` pigeons can have its own hole."""
    birds = range(holes + 1)
    attacks = [(f"p{p}", f"p{p}") for p in birds]
    for h in range(holes):
        attacks += [(f"s{p}_{h}", f"p{p}") for p in birds]
        attacks += [(f"s{p}_{h}", f"s{q}_{h}") for p, q in permutations(birds, 2)]
    return [f"{a} attacks {b}" for a, b in attacks] + [f"p{p} attacks all" for p in birds]


@pytest.mark.parametrize("semantics", ["complete", "preferred", "stable"])
def test_a_hard_instance_reaches_the_limit(semantics, cli):
    assert not Framework.parse("\n".join(pigeons(3))).credulous("all", semantics)
    Path("hard.txt").write_text("\n".join(pigeons(12)))
    with pytest.raises(LimitReached, match=r"limits\.steps"):
        Framework.load("hard.txt", Limits(steps=50_000)).credulous("all", semantics)
    words = ("--logic", "abstract", "--semantics", semantics, "--limit", "steps=50000")
    status, out, error = cli("query", "hard.txt", "all", *words)
    assert status and not out and "limits.steps" in error


def aif(*edges):
    kinds = {"1": "I", "2": "I", "3": "I", "4": "CA", "5": "CA", "6": "RA", "7": "YA"}
    kinds |= {"8": "L", "0": "TA"}
    nodes = [{"nodeID": id, "type": kind, "text": id} for id, kind in kinds.items()]
    edges = [{"fromID": start, "toID": end} for start, end in edges]
    return json.dumps({"AIF": {"nodes": nodes, "edges": edges}})


FILES = {
    "a.apx": "% three\natt(1,2). arg(1).\narg( 2 ).\narg(3).\natt(2, 3).\n",
    "a.af": "# three\np af 3\n1 2\n\n# next\n2\t3 \n",
    "a.I23": "p af 3\n1 2\n2 3",
    "a.tgf": "1 first one\n2\n3\n#\n1 2 a label\n2 3\n",
    "a.json": aif("14", "42", "74", "25", "56", "16", "63"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_each_format(name, start, ending, cli):
    Path(name).write_bytes((start + FILES[name].replace("\n", ending)).encode())
    assert Framework.load(name) == Framework("123", ["12", "23"])
    assert set(BeliefBase.load(name)) == {"1", "2", "3", "1 attacks 2", "2 attacks 3"}
    assert (
        "yes: 3 is in every stable extension."
        in cli("query", name, "3", "--semantics", "stable")[1]
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.apx", "arg(ann).\natt(ann,anne).", r"a\.apx:2:1: .*`anne` is not declared.*`ann`"),
        ("a.apx", "arg(a).\nTitle\n", r"a\.apx:2:1: expected `arg"),
        ("a.apx", "arg(a).\natt(a", r"a\.apx:2:1: expected `arg"),
        ("a.apx", "", r"a\.apx: this file declares no argument"),
        ("a.apx", "% arg(a).\n\n", r"a\.apx: this file declares no argument"),
        ("a.af", "", "expected `p af N`"),
        ("a.tgf", "", "only `#`"),
        ("a.json", "", "not JSON"),
        ("a.af", "1 2", r"a\.af:1:1: expected `p af N`"),
        ("a.af", "p af 2\n# 7\n1 3", r"a\.af:3:3: there is no argument 3"),
        ("a.af", "p af 2\n0 1", "no argument 0"),
        ("a.af", "p af 2\n1\n2 1 2", r"a\.af:2:1: expected the numbers"),
        ("a.tgf", "a\nb\na b", "only `#`"),
        ("a.tgf", "a\n#\na", r"a\.tgf:3:1: expected an attacker"),
        ("a.json", "{", "not JSON"),
        ("a.json", "[]", "expected xAIF"),
        ("a.tgf", 'a\n"go out\n#', r"a\.tgf:2:1: expected an argument"),
        ("a.tgf", "go out\ngo home\n#", r"a\.tgf:2:1: `go` is declared with two labels"),
        ("a.json", aif("64", "43"), "conflict node 4 must lead from a proposition"),
        ("a.json", aif().replace('ID": "2"', 'ID": 1'), "two different nodes have the `nodeID` 1"),
        ("a.json", aif().replace('"CA"', '"ca"'), "node 4 has the type `ca`"),
        ("a.json", aif("19"), "the node 9"),
        ("a.txt", "a -> b", "`b attacks a`"),
    ],
)
def test_bad_files(name, text, message, cli):
    Path(name).write_text(text)
    with pytest.raises(BadInput, match=message):
        Framework.load(name)


def test_quoted_names_in_tgf(cli):
    Path("a.tgf").write_text('"go out" a label\n"go home"\nrain\n#\n"rain" "go out" "why"')
    assert Framework.load("a.tgf") == Framework(["go out", "go home", "rain"], [("rain", "go out")])


@pytest.mark.parametrize(
    ("edges", "labels"),
    [
        ("24 41 35 54", "in in in"),  # 3 attacks the attack of 2 on 1.
        ("24 41 35 54 53", "undecided in undecided"),  # It also attacks itself.
        ("24 41 42 35 54", "in in in"),
        ("24 48 87 71 80 03", "out in in"),  # 2 attacks the locution that expresses 1.
        ("84 41 87 72 35 52", "in out in"),  # The locution that attacks 1 falls with 2.
        ("24 48", "in in in"),
        ("24 34 41", "out in in"),  # 2 and 3 attack 1 together.
        ("24 34 41 35 52", "in out in"),
    ],
)
def test_conflicts_with_conflicts_and_locutions(edges, labels, cli):
    Path("a.json").write_text(aif(*edges.split()))
    found = Framework.load("a.json").labelling()
    assert [found[name] for name in "123"] == labels.split()


def test_only_a_conflict_free_set_has_a_labelling():
    graph = Framework(["a", "b", "c", "ac"], ["ab", "ba"])
    assert graph.labelling({"a", "ac"}) == {"a": "in", "b": "out", "c": "undecided", "ac": "in"}
    with pytest.raises(BadInput, match=r"not conflict-free.*`b` attacks `a`"):
        graph.labelling({"a", "b"})
    with pytest.raises(BadInput, match="not text"):
        graph.labelling("ac")


def test_a_header_cannot_ask_for_all_the_memory(cli):
    Path("a.af").write_text(f"p af {10**15}")
    with pytest.raises(LimitReached):
        Framework.load("a.af")


def test_queries():
    base = BeliefBase.parse(
        'a attacks b; b attacks a; a attacks "c c"; b attacks "c c"', "abstract"
    )
    base |= BeliefBase.parse('"c c" attacks done', "abstract")
    asked = [("done", "grounded"), ("done", "preferred"), ("c c", "stable"), ("a", "stable")]
    answers = [base.query(name, semantics=semantics) for name, semantics in asked]
    assert [answer.answer for answer in answers] == ["undecided", "yes", "no", "undecided"]
    assert answers[3].to_dict()["sceptical"] == {"accepted": False, "extension": ["b", "done"]}
    assert "{a, done}" in answers[3].reason and "`done`?" in base.query("dome").hint
    unique = BeliefBase.parse(SELF_DEFEAT + "; x attacks x", "abstract")
    ideal = [unique.query(name, semantics="ideal").answer for name in "acx"]
    assert ideal == ["yes", "no", "undecided"]
    odd = BeliefBase.parse("a attacks a; b", "abstract").query("b", semantics="stable")
    assert odd.answer == "no" and odd.sceptical and "no stable extension" in odd.reason
    with pytest.raises(BadInput, match=r"expected one of .* preferred"):
        base.query("a", semantics="prefered")


def test_it_is_not_imported_until_it_is_used():
    code = "import sys, argusim.agents; assert not [m for m in sys.modules if 'abstract' in m]"
    subprocess.run([sys.executable, "-c", code], check=True)
