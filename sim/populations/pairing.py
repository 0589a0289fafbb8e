"""Who meets whom, round by round."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from types import MappingProxyType
from typing import Any, cast

from ...protocols import BadInput, Model
from ..logs.records import Encounter
from ..scenario import Scenario
from ..scenario.edges import Neighbours
from ..scenario.population import Ring, ScaleFree, Similar, SmallWorld
from .schedule import Round

_Opinions = Mapping[str, float | None]
_Camps = dict[tuple[float, float], list[str]]
"""Agents by their opinion, and by the weight of the edge that leads to them."""


def pairing(scenario: Scenario, kept: Sequence[Encounter] = ()) -> Iterator[Round]:
    """Each round in turn. A resumed run begins with the meetings that it has `kept`."""
    assert scenario.population
    crowd, seed, wanted = scenario.crowd, scenario.seed, scenario.population.size - 1
    names, partner = list(crowd.profiles), crowd.partner
    neighbours = _neighbours(crowd.network, names, Random(f"{seed} network"))
    strength = partner.strength if isinstance(partner, Similar) else 0

    def drawn(number: int, opinions: _Opinions) -> Iterator[Encounter]:
        rng = Random(f"{seed} round {number}")
        # Without homophily all are in one camp, so that no opinion bears on who meets.
        leaning = {name: (opinions[name] or 0.0) if strength else 0.0 for name in names}
        everyone = _camps(dict.fromkeys(names, 1), leaning)
        for name in rng.sample(names, len(names)):
            near = None if neighbours is None else neighbours[name]
            if isinstance(partner, Model):
                camps = everyone if near is None else _camps({name: 1, **near}, leaning)
                others = _drawn(name, leaning[name], camps, strength, wanted, rng)
            else:
                near = [other for other in names if other != name] if near is None else near
                others = _asked(partner, name, tuple(near), opinions, wanted, rng)
            if others:
                yield Encounter(number, (name, *others), rng.getrandbits(31))

    earlier: dict[int, dict[str, Encounter]] = {}
    for met in kept:
        earlier.setdefault(met.round, {})[met.name] = met

    def in_round(number: int, opinions: _Opinions) -> Iterator[Encounter]:
        held = earlier.get(number, {})
        yield from held.values()
        if not kept or number >= kept[-1].round:
            yield from (met for met in drawn(number, opinions) if met.name not in held)

    return (partial(in_round, number) for number in range(1, scenario.population.rounds + 1))


def _neighbours(
    network: Model | Neighbours, names: Sequence[str], rng: Random
) -> Neighbours | None:
    """Each agent's neighbours, or None if all are, since so many edges would fill memory."""
    if not isinstance(network, Model):
        return network
    if not isinstance(network, Ring | ScaleFree):
        return None
    import networkx  # pyright: ignore[reportMissingModuleSource, reportMissingTypeStubs]

    makers, size = cast(Any, networkx), len(names)
    if isinstance(network, ScaleFree):
        # The first places are the hubs, and the last are the fringe.
        names = rng.sample(names, size)
        graph = makers.barabasi_albert_graph(size, min(network.links, size - 1), rng)
    else:
        rewiring = network.rewiring if isinstance(network, SmallWorld) else 0
        graph = makers.watts_strogatz_graph(size, min(network.neighbours, size), rewiring, rng)
    return {name: {names[int(n)]: 1 for n in sorted(graph[at])} for at, name in enumerate(names)}


def _camps(weights: Mapping[str, float], leaning: Mapping[str, float]) -> _Camps:
    camps: _Camps = {}
    for name, weight in weights.items():
        camps.setdefault((leaning[name], weight), []).append(name)
    return camps


def _drawn(
    name: str, own: float, camps: _Camps, strength: float, wanted: int, rng: Random
) -> list[str]:
    """Chances go by the edge's weight times the similarity raised to `strength`. None, if too few.

    The chooser is itself in `camps`, with a weight of 1.
    """
    left = {camp: len(members) - (camp == (own, 1)) for camp, members in camps.items()}
    chosen = [name]
    while len(chosen) <= wanted:
        alike = {camp: 1 - abs(camp[0] - own) / 2 for camp in left if left[camp]}
        if not (most := max(alike.values(), default=0)):
            return []
        chances = [left[camp] * camp[1] * (alike[camp] / most) ** strength for camp in alike]
        (camp,) = rng.choices(list(alike), chances)
        while (other := rng.choice(camps[camp])) in chosen:
            pass
        chosen.append(other)
        left[camp] -= 1
    return chosen[1:]


def _asked(
    partner: Callable[..., Any],
    name: str,
    near: Sequence[str],
    opinions: _Opinions,
    wanted: int,
    rng: Random,
) -> Sequence[str]:
    """The choice of the user's function, which is not asked if there are too few to choose from."""
    if len(near) < wanted:
        return ()
    key = ("population", "partner")
    try:
        chosen: object = partner(name, near, MappingProxyType(opinions), rng)
    except Exception as error:
        raise BadInput(f"it raised {type(error).__name__} for {name}: {error}", key=key) from error
    others = cast(Sequence[str], chosen if isinstance(chosen, list | tuple) else [chosen])
    if chosen is None or not others:
        return ()
    if not (all(other in near for other in others) and len({*others}) == len(others) == wanted):
        reason = f"expected None or {wanted} of {name}'s neighbours, but it gave `{chosen}`"
        raise BadInput(reason, key=key)
    return list(map(str, others))
