"""The public part of a transcript, which is all that an explanation or a layout may read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, cast

from ...agents.profile import Origin
from ...agents.validation import validated
from ...protocols import (
    BadInput,
    Commitments,
    Dialogue,
    Effect,
    Limits,
    Move,
    Outcome,
    Protocol,
    Setup,
    Tree,
)
from ...protocols.protocol import FUNCTION
from ...protocols.referee.events import Conclusion, Refusal, Request
from ...protocols.referee.network import Losses
from .encoding import header_data, move_data, outcome_data, turns_of
from .phrases import flags
from .recorded import Recorded
from .records import Header

Aside = Refusal | Request | Conclusion
"""A record of something other than a move that a resumed run repeats."""


def function_settings(header: Header) -> list[str]:
    """The settings that are the user's functions, which a header can only name."""
    return [k for k, v in header.settings.items() if isinstance(v, str) and v.startswith(FUNCTION)]


def dialogue_of(
    header: Header, rules: type[Protocol], functions: Mapping[str, object], limits: Limits
) -> Dialogue:
    """A dialogue before its first move, from public data and the user's functions alone."""
    if header.population:
        raise BadInput("this needs one dialogue of the population, named as in `ROUND.OPENER`")
    if header.turns is None:
        raise BadInput(f"name one of the dialogues: {', '.join(list(header.dialogues)[:10])}")
    # A header can state any limits, so it may lower a reader's but not raise them.
    work = ("steps", "arguments", "nodes")
    limits = header.limits.model_copy(
        update={key: min(getattr(limits, key), getattr(header.limits, key)) for key in work}
    )
    edition = header.version
    if rules is Recorded:
        settings = header.replies, header.logic
    else:
        given = {key: functions[key] for key in function_settings(header) if key in functions}
        origin = Origin(limits=limits, edition=edition)
        settings = validated(rules.Settings, header.settings | given, origin)
    setup = Setup(header.topic, header.participants, header.as_published, settings, limits, edition)
    return Dialogue(rules, setup, turns_of(header.turns))


def step_again(dialogue: Dialogue, move: Move) -> Move:
    """Check and apply a move that has been made before."""
    if isinstance(dialogue.state, Recorded):
        dialogue.state.next_effect = Effect(move.gained, move.lost, move.depth)
    return dialogue.step(move)


@dataclass(frozen=True, repr=False)
class Proceedings:
    """A run's moves and outcome, and the states that follow from them."""

    header: Header
    """What was public before the first move, such as the protocol, topic and participants."""
    moves: tuple[Move, ...]
    """Every move, in order."""
    outcome: Outcome
    """The verdict, with its reason and the trees that decide it."""
    glossary: Mapping[str, str]
    """The scenario's words for the atoms that were uttered."""
    rules: type[Protocol] = field(default=Protocol, compare=False)
    """The protocol's class."""
    dialogues: Mapping[str, Self] = field(default_factory=dict[str, Any])
    """Where a run held several dialogues, the transcript of each."""
    functions: Mapping[str, object] = field(default_factory=dict[str, Any], compare=False)
    """The settings that are the user's functions, which no header can hold."""
    limits: Limits | None = field(default=None, compare=False)
    """The limits that it was run or replayed under, which bound any later work on it."""
    rules_checked: bool = field(default=True, compare=False)
    """Whether it was run, or read from a log with all the user's code that it was made under."""

    losses: Mapping[int, Losses] = field(default_factory=dict[int, Losses])
    """By number, the moves of a dialogue that lossy links lost or delayed."""
    asides: tuple[tuple[int, Aside], ...] = field(default=(), compare=False)
    """A dialogue's other records, each after the number of moves that the whole run had had."""

    @property
    def finished(self) -> bool:
        """Whether the run reached its end, without being cut off or its log stopping short."""
        return self.outcome.verdict != "cut-off"

    @property
    def by_dialogue(self) -> Mapping[str | None, Self]:
        """Each dialogue under the name that its moves have, which is None for a lone one."""
        return {None: self} if None in self.header.listed else cast(Any, self.dialogues)

    @cached_property
    def commitments(self) -> Mapping[str, frozenset[str]]:
        """Each participant's store at the end. In a society, each item names its dialogue."""
        stores = Commitments(self.header.participants)
        for move in self.moves:
            tag = f"[d({move.dialogue})]"
            changes = [move.gained, move.lost]
            if move.dialogue is not None:
                changes = [tuple(f"{item}{tag}" for item in items) for items in changes]
            stores.apply(move.speaker, Effect(changes[0], changes[1]))
        return stores

    @cached_property
    def state(self) -> Any:
        """The protocol's public state when the dialogue ended."""
        return self.state_after(len(self.moves))

    def trees(self) -> tuple[Tree, ...]:
        """The final trees: whole where they are small, and else their deciding parts."""
        worked_out = self.rules is not Recorded and self.finished
        return self.state.trees() if worked_out else self.outcome.trees

    def restart(self) -> Dialogue:
        """The dialogue before its first move."""
        limits = self.limits or self.header.limits
        return dialogue_of(self.header, self.rules, self.functions, limits)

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
        states = {name: part.state_after(0) for name, part in self.by_dialogue.items()}

        def data(move: Move) -> dict[str, Any]:
            losses = self.by_dialogue[move.dialogue].losses.get(move.number, Losses())
            place = {} if move.dialogue is None else {"dialogue": move.dialogue}
            return place | move_data(move, states[move.dialogue]) | losses.data()

        parts = {name: part.to_dict() for name, part in self.dialogues.items()}
        return {
            "header": header_data(self.header),
            "outcome": outcome_data(self.outcome, states.get(None)),
            **flags(self),
            "moves": list(map(data, self.moves)),
            "commitments": {name: sorted(store) for name, store in self.commitments.items()},
            "glossary": dict(self.glossary),
        } | ({"dialogues": parts} if parts else {})
