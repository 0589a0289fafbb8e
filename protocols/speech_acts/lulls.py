"""The rounds that follow one in which everyone has passed. Each allows more to be said."""

from enum import IntEnum


class Lull(IntEnum):
    COMPLETE = 1
    QUESTION = 2
    ADVERTISE = 3
    SHORT_LIST = 4
    """A list of one answer. In each round after this, a list may be twice as long."""
    ANY_LIST = 24
    """Then the same rounds are held again, for the questions that the lists have raised."""
    LAST = 49
