"""Persuasion: the protocol P′ of section 4.3, and its two extensions in section 5.3."""

from typing import ClassVar

from ..logic.classical import Formula
from ..moves import Move
from .atomic import K, know
from .explaining import explain_persuasion
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U


class Persuasion(Game):
    """The hearer either examines p or argues for ¬p. The ban on repetition stops it there."""

    name = "persuasion"
    verdicts = ("accepted", "rejected", "no-agreement", "cannot-start")
    explain = explain_persuasion

    @forkable
    def steps(self) -> Steps[None]:
        opening = yield [know(self.opener, self.subject), Cue(self.opener, "assert", U)]
        if opening.content is not U:
            yield self.argue(opening)

    @forkable
    def argue(self, opening: Move) -> Steps[None]:
        """The steps that follow the opener's first move."""
        yield K(self, opening, rebut=True)

    def who_won(self) -> str:
        verdict, _, claim = self.verdict()
        return self.opener if (verdict, claim) == ("accepted", self.subject) else self.partner

    def verdict(self) -> tuple[str, str, Formula | None]:
        if self.declined:
            return "cannot-start", f"{self.declined} declines to claim that {self.subject}.", None
        return super().verdict()


class ExtendedPersuasion(Persuasion):
    """eP: p is argued out, and if it is rejected the hearer may go on to ¬p."""

    name = "extended-persuasion"
    after_rejection = "no-agreement"
    nests: ClassVar[bool] = False
    """Whether a ground may be met with a claim of its negation."""

    @forkable
    def argue(self, opening: Move) -> Steps[None]:
        accepted = yield K(self, opening, nest=self.nests)
        if not accepted:
            second = yield [know(self.partner, ~self.subject), None]
            if second:
                yield K(self, second, nest=self.nests)


class NestedPersuasion(ExtendedPersuasion):
    """AK-embedded: as eP, and a ground may be met with a K dialogue for its negation."""

    name = "nested-persuasion"
    nests = True
