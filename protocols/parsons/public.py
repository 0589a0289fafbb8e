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
from .nesting import Nesting
from .proofs import Assertion, ProofTree


class PublicState(Protocol, shared="_flaws", shallow="_said", nested="premises _supports_by_atom"):
    """The record of what has been said and agreed, and of what follows from that."""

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
        self.proof = ProofTree()
        self.nesting = Nesting(self.name, self.subject)
        self.premises: dict[str, list[Belief]] = {name: [] for name in setup.participants}
        """What each agent may reason with, beside its own beliefs."""
        self._said: set[tuple[str, str, type, Content]] = set()
        self._supports_by_atom: dict[tuple[str, str], list[Support]] = {}
        self._agreed = Knowledge({}, setup.limits)
        self._flaws: dict[tuple[Support, Formula], str | None] = {}

    def other(self, participant: str) -> str:
        """The participant who is not this one."""
        return self.partner if participant == self.opener else self.opener

    def has_said(self, speaker: str, act: str, content: Content) -> bool:
        """Whether the speaker has made this locution before."""
        return (speaker, act, type(content), content) in self._said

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
        """The formulas that one agent asserted and the other accepted."""
        decisions = self.proof.decisions
        return tuple(dict.fromkeys(a.formula for a in decisions if decisions[a] == "accepted"))

    def follows(self, formula: Formula) -> bool:
        """Whether some consistent acceptance outcomes entail the formula."""
        return self._agreed.support(formula) is not None

    def agreed_support(self, formula: Formula) -> Support | None:
        """The acceptance outcomes that entail a formula. This leaves the game's budget alone."""
        agreed = ClassicalTheory(map(Belief, self.acceptance_outcomes), self.setup.limits)
        return agreed.knowledge().support(formula)

    def is_agreed(self, formula: str) -> bool:
        """Whether it is an agreed conclusion (section 5.2): it follows, and is no tautology."""
        conclusion = read_formula(formula, self.setup.limits, self.setup.edition)
        return bool(self.agreed_support(conclusion))

    def embedding(self) -> Tree:
        """The sub-dialogues as a tree. A node's depth is its level of embedding."""
        return self.nesting.tree()

    @property
    def structural_class(self) -> str:
        """The paper's class of the dialogue so far, such as `K(p)-sequence`."""
        return self.nesting.structural_class(self.subject)

    def outcome(self) -> Outcome:
        verdict, reason, claim = self.verdict()
        details: dict[str, JsonValue] = {
            "class": self.structural_class,
            "acceptance_outcomes": [str(formula) for formula in self.acceptance_outcomes],
            "sub_dialogues": [dialogue._asdict() for dialogue in self.nesting.dialogues],
        }
        return Outcome(verdict, reason, claim, trees=self.proof.trees(), details=details)

    def verdict(self) -> tuple[str, str, Formula | None]:
        """The verdict, reason and claim, read off the last top-level accept or reject."""
        decisions = self.proof.decisions
        if (last := next((a for a in reversed(decisions) if a.is_top_level), None)) is None:
            return self.undecided, f"No claim about {self.subject} has been decided.", None
        reason = f"{last.hearer} {decisions[last]} {last.speaker}'s claim that {last.formula}."
        if decisions[last] == "accepted":
            return "accepted", reason, last.formula
        verdict = self.after_rejection
        return verdict, reason, last.formula if verdict == "rejected" else None

    def beliefs_in(self, move: Move) -> Iterable[str]:
        return move.content if move.act == "assert" and isinstance(move.content, Support) else ()

    def says_something(self, move: Move) -> bool:
        """Whether it is more than a `know`, which only announces a claim, or a repeated ground."""
        content = move.content
        if isinstance(content, Support):
            return bool(move.gained) or (move.act == "assert" and len(content) != 1)
        asks_again = move.act == "challenge" and isinstance(content, Belief)
        return not (move.act == "know" or content is U or asks_again)

    def argument_in(self, move: Move, target: Move | None) -> tuple[str, Sequence[str]] | None:
        answers = target and target.act == "challenge" and self.beliefs_in(move)
        return (formula_of(target.content), move.content) if target and answers else None

    def _flaw(self, support: Support, claim: Formula) -> str | None:
        """Why a support is no argument for a claim. No move changes that, so forks share it."""
        if (support, claim) not in self._flaws:
            self._flaws[support, claim] = self._agreed.flaw(support, claim)
        return self._flaws[support, claim]

    def _note(self, move: Move, content: Content, about: Assertion | None) -> None:
        """Record a move, given the content of its locution and the assertion that it concerns."""
        self._said.add((move.speaker, move.act, type(content), content))
        self.nesting.count(move.number)
        if about is None:
            return
        self.proof.add_reply(move, about)
        if isinstance(content, Support):
            for atom in {atom for f in content.formulas for atom in f.atoms()} or {""}:
                self._supports_by_atom.setdefault((move.speaker, atom), []).append(content)
        elif move.act == "accept":
            self._agreed.add(Belief(about.formula))
