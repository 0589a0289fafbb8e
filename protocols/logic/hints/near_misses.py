"""Names that may be misspelt."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, compress
from operator import not_
from string import ascii_lowercase

from ..syntax.literals import NAME, QUOTED, atom_of, is_variable, names_in, take_apart

_WORD = re.compile(rf"{QUOTED}|{NAME}")
_TERM = re.compile(rf"(?:(?<=\w\()|(?<=, )){NAME}(?=[,)])")
_ARGUMENT = rf'(?:{QUOTED}|[^\s,()"]+)'
_LONG_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]{3,40}(?![^\W\d_])")
_CAPITAL = r"[^\Wa-z0-9][^\s,()]*"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_JOINT = re.compile(r"[-_ '’](?<=[^\W\d].)|0(?<!.0)0*(?=[0-9]+$)", re.M)
"""What joins a word to the next, and the zeros before a number."""


class BeliefLines(Iterable[str]):
    """The beliefs in some texts, which hold one to a line and are quick to search."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)

    def __iter__(self) -> Iterator[str]:
        return (line for text in self.texts for line in text.split("\n") if line)


def near_miss(question: str, beliefs: Iterable[str]) -> str | None:
    """Say so if the question has a name that no belief uses, and one that they use is close."""
    texts = _texts(beliefs)
    variables = set(filter(is_variable, _TERM.findall(question)))
    for word in dict.fromkeys(_WORD.findall(question)):
        if word in variables or word.isdecimal() or any(_mentions(t, word) for t in texts):
            continue
        text = "\n".join(texts)
        names = sorted(set(_WORD.findall(re.sub(r" @\w+$", "", text, flags=re.M))))
        known = {name.strip('"').casefold(): name for name in names}
        close = get_close_matches(word.strip('"').casefold(), known, n=1)
        if close and word not in names:
            return f"no belief mentions `{word}`; did you mean `{known[close[0]]}`?"
    return None


def unknown_individual(question: str, beliefs: Iterable[str]) -> str | None:
    """Say so if no belief has an individual of the question, or only another spelling fits."""
    texts = _texts(beliefs)
    arguments = (pair for atom in names_in(question) for pair in enumerate(take_apart(atom)[1]))
    for place, term in arguments:
        here, anywhere = rf"\((?:{_ARGUMENT}, ){{{place}}}", "[( ]"
        if is_variable(term) or _stands(term, here, texts):
            continue
        # `1` may be known as a dose, while the patient in this place is `00001`.
        known = _stands(term, anywhere, texts)
        argument = re.compile(rf"{here if known else anywhere}({_ARGUMENT})(?=[,)])")
        others = {other for text in texts for other in argument.findall(text)}
        form = _form(term)
        twins = [other for other in others if _form(other) == form and not is_variable(other)]
        computed = term[0] in "-0123456789" and any(" = " in text for text in texts)
        if twins or not (known or computed):
            advice = f"; did you mean `{min(twins)}`?" if twins else ""
            return f"no belief mentions `{term}`{' in that place' * known}{advice}"
    return None


def _texts(beliefs: Iterable[str]) -> list[str]:
    return beliefs.texts if isinstance(beliefs, BeliefLines) else ["\n".join(beliefs)]


def _stands(term: str, after: str, texts: Iterable[str]) -> bool:
    return any(re.search(rf"{after}{re.escape(term)}[,)]", text) for text in texts)


def mentions(text: str, literal: str) -> bool:
    """Whether an atom in some canonical text fits this one. A bare name fits any arguments."""
    predicate, terms = take_apart(atom_of(literal))
    if not (terms and _mentions(text, predicate)):
        return _mentions(text, predicate)
    name = re.escape(predicate)
    # A constant fits itself or a variable, which is what no lower-case letter or digit begins.
    places = (_ARGUMENT if is_variable(t) else rf"(?:{re.escape(t)}|{_CAPITAL})" for t in terms)
    return bool(re.search(rf"{name}(?<![^\s(~{{]{name})\({', '.join(places)}\)", text))


def _mentions(text: str, word: str) -> bool:
    """Every run asks this of its topic, so it does not take the beliefs apart."""
    name, first = re.escape(word), text.find(word)
    whole = re.compile(rf"{name}(?<![^\s(~{{]{name})(?![^\s(),:}}])")
    return first >= 0 and bool(whole.search(text, first))


class Spellings:
    """Some names, searched for those that differ from another by a slip of the hand.

    This is stricter than `near_miss`, since many names that merely look alike are meant to differ.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def near(self, name: str) -> list[str]:
        """Those in another case, with other quotes or joints, or with one letter mistyped."""
        lowered = _lowered(name)
        forms = [lowered]
        for word in _LONG_WORD.finditer(lowered):
            like = {other for key in _keys(word[0]) for other in self._words.get(key, ())}
            before, after = lowered[: word.start()], lowered[word.end() :]
            forms += [before + other + after for other in sorted(like) if _mistyped(word[0], other)]
        found = (other for form in forms for other in self._plain.get(_JOINT.sub("", form), ()))
        return [other for other in found if other != name]

    def twins(self) -> list[list[str]]:
        """The groups of names that differ only in case, quotes or joints."""
        if not self._has_twins:
            return []
        return [names for names in self._plain.values() if len(names) > 1]

    def doubtful(self, used: Collection[str]) -> set[str]:
        """The names in each near pair that has one of `used`, and perhaps more.

        This is far quicker than asking about each.
        """
        # Narrowing the search costs more than it saves, if most of the names are used.
        ours = Spellings(used) if 2 * len(used) < len(self._names) else self
        keys, words = ours._words, set[str]()
        for word in self._long_words:
            for key in keys.keys() & _keys(word):
                if like := [
                    other for other in keys[key] if other != word and _mistyped(word, other)
                ]:
                    words.update([word, *like])
        found = set[str]()
        if self._has_twins:
            alike = compress(self._names, map(set(ours._forms).__contains__, self._forms))
            found.update(chain.from_iterable(Spellings(alike).twins()))
        if words:
            clear = map(words.isdisjoint, map(_LONG_WORD.findall, self._text.split("\n")))
            found.update(compress(self._names, map(not_, clear)))
        return found

    @cached_property
    def _has_twins(self) -> bool:
        return len(set(self._forms)) < len(self._names)

    @cached_property
    def _text(self) -> str:
        return _lowered("\n".join(self._names))

    @cached_property
    def _forms(self) -> list[str]:
        return _JOINT.sub("", self._text).split("\n")

    @cached_property
    def _plain(self) -> dict[str, list[str]]:
        plain: dict[str, list[str]] = {}
        for form, name in zip(self._forms, self._names, strict=False):
            plain.setdefault(form, []).append(name)
        return plain

    @cached_property
    def _long_words(self) -> set[str]:
        return set(_LONG_WORD.findall(self._text))

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        """Two words that are one slip apart share one of their keys."""
        words: dict[str, list[str]] = {}
        for word in self._long_words:
            for key in _keys(word):
                words.setdefault(key, []).append(word)
        return words


def short_names_like(name: str) -> list[str]:
    """The names of four letters that give this one if a letter is dropped."""
    if len(name) != 3 or not name.isalpha():
        return []
    return [name[:at] + letter + name[at:] for at in (1, 2, 3) for letter in ascii_lowercase]


def _form(name: str) -> str:
    return _JOINT.sub("", _lowered(name))


def _lowered(text: str) -> str:
    return (text if text.islower() else _HUMP.sub("_", text)).casefold().replace('"', "")


def _keys(word: str) -> set[str]:
    """It without any one letter but the first, and it with its first two letters in any order."""
    shortened = {word[:place] + word[place + 1 :] for place in range(1, len(word) + 1)}
    return shortened | {f"{min(word[:2])}{max(word[:2])} {word[2:]}"}


def _mistyped(one: str, other: str) -> bool:
    """Swaps apart, it spares short words, first letters and most endings: `cold`, `smoker`."""
    short, long = sorted((one, other), key=len)
    at = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    if short == long or (len(short) < len(long) < 5):
        return False
    if len(short) < len(long):
        return at < len(short) or long[-1] not in "dry" or long[-1] == long[-2]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    if swapped:
        return at > 0 or len(long) > 3  # `ast` and `sat` are both names of tests.
    return len(long) > 5 and short[at + 1 :] == long[at + 1 :] != ""
