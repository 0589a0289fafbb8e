"""A run in figures."""

from collections import Counter
from functools import cached_property
from itertools import filterfalse
from typing import Any

from ...protocols.limits import DEFAULT_LIMITS, Limits
from ...protocols.logic import logic_named
from ..logs.phrases import flags
from ..logs.recorded import Recorded
from ..logs.replaying import Replay
from ..logs.transcript import Transcript
from ..runtime.playthrough import Playthrough
from .course import VerdictChange, changes_in
from .disclosures import Disclosure, Disclosures
from .sources import Source, transcript_of

Scalar = str | int | float | bool | None
LISTS = ("rests_on", "surplus", "individuals", "lies")
"""The metrics that are lists, and are counted in a row."""


def metrics(source: Source, limits: Limits = DEFAULT_LIMITS) -> "Metrics":
    """Measure a transcript, or check and measure a log without keeping its moves."""
    return Metrics(source, limits)


class Metrics:
    """Counts are taken in one pass. Whatever costs more is worked out when it is asked for,
    and is None for a log that was read without its protocol's rules."""

    def __init__(self, source: Source, limits: Limits = DEFAULT_LIMITS) -> None:
        source = source.transcript() if isinstance(source, Playthrough) else source
        self._source, self._limits = source, limits
        run = source if isinstance(source, Transcript) else Replay(source, limits=limits)
        if run.header.population:  # Its header does not list its dialogues.
            self._source = run = transcript_of(source, limits)
        self.header = run.header
        """What was public before the first move."""
        headers = run.header.dialogues.values() or [run.header]
        self.by_agent = dict.fromkeys(run.header.participants, 0)
        """How many moves each agent made."""
        self.by_act = {act: 0 for header in headers for act in header.replies}
        """How many moves had each act."""
        self.by_agent_and_act = counts = Counter[tuple[str, str]]()
        """How many moves there were for each pair of an agent and an act."""
        self.depth = 0
        """How deeply dialogues were nested: 0 if none was opened inside another."""
        if isinstance(run, Transcript):
            moves, states = run.moves, {n: p.state_after(0) for n, p in run.by_dialogue.items()}
        else:
            moves, states = run, {name: d.state for name, d in run.dialogues.items()}
        self._known = not any(isinstance(state, Recorded) for state in states.values())
        self._said = {name: Disclosures(state) for name, state in states.items()}
        self._states = states
        self._claimed = {name: set[str]() for name in states}
        turns: dict[str | None, int] = {}
        naming = {name: logic_named(state.logic).individuals for name, state in states.items()}
        for move in moves:
            name = move.dialogue
            counts[move.speaker, move.act] += 1
            self.depth = max(self.depth, move.depth)
            turns[name] = move.turn or 0
            self._said[name].add(move)
            if isinstance(move.content, str):
                self._claimed[name].update(naming[name](move.content))
        self.moves, self.turns = counts.total(), sum(turns.values())
        self.outcome = run.outcome
        """How the run came out."""
        self.finished, self.rules_checked = run.finished, run.rules_checked
        for (agent, act), count in counts.items():
            self.by_agent[agent] += count
            self.by_act[act] = self.by_act.get(act, 0) + count
        if isinstance(run, Transcript):
            self._outcomes = {name: part.outcome for name, part in run.by_dialogue.items()}
        else:
            self._outcomes = run.outcomes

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
        for name, state in self._states.items():
            individuals = logic_named(state.logic).individuals
            found = self._claimed[name].union(*(individuals(d.belief) for d in self._said[name]))
            named |= found.difference(individuals(str(state.topic)))
        return sorted(named) if self._known else None

    @cached_property
    def lies(self) -> list[Disclosure] | None:
        """Each utterance of a belief that its speaker neither held nor had heard.

        None unless this is a live run with every speaker in this process, and no script.
        """
        if not isinstance(self._source, Transcript):
            return None
        found: list[Disclosure] = []
        # A population's agents last for the whole run, and so does their record of lies.
        parts = [self._source] if self.header.population else self._source.by_dialogue.values()
        for part in parts:
            for name in dict.fromkeys(move.speaker for move in part.moves):
                if name not in part.private:
                    return None
                lies = part.private[name].lies
                found += (Disclosure(belief, name, number) for number, belief in lies)
        return sorted(found, key=lambda lie: lie.number) if self._source.private else None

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

    def _lists(self) -> dict[str, list[Any] | None]:
        return {key: getattr(self, key) for key in LISTS}

    def __repr__(self) -> str:
        verdict = self.outcome.verdict + ("" if self.rules_checked else " (unchecked)")
        return f"<Metrics of {self.moves} moves: {verdict}>"


def _plain(item: Disclosure | str) -> object:
    return item._asdict() if isinstance(item, Disclosure) else item
