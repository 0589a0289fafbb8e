"""Three strategies that give a score its scale. They differ only in what they say."""

from collections.abc import Iterable, Iterator
from typing import cast

from ...protocols import Move
from ...protocols.hidden_profile import HiddenProfile
from ..view import View
from .member import Member
from .scoring import warranted


def silent(view: View[HiddenProfile]) -> Move:
    """Say nothing."""
    return _say_or_vote(view, ())


def talkative(view: View[HiddenProfile]) -> Move:
    """Tell facts at random, even confidential ones, until the budget is spent."""
    facts = _member(view).facts
    view.rng.shuffle(facts)
    return _say_or_vote(view, (view.move("tell", fact) for fact in facts))


def expert(view: View[HiddenProfile]) -> Move:
    """Ask for the other half of each rule of which it holds a half, and tell what completes one."""
    return _say_or_vote(view, _useful_moves(view))


def _useful_moves(view: View[HiddenProfile]) -> Iterator[Move]:
    """Facts that complete a rule, then facts that were asked for, and then questions."""
    state, member = view.state, _member(view)
    own = {fact.head: fact for fact in member.facts if fact.head not in member.confidential}
    gaps = [[fact for fact in some if not state.is_public(fact)] for some in state.task.conditions]
    completing = [fact for gap in gaps if own.keys() >= set(gap) for fact in gap]
    yield from (view.move("tell", own[fact]) for fact in (*completing, *state.asked) if fact in own)
    for gap in gaps:
        if not own.keys().isdisjoint(gap):
            yield from (view.move("ask", fact) for fact in gap if fact not in own)


def _say_or_vote(view: View[HiddenProfile], moves: Iterable[Move]) -> Move:
    """The first legal move or a pass. In the vote, a draw among the choices that seem warranted."""
    state = view.state
    if not state.is_voting:
        return next(filter(view.allows, moves), view.move("pass"))
    choices = warranted(state, [*_member(view).facts, *state.told])
    return view.move("vote", view.rng.choice(choices or state.task.choices))


def _member(view: View[HiddenProfile]) -> Member:
    return cast(Member, view.profile)
