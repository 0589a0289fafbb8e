"""Where each agent first said and first heard each belief, across the dialogues of a run."""

from collections import Counter

from ....protocols.logic import logic_named
from ...analysis.course import walk
from ...logs.transcript import Transcript

First = tuple[int, str, int, str]
"""The agent's seat, `said` or `heard`, the move, and the belief."""


def firsts(run: Transcript) -> dict[str | None, list[First]]:
    """The first times in each named dialogue."""
    found: dict[str | None, list[First]] = {}
    walks = {name: walk(part) for name, part in run.dialogues.items()}
    seen, left = set[tuple[str, str, str]](), Counter(move.dialogue for move in run.moves)
    for name in filter(None, (move.dialogue for move in run.moves)):
        move, dialogue = next((move, dialogue) for move, dialogue in walks[name] if move)
        part, statement = run.dialogues[name], logic_named(dialogue.state.logic).statement
        losses = part.losses.get(move.number)
        for agent, heard in dialogue.deliveries(move):
            if heard.content is None or (losses and agent in losses.missed):
                continue
            verb = "said" if agent == move.speaker else "heard"
            for belief in sorted(map(str, dialogue.state.beliefs_in(heard))):
                if (key := (agent, verb, statement(belief))) not in seen:
                    seen.add(key)
                    seat = part.header.participants.index(agent)
                    found.setdefault(name, []).append((seat, verb, move.number, belief))
        left[name] -= 1
        if not left[name]:
            del walks[name]  # Ten thousand states would fill the memory.
    return found
