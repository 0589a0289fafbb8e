"""What a fork shares and copies, and the mistakes in declaring it."""

import pytest

from argusim.protocols.forking import Forkable, check_forking
from argusim.sim import Playthrough, example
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
        check_forking([game.dialogue, *map(game.seat, game.state.participants)])
