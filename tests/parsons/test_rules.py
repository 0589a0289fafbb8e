import pickle

import pytest
from helpers import spoken
from parsons.games import game, scripted

from argusim.agents.parsons import family
from argusim.protocols.logic.classical import read_formula
from argusim.protocols.parsons import Game, K, know
from argusim.sim import BadInput, IllegalMove, Playthrough, Scenario, replay, simulate
from argusim.sim.explorer import explore

IS = "information-seeking"
ASKED = [("A", "question", "p"), ("B", "assert", "p"), ("A", "challenge", "p")]
SUPPORTED = [*ASKED, ("B", "assert", ["q @2", "q -> p"])]
COUNTERED = [("A", "know"), ("A", "assert"), ("B", "know", "~p"), ("B", "assert")]


def test_a_script_needs_no_targets_and_only_the_levels_that_are_news():
    lines = [
        *SUPPORTED,
        ("A", "accept", "q → p"),
        ("A", "challenge", "q"),
        ("B", "assert", "{q}"),
        ("A", "accept", "q"),
        ("A", "accept", ["q -> p", "q"]),
        ("A", "accept"),
    ]
    transcript = simulate(scripted(IS, *lines))
    assert transcript.outcome.verdict == "accepted"
    assert [move.target for move in transcript.moves] == [None, 1, 2, 3, 4, 4, 6, 4, 4, 2]
    assert transcript.commitments["A"] == {"p", "q @2", "q -> p @1"}


@pytest.mark.parametrize(
    ("protocol", "lines", "rule"),
    [
        (IS, [("A", "question", "q")], "parsons.unexpected"),
        (IS, [ASKED[0], ("B", "assert", "q")], "parsons.unexpected"),
        (IS, [ASKED[0], ("B", "assert", "p @2")], "parsons.unexpected"),
        (IS, [ASKED[0], ("B", "assert", 3)], "turns.2.well-formed"),
        (IS, [ASKED[0], ("B", "assert", "U"), ("A", "challenge", "U")], "dialogue.ended"),
        (IS, [*ASKED[:2], ("A", "reject", "p")], "parsons.unexpected"),
        (IS, [*ASKED, ("B", "accept", "p")], "turns.6.reply"),
        (IS, [*ASKED, ("B", "assert", ["q"])], "parsons.support.underived"),
        (IS, [*ASKED, ("B", "assert", ["q", "~q"])], "parsons.support.inconsistent"),
        (IS, [*ASKED, ("B", "assert", ["q", "p"])], "parsons.support.not-minimal"),
        (IS, [*SUPPORTED, ("A", "accept", "p")], "parsons.unexpected"),
        (IS, [*SUPPORTED, ("A", "accept", "q @1")], "parsons.unexpected"),
        (IS, [*SUPPORTED, ("A", "accept", "q", 2)], "parsons.target"),
        (IS, [*SUPPORTED, ("A", "challenge", "p")], "parsons.repeated"),
        (IS, [*SUPPORTED, ("A", "know", "~q")], "parsons.unexpected"),
        (
            IS,
            [*SUPPORTED, ("A", "challenge", "q"), ("B", "assert", ["q @1"])],
            "parsons.unexpected",
        ),
        ("persuasion", [*COUNTERED, ("A", "know", "p")], "parsons.repeated"),
        ("extended-persuasion", COUNTERED[:3], "parsons.unexpected"),
        ("inquiry", [("A", "prove"), ("B", "assert", "p -> q")], "parsons.step.off-topic"),
        ("inquiry", [("A", "prove"), ("B", "accept", "p")], "parsons.unexpected"),
    ],
)
def test_refusals(protocol, lines, rule):
    with pytest.raises(IllegalMove) as refusal:
        simulate(scripted(protocol, *lines))
    assert (refusal.value.rule, refusal.value.number) == (rule, len(lines))


def test_a_script_that_stops_early_has_no_verdict():
    assert simulate(scripted(IS, *ASKED)).outcome.verdict == "cut-off"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"topic": "p &"}, "topic"),
        ({"agents": {"A": {}, "B": {}, "C": {}}}, "participants"),
        ({"agents": {"A": {"acceptance": "sceptical"}, "B": {}}}, "A.acceptance.*`skeptical`"),
        ({"turns": {"backtracking": False}}, "backtracking"),
        ({"turns": {"moves_per_turn": 1}}, "how many moves"),
    ],
)
def test_bad_scenarios(keys, message):
    with pytest.raises(BadInput, match=message):
        Scenario(**{"protocol": "persuasion", "topic": "p", "agents": {"A": {}, "B": {}}} | keys)


def test_an_atom_may_be_called_u(tmp_path):
    transcript = simulate(game(IS, "", "U", topic="U"), log=tmp_path / "log")
    assert replay(tmp_path / "log").outcome.claim == transcript.outcome.claim == "U"


def test_a_sincere_agent_cannot_invent_grounds():
    def bluff(view):
        return view.move("assert", ["z", "z -> p"] if len(view.state.moves) > 1 else "p")

    with pytest.raises(IllegalMove, match="insincere"):
        simulate(game(IS, "", {"strategy": bluff}))


@pytest.mark.parametrize("strategy", ["by-attitude", "random"])
def test_a_claim_without_an_argument_is_played_to_its_end(strategy):
    play = Playthrough(game("persuasion", {"strategy": strategy}, ""))
    play.play(play.view.move("know", "p"))
    while not play.finished:
        play.step()
    assert spoken(play)[1:] == ["A: assert p", "B: challenge p", "A: assert U", "B: reject p"]
    assert play.outcome.verdict == "rejected"


def test_past_the_budget_a_run_is_cut_off(tmp_path):
    chain = ["a0", *(f"a{i} -> a{i + 1}" for i in range(30)), "a30 -> p"]
    transcript = simulate(game(IS, "", chain, limits={"steps": 5000}), log=tmp_path / "log")
    assert (transcript.outcome.verdict, transcript.outcome.limit) == ("cut-off", "steps")
    assert replay(tmp_path / "log") == transcript


def test_the_explorer_finds_every_verdict():
    found = explore(game("extended-persuasion", "p @2", "~p"), withholding=True)
    assert found.complete
    assert {(reached.outcome.verdict, reached.outcome.claim) for reached in found.outcomes} == {
        ("accepted", "p"),
        ("accepted", "~p"),
        ("no-agreement", None),
        ("cannot-start", None),
    }


def test_a_state_can_be_copied():
    state = simulate(game("nested-persuasion", "q; q -> p", "~q @2")).state_after(4)
    again = pickle.loads(pickle.dumps(state))
    assert [*map(str, again.cues)] == [*map(str, state.cues)] != []
    assert (again.outcome(), again.commitments) == (state.outcome(), state.commitments)


class Barter(Game):
    """Each agent puts one claim to the other."""

    name = "barter"

    def steps(self):
        for speaker, claim in ((self.opener, self.subject), (self.partner, read_formula("q"))):
            opening = yield [know(speaker, claim)]
            yield K(self, opening)


def test_a_protocol_of_ones_own(tmp_path):
    transcript = simulate(game(family(Barter), "p", "q"), log=tmp_path / "log")
    assert spoken(transcript)[4:7] == ["B: accept p", "B: know q", "B: assert q"]
    assert transcript.outcome.details["class"] == "K-sequence"
    assert transcript.state.is_agreed("p & q")
    assert replay(tmp_path / "log", protocol=Barter) == transcript
