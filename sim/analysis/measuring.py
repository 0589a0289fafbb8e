"""A run in figures."""

from collections import Counter
from functools import cached_property
from itertools import filterfalse
from os import PathLike
from typing import Any

from ...protocols.limits import DEFAULT_LIMITS, Limits
from ..logs.phrases import flags
from ..logs.recorded import Recorded
from ..logs.replaying import Replay
from ..logs.transcript import Transcript
from .course import VerdictChange, changes_in
from .disclosures import Disclosure, Disclosures
from .sources import Source, private_parts, transcript_of

Scalar = str | int | float | bool | None
LISTS = ("rests_on", "surplus", "individuals", "lies")
"""The metrics that are lists, and are counted in a row."""


def metrics(source: Source, limits: Limits = DEFAULT_LIMITS) -> "Metrics":
    """Measure a transcript, or check and measure a log without keeping its moves."""
    return Metrics(source, limits)


class Metrics:
    """A run's counts of moves, and what its agents disclosed.

    What was disclosed is None for a log that was read without its protocol's rules.
    """

    def __init__(self, source: Source, limits: Limits = DEFAULT_LIMITS) -> None:
        run = _opened(source, limits)
        if isinstance(run, Transcript):
            source, moves = run, run.moves
            self._said = {n: Disclosures(p.state_after(0)) for n, p in run.by_dialogue.items()}
        else:
            moves, self._said = run, {n: Disclosures(d.state) for n, d in run.dialogues.items()}
        self._source, self._limits = source, limits
        self.header = run.header
        """What was public before the first move."""
        self.by_agent_and_act = Counter[tuple[str, str]]()
        """How many moves there were for each pair of an agent and an act."""
        self.depth = 0
        """How deeply dialogues were nested: 0 if none was opened inside another."""
        self._claimed = {name: set[str]() for name in self._said}
        turns: dict[str | None, int] = {}
        for move in moves:
            name = move.dialogue
            self.by_agent_and_act[move.speaker, move.act] += 1
            self.depth, turns[name] = max(self.depth, move.depth), move.turn or 0
            self._said[name].add(move)
            if isinstance(move.content, str):
                self._claimed[name].update(self._said[name].logic.individuals(move.content))
        self.turns = sum(turns.values())
        """How many turns were taken."""
        self.outcome = run.outcome
        """How the run came out."""
        self.finished, self.rules_checked = run.finished, run.rules_checked
        if isinstance(run, Transcript):
            self._outcomes = {name: part.outcome for name, part in run.by_dialogue.items()}
        else:
            self._outcomes = run.outcomes

    @property
    def moves(self) -> int:
        """How many moves were made."""
        return self.by_agent_and_act.total()

    @cached_property
    def by_agent(self) -> dict[str, int]:
        """How many moves each agent made."""
        made = Counter(agent for agent, _ in self.by_agent_and_act.elements())
        return dict.fromkeys(self.header.participants, 0) | made

    @cached_property
    def by_act(self) -> dict[str, int]:
        """How many moves had each act."""
        made = Counter(act for _, act in self.by_agent_and_act.elements())
        headers = self.header, *self.header.listed.values()
        return {act: 0 for header in headers for act in header.replies} | made

    # Typed `Any` rather than `None`, so that a caller with a whole log need not test for it.
    @cached_property
    def disclosed(self) -> dict[str, list[str]] | Any:
        """The beliefs that each agent was the first to utter, with the rules that it opened."""
        beliefs: dict[str, dict[str, None]] = {agent: {} for agent in self.by_agent}
        for said in self._said.values():
            for belief, speaker, _ in said:
                beliefs[speaker][belief] = None
        return {agent: list(own) for agent, own in beliefs.items()} if self._known else None

    @cached_property
    def rests_on(self) -> list[Disclosure] | Any:
        """The disclosed beliefs in the arguments and trees that decide the verdict."""
        found = (d for name, said in self._said.items() for d in said.behind(self._outcomes[name]))
        return list(found) if self._known else None

    @cached_property
    def surplus(self) -> list[Disclosure] | None:
        """The disclosed beliefs that the verdict does not rest on."""
        found: list[Disclosure] = []
        for name, said in self._said.items():
            found += filterfalse(set(said.behind(self._outcomes[name])).__contains__, said)
        return found if self._known else None

    @cached_property
    def individuals(self) -> list[str] | None:
        """The constants in the beliefs and claims that were uttered, but for the topic's."""
        named: set[str] = set()
        for name, said in self._said.items():
            found = self._claimed[name].union(*(said.logic.individuals(d.belief) for d in said))
            named |= found.difference(said.logic.individuals(str(said.state.topic)))
        return sorted(named) if self._known else None

    @cached_property
    def lies(self) -> list[Disclosure] | None:
        """Each utterance of a belief that its speaker neither held nor had heard.

        None unless this is a live run with every speaker in this process, and no script.
        """
        if not (isinstance(run := self._source, Transcript) and run.private):
            return None
        found: list[Disclosure] = []
        for part in private_parts(run):
            for name in dict.fromkeys(move.speaker for move in part.moves):
                if name not in part.private:
                    return None
                lies = part.private[name].lies
                found += (Disclosure(belief, name, number) for number, belief in lies)
        return sorted(found, key=lambda lie: lie.number)

    @cached_property
    def verdict_changes(self) -> list[VerdictChange] | Any:
        """The moves that changed the provisional verdict. This steps through the run again."""
        return changes_in(transcript_of(self._source, self._limits))

    def row(self) -> dict[str, Scalar]:
        """The cheap figures as one flat row."""
        said = self.disclosed
        disclosed = {agent: len(said[agent]) if said else None for agent in self.by_agent}
        groups = {"moves": self.by_agent, "acts": self.by_act, "disclosed": disclosed}
        return {
            "verdict": self.outcome.verdict,
            "claim": str(self.outcome.claim or ""),
            "plan": self.outcome.plan or "",
            "moves": self.moves,
            "turns": self.turns,
            "depth": self.depth,
            "disclosed": sum(map(len, said.values())) if said else None,
            **{key: None if items is None else len(items) for key, items in self._lists().items()},
            **flags(self),
            **{f"{kind}.{key}": n for kind, group in groups.items() for key, n in group.items()},
        }

    def to_dict(self) -> dict[str, Any]:
        """Plain data, without `verdict_changes`."""
        return {
            "verdict": self.outcome.verdict,
            "moves": self.moves,
            "turns": self.turns,
            "depth": self.depth,
            "by_agent": self.by_agent,
            "by_act": self.by_act,
            "disclosed": self.disclosed,
            **{key: items and list(map(_plain, items)) for key, items in self._lists().items()},
            **flags(self),
        }

    @property
    def _known(self) -> bool:
        return not any(isinstance(said.state, Recorded) for said in self._said.values())

    def _lists(self) -> dict[str, list[Any] | None]:
        return {key: getattr(self, key) for key in LISTS}

    def __repr__(self) -> str:
        verdict = self.outcome.verdict + ("" if self.rules_checked else " (unchecked)")
        return f"<Metrics of {self.moves} moves: {verdict}>"


def _opened(source: Source, limits: Limits) -> Transcript | Replay:
    """A log as a stream, if its header lists its dialogues. Anything else is held in memory."""
    if not isinstance(source, str | PathLike):
        return transcript_of(source)
    stream = Replay(source, limits=limits)
    return stream if stream.dialogues else stream.transcript()


def _plain(item: Disclosure | str) -> object:
    return item._asdict() if isinstance(item, Disclosure) else item
