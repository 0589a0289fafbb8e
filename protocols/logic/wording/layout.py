"""Content as the lines in which the terminal and notebooks show it."""

from collections.abc import Callable
from typing import cast

from ...explain.wording import Wording
from ...moves import shown


def laid_out(
    content: object, logic: Wording, caption: Callable[[str], str]
) -> list[tuple[str, str]]:
    """Content as a first line and those under it, each with the belief or other item it shows.

    An argument is its claim over its steps, in the order in which they build on one another.
    """
    steps, text = logic.steps(content), shown(content)
    if steps and not any(step.premises for step in steps):
        fact = next(iter(steps[0].beliefs), steps[0].claim)
        return [(fact, fact)]
    if steps:
        words: dict[str, str] = {}
        for step in reversed(steps):
            words |= dict.fromkeys(step.beliefs, "from")
            if step.rule:
                words[step.rule] = "by"
        return [(steps[0].claim, ""), *((f"{word} {item}", item) for item, word in words.items())]
    # A set of grounds is a tuple with a class of its own. A user's list or record is left whole.
    if isinstance(content, tuple) and type(cast(object, content)) is not tuple:
        items = cast(tuple[object, ...], content)
        if items and not hasattr(items, "_fields"):
            lines = [(str(item), str(item)) for item in items]
            return [("", ""), *lines] if len(lines) > 1 else [(text, lines[0][1])]
    return [(caption(text), text)]
