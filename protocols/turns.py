"""The turn manager: Amgoud, Belabbès & Prade's Def. 6, which every protocol runs under."""

import sys
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import inf
from random import Random
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import Field, StrictBool

from .errors import BadInput, IllegalMove, suggestion
from .forking import Forkable
from .limits import Model
from .moves import Move

__all__ = ["CLASSES"]

TurnFunction = Callable[[int], str]
"""The paper's Turn: a function that gives the speaker of a numbered turn."""
MoveCount = Callable[[int, str], int]
"""The paper's N_Move: a function that gives how many moves a speaker may make in a turn."""
Shuffle = Callable[[Sequence[str]], Iterable[str]]
"""A function that puts agents in the order in which they are offered the floor."""
_T = TypeVar("_T")
_Kind = tuple[str, str, tuple[str, ...]]
"""The speaker, act and hearers of a move."""
_UNHEARD: _Kind = ("", "", ())


class FloorOffer(NamedTuple):
    """An offer of the floor."""

    speaker: str
    turn: int
    round: int = 0
    """How many times everyone has passed since the last move."""
    silence: bool = False
    """Whether this is the last chance to speak."""


class Turns(Model):
    """The three parameters that make up a class of protocols."""

    backtracking: StrictBool = True
    """Whether a move may reply to any earlier turn, and not only to the last round."""
    take_turns: StrictBool | TurnFunction = True
    """Whether turns go round in order, or a function from a turn to its speaker."""
    moves_per_turn: Annotated[int, Field(gt=0, strict=True)] | Literal["unlimited"] | MoveCount = 1
    """The most moves in a turn, or a function from the turn and its speaker to that."""
    exactly: StrictBool = False
    """Whether a turn must use all its moves."""

    @property
    def label(self) -> str:
        """`rigid`, `intermediary` or `flexible` (Prop. 6)."""
        freedoms = (self.backtracking, self.take_turns is not True, self.moves_per_turn != 1)
        return "flexible" if all(freedoms) else "intermediary" if any(freedoms) else "rigid"

    def without_functions(self) -> "Turns":
        """The class as an agent knows it. Only the referee calls a user's functions."""
        known: dict[str, object] = {"take_turns": self.take_turns is True}
        if callable(self.moves_per_turn):
            known["moves_per_turn"] = sys.maxsize if self.exactly else "unlimited"
        return self.model_copy(update=known)

    def __str__(self) -> str:
        count = self.moves_per_turn
        if isinstance(count, int) and count > 1:
            moves = f"{'exactly' if self.exactly else 'up to'} {count} moves"
        else:
            moves = "one move" if count == 1 else "several moves"
        back = "backtracking" if self.backtracking else "no backtracking"
        order = "taking turns" if self.take_turns is True else "not taking turns"
        return f"{back}, {order}, {moves} a turn"


CLASSES = tuple(
    Turns.model_construct(backtracking=back, take_turns=order, moves_per_turn=count, exactly=False)
    for back, order, count in product((False, True), (True, False), (1, "unlimited"))
)
"""The paper's eight classes, from the rigid one to the flexible one."""


def window(turn: int, agents: int) -> int:
    """The earliest turn that a move in `turn` may reply to without backtracking (condition 8)."""
    return max(1, turn - agents + 1)


class TurnManager(
    Forkable, shared="_participants _known _replies", shallow="_turn_of _kind_of _kinds"
):
    """The state of the turns. It checks who may speak and in reply to what, in constant time."""

    def __init__(
        self, turns: Turns, participants: Sequence[str], replies: Mapping[str, Collection[str]]
    ) -> None:
        if turns.exactly and turns.moves_per_turn == "unlimited":
            raise BadInput("`exactly` needs a number of moves per turn", key=("turns", "exactly"))
        for act, answers in replies.items():
            check_acts(answers, replies, "replies", act)
        self.turns = turns
        self.turn: int = 0
        self.speaker = ""
        self._participants = participants
        self._known = frozenset(participants)
        self._replies = {act: frozenset(answers) for act, answers in replies.items()}
        self._made = 0
        self._allowed: float = 0
        self._answers: dict[tuple[object, ...], Any] = {}
        """The user's functions' answers on the coming turn. They may be random, so are kept."""
        # To save memory, a past move is kept only as its turn and a kind that many moves share.
        self._turn_of: list[int] = []
        self._kind_of: list[_Kind] = []
        self._kinds: dict[tuple[str, str], _Kind] = {}
        if (first := self._owner()) != participants[0]:
            reason = f"turn 1 was given to {first}, so {first} must be the `opener`"
            raise BadInput(reason, key=("turns", "take_turns"))

    @property
    def moves(self) -> int:
        """How many moves have been made."""
        return len(self._turn_of)

    @property
    def may_end_turn(self) -> bool:
        return not self.turns.exactly or self._made >= self._allowed

    def in_reach(self, target: int, turn: int) -> bool:
        """Whether a move in `turn` may reply to the move numbered `target`."""
        earliest = 1 if self.turns.backtracking else window(turn, len(self._participants))
        return earliest <= self._turn_of[target - 1] < turn

    def speaker_of(self, number: int) -> str:
        return self._kind_of[number - 1][0]

    def age(self, number: int) -> int:
        """How many turns ago a move was made, counted only as far as condition 8 can tell."""
        horizon = 1 if self.turns.backtracking else len(self._participants) + 1
        return min(self.turn - self._turn_of[number - 1], horizon)

    def position(self) -> Hashable:
        """A summary of the turns, equal wherever the same agents may speak from here on."""
        turns, turn = self.turns, self.turn
        if turn > 1 and not (callable(turns.take_turns) or callable(turns.moves_per_turn)):
            turn = 2  # The speaker fixes the place in the round.
        return turn, self.speaker, self._allowed - self._made

    def offers(self, shuffle: Shuffle = iter) -> Iterator[FloorOffer]:
        """Who may move next, and in which turn, in the order that they are offered the floor.

        Where agents do not take turns, they are shuffled: the first who wants the floor is
        then a fair draw among all who want it, and the rest need not be asked.
        """
        if self._made < self._allowed:
            yield FloorOffer(self.speaker, self.turn)
        if not self.may_end_turn:
            return
        owner = self._owner()
        for name in shuffle(self._participants) if owner is None else (owner,):
            if self._allowance(name):
                yield FloorOffer(name, self.turn + 1)

    def turn_for(self, move: Move) -> int:
        """The turn for a move that gives none: the present turn if it fits, or else the next."""
        if move.speaker != self.speaker:
            return self.turn + 1
        target = move.target or 0
        answers_this_turn = 0 < target <= self.moves and self._turn_of[target - 1] == self.turn
        if self._made < self._allowed and not answers_this_turn:
            return self.turn
        return self.turn + 1 if self._owner() in (None, move.speaker) else self.turn

    def check_form(self, move: Move) -> None:
        """Check that a move is well formed (condition 2). The protocol checks its content."""
        speaker, act, hearers = move.speaker, move.act, move.hearers
        if type(act) is not str or act not in self._replies:
            raise malformed(f"`{act}` is not an act here{suggestion(str(act), self._replies)}")
        if type(hearers) is not tuple:
            raise malformed("the hearers must be a tuple of names")
        for name in (speaker, *hearers):
            if type(name) is not str or name not in self._known:
                hint = suggestion(str(name), self._participants)
                raise malformed(f"`{name}` takes no part in this dialogue{hint}")
        if hearers and (speaker in hearers or len(set(hearers)) < len(hearers)):
            raise malformed("the hearers must be other participants, each named once")
        for number in (move.target, move.turn):
            if number is not None and (type(number) is not int or number < 1):
                raise malformed(f"targets and turns are numbered from 1, which {number!r} is not")

    def check(self, move: Move, turn: int) -> None:
        """Check a move's speaker, the length of its turn and its target (conditions 3 to 8)."""
        if turn == self.turn:
            if move.speaker != self.speaker:
                raise IllegalMove("turns.5.one-speaker", f"turn {turn} is {self.speaker}'s alone")
            if self._made >= self._allowed:
                reason = f"turn {turn} has had all its moves ({self._made})"
                raise IllegalMove("turns.4.move-count", reason)
        elif turn != self.turn + 1:
            raise IllegalMove("turns.3.speaker", f"turn {turn} cannot follow turn {self.turn}")
        else:
            self.check_turn_complete()
            if (owner := self._owner()) not in (None, move.speaker):
                raise IllegalMove("turns.3.speaker", f"turn {turn} belongs to {owner}")
            if not self._allowance(move.speaker):
                reason = f"{move.speaker} is allowed no move in turn {turn}"
                raise IllegalMove("turns.4.move-count", reason)
        self._check_target(move, turn)

    def check_turn_complete(self) -> None:
        if not self.may_end_turn:
            reason = f"turn {self.turn} needs exactly {self._allowed} moves and has {self._made}"
            raise IllegalMove("turns.4.move-count", reason)

    def apply(self, move: Move, turn: int) -> None:
        if turn != self.turn:
            self._allowed = self._allowance(move.speaker)
            self.turn, self.speaker, self._made = turn, move.speaker, 0
            self._answers.clear()
        self._made += 1
        self._turn_of.append(self.turn)
        key, hearers = (move.speaker, move.act), move.hearers
        kind = self._kinds.get(key)
        if kind is None or not (kind[2] is hearers or kind[2] == hearers):
            kind = self._kinds[key] = (*key, hearers)
        self._kind_of.append(kind)

    def skip_to(self, number: int, turn: int) -> bool:
        """On an agent's copy, go on to move `number` in this turn. True if that skips any."""
        if turn != self.turn and self.turns.exactly:
            self._allowed = self._made
        if (missed := number - 1 - self.moves) <= 0:
            return False
        if turn != self.turn:
            self.turn, self.speaker, self._made, self._allowed = turn - 1, "", 0, 0
        self._turn_of += [self.turn] * missed
        self._kind_of += [_UNHEARD] * missed
        return True

    def fill_in(self, move: Move) -> None:
        """On an agent's copy, take in a move that was skipped and has arrived late."""
        self._turn_of[move.number - 1] = move.turn or 0
        self._kind_of[move.number - 1] = move.speaker, move.act, move.hearers

    def _check_target(self, move: Move, turn: int) -> None:
        target = move.target
        if target is None:
            if turn > 1:
                raise IllegalMove("turns.7.target", "after turn 1, a move needs a target")
            return
        if turn == 1:
            raise IllegalMove("turns.7.target", "a move in turn 1 has no target")
        if target > len(self._turn_of) or self._turn_of[target - 1] >= turn:
            raise IllegalMove("turns.7.target", f"move {target} is not in an earlier turn")
        speaker, act, hearers = self._kind_of[target - 1]
        if move.speaker != speaker and move.speaker not in hearers:
            raise IllegalMove("turns.7.target", f"{move.speaker} did not hear move {target}")
        if move.act not in self._replies[act]:
            raise IllegalMove("turns.6.reply", f"`{move.act}` is not a reply to `{act}`")
        if not (self.turns.backtracking or self.in_reach(target, turn)):
            earliest = window(turn, len(self._participants))
            reason = f"move {target} lies before turn {earliest}, and backtracking is off"
            raise IllegalMove("turns.8.backtracking", reason)

    def _owner(self) -> str | None:
        """Whose the coming turn is, or None where anyone may take it."""
        rule = self.turns.take_turns
        if rule is True:
            return self._participants[self.turn % len(self._participants)]
        if rule is False:
            return None if self.turn else self._participants[0]
        if (owner := self._ask(rule, self.turn + 1)) not in self._participants:
            reason = f"turn {self.turn + 1} was given to {owner!r}, who takes no part"
            raise BadInput(reason, key=("turns", "take_turns"))
        return owner

    def _allowance(self, speaker: str) -> float:
        """How many moves the speaker may make in the coming turn."""
        rule = self.turns.moves_per_turn
        if isinstance(rule, int):
            return rule
        if rule == "unlimited":
            return inf
        if type(count := self._ask(rule, self.turn + 1, speaker)) is not int or count < 0:
            reason = f"turn {self.turn + 1} was allowed {count!r} moves, not a whole number"
            raise BadInput(reason, key=("turns", "moves_per_turn"))
        return count

    def _ask(self, function: Callable[..., object], *args: object) -> Any:
        if args not in self._answers:
            self._answers[args] = function(*args)
        return self._answers[args]


def drawn(items: Sequence[_T], rng: Random) -> Iterator[_T]:
    """The items in random order. The shuffle is lazy, so those not taken cost nothing."""
    swapped: dict[int, int] = {}
    for place in range(len(items)):
        pick = rng.randrange(place, len(items))
        yield items[swapped.get(pick, pick)]
        swapped[pick] = swapped.get(place, place)


def malformed(reason: str) -> IllegalMove:
    return IllegalMove("turns.2.well-formed", reason)


def check_acts(acts: Collection[str], replies: Collection[str], *key: str) -> None:
    """Refuse a setting that names an act which the reply table lacks."""
    for act in acts:
        if act not in replies:
            raise BadInput(f"`{act}` has no entry in `replies`{suggestion(act, replies)}", key=key)
