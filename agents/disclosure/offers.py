"""Who has asked for which kinds of record, and who has said that it has some."""

from ...protocols.forking import Forkable


class Offers(Forkable, shallow="holding_back silent", nested="counts askers"):
    """All the offers of a dialogue."""

    def __init__(self, topic: str) -> None:
        """Nobody is asked for records of the `topic`, since its arguments are given unasked."""
        self._topic = topic
        self.counts: dict[str, dict[str, int]] = {}
        """For each pattern, the highest count that each agent has given."""
        self.askers: dict[str, set[str]] = {}
        """For each pattern, the agents that have asked who has such records."""
        self.holding_back = set[str]()
        """The agents that have said that they have `say_last` marks."""
        self.silent = set[str]()
        """The agents that do not answer questions, as a user's strategy may not."""

    @property
    def unknown(self) -> set[str]:
        """The agents that may have records of any kind, for all that the others can tell."""
        return self.holding_back | self.silent

    def add(self, speaker: str, pattern: str, count: int) -> bool:
        """Take in one item of an offer, and return whether it is news."""
        if count > self.count(speaker, pattern):
            self.counts.setdefault(pattern, {})[speaker] = count
        elif not count and speaker not in self.askers.setdefault(pattern, set()):
            self.askers[pattern].add(speaker)
        else:
            return False
        return True

    def count(self, agent: str, pattern: str) -> int:
        return self.counts.get(pattern, {}).get(agent, 0)

    def awaits(self, agent: str, pattern: str) -> bool:
        """Whether another has asked for such records, and the agent has offered none."""
        others = self.askers.get(pattern, set()) - {agent}
        return bool(others) and pattern != self._topic and not self.count(agent, pattern)

    def needs_asking(self, agent: str, pattern: str) -> bool:
        """Whether some other agent has not been asked for such records. Nobody answers itself."""
        askers = self.askers.get(pattern, ())
        return pattern != self._topic and agent not in askers and len(askers) < 2

    def could_help(self, agent: str, pattern: str) -> bool:
        """Whether another agent has offered such records, or may be keeping some to itself."""
        return bool({*self.counts.get(pattern, ()), *self.unknown} - {agent})
