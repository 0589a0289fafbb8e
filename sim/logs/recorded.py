"""A stand-in for a user's protocol class, made from what a log says about it."""

from typing import Any, cast

from ...protocols.moves import Effect, Move
from ...protocols.protocol import Protocol, Setup


class Recorded(Protocol):
    """Lets the turn manager check a log whose own rules are code, which a log never loads.

    Its settings are the reply table and the logic's name. The reader tells it each move's effect.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.replies, self.logic = setup.settings
        self.next_effect = Effect()

    def read(self, act: str, content: object) -> Any:
        return tuple(cast(list[object], content)) if isinstance(content, list) else content

    def apply(self, move: Move) -> Effect:
        return self.next_effect
