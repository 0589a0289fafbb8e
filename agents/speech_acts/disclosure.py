"""What an agent volunteers: its plain beliefs at once, and the rest as the others fall quiet."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any
from weakref import proxy

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.syntax.literals import atom_of, complement
from ...protocols.speech_acts.content import Grounds, Patterns
from ...protocols.speech_acts.lulls import Lull
from .needs import needs_of
from .records import Hand, Records

if TYPE_CHECKING:
    from .mind import SpeechActMind

Willing = Callable[[str], bool]
"""Whether the agent cares to give beliefs with this head."""


class _Workings(dict[bool, list[Records]]):
    """With and without what is said last. It only saves work, so a fork starts with none."""

    heard = 0
    grounds: object = None

    def __deepcopy__(self, memo: Any) -> "_Workings":
        return _Workings()


class Disclosure(Forkable, shared="_mind", shallow="_issues"):
    """All of it follows from the mind's beliefs and from what that has heard."""

    def __init__(self, mind: "SpeechActMind") -> None:
        self.serve(mind)
        self._public = mind.public
        self._budget = Budget(mind.public.setup.limits)
        self._workings = _Workings()
        self._issues: dict[str, None] = {}
        """The topic's atom, and the premises of each belief without variables that bears on one."""
        self._pending: dict[Belief, None] = {}
        """The agent's beliefs for and against those, which may be unsaid."""
        self._read = (len(mind.heard), len(mind.elsewhere))
        self._raise([mind.public.topic])

    def serve(self, mind: "SpeechActMind") -> None:
        """The mind owns this. With a cycle, each discarded fork would wait for the collector."""
        self._mind: SpeechActMind = proxy(mind)

    def moves(self, willing: Willing) -> Iterator[Move]:
        """The least revealing come first."""
        mind, public = self._mind, self._public
        is_general = mind.at_hand.general or mind.carried.general or public.grounds.general
        unsaid = [] if is_general or public.asked else self._unsaid()
        if plain := list(filter(self._is_harmless, unsaid)):
            yield from self._justifying([plain], willing)
        if public.has_lulls:
            yield from self._in_lull(mind.floor.round, False, willing) if mind.floor.round else ()
        elif is_general or len(plain) < len(unsaid):
            # The referee cannot know that it has rules about individuals, so no lull would come.
            yield from self._in_lull(Lull.ADVERTISE, False, willing)
        if mind.floor.round == Lull.LAST and mind.profile.say_last:
            yield from self._in_lull(mind.floor.round, True, willing)

    def _unsaid(self) -> list[Belief]:
        mind, issues, pending = self._mind, self._issues, self._pending
        (heard, elsewhere), self._read = self._read, (len(mind.heard), len(mind.elsewhere))
        # A belief whose sources have changed may have to come from this agent now.
        changed = [item.belief for item in mind.elsewhere[elsewhere:]]
        changed += [move.content for move in mind.heard[heard:] if move.act == "retract"]
        bearing = [b for b in changed if isinstance(b, Belief) and atom_of(b.head) in issues]
        pending |= dict.fromkeys(filter(mind.may_say, bearing))
        stated = (b for move in mind.heard[heard:] if move.act == "justify" for b in move.content)
        for belief in chain(pending.copy(), stated):
            if (belief.body or belief.absent) and atom_of(belief.head) in issues:
                self._raise([*belief.body, *belief.absent])
        for belief in list(pending):
            if (
                belief in mind.stated
                or self._public.holders.get(belief)
                or not mind.may_say(belief)
            ):
                del pending[belief]
        return list(pending)

    def _raise(self, goals: list[str]) -> None:
        mind, grounds = self._mind, self._public.grounds
        for atom in map(atom_of, goals):
            if atom not in self._issues:
                self._issues[atom] = None
                for side in (atom, complement(atom)):
                    own = [*mind.at_hand.about(side), *mind.carried.about(side)]
                    for belief in (*own, *grounds.about(side)):
                        goals += () if belief.is_void else (*belief.body, *belief.absent)
                    self._pending |= {belief: None for belief in own if not belief.is_void}

    def _is_harmless(self, belief: Belief) -> bool:
        """Whether it names nobody new, or goes out together with an argument for each premise."""
        warrants, has_rules = self._mind.reasoner.warrants, self._public.ground.has_rules
        return not self._names_anyone(belief) or (not has_rules and all(map(warrants, belief.body)))

    def _names_anyone(self, belief: Belief) -> bool:
        strangers = set(belief.individuals).difference(self._public.named)
        return bool(strangers and strangers.difference(self._public.ground.strict.constants))

    def _justifying(self, choices: Iterable[list[Belief]], willing: Willing) -> Iterator[Move]:
        for beliefs in choices:
            if said := self._public.scope.among(b for b in beliefs if willing(b.head)):
                yield Move(self._mind.name, "justify", Grounds(said))

    def _in_lull(self, lull: int, last: bool, willing: Willing) -> Iterator[Move]:
        """What a lull allows. `last` adds the beliefs that the agent says last."""
        public, name, onward = self._public, self._mind.name, lull > Lull.ANY_LIST
        lull -= onward * Lull.ANY_LIST
        asked, offered = self._from_others(public.asked), set(self._from_others(public.adverts))
        held, asking = self._held_up(last, onward), self._from_self(public.asked)

        def each(choices: Callable[[Records], Iterable[list[Belief]]]) -> Iterator[Move]:
            return self._justifying(chain.from_iterable(map(choices, held)), willing)

        yield from each(Records.completions)
        if lull >= Lull.QUESTION:
            yield from each(lambda records: records.questions(asked, offered))
        if lull == Lull.ADVERTISE or lull > Lull.ANY_LIST:
            before = self._from_self(public.adverts)
            now = {pattern for records in held for pattern in records.patterns(asked)}
            now.update(filter(self._has_records, before - now))
            if (before ^ now).intersection(chain(asked, *(one.needs.open for one in held))):
                yield Move(name, "advertise", Patterns(now))
            if lacking := _lacking(held) - asking:
                yield Move(name, "ask", Patterns(asking | lacking))
        if lull >= Lull.SHORT_LIST:
            longest = inf if lull >= Lull.ANY_LIST else 2 ** (lull - Lull.SHORT_LIST)
            yield from each(lambda records: records.lists(longest))
        if lull >= Lull.ANY_LIST:
            yield from each(lambda records: records.loose_ends(offered))
        if lull == Lull.ANY_LIST and asking:
            # A question that no longer matters must not draw out what another says last.
            still = _lacking([*self._held_up(False, True), *self._held_up(True, True)])
            yield from [Move(name, "ask", Patterns(asking & still))] if asking - still else ()

    def _held_up(self, last: bool, onward: bool) -> list[Records]:
        """The agent's beliefs against what the grounds that stand still need."""
        mind, public, workings = self._mind, self._public, self._workings
        if workings.heard != (heard := len(mind.heard) + len(mind.elsewhere)):
            now = list(filter(public.holders.get, public.grounds)), len(mind.elsewhere)
            if workings.grounds != now:
                workings.clear()
            workings.heard, workings.grounds = heard, now
        if last not in workings:
            grounds = Index(filter(public.holders.get, public.grounds))
            carried = Index(belief for belief in mind.carried if mind.is_carried(belief, last))
            own = [mind.own if last else mind.at_hand, carried]

            def is_news(belief: Belief) -> bool:
                is_public = grounds.holds(belief) or public.ground.strict.holds(belief)
                return not is_public and belief not in mind.stated

            hand = Hand(own, is_news, self._names_anyone)
            needs = needs_of(public, grounds, self._budget) if any(own) else ()
            workings[last] = [Records(each, hand, self._budget) for each in needs]
        for records in workings[last]:
            records.needs.update(onward)
        return workings[last]

    def _from_self(self, table: dict[str, dict[str, None]]) -> set[str]:
        return {pattern for pattern, names in table.items() if self._mind.name in names}

    def _from_others(self, table: dict[str, dict[str, None]]) -> list[str]:
        return [pattern for pattern, names in table.items() if names.keys() - {self._mind.name}]

    def _has_records(self, pattern: str) -> bool:
        """An advert stands while it is true, even if only of what the agent says last."""
        own, grounds = (self._mind.own, self._mind.carried), self._public.grounds
        fitting = (b.bound(binding) for source in own for b, binding in source.fitting(pattern))
        return not all(belief.is_void or grounds.holds(belief) for belief in fitting)


def _lacking(held: Iterable[Records]) -> set[str]:
    return {pattern for records in held for pattern in records.lacking()}
