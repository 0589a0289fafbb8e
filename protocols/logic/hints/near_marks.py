"""Marks that all but match a belief."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from ..syntax.literals import (
    ARGUMENTS,
    NAME,
    NUMBER,
    QUOTATION,
    QUOTED,
    is_variable,
    put_together,
    take_apart,
    unquoted,
)
from ..syntax.values import quoted_constant
from .spellings import Spellings, edit_between

_WORD = re.compile(rf"{QUOTED}|{NUMBER}(?!\w)|{NAME}")
_ATOM = re.compile(rf"({QUOTED}|{NAME})(?:{ARGUMENTS})?")
_Test = Callable[[str], bool]
_Like = Callable[[str], set[str]]


def near_mark(mark: str, matches: _Test, beliefs: Sequence[str], is_marked: _Test) -> str | None:
    """A mark for the first unmarked belief that would match this one, but for its spelling.

    The two may differ in case, in quotes, by slips of the hand and in the number of arguments.
    """
    mark = re.sub(QUOTATION, lambda quoted: quoted_constant(unquoted(quoted[0])), mark)
    like = _likeness(set(_WORD.findall("\n".join(beliefs))))
    wanted = [(atom[0], like(atom[1])) for atom in _ATOM.finditer(mark)]
    for belief in beliefs:
        text, meant = belief, mark
        for ours, names in wanted:
            for theirs in _ATOM.finditer(belief) if any(name in belief for name in names) else ():
                if theirs[1] in names and (spelt := _exchanged(ours, theirs[0], like)):
                    text, meant = _with(text, theirs[0], spelt[0]), _with(meant, ours, spelt[1])
        if text != belief and not is_marked(belief) and matches(text):
            return meant
    return None


def _exchanged(ours: str, theirs: str, like: _Like) -> tuple[str, str] | None:
    """A belief's atom as a mark spells it, and the mark's as the belief does, if they are alike.

    They are if each argument of the shorter fits one of the longer, in order.
    """
    (name, terms), (their_name, their_terms) = _parts(ours), _parts(theirs)
    belief = ["x" if is_variable(term) else term for term in terms]
    mark = ["_"] * len(their_terms)
    at = there = 0
    while at < len(terms) and there < len(their_terms):
        term, other = terms[at], their_terms[there]
        spare = (len(terms) - at) - (len(their_terms) - there)
        if is_variable(term):
            belief[at], mark[there] = other, term
        elif other in like(term):
            mark[there] = other
        elif not is_variable(other):
            if not spare:
                return None
            at, there = at + (spare > 0), there + (spare < 0)
            continue
        at, there = at + 1, there + 1
    return put_together(name, belief), put_together(their_name, mark)


def _parts(atom: str) -> tuple[str, tuple[str, ...]]:
    return (atom, ()) if atom[0] == '"' else take_apart(atom)


def _with(text: str, old: str, new: str) -> str:
    return _ATOM.sub(lambda atom: new if atom[0] == old else atom[0], text)


def _likeness(words: set[str]) -> _Like:
    """For a word of a mark, the words of the beliefs that it may stand for."""
    spellings = Spellings(words)

    @cache
    def like(word: str) -> set[str]:
        # Short names that look alike are often meant to differ, but not if one occurs nowhere.
        others = () if word in words else words
        slips = (o for o in others if edit_between(word, o) and max(len(word), len(o)) > 2)
        return {word, *spellings.near(word), *slips}

    return like
