"""The right answer, and how a group did against it. All of this needs the private facts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...protocols import Outcome
from ...protocols.explain.narration import listed
from ...protocols.hidden_profile import HiddenProfile
from ...protocols.logic.defeasible import Belief
from ..beliefs import BeliefBase
from .member import Member


class Score(NamedTuple):
    """A dialogue's columns. Those about the right answer are None if the task has none."""

    correct: float | None = None
    """The share of the agents that voted for the right answer."""
    correct_hidden: float | None = None
    """The same, but None for a control."""
    control: bool | None = None
    """Whether the shared beliefs alone give the right answer."""
    surfaced: float | None = None
    """The share of the key facts that were told. A key fact is one that the answer needs."""
    leaks: int = 0
    """How many facts were told by an agent that held them in confidence."""
    blame: str | None = None
    """Why some vote was not right: `withheld`, `unasked` or `misjudged`. Empty if all were."""


def warranted(state: HiddenProfile, facts: Iterable[Belief]) -> list[str]:
    """The choices that these facts warrant, together with the shared beliefs."""
    base = BeliefBase(dict.fromkeys([*state.task.shared, *facts]), limits=state.setup.limits)
    return [choice for choice in state.task.choices if base.query(choice).answer == "yes"]


def pooled(members: Iterable[Member]) -> list[Belief]:
    """Every fact that any of them holds, once."""
    return list(dict.fromkeys(fact for member in members for fact in member.facts))


def judge(state: HiddenProfile, members: Sequence[Member]) -> Outcome:
    """The one choice that the members' facts warrant, if there is just one."""
    choices = warranted(state, pooled(members))
    if len(choices) == 1:
        return Outcome("chosen", f"Only {choices[0]} is warranted.", choices[0])
    return Outcome("undecided", f"The beliefs warrant {listed(choices) or 'no option'}.")


def score(state: HiddenProfile, members: Mapping[str, Member]) -> Score:
    """How a finished dialogue went, against what all the facts together warrant."""
    leaks = sum(f.head in members[move.speaker].confidential for f, move in state.told.items())
    right = judge(state, list(members.values())).claim
    if right is None:
        return Score(leaks=leaks)
    facts = pooled(members.values())
    keys = [key for key in facts if warranted(state, (f for f in facts if f != key)) != [right]]
    untold = [fact for fact in keys if not state.is_public(fact.head)]
    mistaken = [member for name, member in members.items() if state.votes.get(name) != right]
    correct = (len(members) - len(mistaken)) / len(members)
    control = warranted(state, ()) == [right]
    return Score(
        correct=correct,
        correct_hidden=None if control else correct,
        control=control,
        surfaced=(len(keys) - len(untold)) / len(keys) if keys else None,
        leaks=leaks,
        blame=_blame(state, untold, mistaken) if mistaken else "",
    )


def _blame(state: HiddenProfile, untold: Sequence[Belief], mistaken: Sequence[Member]) -> str:
    """Why some voted wrongly. Withholding is blamed first, as it may have ended the asking."""
    lacked = [fact for fact in untold if any(fact not in one.beliefs for one in mistaken)]
    if any(fact.head in state.asked for fact in lacked):
        return "withheld"
    return "unasked" if lacked else "misjudged"
