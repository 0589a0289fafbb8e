"""Persuasion: the protocol P′ of section 4.3, and its two extensions in section 5.3."""

from collections.abc import Iterator
from typing import ClassVar

from ..explain.narration import Narrator
from ..logic.classical import Formula
from ..moves import Move
from ..outcomes import Outcome
from .atomic import K, know
from .explaining import agreement, claims_told
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U


class Persuasion(Game):
    """`persuasion`: the opener claims p, and the hearer either examines it or argues for ¬p."""

    name = "persuasion"
    verdicts = ("accepted", "rejected", "no-agreement", "cannot-start")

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
        if self.finished and not self.proof.assertions:
            return "cannot-start", f"{self.opener} declines to claim that {self.subject}.", None
        return super().verdict()

    def explain(self, outcome: Outcome, words: Narrator) -> Iterator[str]:
        """Say whether the opener got its way, which the verdict `accepted` does not."""
        opener, partner, topic = self.opener, self.partner, words.clause(self.subject)
        if outcome.verdict == "cannot-start":
            yield f"Nobody was persuaded that {topic}: {opener} declined to make that claim."
        elif self.who_won() == opener:
            result = agreement(self.subject, words)
            yield f"{result} The winner is {opener}, who persuaded {partner}."
        elif outcome.verdict == "accepted":
            result = f"{agreement(~self.subject, words)} The winner is {partner}"
            yield f"{result}: {opener} set out to argue the opposite, and was persuaded instead."
        else:
            result = f"There is no agreement on whether {topic}: {opener} did not persuade"
            yield f"{result} {partner}, who therefore counts as the winner."
        yield from claims_told(self.proof, words)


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
