"""The answers to defeasible queries. An explanation is built only if it is asked for."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ...explain.narration import Narrator
from ...explain.trees import Tree
from ..syntax.literals import atom_of, complement
from ..theory import Answer
from .delp.semantics import semantics_of
from .explaining import explain_answer
from .language.index import Index
from .language.unification import match
from .search.program import Program


class GroundAnswer(Answer):
    """The answer to a question without variables, from the decisions on it and its complement."""

    def __init__(self, literal: str, program: Program, index: Index) -> None:
        self.question = literal
        decide = semantics_of(program.ground).decide
        decided = [decide(program, literal)]
        if not decided[0].won:
            decided.append(decide(program, complement(literal)))
        program.close()
        self._decided, self._index = decided, index
        self._limits, self._ground = program.limits, program.ground
        self._caveat = decided[-1].caveat or decided[0].caveat
        if decided[-1].won:
            self.answer = "yes" if decided[0].won else "no"
        elif index.about(literal) or decided[0].argued or decided[1].argued:
            self.answer = "undecided"
        else:
            self.answer = "undecided" if index.speaks_of(literal) else "unknown"

    @property
    def reason(self) -> str:
        if self.answer == "unknown":
            return f"No belief mentions {atom_of(self.question)}."
        last = self._decided[-1]
        decided = [last] if last.won or last.caveat else self._decided
        return " ".join(decision.reason for decision in decided)

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(tree for decision in self._decided for tree in decision.trees)

    def paragraphs(self, words: Narrator) -> Iterator[str]:
        if self.answer == "unknown":
            return super().paragraphs(words)
        program = Program(self._index, limits=self._limits, ground=self._ground)
        said = explain_answer(self.question, self.answer, self.trees, program, words)
        return chain([f"{next(said)} {self._caveat}".strip()], said)


class GeneralAnswer(Answer):
    """The answer to a question with variables: `yes` if it is for some binding."""

    def __init__(self, goal: str, answers: list[GroundAnswer], index: Index) -> None:
        self.question = goal
        self.bindings = tuple((match(goal, answer.question) or {}, answer) for answer in answers)
        self._counts = Counter(answer.answer for answer in answers)
        nothing = "undecided" if answers or index.speaks_of(goal) else "unknown"
        self.answer = next((a for a in ("yes", "undecided", "no") if self._counts[a]), nothing)

    @property
    def reason(self) -> str:
        counts = [f"{n:,} {a}" for a in ("yes", "no", "undecided") if (n := self._counts[a])]
        if not counts:
            return f"Nothing speaks for or against any instance of {self.question}."
        return f"The instances of {self.question} give {', '.join(counts)}."

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(tree for _, answer in self.bindings for tree in answer.trees)
