"""Inquiry: the protocol I′ of section 4.2, in which two agents chain back from the topic."""

from collections.abc import Iterator

from ..explain.narration import Narrator
from ..logic.classical import Formula
from ..moves import Move
from ..outcomes import Outcome
from ..protocol import Setup
from .atomic import claim, respond
from .explaining import explain_inquiry
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U, formula_of
from .record import Assertion


class Inquiry(Game, shallow="goals"):
    """`inquiry`: the agents take turns to chain back from the topic until they have a proof."""

    name = "inquiry"
    verdicts = ("proved", "failed")
    undecided = "failed"

    def __init__(self, setup: Setup) -> None:
        self.goals: dict[Formula, Assertion | None] = {}
        """What a step may be about, the newest last, each with the step that called for it."""
        self._proved = False
        self._reason = "No proof has been agreed."
        super().__init__(setup)

    def explain(self, outcome: Outcome, words: Narrator) -> Iterator[str]:
        wanted = (goal for goal, step in self.goals.items() if step and goal.operator != "&")
        return explain_inquiry(self, (g for g in wanted if not self.follows(g)), outcome, words)

    @forkable
    def steps(self) -> Steps[None]:
        p, published = self.subject, self.setup.as_published
        yield [Cue(self.opener, "prove", p)]
        self._aim_at(p, None)
        speaker, passed = self.partner, False
        while not self.follows(p):
            move = yield [Cue(speaker, "assert", content, target=1) for content in (Formula, U)]
            if move.content is U:
                if published or passed:
                    who = "neither agent has a" if passed else f"{speaker} has no"
                    self._conclude(f"There is no proof of {p}: {who} step to add.")
                    return
            elif not (yield self._examine(move)):
                return
            speaker, passed = self.other(speaker), move.content is U
        for agent in (self.partner, self.opener):
            # One who accepted p itself as a step does not say so again.
            if not self.has_said(agent, "accept", p):
                move = yield [Cue(agent, act, p, target=1) for act in ("accept", "reject")]
                if move.act == "reject":
                    self._conclude(f"The agreed steps entail {p}, but {agent} rejected it.")
                    return
        self._conclude(f"Both agents accepted the proof of {p}.", True)

    def is_step(self, formula: Formula) -> bool:
        if formula in self.goals:
            # The paper's step 2 allows an implication only.
            return not self.setup.as_published or self.goals[formula] is not None
        return formula.operator == "->" and formula.parts[1] in self.goals

    def verdict(self) -> tuple[str, str, Formula | None]:
        if self._proved:
            return "proved", self._reason, self.subject
        return "failed", self._reason, None

    @forkable
    def _examine(self, move: Move) -> Steps[bool]:
        """Whether the inquiry goes on."""
        formula = formula_of(move.content)
        goal, called_for_by = self._goal_of(formula)
        step = claim(self, move, called_for_by, "step")
        yield respond(self, step)
        if self.verdict_on(step) == "accepted":
            if goal != formula:
                self._aim_at(formula.parts[0], step)
        elif self.setup.as_published or formula == self.subject:
            self._conclude(f"{step.hearer} rejected {step.speaker}'s step {formula}.")
            return False
        return True

    def _goal_of(self, step: Formula) -> tuple[Formula, Assertion | None]:
        goal = step if step in self.goals else step.parts[1]
        return goal, self.goals[goal]

    def _conclude(self, reason: str, proved: bool = False) -> None:
        self._reason, self._proved = reason, proved

    def _aim_at(self, goal: Formula, step: Assertion | None) -> None:
        if self.setup.as_published:
            self.goals = {goal: step}
            return
        goals = [goal]
        while goals:
            goal = goals.pop()
            self.goals.setdefault(goal, step)
            if goal.operator in ("&", "|"):
                goals += goal.parts
