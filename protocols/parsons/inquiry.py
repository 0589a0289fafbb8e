"""Inquiry: the protocol I′ of section 4.2, in which two agents chain back from the topic."""

from collections.abc import Iterator

from ..explain.narration import Narrator, few, listed
from ..explain.wording import Case
from ..logic.classical import Formula
from ..moves import Move
from ..outcomes import Outcome
from ..protocol import Setup
from .atomic import respond
from .explaining import agreement, told
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U, formula_of
from .proofs import Assertion


class Inquiry(Game, shallow="goals"):
    """`inquiry`: the agents take turns to chain back from the topic until they have a proof."""

    name = "inquiry"
    verdicts = ("proved", "failed")
    undecided = "failed"

    def __init__(self, setup: Setup) -> None:
        self.goals: dict[Formula, Assertion | None] = {}
        """What a step may be about, the newest last, each with the step that called for it."""
        super().__init__(setup)

    @forkable
    def steps(self) -> Steps[str | None]:
        """The steps of the inquiry. Their result is the reason why it failed, if it did."""
        p, published = self.subject, self.setup.as_published
        yield [Cue(self.opener, "prove", p)]
        self._aim_at(p, None)
        speaker, passed = self.partner, False
        while not self.follows(p):
            move = yield [Cue(speaker, "assert", content, target=1) for content in (Formula, U)]
            if move.content is not U:
                step = self._add_step(move)
                yield respond(self, step)
                if self.proof.verdict_on(step) == "accepted":
                    self._aim_at_premise(step)
                elif published or step.formula == p:
                    return f"{step.hearer} rejected {speaker}'s step {step.formula}."
            elif published or passed:
                who = "neither agent has a" if passed else f"{speaker} has no"
                return f"There is no proof of {p}: {who} step to add."
            speaker, passed = self.other(speaker), move.content is U
        for agent in (self.partner, self.opener):
            # One who accepted p itself as a step does not say so again.
            if not self.has_said(agent, "accept", p):
                move = yield [Cue(agent, act, p, target=1) for act in ("accept", "reject")]
                if move.act == "reject":
                    return f"The agreed steps entail {p}, but {agent} rejected it."
        return None

    def is_step(self, formula: Formula) -> bool:
        if formula in self.goals:
            # The paper's step 2 allows an implication only.
            return not self.setup.as_published or self.goals[formula] is not None
        return formula.operator == "->" and formula.parts[1] in self.goals

    def verdict(self) -> tuple[str, str, Formula | None]:
        if self.result or not self.finished:
            return "failed", self.result or "No proof has been agreed.", None
        return "proved", f"Both agents accepted the proof of {self.subject}.", self.subject

    def explain(self, outcome: Outcome, words: Narrator) -> Iterator[str]:
        """Give the proof that the accepted steps make, the steps rejected, and the open goals."""
        topic, tree = words.clause(self.subject), self.proof
        support = self.agreed_support(self.subject)
        if outcome.claim:
            yield agreement(self.subject, words)
        elif support is not None:
            yield f"The agents did not agree that {topic}, though it follows from the agreed steps."
        else:
            yield f"No proof was agreed that {topic}. That does not show the opposite."
        if support:
            # A step that nobody challenged is in no support, so it counts as no disclosure.
            speakers = {str(a.formula): a.speaker for a in reversed(tree.assertions)}
            sourced = Narrator(words.logic, words.glossary, source=speakers.get)
            yield sourced.argument(Case(self.subject, support.formulas), lead="The proof") + "."
        rejected = [step for step in tree.claims if tree.verdict_on(step) == "rejected"]
        yield from few(rejected, lambda step: told(step, tree, words), "rejected step")
        tried = {part for step in tree.claims for part in (step.formula, *step.formula.parts[1:])}
        wanted = (goal for goal, step in self.goals.items() if step and goal.operator != "&")
        if gaps := [goal for goal in wanted if not (goal in tried or self.follows(goal))]:
            lead = "Another line of proof led nowhere" if support else "The proof stopped short"
            unshown = listed((f"that {words.clause(goal)}" for goal in gaps), "or")
            yield f"{lead}: nobody showed {unshown}."

    def _add_step(self, move: Move) -> Assertion:
        """Put a step in the proof tree, under the one that called for it."""
        step = formula_of(move.content)
        goal = step if step in self.goals else step.parts[1]
        return self.proof.add_claim(move, self.goals[goal], "step")

    def _aim_at_premise(self, step: Assertion) -> None:
        if step.formula not in self.goals:
            self._aim_at(step.formula.parts[0], step)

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
