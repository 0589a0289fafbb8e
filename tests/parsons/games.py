"""Shorthand for Parsons dialogues in tests. A opens, and the topic is p."""

from classical.truth_tables import ATOMS, random_base, text_of

from argusim.sim import Playthrough, Scenario

PERSUASIONS = ["persuasion", "extended-persuasion", "nested-persuasion"]
PROTOCOLS = ["information-seeking", "inquiry", *PERSUASIONS]


def game(protocol, a="", b="", topic="p", **keys):
    """Each hand is an agent's beliefs, or a table of its keys."""
    hands = {"A": a, "B": b}
    agents = {name: h if isinstance(h, dict) else {"beliefs": h} for name, h in hands.items()}
    return Scenario(protocol=protocol, topic=topic, agents=agents, **keys)


def scripted(protocol, *lines, **keys):
    """Each line is a speaker, an act, and perhaps content and a target."""
    names = ("speaker", "act", "content", "target")
    return game(protocol, script=[dict(zip(names, line, strict=False)) for line in lines], **keys)


def played(scenario):
    """The transcript that `simulate` gives, in half the time, since it starts no thread."""
    playthrough = Playthrough(scenario)
    while not playthrough.finished:
        playthrough.step()
    return playthrough.transcript()


def random_hand(rng, claim):
    """Random beliefs, among them an argument for the claim."""
    premise = rng.choice(["", "~"]) + rng.choice(ATOMS[1:])
    case = f"{premise} @{rng.randint(1, 4)}; {premise} -> {claim} @{rng.randint(1, 4)}"
    return f"{case}\n{text_of(random_base(rng, rng.randint(0, 4)))}"
