"""The one step function, which a live run, a replay and the explorer all call."""

from collections.abc import Iterator

from .errors import BadInput, IllegalMove, LimitReached
from .forking import Forkable
from .moves import Effect, Move
from .outcomes import Outcome, cut_off, stopped_by
from .protocol import Protocol, Setup
from .turns import TurnManager, Turns, malformed

_NO_EFFECT = Effect()


class Dialogue(Forkable, shallow="_others"):
    """A protocol under a turn manager. It keeps no moves, so a log of any length streams by."""

    def __init__(self, protocol: type[Protocol], setup: Setup, turns: Turns | None = None) -> None:
        """Whatever `turns` sets replaces that part of the protocol's own class."""
        try:
            self.state = state = protocol(setup)
            """The protocol's instance, which holds the public state."""
        except BadInput as error:
            error.key = error.key or ("topic",)
            raise
        self.turn_manager = TurnManager(self._turns(turns), setup.participants, state.replies)
        """The turns as they stand."""
        state.turn_manager = self.turn_manager
        self._others: dict[str, tuple[str, ...]] = {}

    def step(self, move: Move) -> Move:
        """Check a move and apply it. Return it as the transcript will hold it."""
        return self.apply(self.check(move))

    def check(self, move: Move) -> Move:
        """Return the move with its blanks filled in, or raise `IllegalMove`. Changes nothing."""
        state, manager = self.state, self.turn_manager
        speaker, act, number = move.speaker, move.act, manager.moves + 1
        try:
            if state.finished:
                raise IllegalMove("dialogue.ended", "the dialogue has already ended")
            manager.check_form(move)
            try:
                content = state.read(act, move.content)
            except BadInput as error:
                raise malformed(error.reason) from None
            move = Move(speaker, act, content, move.target, move.hearers, move.turn, number)
            target, hearers = state.address(move)
            turn = move.turn or manager.turn_for(Move(speaker, act, content, target))
            move = Move(speaker, act, content, target, hearers or self._rest(speaker), turn, number)
            manager.check(move, turn)
            state.check(move)
        except IllegalMove as refusal:
            refusal.speaker, refusal.number = speaker, number
            raise
        return move

    def apply(self, move: Move) -> Move:
        """The second half of `step`, for a move that has passed `check`."""
        effect = self._effect_of(move) or _NO_EFFECT
        self.turn_manager.apply(move, move.turn or 0)
        gained, lost = self.state.commitments.apply(move.speaker, effect)
        # A move that an agent hears has its effect already, and its hearers can share it.
        if effect.depth == move.depth and _same(gained, move.gained) and _same(lost, move.lost):
            return move
        return move.having(effect.depth, gained, lost)

    def deliveries(self, move: Move) -> Iterator[tuple[str, Move]]:
        """Who learns of the move that was just applied, and in what form. The speaker is last."""
        heard_as = self.state.heard_as
        for hearer in move.hearers:
            if (heard := heard_as(move, hearer)) is move:
                yield hearer, move
            elif heard is not None:
                # What the speaker's store gained would give away what the hearer is not to hear.
                yield hearer, heard.having(heard.depth, (), ())
        yield move.speaker, move

    @property
    def may_end(self) -> bool:
        """Whether the dialogue is complete if nothing more is said."""
        state = self.state
        return state.finished or (state.ends_in_silence and self.turn_manager.may_end_turn)

    def outcome(self) -> Outcome:
        """The outcome, were the dialogue to end now."""
        try:
            return self.state.outcome()
        except LimitReached as limit:
            return stopped_by(limit)

    def conclude(self, scripted: bool) -> Outcome:
        """The outcome, now that nothing more will be said. A script must finish its last turn."""
        if scripted and not self.state.finished:
            self.turn_manager.check_turn_complete()
        if self.may_end:
            return self.outcome()
        if scripted:
            return cut_off("script", "the script stops before the dialogue ends")
        return cut_off("turns", "a turn needs more moves than its speaker has")

    def _turns(self, given: Turns | None) -> Turns:
        chosen = {key: getattr(given, key) for key in given.model_fields_set} if given else {}
        turns = self.state.turns.model_copy(update=chosen)
        if objection := self.state.objection(turns):
            raise BadInput(f"{self.state.name} cannot run that way: {objection}", key=("turns",))
        return turns

    def _effect_of(self, move: Move) -> Effect | None:
        return self.state.apply(move)

    def _rest(self, speaker: str) -> tuple[str, ...]:
        others = self._others.get(speaker)
        if others is None:
            others = tuple(name for name in self.state.participants if name != speaker)
            self._others[speaker] = others
        return others


class HeardDialogue(Dialogue, shallow="moves"):
    """One agent's copy of a dialogue. It holds the moves that the agent heard, and no others."""

    def __init__(self, protocol: type[Protocol], setup: Setup, turns: Turns) -> None:
        """`turns` is the class that the referee runs the dialogue under."""
        self.moves: list[Move] = []
        super().__init__(protocol, setup, turns)
        self.whole = True
        """Whether the agent has heard every move, as far as it knows."""
        vars(self.state).setdefault("moves", self.moves)

    def hear(self, move: Move) -> Move:
        """Take in a move that the referee has checked. A late one counts as of when it arrives."""
        if move.number <= self.turn_manager.moves:
            self.turn_manager.fill_in(move)
            effect = self._effect_of(move) or _NO_EFFECT
            move = move.having(effect.depth, *self.state.commitments.apply(move.speaker, effect))
            self.moves.append(move)
            return move
        self.expect(move.number, move.turn or 0)
        self.moves.append(move := self.apply(move))
        return move

    def expect(self, number: int, turn: int) -> None:
        """Take in that move `number` comes next, in this turn."""
        if self.turn_manager.skip_to(number, turn):
            self.whole = False
            self.state.skip_to(number)

    def _turns(self, given: Turns | None) -> Turns:
        assert given is not None
        return given

    def _effect_of(self, move: Move) -> Effect | None:
        try:
            return self.state.apply(move)
        except LimitReached:
            raise
        except Exception:
            # An agent cannot tell whether `heard_as` has kept a part of a move from it.
            if self.whole and type(self.state).heard_as is Protocol.heard_as:
                raise
            # The referee's copy took this move, so it builds on something that the agent missed.
            self.whole = False
            return Effect(move.gained, move.lost, move.depth)


def _same(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether items are equal in type too, as a protocol's own may be richer than JSON's text."""
    return ours == theirs and (not ours or [*map(type, ours)] == [*map(type, theirs)])
