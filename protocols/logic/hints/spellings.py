"""Names that differ only by a slip of the hand."""

import re
from collections.abc import Iterable
from functools import cached_property

_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]{3,40}(?![^\W\d_])")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_JOINT = re.compile(r"[-_ '’](?<=[^\W\d].)|0(?<!.0)0*(?=[0-9]+$)", re.M)
"""What joins a word to the next, and the zeros before a number."""


class Spellings:
    """An index of distinct names, which finds those that are spelt nearly like another."""

    def __init__(self, names: Iterable[str]) -> None:
        names = list(names)
        # Taking all the names as one text is several times as quick as taking each.
        self._text = _lowered("\n".join(names))
        forms = _JOINT.sub("", self._text).split("\n")
        self._by_form = dict(zip(forms, names, strict=False))
        self.twins: dict[str, list[str]] = {}
        """The names that differ only in case, quotes or joints, by the form that they share."""
        if len(self._by_form) < len(names):
            for form, name in zip(forms, names, strict=False):
                if name != self._by_form[form] or form in self.twins:
                    self.twins.setdefault(form, []).append(name)
        self._typos: dict[str, list[str]] = {}

    def near(self, name: str) -> list[str]:
        """The names that differ from this in case, quotes or joints, or by one mistyped letter."""
        lowered = _lowered(name)
        spellings = [lowered]
        for word in _WORD.finditer(lowered):
            for typo in self._typos_of(word[0]):
                spellings.append(lowered[: word.start()] + typo + lowered[word.end() :])
        found: list[str] = []
        for spelling in spellings:
            if (form := _JOINT.sub("", spelling)) in self._by_form:
                found += self.twins.get(form) or [self._by_form[form]]
        return [other for other in found if other != name]

    def _typos_of(self, word: str) -> list[str]:
        if word not in self._typos:
            alike = {other for key in _keys(word) for other in self._words.get(key, ())}
            self._typos[word] = sorted(other for other in alike if _is_typo(word, other))
        return self._typos[word]

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        """The words in the names, under each of their keys."""
        words: dict[str, list[str]] = {}
        for word in set(_WORD.findall(self._text)):
            for key in _keys(word):
                words.setdefault(key, []).append(word)
        return words


def plain_form(name: str) -> str:
    """A name without its case, its quotes and what joins its words."""
    return _JOINT.sub("", _lowered(name))


def edit_between(one: str, other: str) -> tuple[str, int] | None:
    """The one edit between two words, with its place: a letter `added`, `changed` or `swapped`."""
    if one == other or abs(len(one) - len(other)) > 1:
        return None
    short, long = sorted((one, other), key=len)
    at = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    ours, theirs = short[at:], long[at:]
    if ours == theirs[1:]:
        return ("added", at) if theirs[0].isalpha() else None
    if len(ours) != len(theirs) or not (ours[0] + theirs[0]).isalpha():
        return None
    if ours[1:] == theirs[1:]:
        return "changed", at
    return ("swapped", at) if ours == theirs[1::-1] + theirs[2:] else None


def _is_typo(one: str, other: str) -> bool:
    """Whether two words are one edit apart, and unlike a pair that is meant to differ."""
    long = max(one, other, key=len)
    match edit_between(one, other):
        case "swapped", at:  # `ast` and `sat` are both names of tests.
            return at > 0 or len(long) > 3
        case "added", at:  # `smoke` and `smoker` differ.
            is_ending = at == len(long) - 1 and long[-1] in "dry" and long[-1] != long[-2]
            return len(long) > 4 and not is_ending
        case "changed", at:  # So do `cold` and `colt`, and `employer` and `employee`.
            return len(long) > 5 and at < len(long) - 1
        case _:
            return False


def _lowered(text: str) -> str:
    return (text if text.islower() else _HUMP.sub("_", text)).casefold().replace('"', "")


def _keys(word: str) -> set[str]:
    """Keys that a word shares with each that is one edit away, unless that is to the initial."""
    shortened = {word[:place] + word[place + 1 :] for place in range(1, len(word) + 1)}
    return shortened | {f"{min(word[:2])}{max(word[:2])} {word[2:]}"}
