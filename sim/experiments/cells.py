"""A cell is one combination of an experiment's settings. A run is one repetition of a cell."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from ...agents.profile import Origin
from ...agents.registry import family_of
from ...agents.validation import validated
from ...protocols import BadInput
from ...protocols.errors import under
from ..scenario import Scenario
from .dealing import Deal, redealt, with_marks_shared, with_models
from .generators import GENERATORS, Generator, chosen
from .rows import Row, shown
from .settings import Keys, changed, label, table_of
from .user_code import fingerprint


@dataclass(frozen=True)
class InstanceSource:
    """Where instances come from. Cells that have equal sources meet the same instances."""

    id: str
    keys: Keys
    generator: Generator | None
    options: Keys
    deal: Deal | None
    is_users_own: bool = False
    """Whether it has a generator that is not a registered one."""

    @property
    def digest(self) -> str:
        """A digest of the beliefs and code behind the instances. The id has only their names."""
        return fingerprint((self.keys, self.generator, self.options))

    def seed(self, repetition: int) -> int:
        # 48 bits, which a spreadsheet or a float still holds exactly.
        return int(_hashed(f"{self.id}-{repetition}"), 16)

    def instance(self, repetition: int, protocol: object = None) -> Keys:
        """A scenario's keys. Generated beliefs are dealt in the logic of `protocol`."""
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
    """One combination of settings, and the source of the instances that they apply to."""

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
    """The keys for another protocol: without the old one's strategies and private settings."""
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


def cell_of(seed: int, scenario: Keys, settings: Keys, labels: Row) -> Cell:
    """The cell with these settings, which include those of the generator and the deal."""
    drawing = {k: v for k, v in settings.items() if k.partition(".")[0] in ("generator", "deal")}
    source = _source(seed, scenario, **changed({}, drawing))
    rest = {key: value for key, value in settings.items() if key not in drawing}
    return Cell(_hashed([source.id, labels]), labels, source, rest)


def _source(seed: int, keys: Keys, generator: object = None, deal: object = None) -> InstanceSource:
    with under("deal"):
        deal = None if deal in (None, False) else validated(Deal, deal)
    if generator is None:
        return InstanceSource(_hashed([seed, None, Keys(), deal]), keys, None, {}, deal)
    with under("generator"):
        if keys:
            raise BadInput("this experiment has a scenario, not a generator")
        name, function, options = chosen(generator)
    identity, is_own = _hashed([seed, name, options, deal]), GENERATORS.get(name) is not function
    return InstanceSource(identity, keys, function, options, deal, is_own)


def _hashed(value: object) -> str:
    return blake2b(str(label(value)).encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()
