"""An agent's inbox, beliefs and events, and the rules for receiving (section III.D)."""

from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import filterfalse
from types import MappingProxyType
from typing import Literal, NamedTuple, Self, cast, get_args

from pydantic import StrictBool

from ...protocols import Move
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.index import GrowingIndex, Index
from ...protocols.logic.defeasible.language.unification import constants_in
from ...protocols.logic.defeasible.public.offers import counts_in
from ...protocols.logic.syntax.literals import atom_of, complement
from ...protocols.speech_acts import Grounds, SpeechActs
from ...protocols.speech_acts.reasoner import Reasoner
from ...protocols.speech_acts.rules import stated_in
from ..defeasible import index_of, said_freely, said_last
from ..hearsay import Hearsay
from ..mind import Mind
from ..profile import Profile
from .annotations import Annotations, Tag
from .disclosure import Volunteer, Willing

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
    Mind, shallow="elsewhere inbox events stated", shared="invitation", nested="_borrowed"
):
    carried = Index()
    """The grounds that it has heard in other dialogues, even if they have been withdrawn."""

    def __init__(self, name: str, profile: Invitee, state: SpeechActs) -> None:
        super().__init__(name, profile, state)
        self.public = state
        self.refuses = profile.refuses
        self.own = index_of(profile, state)
        self.at_hand = said_freely(profile, state)
        """Its own beliefs, but for those that it says last."""
        self.reasoner = self._new_reasoner()
        self.annotations = Annotations(self.reasoner)
        self.inbox = deque[Move]()
        self.events = deque[Event]()
        self.invitation: Tag | None = None
        """The belief that the dialogue is going on, with the agent who opened it."""
        self._asked: set[str] = set()
        self.stated: set[str] = set()
        self._borrowed: dict[str, set[tuple[Tag, int]]] = {}
        self.elsewhere: list[Hearsay] = []
        """What it has heard in the dialogues that it may repeat."""
        self._read = (0, 0)
        self._volunteer: Volunteer | None = None

    def revised(self, profile: Profile, make: object) -> Self:
        """The same mind with new beliefs. It keeps its mail, so that no event is raised twice."""
        self.check_mail()
        before, self.profile, self.own = self.own, profile, index_of(profile, self.public)
        self.at_hand = said_freely(profile, self.public)
        self.reasoner = self._new_reasoner()
        for move in self.heard:
            self._meet_advertised(move)
        self.annotations.serve(self.reasoner)
        self._volunteer = None
        for ground in [item for item in sorted(self.stated) if isinstance(item, Belief)]:
            if self.own.holds(ground) and not before.holds(ground):
                self._borrowed.pop(ground, None)
                if not self.holds(ground):
                    self.stated.remove(ground)
            elif before.holds(ground) and not self.own.holds(ground) and self.holds(ground):
                self._borrowed[ground] = set()  # With no source, it is retracted.
            self._release(ground)
        return self

    def overhear(self, hearsay: Sequence[Hearsay]) -> None:
        self.elsewhere += hearsay

    def check_mail(self) -> None:
        """Put new messages in the inbox, and note what this agent has said or heard elsewhere."""
        (heard, elsewhere), self._read = self._read, (len(self.heard), len(self.elsewhere))
        for move in self.heard[heard:]:
            self._meet_advertised(move)
            if move.act == "retract" and isinstance(move.content, Belief):
                self._volunteer = None
            if move.speaker == self.name:
                self._note_own(move)
            else:
                self.inbox.append(move)
        for item in self.elsewhere[elsewhere:]:
            foreign = item.move.dialogue != self.floor.dialogue
            if (
                foreign
                and isinstance(item.belief, Belief)
                and not self.profile.never_says(item.belief)
            ):
                last = self.profile.says_last(item.belief)
                self.annotations.update(item.belief, item.move, not item.withdrawn, last)
                if not isinstance(self.carried, GrowingIndex):
                    self.carried = GrowingIndex()
                self.carried.extend([item.belief])
                self._volunteer = None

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
            self.own.holds(ground) or self.public.grounds.holds(ground) or self.is_carried(ground)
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
            yield from self._disclosures(self.volunteer.afresh(self.heard), bool)
            yield from [Move(name, "closedialogue")] if self.floor.silence else []

    def retractions(self) -> Iterator[Move]:
        """Moves that retract the grounds whose sources have withdrawn, and unwarranted claims."""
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

    def disclosures(self, willing: Willing) -> Iterator[Move]:
        """What it volunteers towards the verdict, where it is `willing` for the beliefs' heads."""
        return self._disclosures(self.volunteer, willing)

    @property
    def volunteer(self) -> Volunteer:
        if self._volunteer is None:
            carried = [belief for belief in self.carried if self.is_carried(belief)]
            free = Index(belief for belief in carried if self.is_carried(belief, last=False))
            last = said_last(self.profile, self.public, carried) if self.profile.say_last else None
            self._volunteer = Volunteer(self.name, self.public, [self.at_hand, free], last)
        return self._volunteer

    @property
    def is_about_records(self) -> bool:
        """Whether it holds or has heard a belief with variables."""
        return bool(self.at_hand.general or self.carried.general or self.public.grounds.general)

    def _disclosures(self, volunteer: Volunteer, willing: Willing) -> Iterator[Move]:
        if not self.public.setup.as_published:
            everything = not self.is_about_records
            yield from volunteer.moves(self.heard, self.floor.round, willing, everything)

    def _new_reasoner(self) -> Reasoner:
        """Others may know of individuals, so only the planner brings in a stand-in for one."""
        return self.public.reasoner(self.at_hand, is_whole=self.public.setup.as_published)

    def _meet_advertised(self, move: Move) -> None:
        """Let the reasoner use the individuals in an offer, since a strict proof may need one."""
        if move.act == "advertise":
            for pattern, _ in counts_in(move.content):
                self.reasoner.meet(constants_in(pattern))

    def _release(self, ground: Belief) -> None:
        """Let the reasoner use the individuals in a stated ground, and the ground if said last."""
        self.reasoner.meet(ground.individuals)
        if self.profile.say_last and (self.own.holds(ground) or self.is_carried(ground)):
            self.reasoner.add(ground)

    def is_carried(self, belief: Belief, last: bool = True) -> bool:
        """Whether it stands in another dialogue. `last` counts what the agent says last."""
        sources = [belief, *self.carried.generalising(belief)]
        sources = sources if last else list(filterfalse(self.profile.says_last, sources))
        return any(
            tag.dialogue != self.floor.dialogue for b in sources for tag in self.annotations.tags(b)
        )

    def _note_own(self, move: Move) -> None:
        if move.act in ("question", "challenge"):
            self._asked.add(move.content)
        for item in move.lost:
            self._borrowed.pop(item, None)
        for item in move.gained:
            self.stated.add(item)
            tags = self.annotations.tags(item)
            if isinstance(item, Belief):
                self._release(item)
            if tags and isinstance(item, Belief) and not self.own.holds(item):
                # Only sources that came before count, or two borrowers would uphold each other.
                self._borrowed[item] = set(tags.items())
