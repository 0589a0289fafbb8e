"""A dialogue as it went. A live run and a replay of its log give equal transcripts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..agents.profile import Origin
from ..agents.registry import family_of
from ..protocols import (
    BadInput,
    Commitments,
    Dialogue,
    Effect,
    Limits,
    Move,
    Outcome,
    Protocol,
    Setup,
)
from ..protocols.protocol import FUNCTION
from ..protocols.recorded import Recorded
from ..protocols.society import Society, commit
from .encoding import header_data, move_data, outcome_data, turns_of
from .records import Header
from .validation import validated


def rules_of(header: Header, criterion: object = None) -> type[Protocol]:
    """The rules that a log can be checked under without running any code that it names."""
    if header.dialogues:
        return Society
    complete = header.built_in and (criterion or not _has_function(header))
    return family_of(header.protocol).protocol if complete else Recorded


def dialogue_of(
    header: Header,
    rules: type[Protocol],
    within: Mapping[str, type[Protocol]] | None = None,
    criterion: object = None,
    limits: Limits | None = None,
) -> Dialogue:
    """The dialogue, or the society of them, before its first move, from public data alone.

    `within` gives the rules of a society's dialogues, where they are the user's own. `criterion`
    is the user's function, where the header can only name one. `limits` are a reader's own.
    """
    bounds = _bounded(header.limits, limits) if limits else header.limits
    if rules is Society:
        settings = {
            name: dialogue_of(
                part, (within or {}).get(name) or rules_of(part, criterion), None, criterion, limits
            )
            for name, part in header.dialogues.items()
        }
    elif rules is Recorded:
        settings = header.replies
    else:
        function = {"criterion": criterion} if _has_function(header) else {}
        settings = validated(rules.Settings, header.settings | function, Origin(limits=bounds))
    return _started(header, rules, settings, bounds)


def _bounded(stated: Limits, own: Limits) -> Limits:
    """A header can state any limits, so it may lower a reader's but not raise them."""
    work = ("steps", "arguments", "nodes")
    return stated.model_copy(
        update={key: min(getattr(own, key), getattr(stated, key)) for key in work}
    )


def _started(header: Header, rules: type[Protocol], settings: object, limits: Limits) -> Dialogue:
    setup = Setup(header.topic, header.participants, header.as_published, settings, limits)
    return Dialogue(rules, setup, turns_of(header.turns))


def _has_function(header: Header) -> bool:
    return header.built_in and str(header.settings.get("criterion")).startswith(FUNCTION)


def step_again(dialogue: Dialogue, move: Move) -> Move:
    """Check and apply a move that has been made before."""
    if move.dialogue is not None and isinstance(society := dialogue.state, Society):
        made = step_again(society.dialogues[move.dialogue], move)._replace(dialogue=move.dialogue)
        commit(society.commitments, made)
        return made
    if isinstance(dialogue.state, Recorded):
        dialogue.state.next_effect = Effect(move.gained, move.lost, move.depth)
    return dialogue.step(move)


@dataclass(frozen=True, repr=False)
class Transcript:
    header: Header
    moves: tuple[Move, ...]
    outcome: Outcome
    glossary: Mapping[str, str]
    rules: type[Protocol] = field(compare=False)
    dialogues: Mapping[str, "Transcript"] = field(default_factory=dict[str, Any])
    """Where a run held several dialogues, the transcript of each."""
    criterion: object = field(default=None, compare=False)
    """What arguments were compared by, for where that is a function, which no header can hold."""
    limits: Limits | None = field(default=None, compare=False)
    """Those that it was run or replayed under, which bound any later work on it."""

    @property
    def finished(self) -> bool:
        return self.outcome.verdict != "cut-off"

    @property
    def rules_checked(self) -> bool:
        """False if only the turns were checked, since the protocol's own rules were not at hand."""
        parts = self.dialogues.values()
        return self.rules is not Recorded and all(part.rules_checked for part in parts)

    @cached_property
    def commitments(self) -> Mapping[str, frozenset[str]]:
        """Each participant's store at the end. In a society, each item names its dialogue."""
        if not self.dialogues:
            return Commitments(self.header.participants, self.moves)
        stores = Commitments(self.header.participants)
        for move in self.moves:
            commit(stores, move)
        return stores

    @cached_property
    def state(self) -> Any:
        """The protocol's public state when the dialogue ended."""
        return self.state_after(len(self.moves))

    def restart(self) -> Dialogue:
        """The dialogue before its first move."""
        if not self.dialogues:
            return dialogue_of(
                self.header, self.rules, criterion=self.criterion, limits=self.limits
            )
        parts = {name: part.restart() for name, part in self.dialogues.items()}
        return _started(self.header, Society, parts, self.header.limits)

    def state_after(self, number: int) -> Any:
        """The public state after that many moves. Its `outcome()` is the provisional one."""
        if not 0 <= number <= len(self.moves):
            raise BadInput(f"there is no move {number}: the dialogue has {len(self.moves)}")
        dialogue = self.restart()
        for move in self.moves[:number]:
            step_again(dialogue, move)
        return dialogue.state

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        state = self.state_after(0)
        parts = {name: part.to_dict() for name, part in self.dialogues.items()}
        moves = [
            move_data(move, state)
            if move.dialogue is None
            else {"dialogue": move.dialogue} | parts[move.dialogue]["moves"][move.number - 1]
            for move in self.moves
        ]
        return {
            "header": header_data(self.header),
            "outcome": outcome_data(self.outcome, state),
            "finished": self.finished,
            "moves": moves,
            "commitments": {name: sorted(store) for name, store in self.commitments.items()},
            "glossary": dict(self.glossary),
        } | ({"dialogues": parts} if parts else {})

    def _repr_html_(self) -> str:
        from .views.notebook import transcript_html

        return transcript_html(self)

    def __repr__(self) -> str:
        header = self.header
        what = f"{header.protocol} on {header.topic}"
        return f"<Transcript of {what}: {len(self.moves)} moves, {self.outcome.verdict}>"


def transcript_from(
    header: Header,
    moves: Iterable[Move],
    outcome: Outcome,
    glossary: Mapping[str, str],
    state: Protocol,
) -> Transcript:
    criterion = getattr(state.setup.settings, "criterion", None)
    return Transcript(
        header, tuple(moves), outcome, glossary, type(state), {}, criterion, state.setup.limits
    )


def society_transcript(
    header: Header, moves: tuple[Move, ...], outcome: Outcome, dialogues: Mapping[str, Transcript]
) -> Transcript:
    glossary = {key: words for part in dialogues.values() for key, words in part.glossary.items()}
    return Transcript(header, moves, outcome, glossary, Society, dialogues)
