"""A run that goes one move at a time, with no event loop, and that can be forked."""

import typing
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from random import Random
from typing import Any, Self
from weakref import WeakSet

from ..protocols import AgentFailed, BadInput, Dialogue, IllegalMove, LimitReached, Move, Outcome
from .conduct import Conduct
from .family import Offer
from .messages import Floor, Heard, Opened, Pass, Refused
from .player import Player
from .seat import Seat
from .view import View

_ANY_ORDER = Random(0)


class Run(typing.Protocol):
    """The referee's side: a lone dialogue's `Conduct`, or what has several take turns."""

    @property
    def moves(self) -> Sequence[Move]: ...
    @property
    def current(self) -> Conduct: ...
    def due(self) -> Conduct | None: ...
    def standing(self) -> Outcome: ...
    def reseed(self, seed: int) -> None: ...
    def fork(self) -> Self: ...


class Start(typing.NamedTuple):
    """What a playthrough starts from."""

    run: Run
    players: Mapping[str, Player]

    def start(self) -> Self:
        return self


class Playable(typing.Protocol):
    """A scenario, as far as a playthrough needs one."""

    def start(self) -> Start: ...


class Playthrough:
    """A run, with every agent's seat, that moves only when it is told to.

    Stepping it to the end makes the moves that `simulate` makes.
    """

    def __init__(self, scenario: Playable) -> None:
        if not hasattr(scenario, "start"):
            raise BadInput(f"expected a Scenario, not {type(scenario).__name__}")
        self.run, players = scenario.start()
        """The referee's side, for those who build on this class."""
        self._players = dict(players)
        self._holders = {name: WeakSet([self]) for name in players}
        """Forks share a player until one of them needs it, and that one then takes a copy."""
        self._eager = {n for n, p in players.items() if not all(r.inline for r in p.roles.values())}
        """The players that the user's code may hold a part of, which a fork copies at once."""
        self._inboxes: dict[str, list[Opened | Heard]] = {name: [] for name in players}
        self.run.due()

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves so far."""
        return tuple(self.run.moves)

    @property
    def dialogue(self) -> Dialogue:
        """The referee's copy of the dialogue. In a society, that of the one whose turn it is."""
        return self.run.current.dialogue

    @property
    def state(self) -> Any:
        """The protocol's public state in that dialogue."""
        return self.dialogue.state

    @property
    def limit(self) -> LimitReached | None:
        """The limit that has cut that dialogue off, if any has."""
        return self.run.current.limit

    @property
    def speaker(self) -> str | None:
        """Who is offered the floor. None once the run is over."""
        return offer.speaker if (offer := self._offer()) else None

    @property
    def finished(self) -> bool:
        """Whether nothing more will be said."""
        return self._offer() is None

    @property
    def outcome(self) -> Outcome:
        """The outcome, were the run to end now. It is `cut-off` if a limit has stopped it."""
        self._offer()
        return self.run.standing()

    @property
    def view(self) -> View:
        """What the speaker's strategy would be given."""
        offer = self._open_offer()
        self._eager = self._eager | {offer.speaker}
        return self._offered(offer).view

    def options(self) -> list[Move]:
        """The legal moves that the speaker can build. With none, it can only pass."""
        return self._options(offer) if (offer := self._offer()) else []

    def play(self, move: Move | None) -> Move | None:
        """Make a move, or pass with None. An illegal one raises `IllegalMove` and changes nothing.

        If the move is not the speaker's, those who come before its maker pass.
        """
        offer, conduct = self._open_offer(), self.run.current
        if not isinstance(typing.cast(object, move), Move | None):
            raise BadInput(f"expected a Move or None, not {type(move).__name__}")
        if move and conduct.name and move.dialogue not in (None, conduct.name):
            reason = f"it is the turn of the dialogue {conduct.name}, not of {move.dialogue}"
            raise IllegalMove("society.elsewhere", reason)
        if move and move.speaker == offer.speaker and not move.turn:
            move = move._replace(turn=offer.turn)
        try:
            if move:
                move = conduct.dialogue.check(move)
                self.seat(move.speaker).mind.vet(move)
                conduct.script = None
                conduct.pass_to((move.speaker, move.turn or 0))
                conduct.budget.spend()
                move = conduct.make(move)
            else:
                conduct.script = None
                if conduct.question():
                    conduct.answer(Pass())
        except LimitReached as limit:
            move = conduct.stop(limit)
        self._offer()
        return move

    def step(self) -> Move | None:
        """Let the speaker's strategy, or the script, make one move. None if the speaker passes."""
        self._open_offer()
        move = self._advance(conduct := self.run.current)
        while not conduct.outcome and isinstance(conduct.asked, Refused):
            move = self._advance(conduct)
        self._offer()
        return move

    def fork(self, seed: int | None = None) -> Self:
        """A copy that goes on by itself. With a `seed`, its random choices from here on are new."""
        try:
            copies = {name: self._players[name].fork() for name in self._eager}
        except TypeError as error:
            reason = f"a fork copies each strategy, so give yours a `__deepcopy__`: {error}"
            raise BadInput(reason) from error
        other = self.branch()
        for name, player in copies.items():
            other._take(name, player)
        if seed is not None:
            other.run.reseed(seed)
            for name in self._players:
                other._player(name).reseed(seed)
        return other

    def __deepcopy__(self, memo: object) -> Self:
        return self.fork()

    def __repr__(self) -> str:
        now = f"{self.speaker} to move" if self.speaker else self.outcome.verdict
        return f"<Playthrough of {self.state.name}: {len(self.run.moves)} moves, {now}>"

    # The rest serves searches, such as the explorer's.

    def branch(self) -> Self:
        """A fork that copies a seat only when it is needed. Views taken before it go stale."""
        self._post()
        other = copy(self)
        other.run, other._players = self.run.fork(), self._players.copy()
        other._inboxes = {name: inbox.copy() for name, inbox in self._inboxes.items()}
        other._holders = self._holders.copy()
        for holders in self._holders.values():
            holders.add(other)
        return other

    def draws(self) -> object:
        """The state of every source of chance. It stays equal for as long as nothing is drawn."""
        conduct = self.run.current
        return conduct.draws(), [self.seat(name).view.rng.getstate() for name in conduct.seated]

    def seat(self, name: str) -> Seat:
        """An agent's seat, once it has taken in all that was delivered to it."""
        return self._player(name).seat(self.run.current.name)

    def extend(self, moves: Iterable[Move]) -> None:
        """Apply and deliver moves that have passed the referee's check."""
        for move in moves:
            self.run.current.make(move)

    def all_options(self, silence: bool) -> list[Move]:
        """Those of everyone who may be offered the floor, before or after all have passed."""
        offers = sorted({*self.run.current.family.offers(self.dialogue, _ANY_ORDER)})
        chosen = [offer for offer in offers if bool(offer.silence or offer.lull) == silence]
        return [move for offer in chosen for move in self._options(offer)]

    def _offer(self) -> Offer | None:
        """Go on until someone has a move to choose, or the script has one."""
        while conduct := self._due():
            try:
                question = conduct.question()
            except LimitReached as limit:
                conduct.stop(limit)
            else:
                if isinstance(question, Floor | Refused):
                    return conduct.offered
                if move := conduct.scripted:
                    turn = move.turn or conduct.dialogue.turn_manager.turn_for(move)
                    return Offer(move.speaker, turn)
                self._advance(conduct)
        return None

    def _due(self) -> Conduct | None:
        self._post()  # Before the turn passes to another dialogue.
        return self.run.due()

    def _open_offer(self) -> Offer:
        if (offer := self._offer()) is None:
            raise IllegalMove("dialogue.ended", "the dialogue has already ended")
        return offer

    def _advance(self, conduct: Conduct) -> Move | None:
        """Have the speaker's player reply to the question, or go on if there is none."""
        player = None
        try:
            if question := conduct.question():
                player = self._player(conduct.speaker)
                return conduct.answer(player.reply(question))
            return conduct.proceed()
        except (IllegalMove, AgentFailed, LimitReached) as fault:
            if isinstance(fault, AgentFailed) and player:
                fault.__cause__ = player.failure  # The referee was sent only a description.
            return conduct.stop(fault)

    def _post(self) -> None:
        conduct, inboxes = self.run.current, self._inboxes
        for name, notice in conduct.notices:
            inboxes[name].append(notice)
        conduct.notices.clear()

    def _take(self, name: str, player: Player) -> None:
        """Give up a shared player for a copy of it."""
        self._holders[name].remove(self)
        self._players[name], self._holders[name] = player, WeakSet([self])

    def _player(self, name: str) -> Player:
        self._post()
        if len(self._holders[name]) > 1:
            self._take(name, self._players[name].fork())
        player, inbox, self._inboxes[name] = self._players[name], self._inboxes[name], []
        for notice in inbox:
            player.tell(notice)
        return player

    def _offered(self, offer: Offer) -> Seat:
        seat, number = self.seat(offer.speaker), self.dialogue.turn_manager.moves + 1
        seat.offer(Floor(seat.role.dialogue, number, *offer[1:]))
        return seat

    def _options(self, offer: Offer) -> list[Move]:
        seat = self._offered(offer)
        moves = seat.view.options()
        if self.run.current.has_heard_all(offer.speaker):
            return moves  # It has checked them against the same state.
        legal: list[Move] = []
        for move in moves:
            with suppress(IllegalMove):
                legal.append(self.dialogue.check(seat.readdressed(move)))
        return legal
