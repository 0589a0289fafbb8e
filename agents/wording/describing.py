"""An agent's situation in words, from nothing but what it holds and has heard."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from ...protocols import BadInput, Move, Protocol
from ...protocols.explain.narration import Narrator
from ...protocols.explain.tables import tables_of
from ...protocols.logic import logic_named
from ...protocols.moves import shown
from ..profile import Profile
from ..seat import Seat
from .glossary import entries_for, uttered
from .situation import Situation


def situation_of(seat: Seat, menu: Sequence[Move]) -> Situation:
    """The agent's situation with this menu of moves. Its family may reword any part."""
    role, mind, state = seat.role, seat.mind, seat.dialogue.state
    logic, common = logic_named(state.logic), list(map(str, state.given()))
    others = ", ".join(name for name in state.participants if name != role.name)
    place = f"the dialogue {role.dialogue}" if role.dialogue else "a dialogue"
    task = f"You are {role.name}, in {place} ({state.name}) with {others}. Its topic: {state.topic}"
    held = {f"Your {title}": items for title, items in holdings(mind.profile).items()}
    said = [f"#{move.number} {move.speaker}: {_in_full(state, move)}" for move in mind.heard]

    # An entry for any other word could betray another agent's belief.
    texts = [str(state.topic), *common, *mind.profile.held]
    texts += (text for move in (*mind.heard, *menu) for text in uttered(move, logic))
    words = entries_for(role.glossary, dict.fromkeys(texts), logic) if role.glossary else {}
    options = {move: _in_full(state, move) for move in menu}
    everything = "\n".join([*texts, *said, *options.values()])
    symbols = {t: logic.terms[t] for t in logic.terms if not t[0].isalpha() and t in everything}

    usual = Situation(
        [role.title, task] if role.title else [task],
        held | {"What everyone knows": common},
        said,
        [f"{word}: {meaning}" for word, meaning in (words | symbols).items()],
        list(_how(seat, bool(menu))),
        options,
    )
    reshape = role.family.describe
    narrator = Narrator(logic, role.glossary, mind.heard, patterns=True)
    return reshape(usual, mind, narrator) if reshape else usual


def _how(seat: Seat, has_menu: bool) -> Iterator[str]:
    state = seat.dialogue.state
    by_number = "the number of an option, or " if has_menu else ""
    yield f"Give {by_number}a move in the form ACT [CONTENT] [--re MOVE] [--to NAME, NAME]"
    for act in state.replies:
        yield f"{act}: {state.terms[act]}" if act in state.terms else act
    if "pass" not in state.replies and may_pass(state, seat.mind.floor.turn, seat.options):
        yield "pass: Says nothing for now."
    for move, rule in seat.refused.items():
        yield f"The referee has refused `{as_typed(state, move)}` by the rule {rule}."


def may_pass(state: Protocol, turn: int, options: Callable[[], Sequence[Move]]) -> bool:
    """Whether an agent may stay silent in this turn, or has no options and so must."""
    manager = state.turn_manager
    in_mid_turn = turn == manager.turn and not manager.may_end_turn
    return (state.ends_in_silence and not in_mid_turn) or not options()


def holdings(profile: Profile) -> dict[str, list[str]]:
    """An agent's beliefs as lines of text, and whatever else its protocol has it keep."""
    held = {"beliefs": list(map(str, profile.held))}
    # A planner's tables of actions, norms and plans are spelt out among its beliefs.
    spelt_out = profile.held is not profile.beliefs
    keys = profile.model_dump(mode="json", exclude=set(Profile.model_fields), exclude_defaults=True)
    for key, value in keys.items():
        if not (spelt_out and isinstance(value, dict)):
            tables = tables_of(cast(Any, value) if isinstance(value, dict) else {"": value})
            rows = (row for table in tables for row in table.rows)
            held[key.replace("_", " ")] = [": ".join(filter(None, row)) for row in rows]
    return {title: items for title, items in held.items() if items}


def as_typed(state: Protocol, move: Move) -> str:
    """The act and content of a move, as `read_move` would take them."""
    if move.content is None:
        return move.act
    text = shown(move.content)
    with suppress(BadInput):
        if state.read(move.act, text or None) == move.content:
            return f"{move.act} {text}".strip()
    written = state.write(move.content)
    return f"{move.act} {json.dumps(written) if isinstance(written, list | dict) else text}".strip()


def _in_full(state: Protocol, move: Move) -> str:
    target = f" --re {move.target}" if move.target else ""
    to_some = 0 < len(move.hearers) < len(state.participants) - 1
    return as_typed(state, move) + target + (f" --to {', '.join(move.hearers)}" if to_some else "")
