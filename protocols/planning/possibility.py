"""Questions that simulate the plan.

A step that fails still has its effects, so that each fault is found at its own place.
"""

from collections.abc import Iterator

from ..logic.syntax.literals import atom_of
from .case import Case, Fault, contradictory
from .questions import asks


def _lack(case: Case, literal: str, step: int) -> str | None:
    """How a literal comes to be false before a step, if it is."""
    if case.holds(literal, step):
        return None
    if case.last_change(literal, step):
        return "is undone"
    later = any(at > step and made == literal for at, made in case.changes(atom_of(literal)))
    return "comes too late" if later else "does not hold"


def _unmet(case: Case, action: str, lack: str) -> Iterator[Fault]:
    for step in case.proposal.steps[action]:
        for literal in case.items("requires", action):
            if _lack(case, literal, step) == lack:
                grounds = [case.get("requires", action), *case.why(literal, step)]
                yield Fault(f"{literal} {lack}", grounds)


def _missed(case: Case, literal: str, lack: str) -> Iterator[Fault]:
    if _lack(case, literal, case.end) == lack:
        yield Fault(f"{literal} {lack}", case.why(literal, case.end))


@asks("Can the preconditions of {} be met?", "action-possibility", "action", "action")
def preconditions_met(case: Case, action: str) -> Iterator[Fault]:
    return _unmet(case, action, "does not hold")


@asks("Do the earlier steps leave {} possible?", "action-possibility", "combination", "action")
def preconditions_kept(case: Case, action: str) -> Iterator[Fault]:
    return _unmet(case, action, "is undone")


@asks("Does {} come after the steps it needs?", "action-possibility", "action-timing", "action")
def action_in_order(case: Case, action: str) -> Iterator[Fault]:
    return _unmet(case, action, "comes too late")


@asks("Does {} reach its termination conditions?", "action-possibility", "action", "action")
def action_terminates(case: Case, action: str) -> Iterator[Fault]:
    for step in case.proposal.steps[action]:
        for literal in case.items("ends-when", action):
            if not case.holds(literal, step + 1):
                grounds = [case.get("ends-when", action), *case.why(literal, step + 1)]
                yield Fault(f"{literal} does not follow", grounds)


@asks("Can all the results of {} hold together?", "action-possibility", "action", "action")
def results_compatible(case: Case, action: str) -> Iterator[Fault]:
    results = case.results(action)
    if literal := contradictory(results):
        yield Fault(f"it makes {atom_of(literal)} both true and false", results.values())
    for literal, cause in results.items():
        if belief := case.get("excludes", literal):
            for other in filter(results.__contains__, belief.items):
                yield Fault(f"{literal} excludes {other}", [belief, cause, results[other]])


@asks("Does the plan bring about {}?", "plan-possibility", "plan", "goal")
def goal_reached(case: Case, literal: str) -> Iterator[Fault]:
    return _missed(case, literal, "does not hold")


@asks("Does no step leave {} undone?", "plan-possibility", "combination", "goal")
def goal_kept(case: Case, literal: str) -> Iterator[Fault]:
    return _missed(case, literal, "is undone")


@asks("Are the new circumstances of {} possible?", "plan-possibility", "plan", "plan")
def outcome_possible(case: Case, plan: str) -> Iterator[Fault]:
    end = case.end
    results = (result for action in case.proposal.steps for result in case.results(action))
    for literal in dict.fromkeys(results):
        for other, belief in case.clashes(literal):
            pair = sorted((literal, other))
            # A clash within the start, or within one step, has a question of its own.
            origins = {change and change[0] for change in (case.last_change(x, end) for x in pair)}
            if len(origins) > 1 and all(case.known(x, end) for x in pair):
                grounds = [belief, *(b for x in pair for b in case.why(x, end))]
                yield Fault(f"{' and '.join(pair)} cannot both hold", grounds)
