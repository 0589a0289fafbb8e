"""Commitment stores: what each participant has publicly stood by."""

from collections.abc import Iterable, Iterator, Mapping

from .forking import Forkable
from .moves import Effect


class Commitments(Forkable, Mapping[str, frozenset[str]], shared="_names", nested="_stores"):
    """Each participant's store. Looking one up gives a snapshot that later moves leave alone."""

    def __init__(self, participants: Iterable[str]) -> None:
        self._names = dict.fromkeys(participants)
        # Each agent has a copy, so among thousands of agents an empty store must cost nothing.
        # Unlike a set, a dict of plain text is not walked by the garbage collector.
        self._stores: dict[str, dict[str, None]] = {}

    def holds(self, participant: str, item: str) -> bool:
        """Test one commitment without taking a snapshot."""
        return item in self._stores.get(participant, ())

    def apply(self, speaker: str, effect: Effect) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Update the speaker's store, and return what it really gained and lost, sorted."""
        if not (effect.commits or effect.retracts):
            return (), ()
        store, commits = self._stores.setdefault(speaker, {}), set(_items(effect.commits))
        gained = commits.difference(store)
        lost = (store.keys() & _items(effect.retracts)) - commits
        for item in lost:
            del store[item]
        store.update(dict.fromkeys(gained))
        return tuple(sorted(gained)), tuple(sorted(lost))

    def __getitem__(self, participant: str) -> frozenset[str]:
        if participant not in self._names:
            raise KeyError(participant)
        return frozenset(self._stores.get(participant, ()))

    def __contains__(self, participant: object) -> bool:
        return participant in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr({name: sorted(store) for name, store in self.items()})


def _items(items: Iterable[str]) -> Iterable[str]:
    """The commitments that an effect lists. A bare string is one, and not one for each letter."""
    return (items,) if isinstance(items, str) else items
