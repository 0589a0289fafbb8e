import json
from dataclasses import replace

import pytest
from helpers import inquiry

from argusim.protocols.turns import CLASSES
from argusim.sim import BadInput, Scenario, example, simulate
from argusim.sim.analysis.sources import PartialWarning
from argusim.sim.structure import equivalent, structure_of


def typed(*moves, topic="x", **keys):
    """Each move is its speaker, its target and maybe its content."""
    script = [
        {"speaker": speaker, "act": "say", "target": target, "content": [*content, "x"][0]}
        for speaker, target, *content in moves
    ]
    keys |= {"replies": {"say": ["say"]}, "agents": {"a": {}, "b": {}}, "turns": CLASSES[-1]}
    return simulate(Scenario(protocol="custom", topic=topic, script=script, **keys))


def test_alternative_and_postponed_replies():
    found = structure_of(
        typed(("a", None), ("a", None), ("b", 1), ("b", 1), ("a", 3), ("b", 1), ("b", 2))
    )
    assert (found.alternative, found.postponed) == ((6,), (7,))
    assert [str(turns) for turns in found.classes] == [
        "backtracking, taking turns, several moves a turn",
        "backtracking, not taking turns, several moves a turn",
    ]


def test_labels():
    assert [turns.label for turns in CLASSES] == ["rigid", *["intermediary"] * 6, "flexible"]
    assert structure_of(simulate(example("negotiation"))).classes == CLASSES
    assert structure_of(simulate(example("mammogram"))).classes == CLASSES[4:]
    assert structure_of(typed(("a", None), ("a", None), ("a", 1), ("b", 1))).label == "flexible"


def test_the_two_dialogues_of_example_1_are_equivalent():
    scenario = example("negotiation")
    shorter = [
        {"speaker": "a1", "act": "offer"},
        {"speaker": "a2", "act": "argue", "content": "<{s; s -> x}, x>", "target": 1},
        {"speaker": "a1", "act": "accept", "target": 2},
    ]
    assert equivalent(simulate(scenario), simulate(scenario.replace(script=shorter)))
    assert not equivalent(simulate(scenario), simulate(scenario.replace(script=shorter[:2])))


def test_equivalence_needs_a_subject_and_a_move_in_common_and_is_not_transitive():
    p, q = ("a", None, "p"), ("a", None, "q")
    assert equivalent(typed(p), typed(p, q)) and equivalent(typed(p, q), typed(q))
    assert not equivalent(typed(p, ("b", 1)), typed(q, ("b", 1)))
    assert not equivalent(typed(p), typed(p, topic="y"))
    with pytest.raises(BadInput, match="cut off"):
        equivalent(typed(p), typed(p, q, limits={"moves": 1}))


def test_classical_subjects_are_compared_by_equivalence():
    def about(topic):
        # Equal moves and outcomes, so that only the subject can differ.
        return replace(played, header=played.header.model_copy(update={"topic": topic}))

    played = simulate(inquiry("p -> q", "p -> q", "", protocol="persuasion"))
    assert equivalent(played, about("~p | q")) and not equivalent(played, about("q -> p"))


def test_a_structure_says_when_it_is_partial():
    whole = structure_of(typed(("a", None), ("b", 1))).to_dict()
    with pytest.warns(PartialWarning):
        cut = structure_of(typed(("a", None), ("b", 1), limits={"moves": 1})).to_dict()
    assert (whole["finished"], cut["finished"], cut["rules_checked"]) == (True, False, True)


def test_the_command(cli):
    cli("run", "mammogram", "--log", "one")
    cli("run", "negotiation", "--log", "two")
    status, output, _ = cli("structure", "two", "one")
    assert status == 0 and "rigid" in output and "not equivalent" in output
    data = json.loads(cli("structure", "one", "one", "--json")[1])
    assert (data["label"], data["equivalent"]) == ("intermediary", True)
    assert data["postponed"] and data["alternative"]


def test_a_society_of_one_dialogue_has_that_dialogues_structure():
    agents, talks = {"a": {"beliefs": "p"}, "b": {}}, {"only": {"topic": "p"}}
    run = simulate(Scenario(protocol="warrant-inquiry", agents=agents, dialogues=talks))
    assert structure_of(run) == structure_of(run.dialogues["only"]) and equivalent(run, run)
