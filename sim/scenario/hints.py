"""A scenario's likely slips, each with its place. They come from private beliefs."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, cast
from weakref import ref

from ...agents import BeliefBase, Profile
from ...agents.files import Fetched
from ...agents.marks import matching
from ...protocols import BadInput, Protocol
from ...protocols.errors import Key
from ...protocols.logic import LOGICS, logic_named
from ...protocols.logic.near_misses import Lines
from ...protocols.logic.slips import Slip
from .blame import blaming_users_code
from .documents import line_of

if TYPE_CHECKING:
    from .model import Scenario


@dataclass(frozen=True)
class _Known:
    """Stands for one belief base in a cache, and neither compares its beliefs nor keeps them."""

    token: object
    base: ref[BeliefBase] = field(compare=False)


class SlipWarning(UserWarning):
    """Something in a scenario is valid, but is unlikely to be what was meant."""


def scenario_hints(scenario: "Scenario") -> list[str]:
    """Those about topics come first. A society is checked whole, since beliefs pass through it."""
    parts = {("dialogues", name): part for name, part in scenario.parts.items()} or {(): scenario}
    # What seems to be missing may be in a child process. Two spellings of one name still count.
    whole = not any(p.command for part in parts.values() for p in part.members.values())
    hints: list[str] = []
    slips: list[tuple[Slip, Sequence[Fetched]]] = []
    holders: dict[object, tuple[Key, BeliefBase]] = {}
    given: dict[str, dict[str, None]] = {}
    unmatched = dict.fromkeys(scenario.glossary, whole and not scenario.origin.is_part)
    for at, part in parts.items():
        state = part.dialogue().state
        logic = logic_named(state.logic)
        seated = {name: part.members[name] for name in part.taking_part}
        texts = ["\n".join(state.given()), *map(_text, seated.values())]
        if whole and (hint := logic.near_miss(str(state.topic), Lines(texts))):
            hints.append(str(BadInput(hint, key=(*at, "topic"))))
        for key in filter(unmatched.get, list(unmatched)):
            unmatched[key] = _is_unmatched(key, part, state, texts)
        for slip in part.family.slips(state, seated) if whole and part.family.slips else ():
            own = slip.key[:1] == ("agents",)
            slips.append((slip if own else slip._replace(key=(*at, *slip.key)), ()))
        given.setdefault(part.family.logic, {}).update(dict.fromkeys(state.given()))
        for name, profile in seated.items():
            holders.setdefault(profile.beliefs.token, (("agents", name), profile.beliefs))
    for key, base in holders.values():
        empty = (file.name for file in base.files if not file.text or file.text.isspace())
        hints += (str(BadInput("this file is empty", name, key=key)) for name in empty)
    for name, common in given.items():
        pooled = [holder for holder in holders.values() if holder[1].logic == name]
        bases = tuple(_Known(base.token, ref(base)) for _, base in pooled)
        for slip in _slips(name, bases, tuple(common)):
            if slip.holder is None:
                slips.append((slip, ()))
            else:
                key, base = pooled[slip.holder]
                slips.append((slip._replace(key=(*key, "beliefs")), base.files))
    slips += [(slip, ()) for slip in _idle_marks(parts.values())]
    for key in filter(unmatched.get, unmatched):
        slips.append((Slip(f"no belief mentions `{key}`", key, key=("glossary",)), ()))
    placed = (_placed(slip, files, scenario.origin.file) for slip, files in slips)
    return [*hints, *dict.fromkeys(placed)]


def base_hints(base: BeliefBase) -> list[str]:
    """The likely slips in one belief base that stands alone."""
    return [_placed(slip, base.files, None) for slip in LOGICS[base.logic].slips([base.theory], ())]


@lru_cache(maxsize=32)
def _slips(logic: str, bases: tuple[_Known, ...], given: tuple[str, ...]) -> list[Slip]:
    """Copies of a scenario share their belief bases, so running many of them checks only one."""
    theories = [cast(BeliefBase, known.base()).theory for known in bases]
    return list(LOGICS[logic].slips(theories, given))


def _idle_marks(parts: Collection["Scenario"]) -> Iterator[Slip]:
    """A mark must match what its agent holds or, in a society, might hear from another."""
    seats = [seat for part in parts for seat in part.members.items()]
    passes_on = len(parts) > 1 or any(part.population for part in parts)

    @cache  # All the agents of a population's group have the same marks.
    def is_held(logic: str, mark: str, holder: str | None) -> bool:
        holders = (profile for name, profile in seats if holder in (None, name))
        return any(one.command or any(map(matching(logic, (mark,)), one.held)) for one in holders)

    for key in ("never_say", "say_last"):
        matched: dict[tuple[str, str], bool] = {}
        for name, profile in seats:
            for mark in getattr(profile, key):
                found = is_held(profile.beliefs.logic, mark, None if passes_on else name)
                matched[name, mark] = found or matched.get((name, mark), False)
        for name, mark in (seat for seat, found in matched.items() if not found):
            yield Slip(
                f"`{mark}` matches none of {name}'s beliefs", mark, key=("agents", name, key)
            )


def _text(profile: Profile) -> str:
    return profile.beliefs.text if profile.held is profile.beliefs else "\n".join(profile.held)


def _is_unmatched(key: str, part: "Scenario", state: Protocol, texts: list[str]) -> bool:
    """Where there is no logic, or an agent may lie, nothing bounds what can be said."""
    if state.logic is None or part.script or not all(p.sincere for p in part.members.values()):
        return False
    logic = logic_named(state.logic)
    try:
        key = str(logic.claim(key))
    except BadInput:
        key = logic.statement(key)
    others = (_text(p) for name, p in part.agents.items() if name not in state.participants)
    words = _words([str(state.topic), *state.participants, part.model_extra])
    return not any(logic.mentions(each, key) for each in (*texts, "\n".join(words), *others))


def _words(value: object) -> Iterator[str]:
    """The text in a protocol's settings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _words(list(cast(Mapping[object, object], value).items()))
    elif isinstance(value, list | tuple):
        for item in cast(Iterable[object], value):
            yield from _words(item)


def _placed(slip: Slip, files: Sequence[Fetched], scenario: Fetched | None) -> str:
    searched = [(file, ()) for file in files] + ([(scenario, slip.key)] if scenario else [])
    for file, key in searched:
        if line := line_of(file.text, key, slip.excerpt):
            return str(BadInput(slip.reason, file.name, line, key=slip.key))
    return str(BadInput(slip.reason, searched[0][0].name if files else None, key=slip.key))


def warn_of_slips(scenario: "Scenario") -> None:
    """The warnings point at whoever called our caller."""
    with blaming_users_code():
        hints = scenario.hints()
    for hint in hints:
        warnings.warn(hint, SlipWarning, stacklevel=3)
