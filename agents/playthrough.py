"""A run that goes one move at a time, with no event loop, and that can be forked."""

import typing
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from inspect import isawaitable
from itertools import islice
from random import Random
from typing import Any, Self

from ..protocols import AgentFailed, BadInput, Dialogue, IllegalMove, LimitReached, Move, Outcome
from ..protocols.dialogue import check_speaker
from ..protocols.outcomes import stopped_by
from .family import Offer
from .messages import Floor, Say
from .seat import Role, Seat
from .view import View
from .waiting import Waiter

_ANY_ORDER = Random(0)


class Start(typing.NamedTuple):
    """What a playthrough starts from."""

    dialogue: Dialogue
    """The referee's copy."""
    roles: dict[str, Role]
    script: tuple[Move, ...] | None = None


class Playable(typing.Protocol):
    """A scenario, as far as a playthrough needs one."""

    def start(self) -> Start: ...


class Playthrough:
    """One dialogue, with every agent's seat, that moves only when it is told to.

    Stepping it to the end makes the moves that `simulate` makes.
    """

    def __init__(self, scenario: Playable) -> None:
        if not hasattr(scenario, "start"):
            raise BadInput(f"expected a Scenario, not {type(scenario).__name__}")
        self.dialogue, self._roles, self._script = scenario.start()
        first = next(iter(self._roles.values()))
        self._family, self._limits = first.family, first.setup.limits
        self._moves: list[Move] = []
        self._tries = 0
        self.limit: LimitReached | None = None
        """The limit that has cut the dialogue off, if any has."""
        self._seats: dict[str, Seat] = {}
        self._owned: set[str] = set()
        """The seats that no other playthrough holds. The rest are forked when they are needed."""
        self._inboxes: dict[str, list[Move]] = {name: [] for name in self._roles}
        self._told = dict.fromkeys(self._roles, 0)
        self._waiter = Waiter()
        # The offers come from a generator, which cannot be copied. A fork starts one from these.
        self._draws = Random(f"{first.seed} floor").getstate()
        self._passes = 0
        self._round: tuple[Random, Iterator[Offer], Offer | None] | None = None

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far."""
        return tuple(self._moves)

    @property
    def state(self) -> Any:
        """The protocol's public state."""
        return self.dialogue.state

    @property
    def speaker(self) -> str | None:
        """Who is offered the floor. None once the dialogue is over."""
        return offer[0] if (offer := self._offer()) else None

    @property
    def finished(self) -> bool:
        """Whether nothing more will be said."""
        return self._offer() is None

    @property
    def outcome(self) -> Outcome:
        """The outcome, were the dialogue to end now. It is `cut-off` if a limit has stopped it."""
        if self.limit:
            return stopped_by(self.limit)
        if self.finished:
            return self.dialogue.conclude(scripted=self._script is not None)
        return self.dialogue.outcome()

    @property
    def view(self) -> View:
        """What the speaker's strategy would be given."""
        return self._offered(self._open_offer()).view

    def options(self) -> list[Move]:
        """The legal moves that the speaker can build. With none, it can only pass."""
        return self._options(offer) if (offer := self._offer()) else []

    def play(self, move: Move | None) -> Move | None:
        """Make a move, or pass with None. An illegal one raises `IllegalMove` and changes nothing.

        If the move is not the speaker's, those who come before its maker pass.
        """
        speaker, turn, *_ = self._open_offer()
        if move is None:
            return self._pass()
        if not isinstance(typing.cast(object, move), Move):
            raise BadInput(f"expected a Move or None, not {type(move).__name__}")
        if move.speaker == speaker and not move.turn:
            move = move._replace(turn=turn)
        try:
            move = self.dialogue.check(move)
            self.seat(move.speaker).mind.vet(move)
            self._script = None
            self.pass_to(move.speaker, move.turn or 0)
            self._count()
            return self.extend([move])
        except LimitReached as limit:
            self.limit = limit
            return None

    def step(self) -> Move | None:
        """Let the speaker's strategy, or the script, make one move. None if the speaker passes."""
        offer, move = self._open_offer(), None
        try:
            if self._script is not None:
                self._count()
                return self.extend([self.dialogue.check(self._script[len(self._moves)])])
            chosen = self._chosen(offer)
            move = self.extend([chosen]) if chosen else self._pass()
            for name in self._roles if self.finished else ():
                self._ask(self.seat(name), ended=True)
        except LimitReached as limit:
            self.limit = limit
        return move

    def fork(self, seed: int | None = None) -> Self:
        """A copy that goes on by itself. With a `seed`, its random choices from here on are new."""
        try:
            seats = {name: self._seats[name].fork() for name in self._owned}
        except TypeError as error:
            reason = f"a fork copies each strategy, so give yours a `__deepcopy__`: {error}"
            raise BadInput(reason) from error
        other = self.branch()
        other._seats |= seats
        self._owned, other._owned = {*seats}, {*seats}
        if seed is not None:
            other._draws = Random(f"{seed} floor").getstate()
            # Whoever has the floor keeps it.
            if self._script is None and (offer := self._offer()):
                other._passes = 0
                other.pass_to(*offer)
            for name in self._roles:
                other.seat(name).view.rng = Random(f"{seed} agent {name}")
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def __repr__(self) -> str:
        now = f"{self.speaker} to move" if self.speaker else self.outcome.verdict
        return f"<Playthrough of {self.state.name}: {len(self._moves)} moves, {now}>"

    # The rest serves searches, such as the explorer's.

    def branch(self) -> Self:
        """A fork that copies a seat only when it is needed. Views taken before it go stale."""
        other = copy(self)
        other.dialogue, other._moves = self.dialogue.fork(), self._moves.copy()
        other._inboxes = {name: inbox.copy() for name, inbox in self._inboxes.items()}
        other._seats, other._told, other._round = self._seats.copy(), self._told.copy(), None
        other._owned, self._owned = set[str](), set[str]()
        return other

    def draws(self) -> object:
        """The state of every source of chance. It stays equal for as long as nothing is drawn."""
        floor = self._round[0].getstate() if self._round else self._draws
        return floor, [self.seat(name).view.rng.getstate() for name in self._roles]

    def seat(self, name: str) -> Seat:
        """An agent's seat, once it has taken in all that was delivered to it."""
        if name not in self._owned:
            shared = self._seats.get(name)
            self._seats[name] = shared.fork() if shared else Seat(self._roles[name])
            self._owned.add(name)
        seat, inbox, self._inboxes[name] = self._seats[name], self._inboxes[name], []
        for move in inbox:
            seat.dialogue.hear(move)
        return seat

    def extend(self, moves: Iterable[Move]) -> Move | None:
        """Apply and deliver moves that have passed the referee's check. Return the last."""
        move = None
        for move in map(self.dialogue.apply, moves):
            self.deliver(move, self.dialogue.deliveries(move))
        return move

    def deliver(self, move: Move, deliveries: Iterable[tuple[str, Move]]) -> None:
        """Record a move that has been applied, and start the next round of offers."""
        self._moves.append(move)
        for name, heard in deliveries:
            self._inboxes[name].append(heard)
            self._told[name] += heard is move
        if self._round:
            self._draws = self._round[0].getstate()
        self._round, self._passes = None, 0

    def pass_to(self, speaker: str, turn: int, *round_: int) -> None:
        """Have everyone pass until this offer comes, or until none is left."""
        wanted = (speaker, turn, *round_)
        while (offer := self._offer()) and offer[: len(wanted)] != wanted:
            self._next_offer()

    def all_options(self, silence: bool) -> list[Move]:
        """Those of everyone who may be offered the floor, before or after all have passed."""
        offers = sorted({*self._family.offers(self.dialogue, _ANY_ORDER)})
        chosen = [offer for offer in offers if bool(offer.silence or offer.lull) == silence]
        return [move for offer in chosen for move in self._options(offer)]

    def _offer(self) -> Offer | None:
        if self.limit or self.state.finished:
            return None
        if self._script is not None:
            if len(self._moves) == len(self._script):
                return None
            due = self._script[len(self._moves)]
            return Offer(due.speaker, due.turn or self.dialogue.turn_manager.turn_for(due))
        if self._round is None:
            (rng := Random(0)).setstate(self._draws)
            offers = islice(self._family.offers(self.dialogue, rng), self._passes, None)
            self._round = rng, offers, next(offers, None)
        return self._round[2]

    def _open_offer(self) -> Offer:
        if (offer := self._offer()) is None:
            raise IllegalMove("dialogue.ended", "the dialogue has already ended")
        return offer

    def _next_offer(self) -> None:
        assert self._round is not None
        rng, offers, _ = self._round
        self._round, self._passes = (rng, offers, next(offers, None)), self._passes + 1

    def _pass(self) -> None:
        self._script = None
        speaker = self._open_offer()[0]
        self._next_offer()
        if self.finished and not self.state.ends_in_silence:
            self._round, self._passes = None, self._passes - 1
            raise AgentFailed(speaker, self._number, "it made no move where one was needed")

    @property
    def _number(self) -> int:
        return self.dialogue.turn_manager.moves + 1

    def _offered(self, offer: Offer) -> Seat:
        seat = self.seat(offer[0])
        seat.offer(Floor(seat.role.dialogue, self._number, offer.turn, offer.silence, offer.lull))
        return seat

    def _options(self, offer: Offer) -> list[Move]:
        seat = self._offered(offer)
        moves = seat.view.options()
        if self._told[offer[0]] == len(self._moves):
            return moves  # It has heard everything, so it has checked them against the same state.
        legal: list[Move] = []
        for move in moves:
            with suppress(IllegalMove):
                legal.append(self.dialogue.check(seat.readdressed(move)))
        return legal

    def _count(self) -> None:
        """A refused move counts too, so that no agent can try for ever."""
        self._tries += 1
        if self._tries > self._limits.moves:
            raise LimitReached("moves", self._limits.moves)

    def _chosen(self, offer: Offer) -> Move | None:
        """The speaker's move, checked. One that has missed moves may try again."""
        (speaker, turn, *_), seat = offer, self._offered(offer)
        while move := self._ask(seat):
            check_speaker(move, speaker)
            self._count()
            try:
                return self.dialogue.check(move._replace(turn=turn))
            except IllegalMove as refusal:
                if self._told[speaker] == len(self._moves):
                    raise
                seat.refuse(refusal.rule)
        return None

    def _ask(self, seat: Seat, ended: bool = False) -> Move | None:
        try:
            call = getattr(seat.strategy, "ended", None) if ended else seat.strategy
            move = None if call is None else call(seat.view)
            move = self._waiter.result_of(move) if isawaitable(move) else move
            reply = seat.say(None if ended else move)
        except (IllegalMove, LimitReached):
            raise
        except Exception as error:
            reason = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise AgentFailed(seat.role.name, self._number, reason) from error
        return reply.move if isinstance(reply, Say) else None
