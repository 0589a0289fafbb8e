"""Seeded populations in which each agent starts with a few arguments for and against one claim."""

from copy import deepcopy
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from ...agents.dealing import Agents, Count
from ...protocols import BadInput

_Reasons = Annotated[int, Field(ge=0, le=1000)]
_TELLING = {"protocol": "custom", "content": {"tell": "argument"}, "ends": ["tell"]}
_TALKS: dict[str, dict[str, Any]] = {
    "ask": {
        **_TELLING,
        "replies": {"ask": ["tell"], "tell": []},
        "opens": ["ask"],
        "self_replies": False,
    },
    "tell": {**_TELLING, "replies": {"tell": []}},
    "inquire": {"protocol": "warrant-inquiry"},
}


def arguments(
    seed: int,
    agents: Agents = 20,
    pro: _Reasons = 20,
    con: _Reasons = 20,
    each: Count = 6,
    con_level: Count = 1,
    talk: Literal["ask", "tell", "inquire"] = "ask",
) -> dict[str, Any]:
    """The facts `pro1`, `con1` and so on each give one argument, by a rule that everyone knows.

    Under `ask`, the opener hears one of its partner's arguments, drawn at random. Under `tell`, it
    gives one of its own.
    """
    sides = [(f"pro{n}", "p", 1) for n in range(1, pro + 1)]
    sides += [(f"con{n}", "~p", con_level) for n in range(1, con + 1)]
    if each > len(sides):
        raise BadInput(f"there are only {len(sides)} arguments to deal", key=("each",))
    facts, rng = [f"{fact} @{level}" for fact, _, level in sides], Random(f"{seed} deal")
    rules = [f"{fact} -> {claim}" for fact, claim, _ in sides]
    # One who tells an argument does not renew it, as in Mäs & Flache's model.
    learn = "uttered" if talk == "inquire" else "heard"
    return {
        **deepcopy(_TALKS[talk]),
        "topic": "p",
        "agents": {f"a{n}": {"beliefs": rng.sample(facts, each)} for n in range(1, agents + 1)},
        "population": {"rounds": 10, "memory": each, "learn": learn, "common": rules},
    }
