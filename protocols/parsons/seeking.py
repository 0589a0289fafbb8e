"""Information seeking: the protocol IS of section 4.1."""

from collections.abc import Iterator

from ..explain.narration import Narrator
from ..logic.classical import Formula
from ..outcomes import Outcome
from .atomic import respond
from .explaining import claims_told
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U


class InformationSeeking(Game):
    """`information-seeking`: the opener asks about the topic, and examines the answer."""

    name = "information-seeking"
    verdicts = ("accepted", "rejected", "unknown")
    undecided = "unknown"

    @forkable
    def steps(self) -> Steps[None]:
        p = self.subject
        yield [Cue(self.opener, "question", p)]
        answer = yield [Cue(self.partner, "assert", content) for content in (p, ~p, U)]
        if answer.content is not U:
            yield respond(self, self.proof.add_claim(answer, None, "claim"), hasty=False)

    def verdict(self) -> tuple[str, str, Formula | None]:
        if self.finished and not self.proof.assertions:
            return "unknown", f"{self.partner} cannot say whether {self.subject}.", None
        return super().verdict()

    def explain(self, outcome: Outcome, words: Narrator) -> Iterator[str]:
        asker, other = self.participants
        if outcome.verdict == "accepted" and outcome.claim:
            reply, claim = words.answer(outcome.claim), words.clause(outcome.claim)
            yield f"{reply}The answer, which {asker} accepted, is that {claim}."
        else:
            why = f"{asker} rejected the answer" if outcome.claim else f"{other} could not say"
            yield f"It is still open whether {words.clause(self.subject)}: {why}."
        yield from claims_told(self.proof, words)
