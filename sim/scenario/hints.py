"""A scenario's likely slips, each with its place. They come from private beliefs."""

import re
import typing
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple, cast
from weakref import ref

from ...agents import BeliefBase, Family, Profile
from ...agents.beliefs.marks import MARKS, matching
from ...agents.files import Fetched
from ...agents.profile import Origin
from ...protocols import BadInput, Protocol
from ...protocols.blame import blaming_users_code
from ...protocols.errors import BadValue, Key
from ...protocols.logic import LOGICS, logic_named
from ...protocols.logic.hints.near_misses import BeliefLines
from ...protocols.logic.hints.slips import Slip
from ...protocols.logic.syntax.literals import QUOTED
from .places import line_of

_Holder = tuple[Key, BeliefBase]
"""A belief base, after the key of the first agent that holds it."""
_QUOTATION = re.compile(rf"`((?:{QUOTED}|[^`])*)`")


@dataclass(frozen=True)
class _Known:
    """Stands for one belief base in a cache, and neither compares its beliefs nor keeps them."""

    token: object
    base: ref[BeliefBase] = field(compare=False)


class SlipWarning(UserWarning):
    """Something in a scenario is valid, but is unlikely to be what was meant."""


class Outline(NamedTuple):
    """What a scenario says of one dialogue."""

    family: Family
    state: Protocol
    """The protocol's state before the first move."""
    members: Mapping[str, Profile]
    taking_part: Collection[str]
    settings: object
    """The protocol's own keys, as plain data."""
    script: object
    """The scripted moves, as plain data."""


class _Hinting(typing.Protocol):
    def hints(self) -> list[str]: ...


def scenario_hints(
    parts: Mapping[Key, Outline], glossary: Iterable[str], origin: Origin, passes_on: bool
) -> list[str]:
    """Those about topics come first. If beliefs pass on, an agent may hear what it has marked."""
    dialogues = [_Dialogue(key, part) for key, part in parts.items()]
    holders: dict[object, _Holder] = {}
    for dialogue in dialogues:
        for name, profile in dialogue.seated.items():
            holders.setdefault(profile.beliefs.token, (("agents", name), profile.beliefs))
    file = origin.file
    # What seems to be missing may be in a child process. Two spellings of one name still count.
    whole = not any(p.command for part in parts.values() for p in part.members.values())
    hints: list[str] = []
    if whole:
        texts = dict.fromkeys(text for dialogue in dialogues for text in dialogue.texts)
        hints += filter(None, (dialogue.topic_hint(texts) for dialogue in dialogues))
    hints += (hint for key, base in holders.values() for hint in _empty_files(key, base))
    if whole:
        hints += (_placed(slip, None, file) for each in dialogues for slip in each.family_slips())
    asked = {name for each in dialogues for name in each.logic.individuals(str(each.state.topic))}
    for slip, base in _belief_slips(dialogues, holders.values()):
        if slip.individual is None or (whole and slip.individual not in asked):
            hints.append(_placed(slip, base, file))
    seats = [seat for part in parts.values() for seat in part.members.items()]
    hints = _without_secrets(hints, [profile for _, profile in seats])
    hints += (_placed(slip, None, file) for slip in _idle_marks(seats, passes_on))
    if whole and not origin.is_part:
        for key in glossary:
            if not any(dialogue.may_utter(key) for dialogue in dialogues):
                slip = Slip(f"no belief mentions `{key}`", key, key=("glossary",))
                hints.append(_placed(slip, None, file))
    return list(dict.fromkeys(hints))


def agent_hints(profile: Profile, file: Fetched) -> list[str]:
    """The likely slips in one agent's file. What seems to be missing may be another agent's."""
    base = profile.beliefs
    slips = (s for s in LOGICS[base.logic].slips([base.theory], ()) if s.individual is None)
    hints = [_placed(slip._replace(key=("beliefs",)), base, file) for slip in slips]
    idle = (slip._replace(key=slip.key[2:]) for slip in _idle_marks([("the agent", profile)]))
    return [
        *_empty_files((), base),
        *_without_secrets(hints, [profile]),
        *(_placed(slip, None, file) for slip in idle),
    ]


def base_hints(base: BeliefBase, question: str) -> list[str]:
    """The likely slips in one belief base that stands alone, and is asked this question."""
    logic = LOGICS[base.logic]
    asked = set(logic.individuals(question))
    slips = logic.slips([base.theory], ())
    return [_placed(slip, base, None) for slip in slips if slip.individual not in asked]


class _Dialogue:
    """One of a scenario's dialogues before its first move, with all that its agents believe."""

    def __init__(self, key: Key, part: Outline) -> None:
        self.key, self.part, self.state = key, part, part.state
        self.logic = logic_named(self.state.logic)
        self.seated = {name: part.members[name] for name in part.taking_part}
        self.texts = ["\n".join(self.state.given()), *map(_text, self.seated.values())]

    def topic_hint(self, texts: Iterable[str]) -> str | None:
        script = _words(self.part.script)
        hint = self.logic.near_miss(str(self.state.topic), BeliefLines([*texts, *script]))
        return hint and str(BadInput(hint, key=(*self.key, "topic")))

    def family_slips(self) -> Iterator[Slip]:
        if find := self.part.family.slips:
            for slip in find(self.state, self.seated):
                of_an_agent = slip.key[:1] == ("agents",)
                yield slip if of_an_agent else slip._replace(key=(*self.key, *slip.key))

    def may_utter(self, key: str) -> bool:
        """Where there is no logic, or an agent may lie, nothing bounds what can be said."""
        part, state, logic = self.part, self.state, self.logic
        if state.logic is None or part.script or not all(p.sincere for p in part.members.values()):
            return True
        try:
            key = str(logic.claim(key))
        except BadInput:
            key = logic.statement(key)
        others = (_text(p) for name, p in part.members.items() if name not in state.participants)
        words = _words([str(state.topic), *state.participants, part.settings])
        return any(logic.mentions(each, key) for each in (*self.texts, "\n".join(words), *others))


def _belief_slips(
    dialogues: Iterable[_Dialogue], holders: Collection[_Holder]
) -> Iterator[tuple[Slip, BeliefBase | None]]:
    """The slips among all the beliefs in each logic, with the base that each is in."""
    given: dict[str, list[str]] = {}
    for dialogue in dialogues:
        given.setdefault(dialogue.part.family.logic, []).extend(dialogue.state.given())
    for logic, common in given.items():
        pooled = [(key, base) for key, base in holders if base.logic == logic]
        bases = tuple(_Known(base.token, ref(base)) for _, base in pooled)
        for slip in _slips(logic, bases, tuple(dict.fromkeys(common))):
            if slip.holder is None:
                yield slip, None
            else:
                key, base = pooled[slip.holder]
                yield slip._replace(key=(*key, "beliefs")), base


@lru_cache(maxsize=32)
def _slips(logic: str, bases: tuple[_Known, ...], given: tuple[str, ...]) -> list[Slip]:
    """Copies of a scenario share their belief bases, so running many of them checks only one."""
    theories = [cast(BeliefBase, known.base()).theory for known in bases]
    return list(LOGICS[logic].slips(theories, given))


def _empty_files(key: Key, base: BeliefBase) -> Iterator[str]:
    empty = (read.name for read in base.files if not read.text or read.text.isspace())
    return (str(BadInput("this file is empty", name, key=key)) for name in empty)


def _without_secrets(hints: list[str], profiles: Collection[Profile]) -> list[str]:
    """Blank each quotation that has an atom or an individual which only marked beliefs have."""
    if not (hints and any(profile.unsaid or profile.say_last for profile in profiles)):
        return hints
    logics = [LOGICS[name] for name in {profile.beliefs.logic for profile in profiles}]

    def pieces(texts: Iterable[str]) -> set[str]:
        found = (
            (text, *logic.atoms(text), *logic.individuals(text))
            for text in texts
            for logic in logics
        )
        return set[str]().union(*found)

    marked, free = set[str](), set[str]()
    for profile in {id(profile): profile for profile in profiles}.values():
        for belief in _markable(profile):
            is_marked = profile.never_says(belief) or profile.says_last(belief)
            (marked if is_marked else free).add(belief)
    secrets = pieces(marked) - pieces(free)

    def shown(quoted: re.Match[str]) -> str:
        return quoted[0] if secrets.isdisjoint(pieces([quoted[1]])) else "[marked]"

    return [_QUOTATION.sub(shown, hint) for hint in hints]


def _idle_marks(seats: Sequence[tuple[str, Profile]], passes_on: bool = False) -> Iterator[Slip]:
    """A mark must match what its agent holds or, where beliefs pass on, might hear from another."""

    @cache  # All the agents of a population's group have the same marks.
    def is_held(logic: str, mark: str, holder: str | None) -> bool:
        holders = (profile for name, profile in seats if holder in (None, name))
        return any(
            one.command or any(map(matching(logic, (mark,)), _markable(one))) for one in holders
        )

    for key in MARKS:
        matched: dict[tuple[str, str], bool] = {}
        for name, profile in seats:
            for mark in getattr(profile, key):
                found = is_held(profile.beliefs.logic, mark, None if passes_on else name)
                matched[name, mark] = found or matched.get((name, mark), False)
        for name, mark in (seat for seat, found in matched.items() if not found):
            reason = f"`{mark}` matches none of {name}'s beliefs"
            yield Slip(reason, mark, key=("agents", name, key))


def _markable(profile: Profile) -> Iterable[str]:
    return chain(profile.beliefs, profile.named)


def _text(profile: Profile) -> str:
    return profile.beliefs.text if profile.held is profile.beliefs else "\n".join(profile.held)


def _words(value: object) -> Iterator[str]:
    """The text in a protocol's settings."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _words(list(cast(Mapping[object, object], value).items()))
    elif isinstance(value, list | tuple):
        for item in cast(Iterable[object], value):
            yield from _words(item)


def _placed(slip: Slip, base: BeliefBase | None, scenario: Fetched | None) -> str:
    unplaced = BadValue(slip.reason, terms=slip.terms, premises=(slip.excerpt,))
    if base and slip.terms and (cell := base.placed(unplaced)) is not unplaced:
        return str(cell)
    files = base.files if base is not None else ()
    searched = [(file, ()) for file in files] + ([(scenario, slip.key)] if scenario else [])
    for file, key in searched:
        if line := line_of(file.text, key, slip.excerpt):
            return str(BadInput(slip.reason, file.name, line, key=slip.key))
    return str(BadInput(slip.reason, files[0].name if files else None, key=slip.key))


def warn_of_slips(scenario: _Hinting) -> None:
    """The warnings point at whoever called our caller."""
    with blaming_users_code():
        hints = scenario.hints()
    for hint in hints:
        warnings.warn(hint, SlipWarning, stacklevel=3)
