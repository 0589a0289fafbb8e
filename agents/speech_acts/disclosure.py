"""The planner's adapter for speech acts: `justify` gives and asks, and `advertise` offers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Self

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.public.offers import counts_in, written
from ...protocols.logic.syntax.literals import complement
from ...protocols.speech_acts import SpeechActs
from ...protocols.speech_acts.content import Grounds, Patterns
from ...protocols.speech_acts.rules import Round
from ..disclosure.disclosed import Disclosed, Issue
from ..disclosure.intentions import AskFor, Give, Intention
from ..disclosure.planner import Planner
from ..disclosure.search import Hand

Willing = Callable[[str], bool]
"""Whether the agent cares to give beliefs with this head."""


class Volunteer(Forkable):
    """One agent's planners, for as long as its beliefs stay the same and no ground is retracted."""

    def __init__(
        self, name: str, state: SpeechActs, free: Sequence[Index], last: Index | None
    ) -> None:
        """The agent says its `free` beliefs first. It has `last` ones if it has such marks."""
        self._name, self._state, self._last = name, state, last
        sides, limits = (state.topic, complement(state.topic)), state.setup.limits
        self._disclosed = Disclosed(
            Issue(state.topic, sides, state.ground, state.participants, limits)
        )
        self._free = free
        self._planners: dict[bool, Planner] = {}
        self._read = 0
        self._news_read: int | None = None

    def moves(
        self, heard: Sequence[Move], round: int, willing: Willing, everything: bool
    ) -> Iterator[Move]:
        """What the agent would volunteer in this round of the floor, the least revealing first.

        With `everything`, also what bears on the topic but cannot turn the verdict.
        """
        self._catch_up(heard)
        if everything:
            self._planner(last=False).pursue(self._new_issues())
        elif self._news_read is not None:
            self._planners, self._news_read = {}, None
        yield from self._worded(self._planner(last=False).at_once(), willing)
        if round >= Round.LISTS:
            yield from self._worded(self._planner(last=False).after_the_others(), willing)
        if round >= Round.LAST_RESORT and self._last is not None:
            if self._name not in self._disclosed.offers.holding_back:
                yield Move(self._name, "advertise", Patterns(()))
                return
            planner = self._planner(last=True)
            yield from self._worded(chain(planner.at_once(), planner.after_the_others()), willing)
        if round >= Round.POSITIONS:
            yield from self._worded(self._planner(last=False).at_the_end(), willing)

    def afresh(self, heard: Sequence[Move]) -> Self:
        """A copy with no plan, so that its moves do not depend on when this one was asked."""
        self._catch_up(heard)
        other = copy(self)
        other._planners, other._news_read = {}, None
        return other

    def _new_issues(self) -> list[str]:
        """The topic at first, and then each premise as it comes up, with their complements."""
        news, literals = self._disclosed.news, [self._state.topic] * (self._news_read is None)
        for item, _ in news[self._news_read :]:
            literals += (*item.body, *item.absent) if isinstance(item, Belief) else ()
        self._news_read = len(news)
        return [*literals, *map(complement, literals)]

    def _planner(self, last: bool) -> Planner:
        if last not in self._planners:
            marked = self._last if last else None
            beliefs = [*self._free, *([] if marked is None else [marked])]
            self._planners[last] = Planner(Hand(self._name, beliefs, marked), self._disclosed)
        return self._planners[last]

    def _worded(self, intentions: Iterable[Intention], willing: Willing) -> Iterator[Move]:
        name, state = self._name, self._state
        for intention in intentions:
            if not isinstance(intention, Give | AskFor):
                asked = {one: None for one, count in intention.counts.items() if count == 0}
                items = written(asked or intention.counts)
                yield Move(name, "ask" if asked else "advertise", Patterns(items))
            else:
                beliefs = intention.beliefs if isinstance(intention, Give) else [intention.rule]
                own = [belief for belief in beliefs if not state.ground.strict.holds(belief)]
                if all(willing(belief.head) for belief in own) and (own := state.scope.among(own)):
                    yield Move(name, "justify", Grounds(own))

    def _catch_up(self, heard: Sequence[Move]) -> None:
        disclosed, holders = self._disclosed, self._state.holders
        for move in heard[self._read :]:
            if move.act in ("justify", "accept"):
                stated = move.content if move.act == "justify" else [move.content]
                grounds = [one for one in stated if isinstance(one, Belief) and holders.get(one)]
                disclosed.ask(move.speaker, [b for b in grounds if b.general or not b.is_fact])
                disclosed.give(grounds)
            elif move.act == "ask":
                disclosed.offer(
                    move.speaker, ((pattern, 0) for pattern, _ in counts_in(move.content))
                )
            elif move.act == "advertise" and move.content:
                disclosed.offer(move.speaker, counts_in(move.content))
            elif move.act == "advertise":
                disclosed.offers.holding_back.add(move.speaker)
        self._read = len(heard)
