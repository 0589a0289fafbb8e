"""An agent's private beliefs."""

from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cached_property, partial
from itertools import chain, filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from ...protocols import BadInput, Limits, Tree
from ...protocols.errors import BadValue
from ...protocols.forking import Frozen
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.logic import DEFAULT_LOGIC, LOGICS, SUFFIXES, Answer, Theory
from ..files import Fetched, StrPath, fetch, in_file
from ..validation import as_list
from .cells import CellReader
from .marks import check_near_misses, matching
from .sheets import sheet_of
from .tables import Source, selection_for, sources_in

if TYPE_CHECKING:
    from .framework import Framework


class BeliefBase(Frozen, Collection[str]):
    """An immutable set of beliefs that answers queries. Each belief equals its canonical text."""

    _criterion: str | Callable[[Any, Any], bool] | None = None

    def __init__(
        self,
        beliefs: Iterable[object] = (),
        logic: str = DEFAULT_LOGIC,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        """Make a base of beliefs from other bases, stores or arguments. For text, use `parse`."""
        self.logic = LOGICS.spelling(logic)
        """The name of the logic that the beliefs are in."""
        self.limits = limits
        """The limits on each query."""
        self.theory = LOGICS[self.logic].theory(beliefs, limits)
        """The logic's own object for these beliefs, which answers the queries."""
        self.files: tuple[Fetched, ...] = ()
        """What the beliefs were read from, so that a hint can give its line."""
        self.sources: tuple[Source, ...] = ()
        """The tables that gave its facts, so that an error can name a cell."""
        self.token = object()
        """A key for this very base in a cache, since hashing its beliefs would be slow."""
        self._unmarked: dict[tuple[str, ...], BeliefBase] = {}
        self._checked: set[object] = set()

    @classmethod
    def parse(
        cls, text: str | Iterable[str], logic: str = DEFAULT_LOGIC, limits: Limits = DEFAULT_LIMITS
    ) -> Self:
        """Read beliefs from one text, or from several. Raises `BadInput` for a bad one."""
        try:
            text = text if isinstance(text, str) else "\n".join(text)
        except TypeError as error:
            raise BadInput("expected text, or a list with one belief in each string") from error
        return cls(LOGICS.find(logic).read(text, limits), logic, limits)

    @classmethod
    def load(
        cls, path: StrPath | Fetched, logic: str | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> Self:
        """Read a file of beliefs. Without a `logic`, a registered suffix chooses one."""
        name, text = file = fetch(path, limits)
        suffix = Path(name).suffix.lower()
        if logic is None:
            logic = SUFFIXES[suffix[1:]].name if suffix[1:] in SUFFIXES else DEFAULT_LOGIC
        read = LOGICS.find(logic).read
        with in_file(name):
            base = cls(read(text, limits, suffix), logic, limits)
        base.files = (file,)
        return base

    @classmethod
    def from_rows(
        cls,
        rows: object,
        *facts: str | Iterable[str],
        logic: str = DEFAULT_LOGIC,
        limits: Limits = DEFAULT_LIMITS,
        decimal: Literal[".", ","] | None = None,
        missing: Iterable[str] | None = None,
        date_format: str | None = None,
    ) -> Self:
        """Fill in facts such as `age({id}, {age})` from mappings, or a pandas or polars frame.

        A blank cell gives no fact. `missing` lists further words for a blank. `decimal` and
        `date_format` are for numbers and dates that are given as text.
        """
        texts = [text for some in facts for text in as_list(some)]
        if not texts:
            raise BadInput('say what each row gives, as in from_rows(rows, "age({id}, {age})")')
        templates = [LOGICS.find(logic).template(text, limits) for text in texts]
        cells = CellReader(decimal, missing, date_format=date_format)
        sources = tuple(sources_in(sheet_of(rows, selection_for(texts)), templates, cells))
        base = cls(chain.from_iterable(source.facts for source in sources), logic, limits)
        base.sources = sources
        return base

    def compared_by(self, criterion: str | Callable[[Any, Any], bool]) -> Self:
        """The same beliefs under another comparison criterion."""
        other = copy(self)
        other.theory, other._criterion = self.theory.compared_by(criterion), criterion
        other.token, other._unmarked = object(), {}
        return other

    @cached_property
    def text(self) -> str:
        """The beliefs, one to a line."""
        return "\n".join(self)

    def statements(self) -> list[object]:
        """Its declarations, such as the criterion, and then its beliefs."""
        return [*self.theory.declarations, *self.theory]

    def rebuilt(
        self,
        statements: Iterable[object],
        files: Iterable[Fetched] = (),
        sources: Iterable[Source] = (),
    ) -> "BeliefBase":
        """A base of other statements, with this one's logic, limits, criterion and provenance."""
        base = BeliefBase(statements, self.logic, self.limits)
        base.files = tuple(dict.fromkeys([*self.files, *files]))
        base.sources = tuple(dict.fromkeys([*self.sources, *sources]))
        return base if self._criterion is None else base.compared_by(self._criterion)

    def placed(self, error: BadValue) -> BadValue:
        """The error with its file, row and column, if one of the tables gave the value."""
        found = (source.placed(error) for source in self.sources)
        return next(filter(None, found), error)

    def vet(self, said: Collection[str], heard: Collection[str]) -> None:
        """Refuse to say a value that a rule of this base, or a `heard` one, could not compare."""
        try:
            self.theory.vet(said, heard)
        except BadValue as error:
            raise self.placed(error) from None

    def query(self, question: str, **options: Any) -> Answer:
        """Answer a question. `options`, such as `semantics`, are for logics that offer a choice."""
        try:
            answer = self._under(options).query(question)
        except BadValue as error:
            raise self.placed(error) from None
        answer.logic = logic = LOGICS[self.logic]
        answer.near_miss = partial(logic.near_miss, answer.question, self.theory)
        return answer

    def arguments(self, claim: str) -> tuple[Any, ...]:
        """Every argument for a claim."""
        return self.theory.arguments(claim)

    def forest(self, claim: str) -> tuple[Tree, ...]:
        """The whole marked dialectical tree of every argument for a claim."""
        return self.theory.forest(claim)

    def labelling(self, **options: Any) -> dict[str, str]:
        """Every claim that has an argument, as `in`, `out` or `undecided`."""
        return self._under(options).labelling()

    def framework(self, **options: Any) -> "Framework":
        """Every argument, with the defeats among them. The options are those of `query`."""
        from .framework import Framework

        built, graph = self._under(options).defeats()
        framework = Framework.numbered(built, graph, self.limits)
        framework.built = built
        return framework

    def __or__(self, other: "BeliefBase | str | Iterable[str]") -> "BeliefBase":
        other = self._base(other)
        return self.rebuilt([*self.statements(), *other.statements()], other.files, other.sources)

    def __sub__(self, other: "BeliefBase | str | Iterable[str]") -> "BeliefBase":
        """A copy without those beliefs. Their levels must match, and declarations are kept."""
        return self._without(self._base(other).__contains__)

    def unmarked(self, marks: tuple[str, ...]) -> "BeliefBase":
        """A copy without the beliefs that match these patterns, such as those of `never_say`."""
        if marks and marks not in self._unmarked:
            self._unmarked[marks] = self._without(matching(self.logic, marks))
        return self._unmarked.get(marks, self)

    def check_marks(
        self, marks: tuple[str, ...], stricter: tuple[str, ...], names: tuple[str, ...]
    ) -> None:
        """Refuse marks that nearly match a belief or a name. Marks that passed are remembered."""
        if (marks, stricter, names) not in self._checked:
            check_near_misses(self.logic, marks, [*self, *names], stricter)
            self._checked.add((marks, stricter, names))

    def _under(self, options: dict[str, Any]) -> Theory:
        return self.theory.with_options(options) if options else self.theory

    def _base(self, given: "BeliefBase | str | Iterable[str]") -> "BeliefBase":
        if not isinstance(given, BeliefBase):
            return self.parse(given, self.logic, self.limits)
        if given.logic != self.logic:
            raise BadInput(f"{self.logic} beliefs cannot be combined with {given.logic} ones")
        return given

    def _without(self, unwanted: Callable[[str], bool]) -> "BeliefBase":
        return self.rebuilt([*self.theory.declarations, *filterfalse(unwanted, self)])

    def __contains__(self, belief: object) -> bool:
        return belief in self.theory

    def __iter__(self) -> Iterator[str]:
        return iter(self.theory)

    def __len__(self) -> int:
        return len(self.theory)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BeliefBase) or self.logic != other.logic:
            return False
        return {*self.statements()} == {*other.statements()}

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __str__(self) -> str:
        return "\n".join(map(str, self.statements()))

    def __repr__(self) -> str:
        return f"<BeliefBase of {len(self)} {self.logic} beliefs>"
