"""What queries and dialogues ask of a semantics, whichever it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from ...explain.trees import Tree
from ...forking import Frozen
from ...limits import Limits
from .language.beliefs import Argument
from .public.common_ground import CommonGround
from .search.bounds import Bound
from .search.program import Clause, Program


class Decision(Frozen, ABC):
    """Whether a claim is warranted, and why. It can still be read once its program is closed."""

    claim: str
    won: bool
    """Whether the claim is warranted."""
    argued: bool
    """Whether it has an argument."""

    @property
    def verdict(self) -> str:
        """`warranted`, `defeated` or `no-argument`."""
        return "warranted" if self.won else "defeated" if self.argued else "no-argument"

    @property
    @abstractmethod
    def reason(self) -> str:
        """Why, in a sentence or two."""

    @property
    def caveat(self) -> str:
        """A sentence on a contradiction that the reader must know of, if any. `reason` has it."""
        return ""

    @property
    @abstractmethod
    def warrant(self) -> Argument | None:
        """The argument that warrants the claim, if it is warranted."""

    @property
    @abstractmethod
    def trees(self) -> tuple[Tree, ...]:
        """The arguments that decide the matter."""

    @abstractmethod
    def weak_points(self, bar_ties: bool = False) -> Iterator[tuple[str, Bound]]:
        """Where a new argument could change `won`: a literal, and the bound on that argument.

        More beliefs leave `won` as it is, unless they give one of these literals a new argument
        within its bound. An argument is new if it uses one of them. A rule in place of a literal
        stands for its premises. Call this before the program is closed.
        """

    def ties(self) -> Iterator[tuple[str, int]]:
        """The conditions under which weak points may bar the literals that are merely blocked.

        Each is a literal that must have no argument weaker than a level, and whose complement no
        rule may assume absent. Otherwise a defeat could turn out to be of another kind.
        """
        return iter(())


class Semantics(Frozen, ABC):
    """What counts as an argument, and when a claim is warranted."""

    has_lines = False
    """Whether it has DeLP's finite trees of acceptable lines, on which the published rules rest."""

    @abstractmethod
    def decide(self, program: Program, claim: str, every_instance: bool = False) -> Decision:
        """Whether the beliefs warrant a literal. `every_instance` takes no short cut."""

    def caveat(self, program: Program, claim: str) -> str:
        """The `caveat` of the decision on a claim."""
        return self.decide(program, claim).caveat

    def forest(self, program: Program, claim: str, nodes: int | None = None) -> tuple[Tree, ...]:
        """The claim's trees whole. Where those can be infinite, the parts that decide it."""
        return self.decide(program, claim).trees

    @abstractmethod
    def flaw(self, argument: Argument, limits: Limits, ground: CommonGround) -> str | None:
        """Why it is no argument, if it is none: `underived`, `inconsistent` or `not-minimal`."""

    @abstractmethod
    def arguments(self, program: Program, last: Sequence[Clause]) -> Iterator[Argument]:
        """The arguments that an inquiry must hear, of those that end in one of these clauses."""
