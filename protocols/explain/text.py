"""Text as it is shown: users' own made safe, and counts with their nouns."""

import re

# Control characters, the marks that reorder or break a line, and what XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with an escape, such as `\\n`, for each character that could disturb a display."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(count: int, thing: str) -> str:
    """`1 move`, `2 moves`."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
