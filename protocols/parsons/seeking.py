"""Information seeking: the protocol IS of section 4.1."""

from ..logic.classical import Formula
from .atomic import claim, respond
from .explaining import explain_seeking
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U


class InformationSeeking(Game):
    """`information-seeking`: the opener asks about the topic, and examines the answer."""

    name = "information-seeking"
    verdicts = ("accepted", "rejected", "unknown")
    undecided = "unknown"
    explain = explain_seeking

    @forkable
    def steps(self) -> Steps[None]:
        p = self.subject
        yield [Cue(self.opener, "question", p)]
        answer = yield [Cue(self.partner, "assert", content) for content in (p, ~p, U)]
        if answer.content is not U:
            yield respond(self, claim(self, answer), hasty=False)

    def verdict(self) -> tuple[str, str, Formula | None]:
        if self.declined:
            return "unknown", f"{self.declined} cannot say whether {self.subject}.", None
        return super().verdict()
