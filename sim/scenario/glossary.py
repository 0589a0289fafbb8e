"""Plain words for atoms. An entry could betray a private belief, so it waits to be uttered."""

from collections.abc import Iterable, Mapping

from ...protocols import BadInput
from ...protocols.logic import Logic


def by_atom(glossary: Mapping[str, str], logic: Logic) -> dict[str, str]:
    """With each key as moves will spell it. A key that is no claim stays as typed."""
    spelt: dict[str, str] = {}
    for key, words in glossary.items():
        try:
            atom = str(logic.claim(key))
        except BadInput:
            atom = key
        if spelt.setdefault(atom, words) != words:
            raise BadInput(f"`{atom}` has two entries", key=(key,))
    return spelt


def entries_for(glossary: Mapping[str, str], texts: Iterable[str], logic: Logic) -> dict[str, str]:
    """The entries that these texts call for."""
    keys = {key for text in texts for key in (text, *logic.atoms(text))}
    return {key: words for key, words in glossary.items() if key and key in keys}
