"""Plain words for atoms. An entry could betray a private belief until its atom is uttered."""

from collections.abc import Iterable, Mapping

from ...protocols import BadInput, Move
from ...protocols.logic import Logic


def by_atom(glossary: Mapping[str, str], logic: Logic) -> dict[str, str]:
    """The glossary with each key spelt as moves will spell it."""
    spelt: dict[str, str] = {}
    for key, words in glossary.items():
        atom = logic.glossary_key(key, words)
        if spelt.setdefault(atom, words) != words:
            raise BadInput(f"`{atom}` has two entries", key=(key,))
    return spelt


def entries_for(glossary: Mapping[str, str], texts: Iterable[str], logic: Logic) -> dict[str, str]:
    """The entries that these texts call for. A pattern gives one for each of its instances."""
    found = (logic.entries(text, glossary) for text in texts if text)
    return {key: words for entries in found for key, words in entries.items()}


def uttered(move: Move, logic: Logic) -> list[str]:
    """The texts that a move makes public."""
    return [*logic.texts_in(move.content), *move.gained]
