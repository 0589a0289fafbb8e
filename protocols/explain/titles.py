"""Whether a title is a yes-or-no question about a claim, and not about its opposite."""

_AUXILIARIES = "am is are was were has have had can could may might must shall should will would"
_ENDINGS = {"do": ("",), "does": ("s", "es"), "did": ("d", "ed")}


def asks_whether(title: str, clause: str) -> bool:
    """Whether the title is the very words of the clause, turned into an English question."""
    asked, stated = _words(title), _words(clause)
    # A yes to "Should she not go?" can be taken either way.
    if not (asked and title.rstrip().endswith("?")) or "not" in asked:
        return False
    verb, *rest = asked
    if verb in _AUXILIARIES.split():
        forms = ([*rest[:place], verb, *rest[place:]] for place in range(1, len(rest) + 1))
    else:
        forms = (
            [*rest[:place], (rest[place] + ending).replace("haves", "has"), *rest[place + 1 :]]
            for ending in _ENDINGS.get(verb, ())
            for place in range(1, len(rest))
        )
    return len(rest) <= len(stated) <= len(asked) and stated in forms


def _words(text: str) -> list[str]:
    return text.casefold().replace("’", "'").rstrip("? ").split()
