"""The order in which a run's dialogues take their turns."""

from collections import deque
from collections.abc import Collection, Iterator

from ..forking import Forkable

Name = str | None


class Rota(Forkable, shallow="order _free _going _agents", nested="_queues"):
    """The turns that are still to be logged, in their order.

    A turn may be taken ahead of its place if no unfinished turn before it has any of its agents.
    So each agent hears and is asked the same, in the same order, however long any other takes.
    """

    def __init__(self) -> None:
        self.order = deque[Name]()
        self._agents: dict[Name, tuple[str, ...]] = {}
        """The agents of each turn that is not finished."""
        self._queues: dict[str, deque[Name]] = {}
        """Each agent's unfinished turns."""
        self._free: dict[Name, None] = {}
        """The turns that are first for all their agents, and have not been started."""
        self._going = set[Name]()

    def add(self, name: Name, agents: Collection[str]) -> None:
        """Give a dialogue a turn after all the others."""
        self.order.append(name)
        self._agents[name] = tuple(agents)
        for agent in agents:
            self._queues.setdefault(agent, deque()).append(name)
        self._free_if_first(name)

    def start(self, at_once: int) -> Iterator[Name]:
        """Start the first turn, and any that are free to go beside it, up to so many at once."""
        while self._free:
            if (name := self.order[0]) not in self._free:
                if at_once == 1 or len(self._going) >= at_once:
                    return
                name = next(iter(self._free))
            del self._free[name]
            self._going.add(name)
            yield name

    def finish(self, name: Name) -> None:
        """End a turn, so that its agents can go on to their next."""
        self._going.remove(name)
        queues = [self._queues[agent] for agent in self._agents.pop(name)]
        for queue in queues:
            queue.popleft()
        for following in dict.fromkeys(queue[0] for queue in queues if queue):
            self._free_if_first(following)

    def is_finished(self, name: Name) -> bool:
        return name not in self._agents

    def _free_if_first(self, name: Name) -> None:
        if all(self._queues[agent][0] == name for agent in self._agents[name]):
            self._free[name] = None
