"""What a planner means to say, before a protocol has put it into words."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.search.bounds import UNBOUNDED, Bound
from ...protocols.logic.defeasible.search.tabling import SOMETHING, naming


class Give(NamedTuple):
    """Make a derivation public."""

    beliefs: Sequence[Belief]
    """Its last step, and then the steps below that as far as what is derived in public."""
    bound: Bound = UNBOUNDED
    rest: Callable[[], Sequence[Belief]] = tuple
    """Gives its public steps, of which there may be very many."""


class AskFor(NamedTuple):
    """Make a rule public, so that others can supply its premises."""

    rule: Belief


class Offer(NamedTuple):
    """Say about how many records fit some patterns."""

    counts: Mapping[str, int | None]
    """A count of 0 asks who has any, and None answers that the agent has some."""


Intention = Give | AskFor | Offer

PLACEHOLDER = Offer({naming(SOMETHING): 1})
"""Name a stand-in for a variable that no premise binds, since no agent knows of any individual."""
