"""A protocol under which only the referee can tell that a move is illegal."""

from argusim.protocols import IllegalMove, Protocol


class Whispers(Protocol):
    """Once anything has been whispered, only `hush` may be said aloud."""

    replies = {"say": ["say"], "whisper": ["say"]}  # noqa: RUF012
    secret = None

    def check(self, move):
        if self.secret and move.content != "hush":
            raise IllegalMove("whispers.hush", f"{self.secret} was whispered")

    def apply(self, move):
        self.secret = self.secret or move.content

    def heard_as(self, move, hearer):
        return move._replace(content=None)


def whisper(view):
    return None if view.state.moves else view.move("whisper", "hiv")
