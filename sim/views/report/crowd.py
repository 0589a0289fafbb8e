"""What a page shows of the agents across its dialogues: their histories, and their opinions."""

from collections import Counter
from typing import Any

from ....protocols.explain.text import printable
from ...analysis.course import walk
from ...analysis.language import logic_of
from ...logs.transcript import Transcript
from ...populations.opinions import Opinions
from ..charts import colours


def firsts(run: Transcript) -> dict[str | None, list[tuple[int, str, int, str]]]:
    """For each dialogue, each first time: the seat, `said` or `heard`, the move, the belief."""
    found = {name: list[tuple[int, str, int, str]]() for name in run.by_dialogue}
    walks = {name: walk(part) for name, part in run.by_dialogue.items()}
    seen, left = set[tuple[str, str, str]](), Counter(move.dialogue for move in run.moves)
    for made in run.moves if run.dialogues else ():
        name, part = made.dialogue, run.by_dialogue[made.dialogue]
        move, dialogue = next((move, dialogue) for move, dialogue in walks[name] if move)
        statement, losses = logic_of(part).statement, part.losses.get(move.number)
        for agent, heard in dialogue.deliveries(move):
            if heard.content is None or (losses and agent in losses.missed):
                continue
            verb = "said" if agent == move.speaker else "heard"
            for belief in sorted(map(str, dialogue.state.beliefs_in(heard))):
                if (key := (agent, verb, statement(belief))) not in seen:
                    seen.add(key)
                    seat = part.header.participants.index(agent)
                    found[name].append((seat, verb, move.number, printable(belief)))
        left[name] -= 1
        if not left[name]:
            del walks[name]  # Ten thousand states would fill the memory.
    return found


def opinion_data(opinions: Opinions, topic: str) -> dict[str, Any]:
    """Each agent's first and last position, and the colours that the chart gives those."""
    first, last = opinions.positions(0), opinions.positions(opinions.rounds)
    return {
        "ends": [[printable(first[agent]), printable(last[agent])] for agent in first],
        "colours": [[printable(k), v] for k, v in colours(opinions.held(), topic).items()],
    }
