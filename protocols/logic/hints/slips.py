"""What the user wrote that is valid, but is unlikely to be what was meant."""

from typing import NamedTuple

from ...errors import Key


class Slip(NamedTuple):
    """A likely slip. It comes from private beliefs, so it is shown only to whoever wrote them."""

    reason: str
    """What seems wrong, and what may have been meant."""
    excerpt: str = ""
    """The canonical text of what is at fault, by which its line is found."""
    holder: int | None = None
    """The place of its theory among those that were checked. None is the common ground."""
    key: Key = ()
    """Where it stands in a scenario, if it is not among an agent's beliefs."""
    individual: str | None = None
    """A constant that no fact mentions. If a topic or a question does, this is no slip."""
    terms: tuple[str, ...] = ()
    """If a fact is at fault: the constants by which its cell in a table is found."""
