"""An agent as a scenario describes it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, cast

from pydantic import (
    ConfigDict,
    Field,
    InstanceOf,
    StrictBool,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from ..protocols import BadInput, Limits, Model
from ..protocols.errors import under
from ..protocols.forking import Frozen
from ..protocols.limits import DEFAULT_LIMITS
from ..protocols.logic import DEFAULT_LOGIC, LOGICS
from ..protocols.logic.syntax.editions import LATEST
from .beliefs import BeliefBase
from .beliefs.marks import MARKS, matching
from .beliefs.tables import Source, TableKeys
from .command import Command
from .files import Fetched
from .hearsay import Hearsay, standing
from .validation import Texts, as_list, given_keys, validated


class Origin(NamedTuple):
    """Where a scenario comes from, and what it may do. It is the context of validation."""

    folder: Path = Path()
    allow_code: bool = False
    limits: Limits = DEFAULT_LIMITS
    logic: str | None = None
    """The logic of the beliefs being read, if the protocol names one."""
    file: Fetched | None = None
    """The scenario's own file, in which hints find their lines."""
    is_part: bool = False
    """Whether the scenario is one dialogue of a society, whose glossary serves the others too."""
    edition: int = LATEST
    """The edition of the belief syntax, which is an earlier one for an old log's header."""
    allow_models: bool = True
    """Whether a strategy may send private beliefs to a model. A file needs `allow_code` for it."""

    @classmethod
    def of(cls, file: Fetched, allow_code: bool) -> Self:
        """The origin of a file's keys."""
        return cls(Path(file.name).parent, allow_code, file=file, allow_models=allow_code)


@dataclass(frozen=True)
class Tabled(Frozen):
    """An agent's beliefs with and without its tables, so that either part can be replaced."""

    others: BeliefBase
    """The beliefs that come from no table."""
    pooled: BeliefBase

    @classmethod
    def read(cls, tables: object, others: BeliefBase, origin: Origin) -> "Tabled":
        """Pool some beliefs with the facts of a list of tables, or of tables already read."""
        logic = LOGICS[others.logic]
        if isinstance(tables, Tabled):
            if others is tables.others or others is tables.pooled:
                return tables
            sources = [
                replace(source, facts=logic.read("\n".join(map(str, source.facts)), origin.limits))
                if others.logic != tables.pooled.logic
                else copy(source)
                for source in tables.pooled.sources[len(tables.others.sources) :]
            ]
        elif isinstance(tables, list | tuple):
            sources = list[Source]()
            for place, keys in enumerate(cast(Sequence[object], tables)):
                with under(place):
                    sources += validated(TableKeys, keys).read(origin.folder, logic, origin.limits)
        else:
            raise BadInput('expected a list, as in [{ file = "a.csv", facts = ["p({id})"] }]')
        beliefs = chain(others.statements(), *(source.facts for source in sources))
        return cls(others, others.rebuilt(beliefs, sources=sources))


def beliefs_from(given: Any, logic: str, limits: Limits) -> BeliefBase:
    """The beliefs that a key gives: text, a list or a belief base. A list may start with a file."""
    if isinstance(given, BeliefBase) and given.logic == logic:
        return given
    if hasattr(given, "columns"):
        raise BadInput("for a data frame, use `BeliefBase.from_rows`")
    lines = as_list(given)
    if lines and isinstance(lines[0], Fetched):
        return BeliefBase.load(lines[0], logic, limits) | beliefs_from(lines[1:], logic, limits)
    return BeliefBase.parse(lines, logic, limits)


class Profile(Model):
    """One agent's private part of a scenario. A family of protocols may add keys."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    logic: ClassVar[str] = DEFAULT_LOGIC
    """The logic that its beliefs are read in, unless the protocol names one."""

    beliefs: BeliefBase
    """All its private beliefs, including those from its file and its tables."""
    beliefs_file: None = Field(default=None, exclude=True)
    """The name of a file of beliefs. It is read into `beliefs`, and is then None."""
    tables: InstanceOf[Tabled] | None = Field(default=None, exclude=True, repr=False)
    """A list of files, each with the facts that a row gives. They are read into `beliefs` too."""
    strategy: Any = None
    """A strategy's name, a table with `use`, or a callable. None is the protocol's default."""
    sincere: StrictBool = True
    """Whether it may utter only beliefs that it holds or has heard."""
    command: Command | None = None
    """The command that runs it as a child process. Its `beliefs` then only supply its options."""
    never_say: Texts = ()
    """Patterns of the beliefs that it keeps out of every dialogue."""
    say_last: Texts = ()
    """Patterns of the beliefs that it says only when nothing else could turn the verdict."""
    attest: Texts = ()
    """Patterns of the conclusions that it works out in private, and says as facts."""
    _unsayable: BeliefBase | None = None
    """If it attests, the beliefs that it had before `sayable` took some away."""

    def never_says(self, belief: str) -> bool:
        """Whether a belief or a claim matches `never_say`, or is a rule for what it attests."""
        return self._matches(self.never_say, belief) or (
            self._matches(self.attest, belief)
            and bool(LOGICS[self.beliefs.logic].rule_parts(belief)[1])
        )

    def attests(self, fact: str) -> bool:
        """Whether it says a conclusion as a fact, if it finds that warranted."""
        return self._matches(self.attest, fact) and not self._matches(self.never_say, fact)

    @property
    def unsaid(self) -> tuple[str, ...]:
        """The patterns of the beliefs that no dialogue is given."""
        return self.never_say + self.attest

    @property
    def grounds(self) -> BeliefBase:
        """The beliefs that it reasons from. If it attests, the marked ones are among them."""
        return self.beliefs if self._unsayable is None else self._unsayable

    def says_last(self, belief: str) -> bool:
        """Whether a belief, or an instance of one, matches `say_last`."""
        return self._matches(self.say_last, belief)

    def _matches(self, marks: tuple[str, ...], belief: str) -> bool:
        return bool(marks) and matching(self.beliefs.logic, marks)(belief)

    def sayable(self) -> Self:
        """The profile as a dialogue sees it: without the beliefs that are `unsaid`."""
        if not self.unsaid:
            return self
        profile = self.changed(beliefs=self.beliefs.unmarked(self.unsaid))
        profile._unsayable = self.grounds if self.attest else None
        return profile

    def changed(self, **keys: Any) -> Self:
        """An unchecked copy with some keys changed, and without what was derived from the old."""
        profile = self.model_copy(update=keys)
        for cached in vars(profile).keys() - type(profile).model_fields.keys():
            del vars(profile)[cached]  # pydantic 2.10 refuses `delattr` on a frozen model.
        return profile

    @property
    def held(self) -> Iterable[str]:
        """Its beliefs as it would utter them, with any that a family's own keys give."""
        return self.beliefs

    @property
    def named(self) -> tuple[str, ...]:
        """The names in a family's own keys that a mark could match."""
        return ()

    def replace(self, **keys: Any) -> Self:
        """A checked copy with some keys changed. Files are found from the working directory."""
        origin = Origin(limits=self.beliefs.limits, logic=self.beliefs.logic)
        given = self.given() | ({"beliefs": ""} if "beliefs_file" in keys else {})
        return validated(type(self), given | keys, origin)

    def given(self) -> dict[str, Any]:
        """The keys that it was given, with its files read."""
        keys = given_keys(self)
        if self.tables and self.tables.pooled is self.beliefs:
            return keys | {"beliefs": self.tables.others}
        keys.pop("tables", None)
        return keys

    def having_heard(self, hearsay: Iterable[Hearsay]) -> Self:
        """A copy that also believes what it heard elsewhere, but for what its other keys forbid."""
        profile, heard = self, standing(hearsay, self.beliefs.logic)
        with suppress(BadInput):
            return self._with(heard) if heard else self
        for belief in heard:
            with suppress(BadInput):
                profile = profile._with([belief])
        return profile

    def _with(self, beliefs: Iterable[str]) -> Self:
        own = self.beliefs
        return self.believing(own | BeliefBase(beliefs, own.logic, own.limits))

    def believing(self, beliefs: BeliefBase) -> Self:
        """A copy with these beliefs. Raises `BadInput` if they do not suit its other keys."""
        profile = self.changed(beliefs=beliefs)
        _ = profile.held  # A family's profile checks its beliefs as it works this out.
        return profile

    @model_validator(mode="before")
    @classmethod
    def _read_beliefs(cls, data: object, info: ValidationInfo) -> object:
        if not isinstance(data, dict):
            return data
        keys = dict(cast(dict[str, object], data))
        origin: Origin = info.context or Origin()
        logic = origin.logic or cls.logic
        with under("beliefs"):
            beliefs = beliefs_from(keys.get("beliefs", ""), logic, origin.limits)
        if (file := keys.pop("beliefs_file", None)) is not None:
            if not isinstance(file, str | Path):
                raise BadInput("expected the name of a file", key=("beliefs_file",))
            filed = BeliefBase.load(origin.folder / file, logic, origin.limits)
            beliefs = filed | beliefs if beliefs else filed
        if tables := keys.pop("tables", None):
            with under("tables"):
                keys["tables"] = tabled = Tabled.read(tables, beliefs, origin)
            beliefs = tabled.pooled
        return {**keys, "beliefs": beliefs}

    @field_validator("command", mode="before")
    @classmethod
    def _read_command(cls, words: object, info: ValidationInfo) -> Command | None:
        origin: Origin = info.context or Origin()
        if words is None:
            return None
        with under("command"):
            if info.data.get("strategy") is not None:
                raise BadInput("the process chooses its own moves, so it takes no `strategy`")
            return Command.read(words, origin.folder, origin.allow_code)

    @model_validator(mode="after")
    def _check_marks(self) -> Self:
        for key in MARKS:
            if marks := getattr(self, key):
                with under(key):
                    if self.command and key != "attest":
                        raise BadInput("the process chooses its own moves, so give it the marks")
                    self.beliefs.check_marks(marks, self.never_say, self.named)
        return self

    @field_serializer("command")
    def _write_command(self, command: Command | None) -> list[str] | None:
        return command and list(command.words)

    @field_serializer("beliefs")
    def _write_beliefs(self, beliefs: BeliefBase) -> list[str]:
        return list(map(str, beliefs.statements()))
