"""The performatives: who may send each, to whom, and what it commits to (section III)."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any

from pydantic import JsonValue

from ..errors import BadInput, IllegalMove
from ..explain.narration import Narrator
from ..explain.trees import Tree
from ..limits import Budget, Limits
from ..logic.defeasible import Argument, Belief, read_literal
from ..logic.defeasible.language.index import GrowingIndex, Index
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.public.settings import GroundSettings
from ..logic.syntax.literals import complement
from ..moves import Effect, Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from ..turns import FloorOffer, Shuffle, Turns
from . import explaining
from .content import (
    Grounds,
    Patterns,
    read_claim,
    read_commitment,
    read_grounds,
    read_patterns,
)
from .outcome import outcome_of
from .reasoner import Reasoner
from .relevance import Scope

RSVP = ("acceptdialogue", "refusedialogue")
RESPONSES = ("accept", "question", "challenge")
"""The acts that answer another's commitment. Each replies to the move that made it."""


class Round(IntEnum):
    """When everyone has passed, the floor goes round again, and `basic` is ready to say more."""

    LISTS = 1
    LAST_RESORT = 2
    POSITIONS = 3
    SILENCE = 4


class SpeechActs(
    Protocol,
    shared="replies",
    shallow="members justified _audiences",
    nested="holders",
):
    """`speech-acts`: any number of agents assert, question, challenge, justify and retract."""

    name = "speech-acts"
    verdicts = ("agreement", "no-agreement")
    Settings = GroundSettings
    logic = "defeasible"
    terms, enquiry = explaining.TERMS, explaining.enquiry
    opens_on_demand = "opendialogue"
    tolerates_loss = True
    # Nothing can be said until every invitee has replied, so these settle who takes part.
    reliable_acts = ("opendialogue", *RSVP)
    replies = {  # noqa: RUF012
        "opendialogue": (*RSVP, "assert", "retract", "justify", "closedialogue"),
        **dict.fromkeys(("assert", "accept", "justify"), RESPONSES),
        "question": ("justify",),
        "challenge": (*RESPONSES, "justify"),
        **dict.fromkeys((*RSVP, "retract", "closedialogue"), ()),
    }
    turns = Turns.model_construct(backtracking=True, take_turns=False, moves_per_turn="unlimited")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.topic = read_literal(setup.topic, edition=setup.edition)
        self.opener = setup.participants[0]
        """The agent that opens and closes the dialogue."""
        self.opened = False
        """Whether the opener has sent its invitation."""
        self.members = dict.fromkeys(setup.participants)
        """The participants who have not refused."""
        self.awaited = dict.fromkeys(setup.participants[1:])
        """The invitees who have yet to reply."""
        self.holders: dict[str, dict[str, int]] = {}
        """For each claim and ground ever stated: who is committed to it now, and by which move."""
        self.claims: list[str] = []
        """Every claim so far, retracted or not."""
        self.grounds = GrowingIndex()
        """Every ground so far, retracted or not."""
        self.justified: dict[str, None] = {}
        """The literals that some one `justify` has derived."""
        self.ground: CommonGround = setup.settings.ground
        """The common ground: the strict knowledge, and how arguments are compared."""
        self.asked: dict[str, None] = {}
        """The patterns that anyone has asked about."""
        if setup.edition > 1 and not setup.as_published:
            opening = (*self.replies["opendialogue"], "ask", "advertise")
            self.replies = {**self.replies, "opendialogue": opening, "ask": (), "advertise": ()}
        self._scope: Scope | None = None
        self._unscoped: list[str] = []
        self._audiences: dict[str, tuple[str, ...]] = {}

    @property
    def scope(self) -> Scope:
        """What bears on the topic. It is worked out on demand, as most agents never ask."""
        if self._scope is None:
            self._scope = Scope([self.grounds], self.ground, Budget(self.setup.limits))
            self._scope.extend([self.topic, *self.asked])
        elif self._unscoped:
            self._scope.update([item for item in self._unscoped if isinstance(item, Belief)])
            self._scope.extend(item for item in self._unscoped if not isinstance(item, Belief))
        self._unscoped.clear()
        return self._scope

    def objection(self, turns: Turns) -> str | None:
        if turns.take_turns is not False or not turns.backtracking or turns.exactly:
            return "agents speak when they choose to, and may answer any earlier move"
        return None

    def read(self, act: str, content: object) -> Any:
        limits, edition = self.setup.limits, self.setup.edition
        if act == "justify":
            return read_grounds(content, limits, edition)
        if act in ("ask", "advertise"):
            return read_patterns(act, content, limits, edition)
        if act in ("accept", "retract"):
            return read_commitment(act, content, limits, edition)
        if act in ("assert", "question", "challenge"):
            return read_claim(act, content, limits, edition)
        if act == "opendialogue":
            return self.topic if content is None else read_claim(act, content, limits, edition)
        if content is not None:
            raise BadInput(f"`{act}` takes no content")
        return None

    def write(self, content: Any) -> JsonValue:
        if isinstance(content, Argument):
            return content.to_dict()
        if isinstance(content, Grounds | Patterns):
            return [str(belief) for belief in content]
        return content and str(content)

    def committed_to(self, item: str) -> dict[str, int]:
        """Who stands by an item, and since which move. A fact at any level vouches for its head."""
        found = dict(self.holders.get(item, {}))
        for belief in self.grounds.about(item):
            if belief.is_fact:
                found |= {
                    name: at for name, at in self.holders[belief].items() if name not in found
                }
        return found

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        """A response names the claimant as its one hearer, or by its target, or takes the first."""
        speaker, act, target, hearers = move.speaker, move.act, move.target, move.hearers
        self._check_standing(speaker, act)
        if act == "opendialogue":
            return target, hearers
        if act in RSVP:
            return target or 1, hearers or (self.opener,)
        if act not in RESPONSES:
            return target or 1, hearers or self._audience(speaker)
        named = hearers[0] if len(hearers) == 1 else None
        for claimant, number in self.committed_to(move.content).items():
            if claimant != speaker and named in (None, claimant) and target in (None, number):
                if act == "question":
                    return number, hearers or (claimant,)
                return number, self._audience(speaker) if named or not hearers else hearers
        whose = f"{named}'s store" if named else "another's store"
        since = f" through move {target}" if target else ""
        raise _broken(f"{act}.not-claimed", f"`{move.content}` is not in {whose}{since}")

    def check(self, move: Move) -> None:
        speaker, act, content = move.speaker, move.act, move.content
        if act in RSVP:
            due, whom = (self.opener,), "the opener alone"
        elif act == "question":
            due, whom = move.hearers[:1], "the claimant alone"
        else:
            due, whom = self._audience(speaker), "all the others who take part"
        if move.hearers != due and set(move.hearers) != set(due):
            raise _broken("hearers", f"`{act}` goes to {whom}")
        if act == "opendialogue" and content != self.topic:
            raise _broken("opendialogue.topic", f"this dialogue is about `{self.topic}`")
        if act == "assert" and self.commitments.holds(speaker, content):
            raise _broken("assert.repeated", f"`{content}` is already in the speaker's store")
        if act == "retract" and not self.commitments.holds(speaker, content):
            hint = "; a ground is retracted with its level" * (
                speaker in self.committed_to(content)
            )
            raise _broken("retract.not-held", f"`{content}` is not in the speaker's store{hint}")
        if act == "justify" and not self._justifies(speaker, content):
            also = "" if self.setup.as_published else ", and do not all bear on the topic"
            reason = f"these beliefs derive nothing that the speaker is committed to{also}"
            raise _broken("justify.unrelated", reason)

    def apply(self, move: Move) -> Effect | None:
        speaker, act, content = move.speaker, move.act, move.content
        self._infer(move)
        if act == "retract":
            del self.holders[content][speaker]
            return Effect(retracts=(content,))
        if act in RSVP:
            self.awaited.pop(speaker, None)
            if act == "refusedialogue":
                del self.members[speaker]
                self._audiences.clear()
                self.finished = len(self.members) < 2
        elif act == "closedialogue":
            self.finished = True
        elif act == "ask":
            self.asked |= dict.fromkeys(content)
            self._unscoped += content
        elif act == "justify":
            self.justified |= dict.fromkeys(
                _conclusions(content, self.ground, self.setup.limits.steps)
            )
        items = stated_in(move)
        new: list[Belief] = []
        for item in items:
            if item not in self.holders:
                self.holders[item] = {}
                if isinstance(item, Belief):
                    new.append(item)
                else:
                    self.claims.append(item)
            self.holders[item].setdefault(speaker, move.number)
        if new:
            self._unscoped += self.grounds.extend(new)
        return Effect(items)

    def skip_to(self, number: int) -> None:
        """Infer from the count of moves that all have replied, as only the opener hears them."""
        self.opened = True
        if number > len(self.participants):
            self.awaited.clear()

    def floor_offers(self, shuffle: Shuffle = iter) -> Iterator[FloorOffer]:
        """The opener resumes once all have replied (section III.B), and speaks last of all."""
        manager, turn = self.turn_manager, self.turn_manager.turn + 1
        if manager.moves == len(self.participants) and not self.awaited:
            yield FloorOffer(self.opener, turn)
        yield from super().floor_offers(shuffle)
        if not self.opened:
            return
        if not (self.setup.as_published or self.awaited):
            offers = [offer for offer in super().floor_offers() if offer.turn == turn]
            for round in Round.LISTS, Round.LAST_RESORT, Round.POSITIONS:
                yield from (offer._replace(round=round.value) for offer in offers)
        yield FloorOffer(self.opener, turn, Round.SILENCE.value, silence=True)

    def may_speak(self, participant: str) -> bool:
        return participant in (self.awaited if self.opened and self.awaited else self.members)

    def heard_as(self, move: Move, hearer: str) -> Move:
        if move.act == "challenge" and hearer != self.turn_manager.speaker_of(move.target or 0):
            return move._replace(act="assert", content=complement(move.content))
        return move

    def given(self) -> Iterable[str]:
        return self.ground.strict

    def beliefs_in(self, move: Move) -> Iterable[Belief]:
        return [item for item in stated_in(move) if isinstance(item, Belief)]

    def claims_in(self, move: Move) -> Iterable[str]:
        return stated_in(move)

    def argument_in(self, move: Move, target: Move | None) -> tuple[str, Sequence[str]] | None:
        if move.act == "justify" and target and target.act in ("question", "challenge"):
            return target.content, move.content
        return None

    def outcome(self) -> Outcome:
        sides = {side: self.holders.get(side, {}) for side in (self.topic, complement(self.topic))}
        members = self.members if self.opened else None
        return outcome_of(sides, self.participants, members, self.standing())

    def trees(self) -> tuple[Tree, ...]:
        """The trees of both sides, since the grounds of a withdrawn claim stay on record."""
        public = self.standing()
        return (*public.trees(self.topic), *public.trees(complement(self.topic)))

    def forest(self) -> tuple[Tree, ...]:
        public = self.standing()
        return (*public.forest(self.topic), *public.forest(complement(self.topic)))

    def reasoner(self, *beliefs: Index, is_whole: bool = True) -> Reasoner:
        """A reasoner over these beliefs, on the dialogue's common ground."""
        limits = self.setup.limits
        return Reasoner(beliefs, self.ground, limits, self.topic, self.setup.edition == 1, is_whole)

    def standing(self) -> Reasoner:
        """The grounds that someone is still committed to."""
        return self.reasoner(Index(ground for ground in self.grounds if self.holders[ground]))

    def explain(self, outcome: Outcome, words: Narrator) -> Iterable[str]:
        record = explaining.Dossier(
            self.topic,
            self.participants,
            list(self.members) if self.opened else [],
            self.holders,
            self.grounds,
            self.standing(),
            self.ground,
            self.setup.limits,
        )
        return explaining.explain(record, outcome, words)

    def says_something(self, move: Move) -> bool:
        """A refusal to take part is worth showing."""
        return move.act not in ("acceptdialogue", "closedialogue")

    def is_closing(self, move: Move) -> bool:
        return move.act in ("refusedialogue", "closedialogue")

    def position(self, moves: Sequence[Move]) -> Hashable:
        stores = frozenset((item, name) for item, names in self.holders.items() for name in names)
        leave_no_mark = ("question", "challenge", "ask", "advertise")
        asked = frozenset((m.speaker, m.act, m.content) for m in moves if m.act in leave_no_mark)
        present = self.opened, self.finished, frozenset(self.members), frozenset(self.awaited)
        return stores, asked, frozenset(self.justified), present

    def _infer(self, move: Move) -> None:
        """An invitee learns who refused from the first move that goes to all who did not."""
        self.skip_to(move.number + (move.act in RSVP))
        if len(move.hearers) + 1 < len(self.members) and move.act not in (*RSVP, "question"):
            present = {move.speaker, *move.hearers}
            self.members = {name: None for name in self.members if name in present}
            self._audiences.clear()

    def _check_standing(self, speaker: str, act: str) -> None:
        if not self.opened:
            if act != "opendialogue":
                raise _broken("not-open", "the first move is `opendialogue`")
        elif act == "opendialogue":
            raise _broken("opendialogue.repeated", "the dialogue is already open")
        elif speaker not in self.members:
            raise _broken("refused", f"{speaker} has refused to take part")
        elif act in RSVP:
            if speaker not in self.awaited:
                raise _broken("not-invited", f"{speaker} has no invitation to answer")
        elif act == "closedialogue":
            if speaker != self.opener:
                raise _broken("closedialogue.not-opener", f"only {self.opener} may close it")
        elif self.awaited:
            reason = f"{next(iter(self.awaited))} has yet to answer the invitation"
            raise _broken("awaiting-replies", reason)

    def _justifies(self, speaker: str, grounds: Grounds) -> bool:
        conclusions = _conclusions(grounds, self.ground, self.setup.limits.steps)
        if any(speaker in self.committed_to(literal) for literal in conclusions):
            return True
        return not self.setup.as_published and len(self.scope.among(grounds)) == len(grounds)

    def _audience(self, speaker: str) -> tuple[str, ...]:
        if speaker not in self._audiences:
            self._audiences[speaker] = tuple(name for name in self.members if name != speaker)
        return self._audiences[speaker]


def stated_in(move: Move) -> Sequence[str]:
    """What a move commits its speaker to, and so what its hearers gain."""
    if move.act == "justify":
        return move.content
    if move.act == "challenge":
        return (complement(move.content),)
    return (move.content,) if move.act in ("assert", "accept") else ()


@lru_cache(maxsize=256)
def _conclusions(grounds: Grounds, ground: CommonGround, steps: int) -> tuple[str, ...]:
    """Every hearer of a `justify` asks this."""
    return tuple(Reasoner([Index(grounds)], ground, Limits(steps=steps)).conclusions())


def _broken(rule: str, reason: str) -> IllegalMove:
    return IllegalMove(f"speech-acts.{rule}", reason)
