"""The editions of the belief syntax. A log is read in the one that has its format's number.

1. `4.0` is another constant than `4`, `true` is an atom, and a fact may have variables.
2. A variable may occur only under `not`, and a premise may have the name of a variable.
   A date is text like any other, and `<` orders text.
3. The syntax that the manual describes.

Only readers know of editions. What they give means the same wherever it came from.
"""

LATEST = 3


def edition_in(context: object) -> int:
    """The edition that a context of validation names, if it names one."""
    return getattr(context, "edition", LATEST)
