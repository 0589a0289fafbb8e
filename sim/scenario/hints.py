"""Hints: a scenario's likely slips, each with its place. They can quote private beliefs."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import cast
from weakref import ref

from ...agents import BeliefBase, Family, Profile
from ...agents.beliefs.marks import MARKS, matching
from ...agents.files import Fetched
from ...agents.profile import Origin
from ...protocols import BadInput, Protocol
from ...protocols.errors import BadValue, Key
from ...protocols.logic import LOGICS, logic_named
from ...protocols.logic.hints.near_misses import BeliefLines
from ...protocols.logic.hints.slips import Slip
from ...protocols.logic.syntax.literals import QUOTED
from .places import line_of

_Holder = tuple[Key, BeliefBase]
"""The key of the first agent that holds a belief base, and that base."""
_QUOTATION = re.compile(rf"`((?:{QUOTED}|[^`])*)`")


@dataclass(frozen=True)
class _CacheKey:
    """A belief base as the key of a cache, which neither compares its beliefs nor keeps them."""

    token: object
    base: ref[BeliefBase] = field(compare=False)


class SlipWarning(UserWarning):
    """Something in a scenario is valid, but is unlikely to be what was meant."""


@dataclass(frozen=True)
class UnplayedDialogue:
    """One of a scenario's dialogues before its first move, with all that its agents believe."""

    key: Key
    """Where the dialogue stands in the scenario."""
    family: Family
    state: Protocol
    members: Mapping[str, Profile]
    taking_part: Collection[str]
    settings: object
    """The protocol's own keys, as plain data."""
    script: object
    """The scripted moves, as plain data."""

    @cached_property
    def seated(self) -> dict[str, Profile]:
        return {name: self.members[name] for name in self.taking_part}

    def texts(self, profiles: Mapping[str, Profile]) -> list[str]:
        """The common ground, and what each of these agents believes."""
        return ["\n".join(self.state.given()), *map(_text, profiles.values())]

    def topic_hint(self, texts: Iterable[str]) -> str | None:
        lines = BeliefLines([*texts, *_words(self.script)])
        hint = logic_named(self.state.logic).near_miss(str(self.state.topic), lines)
        return hint and str(BadInput(hint, key=(*self.key, "topic")))

    def family_slips(self) -> Iterator[Slip]:
        if find := self.family.slips:
            for slip in find(self.state, self.seated):
                of_an_agent = slip.key[:1] == ("agents",)
                yield slip if of_an_agent else slip._replace(key=(*self.key, *slip.key))

    def may_utter(self, key: str) -> bool:
        """Whether a glossary's key could come up. Anything can, with no logic or with a liar."""
        state, logic = self.state, logic_named(self.state.logic)
        if state.logic is None or self.script or not all(p.sincere for p in self.members.values()):
            return True
        try:
            key = str(logic.claim(key))
        except BadInput:
            key = logic.statement(key)
        return any(logic.mentions(text, key) for text in self._utterable)

    @cached_property
    def _utterable(self) -> list[str]:
        words = _words([str(self.state.topic), *self.state.participants, self.settings])
        return [*self.texts(self.members), "\n".join(words)]


def scenario_hints(
    dialogues: Sequence[UnplayedDialogue], glossary: Iterable[str], origin: Origin, passes_on: bool
) -> list[str]:
    """The hints, with those about topics first. `passes_on` is whether hearers keep beliefs."""
    holders: dict[object, _Holder] = {}
    for dialogue in dialogues:
        for name, profile in dialogue.seated.items():
            holders.setdefault(profile.beliefs.token, (("agents", name), profile.beliefs))
    file, seats = origin.file, [seat for each in dialogues for seat in each.members.items()]
    # What seems to be missing may be in a child process. Two spellings of one name still count.
    whole = not any(profile.command for _, profile in seats)
    hints: list[str] = []
    if whole:
        texts = dict.fromkeys(text for each in dialogues for text in each.texts(each.seated))
        hints += filter(None, (dialogue.topic_hint(texts) for dialogue in dialogues))
    hints += (hint for key, base in holders.values() for hint in _empty_files(key, base))
    if whole:
        hints += (_placed(slip, None, file) for each in dialogues for slip in each.family_slips())
    topics = ((logic_named(each.state.logic), str(each.state.topic)) for each in dialogues)
    asked = {name for logic, topic in topics for name in logic.individuals(topic)}
    for slip, base in _belief_slips(dialogues, holders.values()):
        if slip.individual is None or (whole and slip.individual not in asked):
            hints.append(_placed(slip, base, file))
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


def _belief_slips(
    dialogues: Iterable[UnplayedDialogue], holders: Collection[_Holder]
) -> Iterator[tuple[Slip, BeliefBase | None]]:
    """The slips among all the beliefs in each logic, with the base that each is in."""
    given: dict[str, list[str]] = {}
    for dialogue in dialogues:
        given.setdefault(dialogue.family.logic, []).extend(dialogue.state.given())
    for logic, common in given.items():
        pooled = [(key, base) for key, base in holders if base.logic == logic]
        bases = tuple(_CacheKey(base.token, ref(base)) for _, base in pooled)
        for slip in _slips(logic, bases, tuple(dict.fromkeys(common))):
            if slip.holder is None:
                yield slip, None
            else:
                key, base = pooled[slip.holder]
                yield slip._replace(key=(*key, "beliefs")), base


@lru_cache(maxsize=32)
def _slips(logic: str, bases: tuple[_CacheKey, ...], given: tuple[str, ...]) -> list[Slip]:
    """The slips in some bases. Copies of a scenario share theirs, so only the first is checked."""
    theories = [cast(BeliefBase, known.base()).theory for known in bases]
    return list(LOGICS[logic].slips(theories, given))


def _empty_files(key: Key, base: BeliefBase) -> Iterator[str]:
    """A hint for each file that gives nothing, as a failed export does."""
    for read in base.files:
        if not read.text or read.text.isspace():
            yield str(BadInput("this file is empty", read.name, key=key))
    giving = {source.file for source in base.sources if source.facts}
    for name in dict.fromkeys(source.file for source in base.sources):
        if name and name not in giving:
            yield str(BadInput("no row of this table gives a fact", name, key=key))


def _without_secrets(hints: list[str], profiles: Collection[Profile]) -> list[str]:
    """Blank each quotation that names an atom or individual found only in marked beliefs."""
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
    """The marks that match nothing that their agent holds, or could hear if beliefs pass on."""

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
    """Each string in some plain data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _words(list(cast(Mapping[object, object], value).items()))
    elif isinstance(value, list | tuple):
        for item in cast(Iterable[object], value):
            yield from _words(item)


def _placed(slip: Slip, base: BeliefBase | None, scenario: Fetched | None) -> str:
    """A slip as a hint, at its cell in a table, or else its line in a belief file or scenario."""
    unplaced = BadValue(slip.reason, terms=slip.terms, premises=(slip.excerpt,))
    if base and slip.terms and (cell := base.placed(unplaced)) is not unplaced:
        return str(cell)
    files = base.files if base is not None else ()
    searched = [(file, ()) for file in files] + ([(scenario, slip.key)] if scenario else [])
    for file, key in searched:
        if line := line_of(file.text, key, slip.excerpt):
            return str(BadInput(slip.reason, file.name, line, key=slip.key))
    return str(BadInput(slip.reason, files[0].name if files else None, key=slip.key))


def warn_of_slips(hints: Iterable[str]) -> None:
    """Give each hint as a warning, at the line that called the caller."""
    for hint in hints:
        warnings.warn(hint, SlipWarning, stacklevel=3)
