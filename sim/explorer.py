"""Every dialogue that a protocol allows some agents, and the outcomes that those reach."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ..protocols import BadInput, LimitReached, Move, Outcome
from ..protocols.explain.layout import Layout
from ..protocols.explain.narration import listed
from ..protocols.explain.tables import Table
from ..protocols.explain.text import counted
from ..protocols.turns import drawn
from .logs.phrases import verdict_label
from .logs.transcript import Transcript
from .runtime.branching import continuations, has_positions, position
from .runtime.playthrough import Playthrough
from .scenario import Scenario

__all__ = ["Exploration", "Reached", "dialogues", "explore"]

MOVES, BRANCHES = 200, 20_000
_BEAM = 16
"""How many branches of each length are still followed once the bound on branches is spent."""
_KEPT = 2048
"""How many branches of one length keep their state. The rest are replayed from an earlier state."""

STUCK = Outcome("stuck", "Nobody has a move, and the rules do not let the dialogue end here.")


@dataclass(frozen=True)
class Reached:
    """One reachable outcome."""

    dialogues: int
    """How many dialogues end in it."""
    shortest: Transcript
    """The shortest dialogue that was found to end in it."""

    @property
    def outcome(self) -> Outcome:
        """The outcome of the shortest dialogue."""
        return self.shortest.outcome


@dataclass(frozen=True)
class Exploration:
    """Every outcome that the explorer reached, and how far its search went."""

    outcomes: tuple[Reached, ...]
    """The most frequent first."""
    branches: int
    """How many partial dialogues were visited."""
    bounds: tuple[str, ...]
    """What cut the search short: `moves`, `branches`, or one of the scenario's `limits.*`."""

    @property
    def complete(self) -> bool:
        """Whether nothing cut the search short. If something did, the counts are lower bounds."""
        return not self.bounds

    @property
    def dialogues(self) -> int:
        """How many dialogues were found in all."""
        return sum(reached.dialogues for reached in self.outcomes)

    @property
    def verdicts(self) -> dict[str, int]:
        """How many dialogues end in each verdict."""
        counts = Counter[str]()
        for reached in self.outcomes:
            counts[reached.outcome.verdict] += reached.dialogues
        return dict(counts)

    @property
    def order_matters(self) -> bool | None:
        """Whether the choice and order of moves can change the result. None if not settled."""
        return True if len(self.outcomes) > 1 else False if self.complete else None

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        outcomes: list[dict[str, Any]] = []
        for reached in self.outcomes:
            data = reached.shortest.to_dict()
            outcomes.append(
                data["outcome"] | {"dialogues": reached.dialogues, "shortest": data["moves"]}
            )
        keys = ("complete", "bounds", "order_matters", "dialogues", "branches")
        return {key: getattr(self, key) for key in keys} | {"outcomes": outcomes}

    def _table(self) -> Table:
        rows = [
            [verdict_label(r.outcome), f"{r.dialogues:,}", counted(len(r.shortest.moves), "move")]
            for r in self.outcomes
        ]
        return Table("", ["outcome", "dialogues", "shortest"], rows)

    def _note(self) -> str:
        if self.complete:
            return "The search is complete."
        return (
            f"The search was cut short by {listed(self.bounds)}, so the counts are lower bounds"
            " and other outcomes may be reachable."
        )

    def __str__(self) -> str:
        from .views.terminal import as_text  # Importing rich takes time.

        return as_text([self._table()], self._note())

    def _repr_html_(self) -> str:
        return Layout().tables([self._table()], self._note()).html()


def explore(
    scenario: Scenario,
    *,
    withholding: bool = False,
    moves: int = MOVES,
    branches: int = BRANCHES,
    key: Callable[[Outcome], Hashable] | None = None,
) -> Exploration:
    """Try every move that each agent can build. Strategies and `script` play no part.

    `moves` bounds the length of a dialogue, and `branches` the partial dialogues visited.
    Outcomes with the same `key` count as one. By default that is the protocol's `result_of`.
    """
    for name, bound in (("moves", moves), ("branches", branches)):
        if type(bound) is not int or bound < 1:
            raise BadInput("a bound is a whole number, at least 1", key=(name,))
    result_of = key or scenario.family.protocol.result_of
    search = _Search(scenario, withholding, moves, branches, result_of)
    # Going by length makes the first dialogue to reach an outcome a shortest one.
    layer = [_root(scenario)]
    while layer:
        layer = search.advance(layer)
    outcomes = sorted(search.reached.values(), key=lambda reached: -reached.dialogues)
    return Exploration(tuple(outcomes), search.visited, tuple(search.bounds))


def dialogues(
    scenario: Scenario, *, withholding: bool = False, moves: int = MOVES
) -> Iterator[Transcript]:
    """One by one, every complete dialogue of at most `moves` moves."""
    pending = [_root(scenario)]
    while pending:
        branch = pending.pop().reach()
        options, may_stop = continuations(branch, withholding)
        if may_stop:
            yield _transcript(branch, branch.state.outcome())
        if len(branch.moves) < moves:
            pending += [_Node(branch, (move,), 1) for move in reversed(options)]


@dataclass(slots=True)
class _Node:
    """A partial dialogue, standing for all those that are known to share its future."""

    start: Playthrough
    moves: tuple[Move, ...]
    """The moves that lead here from `start`."""
    count: int
    """How many partial dialogues it stands for."""

    def reach(self, last: bool = False) -> Playthrough:
        """Play up to this node. The `last` one to need `start` takes it, and others fork it."""
        branch = self.start if last else self.start.fork()
        branch.extend(self.moves)
        return branch


def _root(scenario: Scenario) -> _Node:
    _ = scenario.family  # A society has none, and says so.
    if scenario.network:
        raise BadInput("the explorer takes every move to arrive, so drop this", key=("network",))
    return _Node(Playthrough(scenario.replace(script=None) if scenario.script else scenario), (), 1)


@dataclass
class _Search:
    """A breadth-first search, with the arguments of `explore`."""

    scenario: Scenario
    withholding: bool
    moves: int
    branches: int
    key: Callable[[Outcome], Hashable]

    def __post_init__(self) -> None:
        self._merges = has_positions(self.scenario)
        self._rng = Random(f"{self.scenario.seed} explorer")
        self.reached: dict[Hashable, Reached] = {}
        self.bounds: dict[str, None] = {}
        self.visited = 0

    def advance(self, layer: list[_Node]) -> list[_Node]:
        """Visit the partial dialogues of one length, and return those that are a move longer."""
        # Nodes at one position share a future: the outcome there, if any, and the next nodes.
        futures: dict[Hashable, tuple[Hashable, list[_Node]]] = {}
        due, waiting = 0, Counter(node.start for node in layer)
        # In random order, so that what a bound leaves out is not all of one kind.
        for place, node in enumerate(drawn(layer, self._rng) if len(layer) > _BEAM else layer):
            if place >= _BEAM and self.visited + due >= self.branches:
                self.bounds["branches"] = None
                break
            self.visited += 1
            try:
                waiting[node.start] -= 1
                keep = len(futures) < _KEPT
                branch = node.reach(last=keep and not waiting[node.start])
                here = (self._merges and position(branch)) or place
                if here not in futures:
                    futures[here] = self._expand(branch, _Node(branch, (), 0) if keep else node)
                    due += len(futures[here][1])
            except LimitReached as limit:
                self.bounds[f"limits.{limit.limit}"] = None
                continue
            ending, children = futures[here]
            if ending is not None:
                reached = self.reached[ending]
                self.reached[ending] = replace(reached, dialogues=reached.dialogues + node.count)
            for child in children:
                child.count += node.count
        return [child for _, children in futures.values() for child in children]

    def _expand(self, branch: Playthrough, origin: _Node) -> tuple[Hashable, list[_Node]]:
        """The outcome that the branch may stop at, if any, and the nodes that go on from it."""
        moves, may_stop = continuations(branch, self.withholding)
        ending = None
        if may_stop or not moves:
            outcome = branch.state.outcome() if may_stop else STUCK
            ending = (may_stop, self.key(outcome))
            if ending not in self.reached:
                self.reached[ending] = Reached(0, _transcript(branch, outcome))
        if moves and len(branch.moves) >= min(self.moves, self.scenario.limits.moves):
            self.bounds["moves" if len(branch.moves) >= self.moves else "limits.moves"] = None
            return ending, []
        return ending, [_Node(origin.start, (*origin.moves, move), 0) for move in moves]


def _transcript(branch: Playthrough, outcome: Outcome) -> Transcript:
    header = (transcript := branch.transcript()).header
    header = header.model_copy(update={"strategies": dict.fromkeys(header.strategies, "explorer")})
    return replace(transcript, header=header, outcome=outcome)
