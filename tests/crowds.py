"""Small populations."""

from helpers import FIXED

from argusim.sim import (
    Scenario,
    example,
)
from argusim.sim.populations.generator import arguments

LONE = [name for name in FIXED if not example(name).dialogues]


def crowd(agents=6, talk="tell", **keys):
    made = arguments(1, agents, pro=3, con=3, each=2, talk=talk)
    return Scenario(**made | {"population": made["population"] | {"rounds": 3} | keys})


def pair(ann, bob, protocol="warrant-inquiry", **keys):
    agents = {"ann": ann, "bob": bob}
    agents = {name: {"beliefs": a} if isinstance(a, str) else a for name, a in agents.items()}
    return Scenario(protocol=protocol, topic="p", agents=agents, population={"rounds": 1} | keys)


def held(run, name):
    return set(run.private[name].beliefs)


def met(run):
    return [part.header.participants for part in run.dialogues.values()]
