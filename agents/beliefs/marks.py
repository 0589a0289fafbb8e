"""An agent's marks: patterns of the beliefs that it never says, says last, or attests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...protocols import BadInput, Move, Protocol
from ...protocols.errors import under
from ...protocols.logic import LOGICS
from ...protocols.logic.hints.near_marks import near_mark
from ..validation import as_list

MARKS = ("never_say", "say_last", "attest")
"""The keys of an agent that hold marks."""


@lru_cache(maxsize=256)
def matching(logic: str, marks: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of whether a belief matches any of these marks. A bad mark raises `BadInput`."""
    language = LOGICS[logic]
    tests: list[Callable[[str], bool]] = []
    for place, mark in enumerate(marks):
        with under(place):
            if language.split(mark.strip())[1]:
                raise BadInput("a mark holds at every level, so leave the level out")
            tests.append(language.matcher(mark))
    return tests[0] if len(tests) == 1 else lambda belief: any(test(belief) for test in tests)


def check_near_misses(
    logic: str, marks: tuple[str, ...], beliefs: Sequence[str], stricter: tuple[str, ...]
) -> None:
    """Refuse a mark that nearly matches a belief which no mark, here or in `stricter`, matches."""
    is_marked = matching(logic, marks + stricter)
    for place, mark in enumerate(marks):
        if meant := near_mark(mark, matching(logic, (mark,)), beliefs, is_marked):
            reason = (
                f"`{mark}` misses a belief only by its spelling or its number of arguments, "
                f"so that belief would be said; correct one of them, or mark `{meant}` too"
            )
            raise BadInput(reason, key=(place,))


def overlaid(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """An agent's keys with some replaced. New marks add to the old, and a file replaces beliefs."""
    kept = {key: old[key] for key in old if key != "beliefs" or "beliefs_file" not in new}
    return {**kept, **new, **all_marks([old, new])}


def all_marks(agents: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """The marks among some agents' keys, each once. Whether they are valid is checked later."""
    found: dict[str, list[Any]] = {}
    for keys in agents:
        for key in filter(keys.get, MARKS):
            marks = found.setdefault(key, [])
            marks += [mark for mark in as_list(keys[key]) if mark not in marks]
    return found


@dataclass(frozen=True)
class Discretion:
    """The rules by which `never_say` limits one agent's moves in a dialogue.

    The agent's mind cannot see the marked beliefs, so nothing that it works out gives one away.
    These rules are for what comes from elsewhere: a user's strategy, a whisper or a listed value.
    """

    is_marked: Callable[[str], bool]
    stated_in: Callable[[Move], Sequence[str]]
    """The beliefs and the claims that a move states."""
    state: Protocol
    heard: Sequence[Move]

    def allows_option(self, move: Move) -> bool:
        """Whether each marked thing that a move states is the topic, or known to its hearers."""
        return all(
            item == self.state.topic or self._all_heard(item, move) for item in self._in(move)
        )

    def allows(
        self, move: Move, knows: Callable[[str], bool], own: Callable[[], Iterable[Move]]
    ) -> bool:
        """Whether a move gives nothing away. `own` gives the moves that the mind can think of."""
        beliefs = list(self.state.beliefs_in(move))
        if all(b in beliefs and knows(b) and not self._passes_on(b, move) for b in self._in(move)):
            return True
        alike = (other for other in own() if other.act == move.act)
        return any(self.state.read(move.act, other.content) == move.content for other in alike)

    def _in(self, move: Move) -> Iterable[str]:
        return filter(self.is_marked, self.stated_in(move))

    def _passes_on(self, belief: str, move: Move) -> bool:
        """Whether the agent was told a belief in moves that one of this move's hearers missed."""
        move = move._replace(hearers=move.hearers or self.state.address(move)[1])
        was_told = any(belief in self.stated_in(heard) for heard in self.heard)
        return was_told and not self._all_heard(belief, move)

    def _all_heard(self, item: str, move: Move) -> bool:
        """Whether each of a move's hearers has heard this, as far as the agent knows."""
        told = ((m.speaker, *m.hearers) for m in self.heard if item in self.stated_in(m))
        return not set(move.hearers or self.state.participants).difference(*told)
