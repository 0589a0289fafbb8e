"""The dialogue game DG. It checks each move against the cues that a protocol's steps give."""

from collections.abc import Generator, Sequence
from copy import deepcopy
from types import GeneratorType
from typing import Any, NamedTuple, Self, TypeVar, cast

from pydantic import JsonValue

from ..errors import BadInput, IllegalMove
from ..logic.classical import Belief, Formula, Support
from ..moves import Effect, Move
from ..protocol import Setup
from ..turns import Turns
from .frames import Bookmark, Frame
from .locutions import Content, U, read_content, write_content
from .proofs import Assertion
from .public import PublicState

_CUES_NAMED = 12
_FLAWS = {
    "underived": "the support does not entail",
    "inconsistent": "the support is inconsistent, so it is no argument for",
    "not-minimal": "the support holds a formula that is not needed for",
}


class Cue(NamedTuple):
    """A move that the protocol allows next."""

    speaker: str
    """Who may make it."""
    act: str
    """The act that the move must have."""
    content: Content | type[Support] | type[Formula]
    """Its content. The class `Support` means any support for `about`, and `Formula` any step."""
    about: Assertion | None = None
    """What the move challenges, supports, contests or decides."""
    target: int | None = None
    """The move that it replies to. By default, that is the other agent's last."""
    shift: int = 0
    """The move's level of embedding, less that of the innermost open dialogue."""

    @property
    def claim(self) -> Formula | None:
        """What the speaker would have to argue for, if the cue fixes that."""
        claims = self.act in ("know", "assert")
        return self.content if claims and isinstance(self.content, Formula) else None

    @property
    def gives_up(self) -> bool:
        """Whether it answers a challenge with U."""
        return self.content is U and self.about is not None

    def __str__(self) -> str:
        if self.content is Support and self.about:
            return f"{self.speaker}: assert a support for {self.about.formula}"
        what = "a step of the proof" if self.content is Formula else self.content
        return f"{self.speaker}: {self.act} {what}"


T = TypeVar("T")
Steps = Generator["Sequence[Cue | None] | Steps[Any]", Any, T]
"""A protocol as a generator. It yields cues and is sent the move that was made, or it yields
embedded steps and is sent their result. If every cue would be a repetition, it is sent None.
None among the cues lets the dialogue end there in silence."""


class Game(PublicState, shared="cues", shallow="_moves"):
    """The base class of the protocols, each of which gives its `steps`."""

    replies = {  # noqa: RUF012
        "question": ("assert",),
        "prove": ("assert", "accept", "reject"),
        "know": (),
        "assert": ("accept", "reject", "challenge", "know", "assert", "question", "prove"),
        "challenge": ("assert",),
        "accept": ("know", "assert", "question", "prove"),
        "reject": ("know", "assert", "question", "prove"),
    }
    turns = Turns.model_construct(moves_per_turn="unlimited")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._first_setup = setup.unshared({})
        self.cues: tuple[Cue, ...] = ()
        """The moves that may come next. A locution that was made before is never among them."""
        self.result: Any = None
        """What the `steps` returned, once they have finished."""
        self._moves: list[Move] = []
        self._stack: list[Steps[Any] | Frame | Bookmark] = [self.steps()]
        self._advance(None)

    def steps(self) -> Steps[object]:
        """A generator that yields the moves to allow, and is sent the one that was made."""
        raise NotImplementedError

    def is_step(self, formula: Formula) -> bool:
        """Whether the formula may be asserted where a cue leaves the choice open."""
        return True

    def objection(self, turns: Turns) -> str | None:
        if not turns.backtracking:
            return "a verdict replies to an assertion from turns before, which needs backtracking"
        if turns.moves_per_turn != "unlimited" or callable(turns.take_turns):
            return "the dialogue itself decides who speaks, and for how many moves"
        return None

    def may_speak(self, participant: str) -> bool:
        return any(cue.speaker == participant for cue in self.cues)

    def is_closing(self, move: Move) -> bool:
        return move.content is U

    def read(self, act: str, content: object) -> Any:
        """Read a locution. Where the rules fix it, a speaker may omit its levels, or all of it."""
        cued = [cue.content for cue in self.cues if cue.act == act and not cue.gives_up]
        fixed = [other for other in cued if not isinstance(other, type)]
        if content is not None:
            return read_content(content, fixed, self.setup)
        if len(cued) == 1 and fixed:
            return fixed[0]
        raise BadInput(f"`{act}` needs its content here")

    def write(self, content: Any) -> JsonValue:
        return write_content(content)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        cue = self._cue_for(move) or next((c for c in self.cues if c.act == move.act), None)
        return move.target or self._target(move.speaker, cue), move.hearers

    def check(self, move: Move) -> None:
        speaker, act, content = move.speaker, move.act, move.content
        if content is not U and self.has_said(speaker, act, self._locution(move)):
            raise IllegalMove("parsons.repeated", f"{speaker} has said `{act} {content}` before")
        if (cue := self._cue_for(move)) is None:
            reason = f"expected {', or '.join(map(str, self.cues[:_CUES_NAMED]))}"
            if act == "assert" and type(content) is Belief:
                reason += " (a claim has no level, and a support goes in braces or a list)"
            raise IllegalMove("parsons.unexpected", reason)
        if move.target != (target := self._target(speaker, cue)):
            raise IllegalMove("parsons.target", f"this move replies to move {target}")
        if cue.content is Support and cue.about:
            if flaw := self._flaw(move.content, cue.about.formula):
                raise IllegalMove(f"parsons.support.{flaw}", f"{_FLAWS[flaw]} {cue.about.formula}")
        elif cue.content is Formula and not self.is_step(self._locution(move)):
            reason = "a step asserts a goal, or an implication that leads to one"
            raise IllegalMove("parsons.step.off-topic", reason)

    def apply(self, move: Move) -> Effect:
        cue = self._cue_for(move)
        assert cue is not None
        depth, commits = self.nesting.level + cue.shift, self._commitments(move, cue.about)
        self._note(move, self._locution(move), cue.about)
        if move.act == "assert" or self.setup.as_published:
            self.premises[self.other(move.speaker)] += [c for c in commits if isinstance(c, Belief)]
        self._moves.append(move)
        self._advance(move)
        return Effect(commits, depth=depth)

    def _advance(self, value: object) -> None:
        """Run the steps up to their next cues, on a stack of our own so that no depth overflows."""
        self.cues, self.ends_in_silence = (), False
        while self._stack:
            if isinstance(steps := self._stack[-1], Bookmark):
                steps = self._stack[-1] = Frame(steps, self)
            try:
                asked = steps.send(value)
            except StopIteration as finished:
                self._stack.pop()
                value = finished.value
                continue
            value = None
            if isinstance(asked, Bookmark | Generator):
                self._stack.append(cast(Any, asked))
            elif cues := tuple(cue for cue in asked if cue and self._is_new(cue)):
                self._agreed.budget.spend(3 * len(cues))
                self.cues, self.ends_in_silence = cues, None in asked
                return
        self.finished, self.result = True, value

    def _is_new(self, cue: Cue) -> bool:
        content = cue.content
        if isinstance(content, type) or content is U:
            return True
        # `know` binds its speaker to an assertion, so that must be new too.
        acts = ("know", "assert") if cue.act == "know" else (cue.act,)
        return not any(self.has_said(cue.speaker, act, content) for act in acts)

    def _locution(self, move: Move) -> Any:
        """A move's content, without the level that a claim carries under `as_published`."""
        is_claim = self.setup.as_published and move.act == "assert"
        return move.content.formula if is_claim and type(move.content) is Belief else move.content

    def _cue_for(self, move: Move) -> Cue | None:
        content = self._locution(move)
        for cue in self.cues:
            if cue.act == move.act and cue.speaker == move.speaker:
                kind = type(cast(object, content))
                if cue.content is kind or (type(cue.content) is kind and cue.content == content):
                    return cue
        return None

    def _target(self, speaker: str, cue: Cue | None) -> int | None:
        if cue and cue.target:
            return cue.target
        return next((m.number for m in reversed(self._moves) if m.speaker != speaker), None)

    def _commitments(self, move: Move, about: Assertion | None) -> Sequence[Formula | Belief]:
        content = move.content
        if move.act not in ("assert", "accept") or content is U:
            return ()
        if isinstance(content, Support):
            return content
        if move.act == "accept" and about and not about.is_ground:
            return self._commitments(about.move, None)  # The claim as its speaker stored it.
        # As published a claim is a premise, so it needs a level.
        needs_level = self.setup.as_published and move.act == "assert" and type(content) is Formula
        return [Belief(content) if needs_level else content]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if GeneratorType not in map(type, self._stack):
            return super().__deepcopy__(memo)
        game = memo[id(self)] = self._replayed(self._first_setup, self._moves)
        for name in vars(self).keys() & {"turn_manager", "moves"}:
            setattr(game, name, deepcopy(getattr(self, name), memo))
        return game

    def __reduce__(self) -> tuple[object, ...]:
        return type(self)._replayed, (self._first_setup, tuple(self._moves))

    @classmethod
    def _replayed(cls, setup: Setup, moves: Sequence[Move]) -> Self:
        """A new game after these moves. It copies a game whose steps are plain generators."""
        game = cls(setup)
        for move in moves:
            game.commitments.apply(move.speaker, game.apply(move))
        return game
