from itertools import count
from typing import ClassVar

import pytest

from argusim.protocols import Effect, IllegalMove, Outcome, Protocol
from argusim.sim import Scenario, example
from argusim.sim.conformance import Nonconforming, check_protocol
from argusim.sim.scenario.bundled import example_paths


@pytest.mark.parametrize("name", example_paths())
def test_each_example_conforms(name):
    check_protocol(example(name), walks=1, moves=30)


class Sound(Protocol):
    replies: ClassVar = {"ask": ["tell", "decline"], "tell": ["ask"], "decline": []}

    def opening_acts(self):
        return ["ask"]


class Unrepeatable(Sound):
    serial = count()

    def apply(self, move):
        return Effect([str(next(self.serial))])


class CommitsNumbers(Sound):
    def apply(self, move):
        return Effect([move.number])


class CountsChecks(Sound):
    checks = 0

    def check(self, move):
        self.checks += 1

    def outcome(self):
        return Outcome("ended", f"Checked {'often' if self.checks > 60 else 'seldom'}.")


class NoEarlyOutcome(Sound):
    def apply(self, move):
        self.last = move

    def outcome(self):
        return Outcome("ended", str(self.last))


class TrustsContent(Sound):
    def check(self, move):
        if move.content.isupper():
            raise IllegalMove("quiet", "no shouting")


class MutableContent(Sound):
    def read(self, act, content):
        return ["x"]

    def options(self, speaker, beliefs, heard):
        return []


class NeedsBacktracking(Sound):
    replies: ClassVar = {"ask": ["tell", "decline"], "tell": [], "decline": []}
    ends_in_silence = False

    def apply(self, move):
        self.finished = move.number == 3


class Forgetful(Sound):
    def position(self, moves):
        return len(moves)


@pytest.mark.parametrize(
    ("protocol", "promise"),
    [
        (Unrepeatable, "repeatable"),
        (CommitsNumbers, "replay"),
        (CountsChecks, "pure"),
        (NoEarlyOutcome, "outcome"),
        (TrustsContent, "refusal"),
        (MutableContent, "content"),
        (NeedsBacktracking, "classes"),
        (Forgetful, "position"),
    ],
)
def test_each_kind_of_fault_is_caught(protocol, promise):
    script = [{"speaker": "a", "act": "ask", "content": "x"}]
    script.append({"speaker": "b", "act": "tell", "content": "x", "target": 1})
    keys = {"topic": "x", "agents": {"a": {}, "b": {}}, "script": script}
    check_protocol(Scenario(protocol=Sound, **keys))
    with pytest.raises(Nonconforming) as caught:
        check_protocol(Scenario(protocol=protocol, **keys))
    assert caught.value.promise == promise, caught.value
