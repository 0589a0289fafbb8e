"""Who first made each belief public."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...protocols import Move, Outcome, Protocol
from ...protocols.logic import logic_named
from ...protocols.moves import shown
from ...protocols.reply_trees import MARKS, without_failures


class Disclosure(NamedTuple):
    """The first uttering of a belief."""

    belief: str
    """The belief, in canonical text."""
    speaker: str
    """Who uttered it first."""
    number: int
    """The move that first uttered it."""


class Disclosures:
    """The first disclosure of each belief in one dialogue.

    Opening a rule discloses it without its level. Giving the level later is no new belief.
    """

    def __init__(self, state: Protocol, moves: Iterable[Move] = ()) -> None:
        self.state, self.logic = state, logic_named(state.logic)
        self._has_reply_tree = state.marks == MARKS
        self._first: dict[str, Disclosure] = {}
        self._any_level: dict[str, Disclosure] = {}
        self._inside: dict[str, list[str]] = {}
        for move in moves:
            self.add(move)

    def add(self, move: Move) -> list[str]:
        """Take in a move, and return the beliefs that it is the first to disclose."""
        new: list[str] = []
        beliefs = list(map(str, self.state.beliefs_in(move)))
        if beliefs and not isinstance(move.content, str) and not hasattr(move.content, "support"):
            self._inside[shown(move.content)] = beliefs
        if beliefs and self._has_reply_tree:
            self._inside[str(move)] = beliefs
        for belief in sorted(set(beliefs).difference(self._first)):
            bare = self.logic.statement(belief)
            if bare == belief and bare in self._any_level:
                continue
            # A fact that was claimed without evidence is disclosed only when that is given.
            opened = self._first.get(bare) if self.logic.rule_parts(bare)[1] else None
            if opened and opened.speaker == move.speaker:
                disclosure = self._first.pop(bare)._replace(belief=belief)
            else:
                disclosure = Disclosure(belief, move.speaker, move.number)
                new.append(belief)
            self._first[belief] = disclosure
            self._any_level.setdefault(bare, disclosure)
        return new

    def of(self, belief: str) -> Disclosure | None:
        """The disclosure of a belief. Where either was written without a level, any will do."""
        bare = self.logic.statement(belief)
        if found := self._first.get(belief) or self._first.get(bare):
            return found
        found = self._any_level.get(belief)
        return found and self._first.get(found.belief, found)

    def inside(self, content: object) -> Sequence[str]:
        """The beliefs that an argument, or other content that holds several, is made of."""
        argument = self.logic.argument(content)
        return argument.support if argument else self._inside.get(shown(content), ())

    def behind(self, outcome: Outcome) -> list[Disclosure]:
        """The disclosures that the outcome's arguments and deciding trees are built from."""
        rows = (row for tree in outcome.trees for row in without_failures(tree))
        return sorted({*self.used_in([*outcome.arguments, *(r.content for r in rows)])}, key=_when)

    def used_in(self, contents: Iterable[object]) -> Iterator[Disclosure]:
        """The disclosures of the beliefs that these contents are, or are made of."""
        beliefs = {
            belief: None for item in contents for belief in self.inside(item) or [shown(item)]
        }
        return filter(None, map(self.of, beliefs))

    def __iter__(self) -> Iterator[Disclosure]:
        return iter(sorted(self._first.values(), key=_when))


def _when(disclosure: Disclosure) -> tuple[int, str]:
    return disclosure.number, disclosure.belief
