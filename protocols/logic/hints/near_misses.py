"""Names in a question that no belief has. Every run asks, so the beliefs are searched as text."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ..syntax.literals import NAME, QUOTED, atom_of, is_number, is_variable, names_in, take_apart
from .spellings import plain_form

_WORD = re.compile(rf"{QUOTED}|{NAME}")
_TERM = re.compile(rf"(?:(?<=\w\()|(?<=, )){NAME}(?=[,)])")
_ARGUMENT = rf'(?:{QUOTED}|[^\s,()"]+)'
_CAPITAL = r"[^\Wa-z0-9][^\s,()]*"


class BeliefLines(Iterable[str]):
    """The beliefs in some texts, which hold one to a line and are quick to search."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)

    def __iter__(self) -> Iterator[str]:
        return (line for text in self.texts for line in text.split("\n") if line)


def near_miss(question: str, beliefs: Iterable[str]) -> str | None:
    """A hint, if the question has a name that no belief uses, and one that they use is close."""
    texts = _texts(beliefs)
    variables = set(filter(is_variable, _TERM.findall(question)))
    for word in dict.fromkeys(_WORD.findall(question)):
        if word in variables or word.isdecimal() or any(_has_name(t, word) for t in texts):
            continue
        text = "\n".join(texts)
        names = sorted(set(_WORD.findall(re.sub(r" @\w+$", "", text, flags=re.M))))
        known = {name.strip('"').casefold(): name for name in names}
        close = get_close_matches(word.strip('"').casefold(), known, n=1)
        if close and word not in names:
            return f"no belief mentions `{word}`; did you mean `{known[close[0]]}`?"
    return None


def unknown_individual(question: str, beliefs: Iterable[str]) -> str | None:
    """A hint, if the question names an individual whom the beliefs lack or spell otherwise."""
    texts = _texts(beliefs)
    arguments = (pair for atom in names_in(question) for pair in enumerate(take_apart(atom)[1]))
    for place, term in arguments:
        here, anywhere = rf"\((?:{_ARGUMENT}, ){{{place}}}", "[( ]"
        if is_variable(term) or _is_argument(term, here, texts):
            continue
        # `1` may be known as a dose, while the patient in this place is `00001`.
        known = _is_argument(term, anywhere, texts)
        argument = re.compile(rf"{here if known else anywhere}({_ARGUMENT})(?=[,)])")
        others = {other for text in texts for other in argument.findall(text)}
        form = plain_form(term)
        twins = [other for other in others if plain_form(other) == form and not is_variable(other)]
        computed = is_number(term) and any(" = " in text for text in texts)
        if twins or not (known or computed):
            advice = f"; did you mean `{min(twins)}`?" if twins else ""
            return f"no belief mentions `{term}`{' in that place' * known}{advice}"
    return None


def _texts(beliefs: Iterable[str]) -> list[str]:
    return beliefs.texts if isinstance(beliefs, BeliefLines) else ["\n".join(beliefs)]


def _is_argument(term: str, after: str, texts: Iterable[str]) -> bool:
    """Whether a term is an argument somewhere, just after a match of this pattern."""
    return any(re.search(rf"{after}{re.escape(term)}[,)]", text) for text in texts)


def mentions(text: str, literal: str) -> bool:
    """Whether an atom in some canonical text fits this one. A bare name fits any arguments."""
    predicate, terms = take_apart(atom_of(literal))
    is_used = _has_name(text, predicate)
    if not (is_used and terms):
        return is_used
    name = re.escape(predicate)
    # A constant fits itself or a variable, which is what no lower-case letter or digit begins.
    places = (_ARGUMENT if is_variable(t) else rf"(?:{re.escape(t)}|{_CAPITAL})" for t in terms)
    return bool(re.search(rf"{name}(?<![^\s(~{{]{name})\({', '.join(places)}\)", text))


def _has_name(text: str, word: str) -> bool:
    """Whether some canonical text has this word as a whole name."""
    name, first = re.escape(word), text.find(word)
    whole = re.compile(rf"{name}(?<![^\s(~{{]{name})(?![^\s(),:}}])")
    return first >= 0 and bool(whole.search(text, first))
