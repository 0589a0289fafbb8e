"""The base class of every protocol, ours or a user's."""

from abc import ABCMeta
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, ClassVar, Self, TypeVar, cast

from pydantic import BaseModel, JsonValue

from .commitments import Commitments
from .errors import BadInput
from .explain.narration import Narrator
from .explain.presentation import Presentation
from .explain.trees import Tree
from .forking import Forkable, Frozen, is_immutable
from .limits import DEFAULT_LIMITS, Limits, Model
from .logic.syntax.editions import LATEST
from .moves import Effect, Move
from .outcomes import Outcome
from .turns import FloorOffer, Shuffle, TurnManager, Turns

FUNCTION = "function "
"""How a log begins its name for a setting that is the user's own code."""


@dataclass(frozen=True)
class Setup(Frozen):
    """What is public before the first move."""

    topic: str
    """What the dialogue is about, as the scenario gives it."""
    participants: tuple[str, ...]
    """The agents' names in speaking order. The first one opens."""
    as_published: bool = False
    """Whether to follow the paper even where that gives wrong results."""
    settings: Any = None
    """An instance of the protocol's `Settings`."""
    limits: Limits = DEFAULT_LIMITS
    """The bounds on the dialogue's work."""
    edition: int = LATEST
    """The edition of the belief syntax, for our readers. In a replay it is the log's format."""

    @cached_property
    def mutable_settings(self) -> tuple[str, ...]:
        """The names of the settings that could be changed in place, such as lists."""
        settings = self.settings
        if not isinstance(settings, BaseModel) or is_immutable(settings):
            return ()
        return tuple(name for name, value in settings if _is_mutable(value))

    def unshared(self, memo: dict[int, Any]) -> Self:
        """An equal setup with its own copy of each mutable setting. `memo` is `deepcopy`'s."""
        if not (names := self.mutable_settings):
            return self
        copies = {name: deepcopy(getattr(self.settings, name), memo) for name in names}
        settings = memo[id(self.settings)] = self.settings.model_copy(update=copies)
        return replace(self, settings=settings)


_State = TypeVar("_State")


class _ProtocolClass(ABCMeta):
    """The type of a protocol. It acts before `__init__`, where a subclass reads its settings."""

    def __call__(cls: type[_State], setup: Setup, *more: Any, **keys: Any) -> _State:
        return type.__call__(cls, setup.unshared({}), *more, **keys)


class Protocol(Presentation, Forkable, shared="participants", metaclass=_ProtocolClass):
    """The rules of one dialogue, together with its public state.

    The referee has one instance, and each agent has another, to which it applies the moves that
    it hears. Only `apply` and `skip_to` change state. `fork` copies it in depth. Each instance
    has its own copy of any setting that is mutable.
    """

    name: ClassVar[str] = "custom"
    """The protocol's name in scenarios and logs."""
    Settings: ClassVar[type[Model]] = Model
    """The protocol's own scenario keys. They are logged, except for those marked `exclude`."""
    replies: Mapping[str, Collection[str]] = {}
    """Each act, with the acts that may reply to it."""
    turns: Turns = Turns.model_construct()
    """The class of turns that the protocol runs under unless a scenario asks for another."""
    ends_in_silence: bool = True
    """Whether the dialogue is over when nobody has a move. If not, silence fails the run."""
    closing_acts: Collection[str] = ("close", "pass")
    """The acts by which an agent says that it has no more to say. The explorer keeps them back."""
    verdicts: Collection[str] = ()
    """Every verdict that it can give. Left empty, any is possible."""
    inconclusive: Collection[str] = ()
    """The verdicts that establish nothing. Each of them agrees with any other."""
    logic: str | None = None
    """The name of the logic that its topic and content are written in, if they are in one."""
    opens_on_demand: str | None = None
    """The act with which an agent in another dialogue can open this one, if there is such."""
    tolerates_loss: bool = False
    """Whether its agents can go on if moves are lost or late, so that it may have a `network`."""
    reliable_acts: Collection[str] = ()
    """The acts that a `network` never loses or delays."""
    moves: Sequence[Move]
    """On an agent's copy alone: the moves that the agent heard or made."""
    turn_manager: TurnManager
    """The turns as they stand. The `Dialogue` sets this after `__init__`."""

    def __init__(self, setup: Setup) -> None:
        """Raise `BadInput` here if the topic or the participants do not suit."""
        self.setup = setup
        """What was public before the first move."""
        self.topic = setup.topic
        """What the dialogue is about."""
        self.participants = setup.participants
        """The agents' names in speaking order, beginning with the opener."""
        self.commitments = Commitments(setup.participants)
        """Each participant's commitment store. The `Effect` that `apply` returns changes it."""
        self.finished = False
        """Set this in `apply` to end the dialogue."""

    def objection(self, turns: Turns) -> str | None:
        """Why the protocol cannot run under this class of turns, if it cannot."""
        return None

    def read(self, act: str, content: object) -> Any:
        """Make immutable content from a strategy's, a script's or a log's, or raise `BadInput`."""
        if isinstance(content, list | tuple):
            return tuple(map(_scalar, cast(Sequence[object], content)))
        return _scalar(content)

    def write(self, content: Any) -> JsonValue:
        """Content as it goes into a log, for `read` to take back."""
        return list(cast(Sequence[JsonValue], content)) if isinstance(content, tuple) else content

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        """The target and hearers of a move, filled in where the rules leave no choice."""
        return move.target, move.hearers

    def check(self, move: Move) -> None:
        """Raise `IllegalMove(rule, reason)` if the move is illegal. Change nothing."""

    def apply(self, move: Move) -> Effect | None:
        """Take in a legal move, and set `finished` if it ends the dialogue."""
        return None

    def skip_to(self, number: int) -> None:
        """On an agent's copy: move `number` is next, and the agent did not hear the one before.

        Override this to infer what must have happened. Later moves still come to `apply`.
        """

    def outcome(self) -> Outcome:
        """The outcome, were the dialogue to end now."""
        return Outcome("ended", "The dialogue has ended.")

    @property
    def is_contest(self) -> bool:
        """Whether `who_won` can name anyone. Override this where that depends on the settings."""
        return type(self).who_won is not Protocol.who_won

    def who_won(self) -> str | None:
        """The participant who would win were the dialogue to end now, if it is a contest."""
        return None

    def explain(self, outcome: Outcome, words: Narrator, /) -> Iterable[str]:
        """Paragraphs that say why it came out so. The first gives the result, and stands alone."""
        return words.account(self.topic, outcome, self.who_won())

    def says_something(self, move: Move, /) -> bool:
        """Return False for a move of mere procedure. A view of a long dialogue leaves it out."""
        return not self.is_closing(move)

    @classmethod
    def result_of(cls, outcome: Outcome) -> Hashable:
        """What an outcome decides, apart from how it was reached (Amgoud et al., Def. 8)."""
        return outcome.verdict, outcome.claim, outcome.plan

    def trees(self) -> tuple[Tree, ...]:
        """The trees to show a reader: whole where they are small, else their deciding parts."""
        return self.outcome().trees

    def forest(self) -> tuple[Tree, ...]:
        """The same trees whole, however large."""
        return self.trees()

    def floor_offers(self, shuffle: Shuffle = iter) -> Iterator[FloorOffer]:
        """The offers of the floor for the next move, in order. Each is made if all before it pass.

        A protocol may have the floor go round again, in rounds that allow more to be said.
        """
        for offer in self.turn_manager.offers(shuffle):
            if self.may_speak(offer.speaker):
                yield offer

    def may_speak(self, participant: str) -> bool:
        """Return False so that the referee does not offer this participant the floor."""
        return True

    def heard_as(self, move: Move, hearer: str) -> Move | None:
        """The move as it reaches one of its hearers, or None if it does not reach that one."""
        return move

    def given(self) -> Iterable[str]:
        """The beliefs that are common ground before the first move."""
        return ()

    def beliefs_in(self, move: Move) -> Iterable[str]:
        """The beliefs that a move discloses. A sincere speaker holds or has heard each."""
        return ()

    def claims_in(self, move: Move) -> Iterable[str]:
        """What else a move states, beside its beliefs. By default, all the text in its content.

        An agent's marks forbid these. They do not forbid what a move only asks or speaks about.
        """
        content = cast(object, move.content)
        parts = cast(tuple[object, ...], content if isinstance(content, tuple) else (content,))
        return [part for part in parts if isinstance(part, str)]

    def options(
        self, speaker: str, beliefs: Collection[str], heard: Sequence[Move]
    ) -> Iterable[Move]:
        """Moves that the speaker could try, in a fixed order. Illegal ones are sifted out later.

        By default: each act that the reply table allows, with each of its `contents`. A speaker
        says nothing twice, except to fill a turn of fixed length, so that random play ends.
        """
        manager = self.turn_manager
        said = {(move.act, move.content) for move in heard if move.speaker == speaker}
        if not manager.may_end_turn:
            said.clear()
        openings = [(act, None) for act in self.opening_acts()] if manager.turn <= 1 else []
        replies = [
            (act, move)
            for move in heard
            if manager.turns.backtracking or manager.age(move.number) < len(self.participants)
            for act in sorted(self.replies[move.act])
        ]
        return [
            Move(speaker, act, content, target and target.number)
            for act, target in (*openings, *replies)
            for content in self.contents(act, beliefs, target)
            if (act, content) not in said
        ]

    def opening_acts(self) -> Sequence[str]:
        """What `options` opens with: the acts that reply to no other, or else the first act."""
        table = self.replies
        answers = {reply for act in table for reply in table[act] if reply != act}
        return [act for act in table if table[act] and act not in answers] or [*table][:1]

    def contents(self, act: str, beliefs: Any, target: Move | None) -> Iterable[Any]:
        """What `options` tries with an act, given the speaker's belief base and the target."""
        return (self.topic if target is None or target.content is None else target.content,)

    def is_closing(self, move: Move) -> bool:
        """Override this where closing depends on more than the act."""
        return move.act in self.closing_acts

    def position(self, moves: Sequence[Move]) -> Hashable:
        """A summary of these moves, equal only where the ways to go on and their outcomes match.

        The explorer visits equal positions once. None, the default, equals no other. A subclass
        does not inherit this method, since it may have more state.
        """
        return None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        setup = self.setup.unshared(memo)
        other = super().__deepcopy__(memo)
        other.setup = setup
        return other

    def _two_agents(self) -> tuple[str, str]:
        """The opener and the other participant, in a protocol that allows no more."""
        if len(self.participants) != 2:
            advice = "name them under `participants`, or leave a population's `size` at 2"
            raise BadInput(f"{self.name} is between two agents; {advice}", key=("participants",))
        return self.participants


def _is_mutable(setting: object) -> bool:
    """A user's function, or other callable, is code and is not copied."""
    if is_immutable(setting) or callable(setting):
        return False
    if isinstance(setting, BaseModel) and setting.model_config.get("frozen"):
        return any(_is_mutable(value) for _, value in setting)
    if isinstance(setting, tuple):
        return any(map(_is_mutable, cast(Iterable[object], setting)))
    return True


def _scalar(content: object) -> object:
    if isinstance(content, float) and not isfinite(content):
        raise BadInput(f"{content} cannot be written to a log")
    if content is None or isinstance(content, str | int | float):
        return content
    raise BadInput(f"content is text, a number or a list of those, not {type(content).__name__}")
