"""Where each agent first said and first heard each belief, across the dialogues of a run."""

from ....protocols.logic import logic_named
from ...analysis.course import hearings
from ...logs.transcript import Transcript

First = tuple[int, str, int, str]
"""The agent's seat, `said` or `heard`, the move, and the belief."""


def firsts(run: Transcript) -> dict[str | None, list[First]]:
    """The first times in each named dialogue."""
    found: dict[str | None, list[First]] = {}
    walks = {name: hearings(part) for name, part in run.dialogues.items()}
    seen = set[tuple[str, str, str]]()
    for name in filter(None, (move.dialogue for move in run.moves)):
        part, (move, heard, state) = run.dialogues[name], next(walks[name])
        statement = logic_named(state.logic).statement
        for agent, form in heard.items():
            verb = "said" if agent == move.speaker else "heard"
            for belief in () if form.content is None else sorted(map(str, state.beliefs_in(form))):
                if (key := (agent, verb, statement(belief))) not in seen:
                    seen.add(key)
                    seat = part.header.participants.index(agent)
                    found.setdefault(name, []).append((seat, verb, move.number, belief))
        if move.number == len(part.moves):
            del walks[name]  # Ten thousand states would fill the memory.
    return found
