"""Handlers, selection functions, and what a retraction takes with it."""

from random import Random

import oracle
import pytest
from helpers import inquiry, spoken

from argusim.agents import BeliefBase
from argusim.agents.speech_acts import AgentProgram, BasicProtocol
from argusim.protocols.limits import DEFAULT_LIMITS
from argusim.protocols.logic.defeasible import read_beliefs
from argusim.protocols.logic.defeasible.public.common_ground import NO_GROUND
from argusim.protocols.speech_acts.reasoner import Reasoner
from argusim.sim import AgentFailed, BadInput, IllegalMove, simulate


def run(*hands, **keys):
    hands = [{"beliefs": beliefs, "strategy": strategy} for beliefs, strategy in hands]
    return simulate(inquiry("p", *hands, protocol="speech-acts", limits={"moves": 500}, **keys))


def saying(*lines):
    program = AgentProgram()
    program.on_start(lambda agent, _: [agent.send(*line) for line in lines])
    return program


def fickle():
    """States `c -> p` and `c`, and takes `c` back once somebody is committed to p."""
    program = saying(("justify", "c -> p; c"))

    @program.on_addition("p")
    def take_back(agent, event):
        if agent.is_committed_to("c @1") and agent.view.rng.random() < 0.7:
            agent.send("retract", "c @1")

    return program


def test_the_reasoner_forgets_what_rested_on_a_lost_premise():
    for seed in range(40):
        rng = Random(seed)
        base = oracle.random_base(rng, size=8)
        own, heard = base[:2], set()
        index = BeliefBase.parse(map(oracle.text, own)).theory.index
        reasoner = Reasoner([index], NO_GROUND, DEFAULT_LIMITS)
        for belief in rng.choices(base, k=16):
            heard ^= {belief}
            (reasoner.add if belief in heard else reasoner.remove)(
                *read_beliefs(oracle.text(belief))
            )
            for claim in rng.sample(["a", "~a", "b"], rng.randint(0, 2)):
                due = oracle.verdict(oracle.forest([*own, *heard], claim)) == "warranted"
                assert reasoner.warrants(claim) == due


def test_conclusions_and_borrowed_grounds_go_with_a_retracted_premise():
    borrowed = retracted = 0
    for seed in range(40):
        doubter = AgentProgram()
        doubter.on_addition("p")(lambda agent, event: agent.send("question", "p", to=event.source))
        transcript = run(
            ("c; c -> p", fickle()), ("", "basic"), ("", "basic"), ("", doubter), seed=seed
        )
        lines = spoken(transcript)
        if "a1: retract c @1" in lines:
            assert not {"p", "c @1"} & set().union(*transcript.commitments.values())
            retracted += 1
            borrowed += "a2: retract c @1" in lines
    assert retracted > borrowed > 0


def test_a_premise_with_another_source_stays():
    for seed in range(8):
        transcript = run(("c; c -> p", fickle()), ("c", "basic"), ("", "basic"), seed=seed)
        assert "p" in transcript.commitments["a2"] & transcript.commitments["a3"]


def test_patterns():
    seen = []
    hearer = AgentProgram()
    for about in (None, "on", "on(b)", "~on", "on(a) @2"):
        hearer.on_addition(about)(lambda _, event, about=about: seen.append((about, event.belief)))
    run(
        ("on(a) @2; on(a) -> p", saying(("assert", "on(b)"), ("justify", "on(a) @2; on(a) -> p"))),
        ("", hearer),
    )
    assert seen == [
        *[(about, "on(b)") for about in (None, "on", "on(b)")],
        *[(about, "on(a) @2") for about in (None, "on", "on(a) @2")],
        (None, "on(a) -> p @1"),
    ]


def test_the_newest_message_first_leaves_no_stale_belief():
    seen = []

    class Newest(AgentProgram):
        def select_message(self, inbox):
            return inbox[-1]

    hearer = Newest()
    hearer.on_addition()(lambda _, event: seen.append(event.belief))
    hearer.on_close(lambda agent, _: seen.append(agent.sources("x")))
    run(
        ("", saying(("assert", "x"), ("assert", "y"), ("assert", "z"), ("retract", "x"))),
        ("", hearer),
    )
    assert seen == ["z", "y", set()]


def test_one_who_declines_to_justify_discloses_nothing_for_that_claim():
    class Reticent(BasicProtocol):
        def cares_to_justify(self, claim):
            return claim != "p"

    transcript = run(("secret; secret -> p", Reticent), ("", "basic"))
    assert "a2: question p" in spoken(transcript)
    assert "secret" not in str(transcript.to_dict())


def test_an_answer_to_something_since_retracted_is_dropped():
    hearer = AgentProgram()
    hearer.on_addition("p")(lambda agent, event: agent.send("accept", "p", to=event.source))
    transcript = run(("", saying(("assert", "p"), ("retract", "p"))), ("", hearer))
    assert transcript.commitments["a2"] == set()
    with pytest.raises(IllegalMove, match=r"accept\.not-claimed"):
        run(("", saying(("accept", "p"))), ("", hearer))


def test_a_handler_may_close():
    opener = saying(("assert", "p"), ("closedialogue",))
    assert spoken(run(("p", opener), ("~p", "basic")))[-2:] == ["a1: assert p", "a1: closedialogue"]


@pytest.mark.parametrize("hook", ["on_invitation", "on_start", "on_close"])
def test_a_handler_that_raises_fails_the_run(hook):
    program = AgentProgram()
    getattr(program, hook)(lambda *_: 1 / 0)
    with pytest.raises(AgentFailed, match=r"a2.*ZeroDivisionError"):
        run(("", "basic"), ("", program))


def test_a_ground_is_held_or_heard():
    with pytest.raises(IllegalMove, match=r"agent\.insincere"):
        run(("", saying(("justify", "p"))), ("", "basic"))


def test_mistakes_in_registering():
    async def handler(agent, event): ...

    with pytest.raises(BadInput, match="plain function"):
        AgentProgram().on_start(handler)


@pytest.mark.parametrize("hook", ["addition", "removal", "invitation", "start", "close"])
def test_brackets_are_optional(hook):
    bare, bracketed, hearer = [], [], AgentProgram()
    getattr(hearer, f"on_{hook}")(lambda _, event: bare.append(event))
    getattr(hearer, f"on_{hook}")()(lambda _, event: bracketed.append(event))
    run(("", saying(("assert", "p"), ("retract", "p"))), ("", hearer))
    assert bare == bracketed and len(bare) == 1


@pytest.mark.parametrize(
    ("pattern", "due"),
    [
        ("on(X, Y)", [{"X": "a", "Y": "a"}, {"X": "a", "Y": "b"}]),
        ("on(X, X)", [{"X": "a"}]),
        ("on(_, _)", [{}, {}]),
        ("on(X, b)", [{"X": "a"}]),
        ("on(X, Y) @2", [{"X": "a", "Y": "b"}]),
        ("on(X, Y) -> p", [{"X": "a", "Y": "b"}]),
        ("on(X)", []),
        ("~on(X, Y)", []),
    ],
)
def test_a_pattern_is_unified_with_the_event(pattern, due):
    seen, hearer, grounds = [], AgentProgram(), "on(a, b) @2; on(a, b) -> p"
    hearer.on_addition(pattern)(lambda _, event: seen.append(event.bindings))
    run((grounds, saying(("assert", "on(a, a)"), ("justify", grounds))), ("", hearer))
    assert seen == due
