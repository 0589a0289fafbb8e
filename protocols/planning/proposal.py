"""A plan proposal: the paper's argumentation scheme ASP."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..forking import Frozen
from ..logic.syntax.literals import atom_of
from .beliefs import CAUSES, SPECIFICATION, Belief, World

About = Literal["plan", "action", "condition", "norm", "value", "goal"]


@dataclass(frozen=True)
class Proposal(Frozen):
    """Given these premises, these actions realise this goal, which promotes these values."""

    plan: str
    actions: tuple[str, ...]
    goal: tuple[str, ...]
    promotes: tuple[str, ...] = ()
    demotes: tuple[str, ...] = ()
    premises: tuple[Belief, ...] = ()
    """The social context, the current circumstances and the actions' specifications."""

    def __str__(self) -> str:
        text = f"{self.plan}: {', '.join(self.actions)}, to reach {' & '.join(self.goal)}"
        for verb, values in (("promoting", self.promotes), ("demoting", self.demotes)):
            text += f", {verb} {' and '.join(values)}" if values else ""
        return text

    @cached_property
    def steps(self) -> Mapping[str, Sequence[int]]:
        """Where each action stands in the plan, from 0."""
        steps: dict[str, list[int]] = {}
        for step, action in enumerate(self.actions):
            steps.setdefault(action, []).append(step)
        return steps

    @cached_property
    def stated(self) -> World:
        return World(self.premises)

    @cached_property
    def circumstances(self) -> tuple[str, ...]:
        """The atoms whose present truth the plan depends on."""
        read, written = dict.fromkeys(map(atom_of, self.goal)), set[str]()
        for action in self.steps:
            for verb in SPECIFICATION:
                atoms = map(atom_of, self.stated.items(verb, action))
                if verb in CAUSES:
                    written.update(atoms)
                else:
                    read.update((atom, None) for atom in atoms if atom not in written)
        return tuple(read)

    @cached_property
    def claims(self) -> World:
        """All that the proposal stands by: what it states, and what it assumes by silence."""
        return World([*self._assumptions(), *self.premises, *self.outline])

    @cached_property
    def outline(self) -> tuple[Belief, ...]:
        parts = {"consists-of": self.actions, "promotes": self.promotes, "demotes": self.demotes}
        return tuple(Belief(self.plan, verb, items) for verb, items in parts.items())

    @cached_property
    def causes(self) -> Mapping[str, Sequence[str]]:
        """The actions that change each atom."""
        causes: dict[str, list[str]] = {}
        for action in self.steps:
            for verb in CAUSES:
                for literal in self.stated.items(verb, action):
                    causes.setdefault(atom_of(literal), []).append(action)
        return causes

    @cached_property
    def elements(self) -> Mapping[About, Mapping[str, object]]:
        """The names of what can be questioned, by kind and in order."""
        keys = [belief.key for belief in self.claims]
        return {
            "plan": {self.plan: None},
            "action": self.steps,
            "condition": {subject: None for aspect, subject in keys if aspect == "fact"},
            "norm": {subject: None for aspect, subject in keys if aspect == "norm"},
            "value": dict.fromkeys(self.promotes),
            "goal": dict.fromkeys(self.goal),
        }

    def _assumptions(self) -> Iterator[Belief]:
        for atom in self.circumstances:
            if not self.stated.get("fact", atom):
                yield Belief("~" + atom)
        for action in self.steps:
            if not self.stated.get("validity", action):
                yield Belief(action, "is-valid")
            for verb in SPECIFICATION:
                if not self.stated.get(verb, action):
                    yield Belief(action, verb)
