"""Sharing beliefs out among agents, and drawing one agent's model of the others."""

from itertools import count, cycle, islice
from random import Random
from typing import cast

from ...agents import BeliefBase
from ...agents.beliefs.marks import all_marks
from ...agents.dealing import Agents, Share, hands
from ...agents.validation import given_keys, validated
from ...protocols import BadInput, Model
from ...protocols.errors import check_known, under
from ..scenario import Scenario
from .settings import Keys, table_of


class Deal(Model):
    """The keys of an experiment's `deal`."""

    agents: Agents | None = None
    """By default, as many as take part in the scenario."""
    overlap: Share = 0.0


def redealt(scenario: Scenario, deal: Deal, seed: int) -> Keys:
    """The scenario's keys, with its participants' beliefs pooled and shared out anew."""
    if scenario.dialogues or scenario.script:
        raise BadInput("a society or a script fixes who says what", key=("deal",))
    seated = [name for name in scenario.taking_part if name in scenario.agents]
    if not seated:
        reason = "only the beliefs under `agents` are dealt, and there are none"
        raise BadInput(reason, key=("deal",))
    profiles = [scenario.agents[name] for name in seated]
    marks = all_marks(profile.given() for profile in profiles)
    size = deal.agents or len(seated)
    newcomers = (name for n in count(len(seated) + 1) if (name := f"a{n}") not in seated)
    names = [*seated[:size], *islice(newcomers, max(0, size - len(seated)))]
    bases = [profile.beliefs for profile in profiles]
    declared = [*dict.fromkeys(each for base in bases for each in base.theory.declarations)]
    # Sorted, so that neither the order of a file nor who held a belief affects the deal.
    dealt = hands(sorted({belief for base in bases for belief in base}), size, deal.overlap, seed)
    agents = {
        name: profile.given()
        | marks
        | {"beliefs": BeliefBase([*declared, *hand], bases[0].logic, scenario.limits)}
        | ({"tables": None} if profile.tables else {})
        for name, profile, hand in zip(names, cycle(profiles), dealt)
    }
    return given_keys(scenario) | {"agents": agents, "participants": None}


def with_marks_shared(keys: Keys) -> Keys:
    """The scenario's keys, with every mark given to every agent, as any may be dealt the belief."""
    agents = _agents_in(keys)
    groups = table_of((table_of(keys.get("population")) or {}).get("groups")) or {}
    taking = (g for g in map(table_of, groups.values()) if g and g.get("members") is not None)
    if not (agents and (marks := all_marks([*agents.values(), *taking]))):
        return keys
    return keys | {"agents": {name: agent | marks for name, agent in agents.items()}}


def _agents_in(keys: Keys) -> dict[str, Keys]:
    """A copy of each agent's keys. It is empty if some are no table, which validation reports."""
    agents = {name: table_of(one) for name, one in (table_of(keys.get("agents")) or {}).items()}
    return {} if None in agents.values() else cast(dict[str, Keys], agents)


class Draw(Model):
    """A strategy's setting that each run replaces by a random model of the other participants."""

    draw: Share
    """The share of each one's beliefs."""
    keys: tuple[str, ...] = ()
    """Their other keys to copy whole."""


def with_models(keys: Keys) -> Keys:
    """The scenario's keys, with each `Draw` replaced by what it draws."""
    agents = _agents_in(keys)
    draws = [
        (name, setting, table)
        for name, agent in agents.items()
        for setting, value in (table_of(agent.get("strategy")) or {}).items()
        # An agent may be named `draw`, but no number stands for its beliefs.
        if (table := table_of(value)) and isinstance(table.get("draw"), int | float)
    ]
    if not draws:
        return keys
    if keys.get("dialogues"):
        raise BadInput("a model is drawn for one dialogue, not a society", key=("dialogues",))
    plain = {name: agent | {"strategy": None} for name, agent in agents.items()}
    scenario = Scenario.model_validate(keys | {"agents": plain})
    for name, setting, table in draws:
        with under("agents", name, "strategy", setting):
            draw, others = validated(Draw, table), scenario.setup.participants
            model = {other: _known(scenario, other, draw) for other in others if other != name}
        agents[name]["strategy"] = {**agents[name]["strategy"], setting: model}
    return keys | {"agents": agents}


def _known(scenario: Scenario, agent: str, draw: Draw) -> Keys:
    """The drawn model of one agent. A larger share holds all the beliefs of a smaller one."""
    profile = scenario.agents[agent].sayable()
    base, beliefs = profile.beliefs, sorted(profile.beliefs)
    Random(f"{scenario.seed} model {agent}").shuffle(beliefs)
    known = [*base.theory.declarations, *beliefs[: round(draw.draw * len(beliefs))]]
    fields = type(profile).model_fields
    copied = {key: getattr(profile, check_known(key, fields, "key")) for key in draw.keys}
    return (
        copied
        | all_marks([profile.given()])
        | {"beliefs": BeliefBase(known, base.logic, base.limits)}
    )
