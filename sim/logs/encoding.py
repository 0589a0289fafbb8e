"""Between a dialogue's objects and the plain data of its log records."""

from operator import attrgetter
from typing import Any

from ...protocols import Move, Outcome, Protocol, Row, Tree, Turns
from .records import (
    OF_A_DIALOGUE,
    Header,
    MoveRecord,
    OutcomeRecord,
    TurnsRecord,
)

_MOVE_FIELDS = attrgetter(*(field for field in Move._fields if field != "dialogue"))


def header_data(header: Header) -> dict[str, Any]:
    parts = {name: {"event": "header"} | header_data(p) for name, p in header.dialogues.items()}
    left_out = {"event", "format", "dialogues", *(OF_A_DIALOGUE if parts else ())}
    left_out |= {key for key in ("network", "population", "attests") if not getattr(header, key)}
    return {
        "format": header.format,
        "version": header.version,
        "argusim": header.argusim,
        **header.model_dump(mode="json", exclude=left_out),
        **({"resumed": header.resumed} if header.resumed else {}),
        **({"dialogues": parts} if parts else {}),
        "order": list(map(list, header.ordered_tables())),
    }


def turns_of(record: TurnsRecord) -> Turns:
    """A log cannot hold a user's function, so its part of the rules is taken as unrestricted."""
    counted = record.moves_per_turn != "function"
    return Turns.model_construct(
        backtracking=record.backtracking,
        take_turns=record.take_turns is True,
        moves_per_turn=record.moves_per_turn if counted else "unlimited",
        exactly=record.exactly and counted,
    )


def move_data(move: Move, state: Protocol) -> dict[str, Any]:
    data: dict[str, Any] = {
        "number": move.number,
        "turn": move.turn,
        "speaker": move.speaker,
        "hearers": move.hearers,
        "act": move.act,
        "content": state.write(move.content),
        "target": move.target,
        "depth": move.depth,
    }
    if move.gained:
        data["gained"] = list(map(str, move.gained))
    if move.lost:
        data["lost"] = list(map(str, move.lost))
    return data


def move_of(record: MoveRecord) -> Move:
    """The move as it was recorded, within its own dialogue, with its content not yet read."""
    return Move(*_MOVE_FIELDS(record))


def outcome_data(outcome: Outcome, state: Protocol | None = None) -> dict[str, Any]:
    write = state.write if state else str
    return {
        "verdict": outcome.verdict,
        "reason": outcome.reason,
        "claim": None if outcome.claim is None else str(outcome.claim),
        "plan": outcome.plan,
        "limit": outcome.limit,
        "arguments": [write(argument) for argument in outcome.arguments],
        "trees": [
            (row.depth, write(row.content), row.mark, row.relation)
            for tree in outcome.trees
            for row in tree
        ],
        "details": dict(outcome.details),
    }


def outcome_of(record: OutcomeRecord) -> Outcome:
    result = record.verdict, record.reason, record.claim, record.plan, record.arguments
    trees = Tree.split(Row(*row) for row in record.trees)
    return Outcome(*result, trees, record.limit, record.details)
