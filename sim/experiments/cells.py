"""A cell is one combination of an experiment's settings. A run is one repetition of a cell."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple

from ...agents.profile import Origin
from ...agents.registry import family_of
from ...agents.validation import validated
from ...protocols import BadInput
from ...protocols.errors import under
from ..analysis.measuring import Scalar
from ..scenario import Scenario
from .dealing import Deal, redealt, with_marks_shared, with_models
from .generators import Generator, chosen
from .settings import Keys, changed, label, table_of
from .user_code import fingerprint

Row = dict[str, Any]
"""Each value is a `Scalar`, of the type that its column has."""


class RunId(NamedTuple):
    cell: int
    repetition: int


@dataclass(frozen=True)
class InstanceSource:
    """Where instances come from. Cells that have equal sources meet the same instances."""

    id: str
    keys: Keys
    generator: Generator | None
    options: Keys
    deal: Deal | None
    registered: bool
    """Whether its generator was given by name."""

    @property
    def digest(self) -> str:
        """Of the beliefs and code behind the instances. The id stands only for their names."""
        return fingerprint((self.keys, self.generator, self.options))

    def seed(self, repetition: int) -> int:
        # 48 bits, which a spreadsheet or a float still holds exactly.
        return int(_hashed(f"{self.id}-{repetition}"), 16)

    def instance(self, repetition: int, protocol: object = None) -> Keys:
        """`protocol` says in which logic to read generated beliefs that have to be dealt."""
        keys, seed = self.keys, self.seed(repetition)
        if self.generator:
            with under("generator"):
                made = table_of(self.generator(seed, **self.options))
                if made is None:
                    raise BadInput("a generator returns a scenario, or a dict of its keys")
            keys = made | ({"protocol": protocol} if protocol and self.deal else {})
        if self.deal:
            keys = redealt(Scenario.model_validate(keys), self.deal, seed)
        return keys | {"seed": seed}


@dataclass(frozen=True)
class Cell:
    id: str
    labels: Row
    """The settings that tell it from the other cells, as a row shows them."""
    source: InstanceSource
    settings: Keys

    def instance(self, repetition: int) -> Keys:
        return self.source.instance(repetition, self.settings.get("protocol"))

    def scenario(self, instance: Keys, allow_models: bool = True) -> Scenario:
        if "protocol" in self.settings and "protocol" in instance:
            instance = _carried_over(instance, self.settings["protocol"])
        keys = changed(instance, self.settings)
        keys = with_marks_shared(keys) if self.source.deal else keys
        return Scenario.model_validate(with_models(keys), context=Origin(allow_models=allow_models))

    def about(self, repetition: int) -> Row:
        """The first columns of a row."""
        return {
            "run": f"{self.id}-{repetition}",
            "instance": f"{self.source.id}-{repetition}",
            "repetition": repetition,
            "seed": self.settings.get("seed", self.source.seed(repetition)),
            **self.labels,
        }

    def __str__(self) -> str:
        return described(self.labels)


def _carried_over(keys: Keys, protocol: Any) -> Keys:
    """Without the old protocol's own strategies, and what only they read."""
    both = (keys["protocol"], protocol)
    if not all(isinstance(name, str) for name in both) or keys.get("dialogues"):
        return keys
    with under("protocol"):
        families = [family_of(name) for name in both]
    old, new = (family.protocol.Settings.model_fields for family in families)
    keys = {k: v for k, v in keys.items() if k in new or k not in old or not old[k].exclude}
    gone = [name for name in families[0].strategies if name not in families[1].strategies]
    agents: Keys = keys.get("agents", {})
    return keys | {"agents": {name: _without(gone, agent) for name, agent in agents.items()}}


def _without(strategies: list[str], agent: Keys) -> Keys:
    return {k: v for k, v in agent.items() if k != "strategy" or v not in strategies}


def described(labels: Row) -> str:
    return ", ".join(f"{key} = {shown(value)}" for key, value in labels.items())


def shown(value: Scalar) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def cell_of(seed: int, scenario: Keys, settings: Keys, labels: Row) -> Cell:
    """`settings` holds those of the generator and the deal along with the scenario's."""
    drawing = {k: v for k, v in settings.items() if k.partition(".")[0] in ("generator", "deal")}
    source = _source(seed, scenario, changed({}, drawing))
    rest = {key: value for key, value in settings.items() if key not in drawing}
    return Cell(_hashed([source.id, labels]), labels, source, rest)


def _source(seed: int, keys: Keys, drawing: Keys) -> InstanceSource:
    deal = spec = generator = name = None
    options: Keys = {}
    if drawing.get("deal") not in (None, False):
        with under("deal"):
            deal = validated(Deal, drawing["deal"])
    if "generator" in drawing:
        with under("generator"):
            if keys:
                raise BadInput("this experiment has a scenario, not a generator")
            given = table_of(drawing["generator"]) or {"use": drawing["generator"]}
            spec = given.pop("use", None)
            name, generator, options = chosen(spec, given)
    identity = _hashed([seed, name, options, deal])
    return InstanceSource(identity, keys, generator, options, deal, isinstance(spec, str))


def _hashed(value: object) -> str:
    return blake2b(str(label(value)).encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()
