"""An agent that a playthrough calls, with no link or task between them."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import isawaitable
from random import Random

from ..protocols.forking import Forkable
from .agent import Agent
from .messages import Ended, Heard, Opened, Pass, Question, Recall, Reply
from .seat import Role, Seat
from .waiting import Waiter


class Player(Agent, Forkable, shared="roles failure waiter", shallow="hearsay _errors"):
    """It calls its strategy in the caller's thread, for as long as that takes."""

    def __init__(self, roles: Mapping[str | None, Role], waiter: Waiter) -> None:
        super().__init__(roles)
        self.waiter = waiter

    def tell(self, notice: Opened | Heard) -> None:
        if isinstance(notice, Heard):
            self.take_in(notice.move.dialogue, notice.move)
        else:
            self.open(notice)

    def seat(self, dialogue: str | None) -> Seat:
        """Raises what went wrong, if anything did, as it took in that dialogue."""
        if dialogue in self._errors:
            raise self._errors[dialogue]
        return self.seats[dialogue]

    def reply(self, asked: Question) -> Reply:
        try:
            seat = self.seat(asked.move.dialogue if isinstance(asked, Recall) else asked.dialogue)
            if seat.role.profile.command and isinstance(asked, Ended):
                return Pass()  # Its process was not started, so there is nobody to tell.
            call = seat.ask(asked)
            move = None if call is None else call(seat.view)
            return seat.say(self.waiter.result_of(move) if isawaitable(move) else move, asked)
        except (Exception, SystemExit) as error:
            return self._failed(error)

    def reseed(self, seed: int) -> None:
        for seat in self.seats.values():
            seat.view.rng = Random(f"{seed} agent {seat.role.name}")
        if len(self.seats) < len(self.roles):
            self.roles = {name: replace(role, seed=seed) for name, role in self.roles.items()}
