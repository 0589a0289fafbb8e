"""What a fork shares and copies, and the mistakes in declaring it."""

import pytest

from argusim.protocols import Model, Outcome, Protocol
from argusim.protocols.forking import Forkable, check_forking
from argusim.sim import Playthrough, Scenario, example, replay, simulate
from argusim.sim.conformance import check_protocol
from argusim.sim.scenario.bundled import example_paths


class Holder(Forkable):
    def __init__(self, held):
        self.held = held


def test_with_nothing_declared_every_item_decides():
    original = Holder({"first": 1, "second": [2], "third": (3, [4])})
    fork = original.fork()
    fork.held["second"].append(0)
    fork.held["third"][1].append(0)
    assert original.held == {"first": 1, "second": [2], "third": (3, [4])}


def test_a_container_of_values_is_copied_once_however_many_hold_it():
    original = Holder(names := ["a", ("b", 1)])
    original.again = Holder(names)
    fork = original.fork()
    assert fork.held == names and fork.held is not names and fork.held is fork.again.held


@pytest.mark.parametrize("way", ["shared", "shallow", "nested"])
def test_a_misspelt_name_is_an_error(way):
    misspelt = type("Misspelt", (Holder,), {}, **{way: "hled"})({})
    for _ in range(2):
        with pytest.raises(TypeError, match="Misspelt has no attribute `hled`"):
            misspelt.fork()


@pytest.mark.parametrize(
    ("way", "held"), [("shallow", {"a": 1, "b": []}), ("shallow", [[]]), ("nested", {"a": [{}]})]
)
def test_a_container_that_is_deeper_than_declared_is_an_error(way, held):
    with pytest.raises(TypeError, match=f"`held` of Deep is {way}"):
        check_forking(Holder(type("Deep", (Holder,), {}, **{way: "held"})(held)))


@pytest.mark.parametrize("name", [name for name in example_paths() if not example(name).population])
def test_our_own_declarations_hold(name):
    game = Playthrough(example(name))
    while not game.finished and len(game.moves) < 30:
        game.step()
        check_forking([game._run, game._players])


class ShopSettings(Model):
    stock: dict[str, int]


class Shop(Protocol):
    Settings = ShopSettings
    replies = {"buy": ["buy"]}  # noqa: RUF012

    def __init__(self, setup):
        self.settings = setup.settings
        super().__init__(setup)
        self.stock = setup.settings.stock

    def apply(self, move):
        self.stock["lamps"] -= 1
        self.finished = self.turn_manager.moves == 2

    def outcome(self):
        assert self.stock is self.settings.stock is self.setup.settings.stock
        return Outcome("closed", f"{self.stock['lamps']} are left.")

    def contents(self, act, beliefs, target):
        return [1, 2, 3]


def test_each_state_has_its_own_mutable_settings(tmp_path):
    scenario = Scenario(protocol=Shop, topic="x", agents={"a": {}, "b": {}}, stock={"lamps": 6})
    run = simulate(scenario, log=tmp_path / "log")
    assert run.outcome.reason == "3 are left."
    assert scenario.setup.settings.stock == run.header.settings["stock"] == {"lamps": 6}
    assert replay(tmp_path / "log", protocol=Shop) == run
    assert [run.state_after(n).stock["lamps"] for n in (2, 0)] == [4, 6]
    game = Playthrough(scenario)
    game.step()
    game.fork().step()
    assert game.state.stock == game.view.state.stock == {"lamps": 5}
    check_protocol(scenario, walks=1)
