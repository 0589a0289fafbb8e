"""DeLP's four answers. An explanation is built only if it is asked for."""

from collections import Counter
from collections.abc import Iterator

from ...narration import Narrator
from ...trees import Tree
from ..literals import atom_of, complement
from ..theory import Answer
from .explaining import explain_answer
from .index import Index
from .program import Program
from .unification import match
from .verdicts import reason_for
from .witnesses import decide_claim


class GroundAnswer(Answer):
    def __init__(self, literal: str, program: Program, index: Index) -> None:
        self.question = literal
        decided = [decide_claim(program, literal)]
        if not decided[0][0].won:
            decided.append(decide_claim(program, complement(literal)))
        program.close()
        self._decided, self._program = decided, program
        attempts = [attempt for attempt, _ in decided]
        if attempts[-1].won:
            self.answer = "yes" if attempts[0].won else "no"
        elif index.about(literal) or attempts[0].plays or attempts[1].plays:
            self.answer = "undecided"
        else:
            self.answer = "undecided" if index.speaks_of(literal) else "unknown"

    @property
    def reason(self) -> str:
        if self.answer == "unknown":
            return f"No belief mentions {atom_of(self.question)}."
        decided = self._decided[-1:] if self._decided[-1][0].won else self._decided
        return " ".join(reason_for(attempt, program) for attempt, program in decided)

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(tree for attempt, _ in self._decided for tree in attempt.trees())

    def paragraphs(self, words: Narrator) -> Iterator[str]:
        if self.answer == "unknown":
            return super().paragraphs(words)
        used = self._program  # It is closed, so ask a new one.
        program = Program(*used.sources, limits=used.limits, ground=used.ground)
        return explain_answer(self.question, self.answer, self.trees, program, words)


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
