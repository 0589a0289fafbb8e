"""The public state that every protocol of the system DG shares (sections 3 and 5)."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pydantic import JsonValue

from ..explain.trees import Tree
from ..logic.classical import Belief, Formula, Support, read_formula
from ..logic.classical.knowledge import Knowledge
from ..logic.classical.theory import ClassicalTheory
from ..moves import Move
from ..outcomes import Outcome
from ..protocol import Protocol, Setup
from .locutions import TERMS, Content, U, formula_of
from .record import Assertion, SubDialogue, embedding, proof_trees, structural_class


class Public(
    Protocol,
    shared="_flaws",
    shallow="assertions supports decisions sub_dialogues _said _taken_up",
    nested="premises _supports_by_atom",
):
    """What has been said and agreed, and what follows from that."""

    logic = "classical"
    terms = TERMS
    inconclusive = ("rejected", "unknown", "no-agreement", "cannot-start")
    marks = {"accepted": True, "rejected": False}  # noqa: RUF012
    undecided: ClassVar[str] = "no-agreement"
    """The verdict until a claim has been decided."""
    after_rejection: ClassVar[str] = "rejected"
    """The verdict if the last claim to be decided was rejected."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.opener, self.partner = self._two_agents()
        self.topic = self.subject = read_formula(setup.topic, setup.limits, setup.edition)
        """The topic, as a formula."""
        self.assertions: list[Assertion] = []
        """Every claim and ground that has been asserted, in order."""
        self.supports: dict[Assertion, Support] = {}
        """The answer to each challenge."""
        self.decisions: dict[Assertion, str] = {}
        """`accepted` or `rejected`, in the order that they were given."""
        self.premises: dict[str, list[Belief]] = {name: [] for name in setup.participants}
        """What each agent may reason with, beside its own beliefs."""
        self.sub_dialogues: list[SubDialogue] = []
        """The atomic dialogues that have been embedded so far."""
        self.nest: list[int] = []
        """The places in `sub_dialogues` of those that are open, outermost first."""
        self.declined: str | None = None
        """Who asserted U in the last move, if anyone did."""
        self._said: set[tuple[str, str, type, Content]] = set()
        self._supports_by_atom: dict[tuple[str, str], list[Support]] = {}
        self._taken_up: dict[tuple[str, str], Assertion] = {}
        self._agreed = Knowledge({}, setup.limits)
        self._flaws: dict[tuple[Support, Formula], str | None] = {}

    def other(self, participant: str) -> str:
        """The participant who is not this one."""
        return self.partner if participant == self.opener else self.opener

    def has_said(self, speaker: str, act: str, content: Content) -> bool:
        """Whether the speaker has made this locution before."""
        return (speaker, act, type(content), content) in self._said

    def taken_up(self, ground: Assertion) -> Assertion | None:
        """This ground, or an earlier assertion of it, once the hearer has responded to either."""
        return self._taken_up.get((ground.hearer, ground.content)) if ground.is_ground else None

    def verdict_on(self, assertion: Assertion) -> str:
        """Empty until the hearer has decided."""
        return self.decisions.get(self.taken_up(assertion) or assertion, "")

    def has_supported(self, assertion: Assertion) -> bool:
        """Whether its speaker has already asserted a set that would answer a challenge to it."""
        speaker, content = assertion.speaker, assertion.content
        if isinstance(content, Belief):
            return self.has_said(speaker, "assert", Support([content]))
        earlier = (
            self._supports_by_atom.get((speaker, atom), ()) for atom in ("", *content.atoms())
        )
        supports = dict.fromkeys(support for found in earlier for support in found)
        return any(self._flaw(support, content) is None for support in supports)

    @property
    def acceptance_outcomes(self) -> tuple[Formula, ...]:
        """What one agent asserted and the other accepted."""
        accepted = (a.formula for a, verdict in self.decisions.items() if verdict == "accepted")
        return tuple(dict.fromkeys(accepted))

    def follows(self, formula: Formula) -> bool:
        """Whether some consistent acceptance outcomes entail the formula."""
        return self._agreed.support(formula) is not None

    def is_agreed(self, formula: str) -> bool:
        """Whether it is an agreed conclusion (section 5.2): it follows, and is no tautology."""
        limits = self.setup.limits
        agreed = ClassicalTheory(map(Belief, self.acceptance_outcomes), limits)
        return bool(agreed.knowledge().support(read_formula(formula, limits, self.setup.edition)))

    def proof_trees(self) -> tuple[Tree, ...]:
        """Each claim, over the grounds that were given for it and the verdicts on them."""
        return proof_trees(self.assertions, self.supports, self.verdict_on)

    def embedding(self) -> Tree:
        """The sub-dialogues as a tree. A node's depth is its level of embedding."""
        return embedding(self.sub_dialogues)

    @property
    def structural_class(self) -> str:
        """The paper's class of the dialogue so far, such as `K(p)-sequence`."""
        return structural_class(self.sub_dialogues, self.subject)

    def outcome(self) -> Outcome:
        verdict, reason, claim = self.verdict()
        details: dict[str, JsonValue] = {
            "class": self.structural_class,
            "acceptance_outcomes": [str(formula) for formula in self.acceptance_outcomes],
            "sub_dialogues": [dialogue._asdict() for dialogue in self.sub_dialogues],
        }
        return Outcome(verdict, reason, claim, trees=self.proof_trees(), details=details)

    def verdict(self) -> tuple[str, str, Formula | None]:
        """The verdict, reason and claim, read off the last top-level accept or reject."""
        last = next((a for a in reversed(self.decisions) if _is_top_level(a)), None)
        if last is None:
            return self.undecided, f"No claim about {self.subject} has been decided.", None
        reason = f"{last.hearer} {self.decisions[last]} {last.speaker}'s claim that {last.formula}."
        if self.decisions[last] == "accepted":
            return "accepted", reason, last.formula
        verdict = self.after_rejection
        return verdict, reason, last.formula if verdict == "rejected" else None

    def beliefs_in(self, move: Move) -> Iterable[str]:
        return move.content if move.act == "assert" and isinstance(move.content, Support) else ()

    def says_something(self, move: Move) -> bool:
        """A claim follows its `know`, and a challenge to a ground gets only that ground back."""
        content = move.content
        if isinstance(content, Support):
            return bool(move.gained) or (move.act == "assert" and len(content) != 1)
        asks_again = move.act == "challenge" and isinstance(content, Belief)
        return not (move.act == "know" or content is U or asks_again)

    def argument_in(self, move: Move, target: Move | None) -> tuple[str, Sequence[str]] | None:
        answers = target and target.act == "challenge" and self.beliefs_in(move)
        return (formula_of(target.content), move.content) if target and answers else None

    def _flaw(self, support: Support, claim: Formula) -> str | None:
        """No move changes the answer, so forks of one game keep their answers together."""
        if (support, claim) not in self._flaws:
            self._flaws[support, claim] = self._agreed.flaw(support, claim)
        return self._flaws[support, claim]

    def _note(self, move: Move, about: Assertion | None) -> None:
        content: Content = move.content
        self._said.add((move.speaker, move.act, type(content), content))
        if about is None:
            return
        if about.is_ground:
            self._taken_up[about.hearer, about.content] = about
        if isinstance(support := move.content, Support):
            self.supports[about] = support
            for atom in {atom for f in support.formulas for atom in f.atoms()} or {""}:
                self._supports_by_atom.setdefault((move.speaker, atom), []).append(support)
        elif move.act in ("accept", "reject"):
            self.decisions[about] = f"{move.act}ed"
            if move.act == "accept":
                self._agreed.add(Belief(about.formula))


def _is_top_level(assertion: Assertion | None) -> bool:
    while assertion and not assertion.is_ground:
        assertion = assertion.parent
    return assertion is None
