"""What a population thinks, round by round. It comes from private beliefs, so no log holds it."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, overload

from ...protocols.explain.tables import Table
from ...protocols.extras import extra
from ...protocols.referee.messages import Stance

MEASURES = ("consensus", "polarisation", "agreeing", "opinion")
Changes = dict[str | None, dict[str, tuple[str, str]]]


class Opinion(NamedTuple):
    """One agent after one round. Round 0 is the start."""

    round: int
    """The round that had just ended."""
    agent: str
    """The agent's name."""
    opinion: float | None
    """The balance of its arguments, from -1 if all are against the topic to 1 if all are for it."""
    verdict: str
    """What its own beliefs conclude. At `cut-off` they reached a limit, and it has no opinion."""
    claim: str | None
    """The claim that they conclude, if any."""
    pro: int | None
    """How many arguments it has for the topic, or None if its logic does not list them."""
    con: int | None
    """How many it has for the topic's contrary."""


class Opinions(Sequence[Opinion]):
    """An `Opinion` for each round and agent, as `transcript.opinions` gives them."""

    def __init__(self, agents: Sequence[str], liars: Iterable[str], pooled: Stance) -> None:
        self._agents, self._pooled, self._liars = agents, pooled, frozenset(liars)
        self._rows = array("I")
        """Places in `_stances`. Agents share few stances, so a row takes four bytes."""
        self._stances: list[Stance] = []
        self._places: dict[Stance, int] = {}
        self._latest: dict[str, Stance] = {}
        self.changes: Changes = {}
        """For each dialogue that changed an agent's position: whose, from what and to what."""

    def note(self, agent: str, stance: Stance, dialogue: str | None) -> None:
        """Take in an agent's first stance, or the one that a dialogue has left it with."""
        before, after = position(self._latest.get(agent, stance)), position(stance)
        if before != after:
            self.changes.setdefault(dialogue, {})[agent] = before, after
        self._latest[agent] = stance

    def end_round(self) -> dict[str, float | None]:
        """Record the latest stances as those of a round, and return each agent's opinion."""
        for stance in map(self._latest.__getitem__, self._agents):
            if stance not in self._places:
                self._places[stance] = len(self._stances)
                self._stances.append(stance)
            self._rows.append(self._places[stance])
        return {agent: self._latest[agent].opinion for agent in self._agents}

    @property
    def rounds(self) -> int:
        """The number of the last round."""
        return len(self) // len(self._agents) - 1

    @property
    def pooled(self) -> str:
        """What the beliefs that the agents were given conclude when they are pooled."""
        return self._pooled.verdict

    def measures(self, rounds: Iterable[int] | None = None) -> list[dict[str, Any]]:
        """A flat row for each of these rounds, or for all. Agents with `lies` are left out."""
        every = range(self.rounds + 1)
        return [self._measured(every[number]) for number in (every if rounds is None else rounds)]

    def positions(self, number: int) -> dict[str, str]:
        """Each agent's `position` after one round."""
        size = len(self._agents)
        rows = zip(self._agents, self._rows[number * size : (number + 1) * size], strict=True)
        return {agent: position(self._stances[row]) for agent, row in rows}

    def held(self) -> set[str]:
        """Every position that an agent had after some round."""
        return set(map(position, self._stances))

    def tenths(self) -> list[int]:
        """The start, and the round that ends each tenth of the run."""
        return sorted({self.rounds * tenth // 10 for tenth in range(11)})

    def table(self, everything: bool = False) -> Table:
        """The measures at each tenth of the run, or at every round."""
        rows = [
            [str(row["round"]), *("" if row[m] is None else f"{row[m]:.2f}" for m in MEASURES)]
            for row in self.measures(None if everything else self.tenths())
        ]
        return Table(f"Opinions (pooled verdict: {self.pooled})", ["round", *MEASURES], rows)

    def plot(self) -> Any:
        """A matplotlib figure of the agents' opinions and of the measures, by round."""
        figure = extra("matplotlib.figure", "plot").Figure((9, 3.5), layout="constrained")
        agents, overall = figure.subplots(1, 2)
        size, rounds = len(self._agents), self.measures()
        for place in (shown := range(0, size, -(-size // 200))):
            path = [self._stances[row].opinion for row in self._rows[place::size]]
            agents.plot(path, color="C0", alpha=max(0.05, len(shown) ** -0.5))
        for measure in MEASURES[:-1]:
            overall.plot([row[measure] for row in rounds], label=measure)
        agents.set(xlabel="round", ylabel="opinion", ylim=(-1.05, 1.05))
        overall.set(xlabel="round", ylim=(-0.03, 1.03))
        overall.legend()
        return figure

    def _measured(self, number: int) -> dict[str, Any]:
        size = len(self._agents)
        rows = zip(self._agents, self._rows[number * size : (number + 1) * size], strict=True)
        results, opinions = Counter[Hashable](), Counter[float]()
        for row, count in Counter(row for agent, row in rows if agent not in self._liars).items():
            if (opinion := self._stances[row].opinion) is None:  # A limit is no opinion.
                return {"round": number, **dict.fromkeys(MEASURES)}
            results[self._stances[row].result] += count
            opinions[opinion] += count
        if not (total := results.total()):
            return {"round": number, **dict.fromkeys(MEASURES)}
        judged = self._pooled.verdict != "cut-off"
        return {
            "round": number,
            "consensus": max(results.values()) / total,
            "polarisation": _polarisation(opinions),
            "agreeing": results[self._pooled.result] / total if judged else None,
            "opinion": sum(opinion * count for opinion, count in opinions.items()) / total,
        }

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Opinion: ...
    @overload
    def __getitem__(self, index: slice) -> list[Opinion]: ...
    def __getitem__(self, index: int | slice) -> Opinion | list[Opinion]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        number, place = divmod(range(len(self))[index], len(self._agents))
        own = self._stances[self._rows[index]]
        agent = self._agents[place]
        return Opinion(number, agent, own.opinion, own.verdict, own.claim, own.pro, own.con)

    def __repr__(self) -> str:
        return f"<Opinions of {len(self._agents):,} agents over {self.rounds:,} rounds>"


def position(stance: Stance) -> str:
    """The claim that a stance concludes, or else its verdict."""
    return stance.claim or stance.verdict


def _polarisation(opinions: Counter[float]) -> float:
    """The variance of the distance between two agents that are drawn independently."""
    total = opinions.total()
    pairs = [
        (abs(a - b), m * n / total**2) for a, m in opinions.items() for b, n in opinions.items()
    ]
    mean = sum(distance * chance for distance, chance in pairs)
    return sum((distance - mean) ** 2 * chance for distance, chance in pairs)
