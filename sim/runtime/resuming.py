"""Keeping the first moves of an earlier run, so that the agents play on from there."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from os.path import exists, samefile
from typing import Any, NamedTuple, cast

from ...agents.files import StrPath
from ...agents.registry import is_registered
from ...agents.strategies.generic import GENERIC
from ...protocols import BadInput, IllegalMove, Limits, Move
from ...protocols.errors import under
from ...protocols.referee.events import Conclusion, Made
from ...protocols.referee.network import Losses
from ...protocols.referee.sources import ANOTHER, Entry, Kept, Likeness
from ..logs.proceedings import function_settings
from ..logs.records import RELEASE, VERSION, Encounter, Header
from ..logs.replaying import replay
from ..logs.transcript import Transcript
from ..scenario import Scenario
from ..scenario.headers import header_of

After = StrPath | Transcript | Sequence[Move]
"""Where the moves to keep come from: a log, a transcript or a list of moves."""
_PUBLIC = {"protocol", "topic", "participants", "as_published", "turns", "replies"}


class Resumption(NamedTuple):
    """What a run keeps of an earlier one."""

    moves: int
    kept: Mapping[str | None, Kept]
    """The replies that each dialogue begins with."""
    encounters: Sequence[Encounter] = ()
    """Who met, if it was a population."""

    def with_moves(self) -> set[str | None]:
        """The dialogues that have kept moves to make."""
        return {name for name, kept in self.kept.items() if kept.next_move()}

    def check_spent(self) -> None:
        """After a run that has finished, refuse any kept move that it never came to."""
        for name in self.with_moves():
            raise self.kept[name].misfit("its dialogue is not going on")


AFRESH = Resumption(0, {})


def resumption(
    scenario: Scenario, after: After | None, at: int | None = None, log: StrPath | None = None
) -> Resumption:
    """The first `at` moves of `after`, or all. Raises `BadInput` if anything public differs."""
    if after is None:
        if at is None:
            return AFRESH
        raise BadInput("this needs a log to keep moves from: pass --after (after=)", key=("at",))
    if isinstance(after, str | PathLike):
        if log and exists(log) and exists(after) and samefile(log, after):
            raise BadInput("the new log would replace the one that it keeps moves from", str(log))
        # The scenario's limit on moves is for the new run, which may keep only a few.
        after = replay_under(scenario, scenario.limits.model_copy(update={"moves": 10**15}), after)
    moves = after.moves if isinstance(after, Transcript) else after
    if not (isinstance(cast(object, moves), Sequence) and all(type(m) is Move for m in moves)):
        raise BadInput("expected a log, a transcript or a list of moves", key=("after",))
    if at is not None and (type(at) is not int or not 0 <= at <= len(moves)):
        raise BadInput(f"there is no move {at!r}: there are {len(moves)} to keep", key=("at",))
    at = len(moves) if at is None else at
    own: dict[str | None, list[Move]] = {}
    for move in moves[:at]:
        earlier = own.setdefault(move.dialogue, [])
        earlier.append(move._replace(number=len(earlier) + 1))
    kept = {name: Kept(map(Made, some), Likeness()) for name, some in own.items()}
    encounters: list[Encounter] = []
    if isinstance(after, Transcript):
        _check_headers(scenario, after)
        for name, part in after.by_dialogue.items():
            if entries := list(_entries(scenario, name, part, own.get(name, ()), at)):
                kept[name] = Kept(entries, _likeness(scenario, name, part, after.header))
                if name and name not in after.header.listed:
                    met = Encounter.named(name, part.header.participants, part.header.seed)
                    encounters.append(met)
    for name, part in scenario.by_dialogue.items():
        if part.script is not None and kept.pop(name, None):
            _check_script(part, own.get(name, ()))
    return Resumption(at, kept, encounters)


def replay_under(scenario: Scenario, limits: Limits, log: StrPath) -> Transcript:
    """Read a log under the scenario's own protocol, and each function that its parts agree on."""
    parts = scenario.by_dialogue.values()
    own = (part.family.protocol for part in parts if not is_registered(part.family.protocol))
    first, *others = map(_functions, parts)
    shared = {key: f for key, f in first.items() if all(o.get(key, f) is f for o in others)}
    return replay(log, protocol=next(own, None), limits=limits, **shared)


def _functions(part: Scenario) -> dict[str, Any]:
    keys = function_settings(header_of(part, part.dialogue()))
    return {key: getattr(part.setup.settings, key) for key in keys}


def _check_headers(scenario: Scenario, earlier: Transcript) -> None:
    if bool(scenario.population) != bool(earlier.header.population):
        raise BadInput(f"{ANOTHER}: only one of them is a population", key=("population",))
    logged = earlier.header.listed or {None: earlier.header}
    if scenario.by_dialogue.keys() != logged.keys():
        raise BadInput(f"{ANOTHER}: they hold different dialogues", key=("dialogues",))
    for name, part in scenario.by_dialogue.items():
        headers = header_of(part, part.dialogue()), logged[name]
        ours, theirs = (h.model_dump(include=_PUBLIC) | h.settings for h in headers)
        if logged[name].built_in and logged[name].version < VERSION:
            del theirs["replies"]  # A protocol may have gained acts since.
        with under(*(("dialogues", name) if name else ())):
            for key, value in theirs.items():
                if ours.get(key) != value:
                    reason = f"{ANOTHER}: it has `{value}`, not `{ours.get(key)}`"
                    raise BadInput(reason, key=(key,))


def _entries(
    scenario: Scenario, name: str | None, earlier: Transcript, moves: Sequence[Move], at: int
) -> Iterator[Entry]:
    """One dialogue's records from before the last kept move of the whole run, in their order."""
    network = scenario.by_dialogue.get(name, scenario).network
    if not network and any(number <= len(moves) for number in earlier.losses):
        raise BadInput("the kept moves went over lossy links, so give one", key=("network",))
    made = 0
    for aside in [*(record for place, record in earlier.asides if place < at), None]:
        until = len(moves) if aside is None or isinstance(aside, Conclusion) else aside.number - 1
        for move in moves[made:until]:
            yield Made(move, network and earlier.losses.get(move.number, Losses()))
        made = until
        yield from [aside] if aside else []


def _likeness(scenario: Scenario, name: str | None, earlier: Transcript, whole: Header) -> Likeness:
    part, logged = scenario.by_dialogue.get(name, scenario), earlier.header
    built_in = {*part.family.strategies, *GENERIC}
    # A run that was itself resumed may hold the moves of any strategies.
    ours = {a for a, used in logged.strategies.items() if used in built_in and not whole.resumed}
    # A dialogue that was arranged on the way keeps its seed, whatever the seed of the whole.
    same_seed = logged.seed == part.seed or name not in whole.listed
    same_draws = same_seed and logged.version == VERSION
    same_run = same_draws and (whole.seed, whole.argusim) == (scenario.seed, RELEASE)
    same_run &= all(part.strategies[a].name == used for a, used in logged.strategies.items())
    same_play = {agent for agent in ours if same_run and part.strategies[agent].built_in}
    return Likeness(same_draws, frozenset(same_play), frozenset(ours))


def _check_script(part: Scenario, moves: Sequence[Move]) -> None:
    """A script makes the kept moves by itself, if it has them."""
    dialogue, script = part.dialogue(), [step.move() for step in part.script or ()]
    for move in moves:
        try:
            checked = dialogue.check(move)
            fits = move.number <= len(script) and checked == dialogue.check(script[move.number - 1])
        except IllegalMove:
            break
        if not fits:
            break
        dialogue.apply(checked)
    else:
        return
    raise BadInput(f"{ANOTHER}: its move {move.number} is `{move}`, which is not in the script")
