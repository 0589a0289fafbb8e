"""The checks that every built-in protocol passes. Run them on your own with `check_protocol`."""

import json
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ..protocols import ArgusimError, BadInput, IllegalMove, LimitReached, Move, Outcome, Protocol
from ..protocols.forking import check_forking
from ..protocols.turns import CLASSES
from .explorer import STUCK, dialogues, explore
from .logs.encoding import outcome_data
from .logs.lines import LogWriter
from .logs.replaying import replay
from .runtime.branching import continuations
from .runtime.isolation import known_unheard, run_through_json, shared_objects
from .runtime.playthrough import Playthrough
from .runtime.running import simulate
from .scenario import Scenario

__all__ = ["Nonconforming", "check_protocol"]

_ODD_CONTENTS: Sequence[object] = (None, "", "?", 7, ["x"], {"x": 1})
_IMPURE = "something other than `apply` has changed the state"
_COMPARED = 300
"""The most partial dialogues on which merged and unmerged exploration are compared."""


@dataclass(eq=False)
class Nonconforming(ArgusimError):
    """A protocol breaks a promise of the `Protocol` class. The cause is the original error."""

    promise: str
    """The name of the promise that was broken, such as `replay`."""
    reason: str
    """How it was broken."""

    def __str__(self) -> str:
        return f"conformance.{self.promise}: {self.reason}"


def check_protocol(scenario: Scenario, *, walks: int = 3, moves: int = 60) -> None:
    """Raise `Nonconforming` if the scenario shows a fault in its protocol.

    Beside the scenario's own run, this takes `walks` random dialogues of up to `moves` moves,
    and one more in each class of turns that the protocol accepts.
    """
    for part in scenario.by_dialogue.values():
        if part.population:  # One meeting of its first agents stands for all.
            agents = {name: part.members[name] for name in part.setup.participants}
            part = part.replace(population=None, agents=agents, glossary={})
        _check_dialogue(part, walks, moves)


def _check_dialogue(scenario: Scenario, walks: int, moves: int) -> None:
    made = _check_run(scenario)
    _check_moves(scenario, made[:moves])
    with _promise("separate", "an agent and the referee can both reach"):
        if shared := shared_objects(scenario):
            _demand(False, f"the same {type(shared[0]).__name__}, `{shared[0]!r:.80}`")
    with _promise("unheard", "with its deliveries dropped,"), suppress(LimitReached):
        for name, belief in known_unheard(scenario, made):
            _demand(False, f"{name} still knows `{belief}`")
    free = scenario.replace(script=None)
    for seed in range(walks):
        _check_moves(free, _walk(free, Random(seed), moves))
    for turns in CLASSES:
        try:
            other = free.replace(turns=turns)
        except BadInput as error:
            if error.__cause__:
                raise  # It did not object: it failed.
            continue
        with _promise("classes", f"it does not object to `{turns}`, but"):
            _walk(other, Random(0), moves)
    _check_positions(free)


def _check_run(scenario: Scenario) -> Sequence[Move]:
    with TemporaryDirectory() as folder:
        first, second = Path(folder, "first"), Path(folder, "second")
        with _promise("run", "the scenario does not run:"):
            transcript = simulate(scenario, log=first)
        with _promise("repeatable", "a second run differs from the first:"):
            simulate(scenario, log=second)
            _demand(first.read_bytes() == second.read_bytes(), "the logs are not the same")
        with _promise("encoded", "with its messages passed through JSON, as for a child,"):
            with LogWriter(second, overwrite=True) as log:
                run_through_json(scenario, log.write)
            _demand(first.read_bytes() == second.read_bytes(), "the log is not the same")
        with _promise("replay", "the log does not give the run back:"):
            again = replay(first, protocol=transcript.rules, limits=scenario.limits)
            _demand(again == transcript, "the transcripts are not equal")
            replay(first)  # As a reader who lacks the class would.
    return transcript.moves


def _walk(scenario: Scenario, rng: Random, longest: int) -> Sequence[Move]:
    """A random dialogue. It does not close early, so that it reaches far into the protocol."""
    branch = Playthrough(scenario)
    with _promise("options", "random play fails:"), suppress(LimitReached):
        while len(branch.moves) < longest:
            ways = continuations(branch, withholding=False)
            if not ways.moves:
                last = f"`{branch.moves[-1]}`" if branch.moves else "the start"
                _demand(ways.may_stop, f"after {last} nobody has a move, and it may not end")
                break
            branch.extend([rng.choice(ways.moves)])
    return branch.moves


def _check_moves(scenario: Scenario, moves: Sequence[Move]) -> None:
    """Question and fork one copy at every move, and leave another alone. They must agree."""
    probed, plain = Playthrough(scenario), Playthrough(scenario)
    with suppress(LimitReached):
        for move in moves:
            _check_outcome(probed)
            _probe(probed, move)
            _check_content(probed.state, move)
            with _promise("fork", f"before move {move.number}, a fork goes wrong:"):
                check_forking(probed.referee.dialogue)
                forked = probed.fork()
                _demand(_same_options(forked, probed), "options differ")
            with _promise("pure", f"{_IMPURE} by `{move}`:"):
                _demand(_step(probed, move) == _step(plain, move) == move, "its effect differs")
            with _promise("fork", f"a fork does not go on by itself with `{move}`:"):
                _demand(_step(forked, move) == move, "its effect differs")
                _demand(_check_outcome(forked) == _check_outcome(probed), "the outcome differs")
        with _promise("pure", f"{_IMPURE}:"):
            _demand(_check_outcome(probed) == _check_outcome(plain), "the outcome differs")
            _demand(_same_options(probed, plain), "the options differ")


def _same_options(one: Playthrough, other: Playthrough) -> bool:
    return continuations(one, withholding=True) == continuations(other, withholding=True)


def _step(branch: Playthrough, move: Move) -> Move:
    branch.extend([branch.referee.dialogue.check(move)])
    return branch.moves[-1]


def _check_outcome(branch: Playthrough) -> Outcome:
    with _promise("outcome", f"after {len(branch.moves)} moves there is no outcome to log:"):
        outcome = branch.state.outcome()
        json.dumps(outcome_data(outcome, branch.state), allow_nan=False)
        json.dumps([branch.state.write(row.content) for t in branch.state.trees() for row in t])
        return outcome


def _probe(branch: Playthrough, due: Move) -> None:
    with _promise("options", f"before move {due.number}:"):
        _demand(_same_options(branch, branch), "asked twice, they differ")
    for move in _variants(branch, due):
        with (
            _promise("refusal", f"`{move}` gets neither a refusal nor a pass from `check`:"),
            suppress(IllegalMove),
        ):
            branch.referee.dialogue.check(move)


def _variants(branch: Playthrough, due: Move) -> Iterator[Move]:
    """The move that is due, with one thing or two changed. Most of these are illegal."""
    contents = (*_ODD_CONTENTS, due.content, branch.state.topic)
    for act in branch.state.replies:
        yield from (due._replace(act=act, content=content) for content in contents)
    for target in (None, *range(max(1, due.number - 3), due.number + 1)):
        yield due._replace(target=target)
    for name in branch.state.participants:
        yield due._replace(speaker=name, hearers=(), turn=None)
        yield due._replace(hearers=(name,))


def _check_content(state: Protocol, move: Move) -> None:
    with _promise("content", f"the content of `{move}` does not survive:"):
        hash(move.content)
        logged = json.loads(json.dumps(state.write(move.content), allow_nan=False))
        _demand(state.read(move.act, logged) == move.content, "`read` does not undo `write`")


def _check_positions(scenario: Scenario) -> None:
    with _promise("position", "positions that are equal have different futures:"):
        result = scenario.family.protocol.result_of
        longest = size = 0
        while longest < 8 and size < _COMPARED // 4:
            longest += 1
            found = explore(scenario, withholding=True, moves=longest, branches=_COMPARED)
            if set(found.bounds) - {"moves"}:
                return
            size = max(found.branches, found.dialogues)
            counts = {result(r.outcome): r.dialogues for r in found.outcomes if r.outcome != STUCK}
            for transcript in dialogues(scenario, withholding=True, moves=longest):
                value = result(transcript.outcome)
                counts[value] = counts.get(value, 0) - 1
            _demand(not any(counts.values()), f"counts differ at {longest} moves")


def _demand(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


@contextmanager
def _promise(name: str, context: str) -> Generator[None]:
    """Report any error in the block as a breach of this promise by the protocol."""
    try:
        yield
    except LimitReached:
        raise
    except Exception as error:
        plain = isinstance(error, AssertionError | ArgusimError)
        why = error.reason if isinstance(error, Nonconforming) else error
        raise Nonconforming(name, f"{context} {why if plain else repr(error)}") from error
