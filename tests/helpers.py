"""Shorthand for building scenarios in tests."""

from argusim.sim import Scenario, replay, simulate
from argusim.sim.scenario.bundled import example, example_paths

FIXED = [name for name in example_paths() if name != "village-well"]
"""The examples whose dialogues are fixed in advance. A population has tests of its own."""


def brief(name):
    """An example. A population gets one round, since its later rounds are more of the same."""
    scenario = example(name)
    if population := scenario.population:
        return scenario.replace(population=population.model_copy(update={"rounds": 1}))
    return scenario


def inquiry(topic, *hands, protocol="warrant-inquiry", **keys):
    """Agents a1, a2, ... Each hand is an agent's beliefs, or a table of its keys."""
    agents = {
        f"a{place}": hand if isinstance(hand, dict) else {"beliefs": hand}
        for place, hand in enumerate(hands, 1)
    }
    return Scenario(protocol=protocol, topic=topic, agents=agents, **keys)


def deal(beliefs, agents, rng):
    """Each belief goes to one agent, and now and then to a second."""
    hands = [[] for _ in range(agents)]
    for belief in beliefs:
        for _ in range(1 + (rng.random() < 0.15)):
            rng.choice(hands).append(belief)
    return hands


def run_case(number, scenario, folder, **functions):
    """Run one of many random cases. A replay takes the same steps, so every fourth will do."""
    if number % 4:
        return simulate(scenario, warn=False)
    transcript = simulate(scenario, log=folder / "log", overwrite=True, warn=False)
    assert replay(folder / "log", **functions) == transcript
    return transcript


def spoken(transcript):
    return [str(move) for move in transcript.moves]
