"""An agent's inbox, beliefs and events, and the rules for receiving (section III.D)."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import filterfalse
from math import inf
from types import MappingProxyType
from typing import Literal, NamedTuple, Self, cast, get_args

from pydantic import StrictBool

from ...protocols import Move
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.index import GrowingIndex, Index
from ...protocols.logic.defeasible.theory import DefeasibleTheory
from ...protocols.logic.literals import atom_of, complement
from ...protocols.speech_acts import Grounds, SpeechActs
from ...protocols.speech_acts.content import Patterns
from ...protocols.speech_acts.relevance import Issues
from ...protocols.speech_acts.rules import stated_in
from ..defeasible import index_of
from ..mind import Mind
from ..profile import Profile
from .annotations import Annotations, Tag
from .needs import needs_of
from .records import Lull, Records, Remembered

Kind = Literal["invitation", "start", "addition", "removal", "question", "close"]


class Event(NamedTuple):
    """Something that has happened to an agent, as a handler is given it."""

    kind: Kind
    """What happened, which decides the handlers that run."""
    belief: str
    """The claim or ground. For an event about the dialogue itself, the topic."""
    dialogue: str | None
    """In a society, the name of the dialogue that it happened in."""
    source: str
    """The name of the agent that caused it."""
    message: Move | None = None
    """The move that caused it, if one did."""
    bindings: Mapping[str, str] = MappingProxyType({})
    """The values that the event gives to the variables in the handler's pattern."""


class Invitee(Profile):
    refuses: StrictBool = False
    """Whether it turns the invitation down."""


class SpeechActMind(
    Mind, shallow="inbox events _asked _stated _borrowed _undisclosed _read", shared="invitation"
):
    def __init__(self, name: str, profile: Invitee, state: SpeechActs) -> None:
        super().__init__(name, profile, state)
        self.public = state
        self.refuses = profile.refuses
        self.own = index_of(profile)
        self._at_hand = _at_hand(profile)
        self.reasoner = state.reasoner(self._at_hand)
        self.annotations = Annotations(self.reasoner)
        self.inbox = deque[Move]()
        self.events = deque[Event]()
        self.invitation: Tag | None = None
        """The belief that the dialogue is going on, with the agent who opened it."""
        self._asked: set[str] = set()
        self._stated: set[str] = set()
        self._borrowed: dict[str, set[tuple[Tag, int]]] = {}
        self._carried = GrowingIndex()
        self._issues = Issues(self._at_hand, self._carried, state.grounds)
        self._undisclosed = dict.fromkeys(self._issues.extend([state.topic]))
        self._read = {"heard": 0, "elsewhere": 0, "grounds": 0}
        self._budget = Budget(state.setup.limits)
        self._records = Remembered()

    def revised(self, profile: Profile, make: object) -> Self:
        """It keeps its mail and its annotations, so that no event is raised twice."""
        self.check_mail()
        before, self.profile, self.own = self.own, profile, index_of(profile)
        self._at_hand, self._records = _at_hand(profile), Remembered()
        self.reasoner = self.public.reasoner(self._at_hand)
        self.annotations.serve(self.reasoner)
        self._issues = Issues(self._at_hand, self._carried, self.public.grounds)
        self._undisclosed |= dict.fromkeys(self._issues.extend([self.public.topic]))
        for ground in [item for item in sorted(self._stated) if isinstance(item, Belief)]:
            if self.own.holds(ground) and not before.holds(ground):
                self._borrowed.pop(ground, None)
                if not self.holds(ground):
                    self._stated.remove(ground)
            elif before.holds(ground) and not self.own.holds(ground) and self.holds(ground):
                self._borrowed[ground] = set()  # With no source, it is retracted.
            self._release(ground)
        return self

    def check_mail(self) -> None:
        """Put new messages in the inbox, and note what this agent has said or heard elsewhere."""
        for move in self.heard[self._unread("heard", len(self.heard))]:
            if move.speaker == self.name:
                self._note_own(move)
            else:
                self.inbox.append(move)
        marked = self.profile.never_says
        for item in self.elsewhere[self._unread("elsewhere", len(self.elsewhere))]:
            foreign = item.move.dialogue != self.dialogue
            if foreign and isinstance(item.belief, Belief) and not marked(item.belief):
                last = self.profile.says_last(item.belief)
                self.annotations.update(item.belief, item.move, not item.withdrawn, last)
                bearing = self._issues.update(self._carried.extend([item.belief]))
                self._undisclosed |= dict.fromkeys(bearing)
                self._reconsider(item.belief)

    def receive(self, message: Move, planned: Container[Kind] = get_args(Kind)) -> None:
        """Take a message out of the inbox, update beliefs, and raise the events with a plan."""
        self.inbox.remove(message)
        act, content = message.act, message.content

        def raise_event(kind: Kind, belief: str) -> None:
            if kind in planned or kind == "question":
                self.events.append(Event(kind, belief, message.dialogue, message.speaker, message))

        if act == "opendialogue":
            self.invitation = Tag(message.dialogue, message.speaker)
            raise_event("invitation", content)
        elif act == "closedialogue":
            self.invitation = None
        elif act == "retract":
            self._reconsider(content)
            if self.annotations.update(content, message, held=False):
                raise_event("removal", content)
        elif act in ("question", "challenge"):
            raise_event("question", content)
        for item in stated_in(message):
            # The rule for a challenge adds the contrary claim, but no event for it.
            if self.annotations.update(item, message, held=True) and act != "challenge":
                raise_event("addition", item)

    def knows(self, belief: str) -> bool:
        self.check_mail()
        ground = cast(Belief, belief)
        return (
            self.own.holds(ground) or self.public.grounds.holds(ground) or self._is_carried(ground)
        )

    def holds(self, item: str) -> bool:
        return self.public.commitments.holds(self.name, item)

    def stance(self, literal: str) -> str | None:
        """The literal or its complement, whichever this agent can warrant."""
        topic, atom = self.public.topic, atom_of(literal)
        first = topic if atom == atom_of(topic) else atom
        return next(filter(self.reasoner.warrants, (first, complement(first))), None)

    def justification(self, claim: str) -> Grounds | None:
        warrant = self.reasoner.warrant(claim)
        return warrant and Grounds(warrant.support)

    def candidates(self) -> Iterator[Move]:
        """The moves of a veracious agent (assumptions b and c). No run of them goes on for ever."""
        public, name = self.public, self.name
        self.check_mail()
        while self.inbox:
            self.receive(self.inbox[0])
        if not public.opened:
            yield Move(name, "opendialogue")
        elif name in public.awaited:
            yield from [] if self.refuses else [Move(name, "acceptdialogue")]
            yield Move(name, "refusedialogue")
        else:
            yield from self.retractions()
            yield from self.positions()
            yield from self.questions()
            for grounds in map(self.justification, filter(self.holds, public.claims)):
                if grounds and not all(map(self.holds, grounds)):
                    yield Move(name, "justify", grounds)
            yield from self.disclosures()
            yield from [Move(name, "closedialogue")] if self.silence else []

    def retractions(self) -> Iterator[Move]:
        """Of grounds whose sources have all withdrawn, and of claims that it cannot warrant."""
        for ground, sources in self._borrowed.items():
            if sources.isdisjoint(self.annotations.tags(ground).items()):
                yield Move(self.name, "retract", ground)
        for claim in filter(self.holds, self.public.claims):
            if self.stance(claim) != claim:
                yield Move(self.name, "retract", claim)

    def positions(self) -> Iterator[Move]:
        """On the topic and each claim. As published, also against any step of a justification."""
        public, holders = self.public, self.public.holders
        claims = [public.topic, *filter(holders.__getitem__, public.claims)]
        contrary = map(complement, public.justified) if public.setup.as_published else ()
        stances = [*map(self.stance, claims), *(c for c in contrary if self.stance(c) == c)]
        for stance in dict.fromkeys(stances):
            if stance is None or self.holds(stance):
                continue
            if holders.get(stance):
                yield Move(self.name, "accept", stance)
            elif public.committed_to(complement(stance)).keys() - {self.name}:
                yield Move(self.name, "challenge", complement(stance))
            else:
                yield Move(self.name, "assert", stance)

    def questions(self) -> Iterator[Move]:
        """Once for each claim that another holds, that has no justification and is not evident."""
        public = self.public
        for claim in public.claims:
            settled = claim in public.justified or claim in self._asked or self.holds(claim)
            if public.holders[claim] and not settled and self.stance(claim) != claim:
                yield Move(self.name, "question", claim)

    def disclosures(self, willing: Callable[[str], bool] = bool) -> Iterator[Move]:
        """Its unspoken beliefs that bear on the topic, where it is `willing` for their heads."""
        public, pending = self.public, self._undisclosed
        if public.setup.as_published:
            return
        for move in self.heard[self._unread("grounds", len(self.heard))]:
            if move.act == "justify":
                pending |= dict.fromkeys(self._issues.update(move.content))
        for belief in list(pending):
            forms = (belief, *public.grounds.generalising(belief))
            is_said = belief in self._stated or any(map(public.holders.get, forms))
            if is_said or not (self._at_hand.holds(belief) or self._is_carried(belief, last=False)):
                del pending[belief]
        if pending and (beliefs := public.scope.among(b for b in pending if willing(b.head))):
            yield Move(self.name, "justify", Grounds(beliefs))
        if self.lull and needs_joins(public):
            yield from self._from_records(False, willing)
        if self.lull == Lull.LAST and self.profile.say_last:
            yield from self._from_records(True, willing)

    def _from_records(self, last: bool, willing: Callable[[str], bool]) -> Iterator[Move]:
        """What the lull allows, the least revealing first. `last` adds what it says last."""
        held, lull, public = self._held_up(last), self.lull, self.public

        def justifying(choices: Iterable[list[Belief]]) -> Iterator[Move]:
            for beliefs in choices:
                if beliefs and (said := public.scope.among(b for b in beliefs if willing(b.head))):
                    yield Move(self.name, "justify", Grounds(said))

        answers = [belief for records in held for found in records.answers() for belief in found]
        # One of those that it says last may make the rest needless.
        strongest = sorted(answers, key=lambda belief: belief.level)
        yield from justifying(([belief] for belief in strongest) if last else [answers])
        if lull >= Lull.JOIN:
            yield from justifying(found for records in held for found in records.joins())
        if lull >= Lull.ADVERTISE:
            before = Patterns(item for item, names in public.adverts.items() if self.name in names)
            kept = filter(self._has_records, before)
            now = Patterns([*kept, *(p for one in held for p in one.patterns())])
            if any(changed in one.needs.open for changed in {*before} ^ {*now} for one in held):
                yield Move(self.name, "advertise", now)
        if lull >= Lull.SHORT_LIST:
            longest = inf if lull >= Lull.ANY_LIST else 2 ** (lull - Lull.SHORT_LIST)
            yield from justifying(found for records in held for found in records.lists(longest))
        if lull >= Lull.ANY_LIST:
            yield from justifying(found for records in held for found in records.loose_ends())

    def _held_up(self, last: bool) -> list[Records]:
        """Its beliefs against what the public grounds still need."""
        remembered, public = self._records, self.public
        if remembered.heard != (heard := (len(self.heard), len(self.elsewhere))):
            remembered.clear()
            remembered.heard = heard
        if last not in remembered:
            grounds = Index(filter(public.holders.get, public.grounds))
            carried = Index(b for b in self._carried if self._is_carried(b, last))
            own = [self.own if last else self._at_hand, carried]

            def is_news(belief: Belief) -> bool:
                is_public = grounds.holds(belief) or public.ground.strict.holds(belief)
                return not is_public and belief not in self._stated

            needs = needs_of(public, grounds, self._budget) if any(own) else ()
            remembered[last] = [Records(each, own, is_news, self._budget) for each in needs]
        return remembered[last]

    def _has_records(self, pattern: str) -> bool:
        """An advert stands while it is true, even if only of what the agent says last."""
        own, grounds = (self.own, self._carried), self.public.grounds
        fitting = (b.bound(binding) for source in own for b, binding in source.fitting(pattern))
        return not all(belief.is_void or grounds.holds(belief) for belief in fitting)

    def _release(self, ground: Belief) -> None:
        """Once it has said what it says last, it reasons with that too."""
        if self.profile.say_last and (self.own.holds(ground) or self._is_carried(ground)):
            self.reasoner.add(ground)

    def _is_carried(self, belief: Belief, last: bool = True) -> bool:
        sources = [belief, *self._carried.generalising(belief)]
        sources = sources if last else list(filterfalse(self.profile.says_last, sources))
        return any(
            tag.dialogue != self.dialogue for b in sources for tag in self.annotations.tags(b)
        )

    def _reconsider(self, item: str) -> None:
        """A belief whose sources have changed may have to come from this agent now."""
        if isinstance(item, Belief) and item.head in self._issues:
            self._undisclosed[item] = None

    def _note_own(self, move: Move) -> None:
        if move.act in ("question", "challenge"):
            self._asked.add(move.content)
        for item in move.lost:
            self._borrowed.pop(item, None)
        for item in move.gained:
            self._stated.add(item)
            tags = self.annotations.tags(item)
            if isinstance(item, Belief):
                self._release(item)
            if tags and isinstance(item, Belief) and not self.own.holds(item):
                # Only sources that came before count, or two borrowers would uphold each other.
                self._borrowed[item] = set(tags.items())

    def _unread(self, what: str, length: int) -> slice:
        start, self._read[what] = self._read[what], length
        return slice(start, length)


def needs_joins(state: SpeechActs) -> bool:
    """Whether variables or strict rules make more bear on the topic than its closed questions."""
    return bool(state.grounds.general or state.ground.has_rules)


def _at_hand(profile: Profile) -> Index:
    """Its beliefs but for those that it says last."""
    return cast(DefeasibleTheory, profile.beliefs.unmarked(profile.say_last).theory).index
