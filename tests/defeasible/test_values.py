"""Typed comparisons, arithmetic, and the cells that do not suit them."""

import pickle
import re
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from argusim.agents import BeliefBase
from argusim.protocols import ArgusimError, BadInput, LimitReached, Limits
from argusim.protocols.logic.defeasible import read_rule
from argusim.sim import Scenario, explain, replay, simulate

PROTOCOLS = ["warrant-inquiry", "speech-acts"]


def holds(comparison):
    base = BeliefBase.parse(f"{comparison} -> a")
    assert BeliefBase.parse(str(base)) == base == pickle.loads(pickle.dumps(base))
    return base.query("a").answer == "yes"


@pytest.mark.parametrize(
    "comparison",
    [
        '"9:30" < "10:15"',
        '"2024-01-31 09:30:00" < "2024-01-31T12:00"',
        '"2024-01-31 00:00" < "2024-01-31 12:00"',
        '"2024-01-31T12:00+02:00" < "2024-01-31T11:00Z"',
        '"2024-01-31T23:59:59" <= "2024-01-31"',
        '"4 Mar 1950" < "1950/11/01"',
        "099 < 100",
        "ann @< bo",
        "9 @< 10",
        "0.1 + 0.2 = 0.3" + " & 1 / 3 * 3 >= 1 & 2-1 = 1 & 3 -1*2 = 1 & -(1 + 1) = -2",
        "round(2.5) = 3 & round(-2.5) = -3 & round(1.005, 2) = 1.01 & round(149, -2) = 100",
        "(min(3, 1, 2) + max(1, 2)) * abs(-2) = 6",
        'max("2024-01-31", "2023-12-31") = "2024-01-31T08:00"',
        'years("1950-03-04", "2025-03-03") = 74 & years("1950-03-04", "2025-03-04") = 75',
        'years("2000-02-29", "2001-02-28") = 0 & years("2025-01-01", "2023-06-01") = -1',
        'days("2024-02-28T23:00", "2024-03-01") = 2',
    ],
)
def test_what_holds(comparison):
    assert holds(comparison)
    if "&" not in comparison:
        opposite = {"<": ">=", "<=": ">", "=": "!="}
        assert not holds(re.sub("<=?|=", lambda found: opposite[found[0]], comparison))


def test_sums_agree_with_pythons_fractions():
    rng = Random(0)

    def some_sum(depth):
        if not depth or rng.random() < 0.2:
            return rng.choice(["1", "2.5", "-3", "7", "0.1"])
        form = rng.choice(["{} + {}", "{} - {}", "{}-{}", "{} * {}", "{} / {}", "min({}, {})"])
        text = form.format(some_sum(depth - 1), some_sum(depth - 1))
        return f"({text})" if rng.random() < 0.4 else text

    for _ in range(200):
        text = some_sum(3)
        try:
            value = eval(re.sub(r"[0-9.]+", r"F('\g<0>')", text), {"F": Fraction})
        except ZeroDivisionError:
            continue
        exact = f"{value.numerator} / {value.denominator}"
        assert holds(f"{text} <= {exact} & {text} >= {exact}") and not holds(f"{text} < {exact}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"9%" > "50%" -> a', "write `@<`"),
        ("p(T) & T < today -> a", "line 1.*`today` is not a number, a date or a time"),
        ('p(T) & T < "2024-02-30" -> a', "is not a number, a date"),
        ('"2024-01-31T09:00" < "2024-01-31T09:00Z" -> a', "without a time zone with an instant"),
        ('"09:00" < "2024-01-31" -> a', "a time of day with a date"),
        ('p(T) & T + 1 > "2024-01-31" - 1 -> a', "`-` takes numbers"),
        ("p(T) & years(T, 2024) > 1 -> a", "`years` takes dates"),
        ("p(0); p(X) & Y = 1 / X & Y > 0 -> a", "divides by zero"),
        ("p(X) & count(X) > 2 -> a", "as a database view does"),
        ("p(X) & 2 < sqrt(X) -> a", "no function `sqrt`"),
        ("p(X) & abs(X, 1) > 2 -> a", "does not take 2 arguments"),
        ("p(X) & Y = X-1 -> q(Y)", "nothing binds `X-1`.*spaces"),
        ("p(X) & X = A -> a", "nothing binds `A`"),
        ("A = B + 1 & B = A + 1 -> q(A)", "nothing binds"),
        ("1" + " + 1" * 5000 + " > 0 -> a", "limits.nesting"),
        ("n(2); n(N) & M = N * N -> n(M); n(N) & N < 0 -> a", "100 digits"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(text, words):
    with pytest.raises(BadInput, match=words):
        BeliefBase.parse(text).query("a")


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("w(10); w(W) & M = W * 1.5 -> q(M)", ["15"]),
        ("w(1); w(W) & C = B / 3 & W + 1 = B -> q(C)", ["0." + "6" * 27 + "7"]),
        ("M = 2 * 3 -> q(M)", ["6"]),
        ("w(1); w(2); r(3); w(W) & M = W + 1 & r(M) -> q(W)", ["2"]),
        ("w(1); w(2); r(3); w(W) & M = W + 1 & not r(M) -> q(W)", ["1"]),
        ("w(0); w(2); w(W) & W != 0 & M = 1 / W -> q(M)", ["0.5"]),
        ("q(0); q(N) & N < 3 & M = N + 1 -> q(M)", ["0", "1", "2", "3"]),
        ("days(a, 2); max(2); days(a, N) & max(N) -> q(N)", ["2"]),
        ("w(3). q(M) -< w(W), M is (W + 1) * 2.", ["8"]),
    ],
)
def test_equals_binds(text, answers, semantics):
    base = BeliefBase.parse(text)
    found = base.query("q(X)", semantics=semantics).bindings
    assert [binding["X"] for binding, answer in found if answer.answer == "yes"] == answers
    assert base.query(f"q({answers[-1]})", semantics=semantics).answer == "yes"
    assert base.query("q(99)", semantics=semantics).answer != "yes"


def test_counting_for_ever_reaches_a_limit():
    base = BeliefBase.parse("n(0); n(N) & M = N + 1 -> n(M)", limits=Limits(steps=5000))
    with pytest.raises(LimitReached):
        base.query("n(X)")


DOSING = """weight(P, W) & M = min(W * 1.5, 100) -> dose(P, M)
    dose(P, M) & stock(S) & M <= S -> give(P) @2
    born(P, B) & today(T) & years(B, T) >= 75 -> ~give(P)"""
WARD = """weight(ann, 30); weight(bo, 80); weight(cy, 30); stock(50); today("2025-03-04")
    born(ann, "1950-03-05"); born(cy, "1950-03-04")"""


@pytest.mark.parametrize("semantics", ["delp", "grounded"])
@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("topic", ["give(ann)", "give(bo)", "give(cy)", "dose(ann, 45)"])
def test_arithmetic_in_a_dialogue(topic, protocol, semantics, tmp_path):
    agents = {"doctor": {"beliefs": DOSING}, "ward": {"beliefs": WARD}}
    scenario = Scenario(protocol=protocol, topic=topic, agents=agents, semantics=semantics)
    transcript = simulate(scenario, log=tmp_path / "log")
    assert not scenario.hints() and replay(tmp_path / "log") == transcript
    if protocol == "warrant-inquiry":
        assert (transcript.outcome.verdict == "warranted") == ("ann" in topic)
    if "ann" in topic:
        assert "45 is min(30 * 1.5, 100)" in str(explain(transcript))


CELLS = """id,came,egfr,smokes,serial
ann,2024-01-31 09:30:00,25,Y,45000
zoe,2024-01-30 08:00:00,>90,N,45001
"""
FACTS = [f"{name}({{id}}, {{{name}}})" for name in ("came", "egfr", "smokes", "serial")]


@pytest.fixture
def ward(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ward.csv").write_text(CELLS)

    def scenario(rules, topic, own="", protocol="warrant-inquiry"):
        ward = {"beliefs": own, "tables": [{"file": "ward.csv", "facts": FACTS}]}
        agents = {"doctor": {"beliefs": rules}, "ward": ward}
        return Scenario(protocol=protocol, topic=topic, agents=agents)

    return scenario


@pytest.mark.parametrize("holder", ["doctor", "ward"])
@pytest.mark.parametrize("head", ["review(zoe)", "review"])
def test_a_bad_cell_is_met_by_its_holder_and_never_logged(ward, head, holder):
    rule = f"egfr(P, N) & N < 20 -> {head.replace('zoe', 'P')}"
    scenario = ward(rule, head) if holder == "doctor" else ward("", head, rule)
    place = "ward.csv:3: in the column `egfr`"
    assert [hint[: len(place)] for hint in scenario.hints()] == [place]
    with pytest.raises(ArgusimError, match=f"agent ward .*{place}"):
        simulate(scenario, log="log", warn=False)
    assert ">90" not in Path("log").read_text()


def test_a_bad_cell_troubles_only_its_own_case(ward):
    scenario = ward("egfr(P, N) & N < 30 -> review(P)", "review(ann)")
    assert simulate(scenario, warn=False).outcome.verdict == "warranted"
    pooled = scenario.agents["doctor"].beliefs | scenario.agents["ward"].beliefs
    with pytest.raises(BadInput, match=r"ward.csv:3: in the column `egfr`"):
        pooled.query("review(zoe)")


@pytest.mark.parametrize(
    ("rules", "slip"),
    [
        ("smokes(P, true) -> a(P)", 'wants `true`.*"Y"'),
        ("smokes(P, S) & S = true -> a(P)", "wants `true`"),
        ("fit(ann, 1); fit(P, true) -> a(P)", r"wants `true`.*fit\(ann, 1\)"),
        ('serial(P, D) & D < "2024-01-31" -> a(P)', "ward.csv:2: .*`serial`.*a number with a date"),
        ('now("2024-01-31"); serial(P, D) & now(T) & D < T -> a(P)', "a number with a date"),
        ('came(P, T) & T <= "2024-01-31" -> a(P)', None),
        ("egfr(P, N) & P != zoe & N < 30 -> a(P)", None),
    ],
)
def test_slips(ward, rules, slip):
    hints = ward(rules, "a(ann)").hints()
    assert re.search(slip, "".join(hints)) if slip else not hints


def test_a_rule_means_what_its_edition_says_whatever_was_read_before():
    text = '"2024-01-31T09:30:00" = "2024-01-31" -> same_day'
    assert [read_rule(text, edition).is_void for edition in (3, 2, 3)] == [False, True, False]
