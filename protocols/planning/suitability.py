"""Questions on whether the plan suits the goal, the values and the social context."""

from collections.abc import Iterator

from ..logic.syntax.literals import complement
from .beliefs import Belief, World
from .case import Case, Fault
from .questions import asks


@asks("Is the goal of {} still to be reached?", "plan-suitability", "plan", "plan")
def goal_new(case: Case, plan: str) -> Iterator[Fault]:
    goal = case.proposal.goal
    if all(map(case.holds, goal)):
        yield Fault("the goal holds already", [b for part in goal for b in case.why(part)])


@asks("Does {} achieve all that the respondent wants?", "plan-suitability", "plan", "plan")
def goal_shared(case: Case, plan: str) -> Iterator[Fault]:
    # Only the proposal can show this: what the respondent merely believes may yet be overturned.
    shown = Case(case.proposal, World())
    for wish in case.find("is-wanted"):
        if not shown.known(wish.subject, case.end):
            yield Fault(f"it does not achieve {wish.subject}", [wish])


@asks("Does {} demote only the values that it admits to?", "plan-suitability", "plan", "plan")
def demotions_admitted(case: Case, plan: str) -> Iterator[Fault]:
    if values := unadmitted(case, belief := case.get("demotes", plan)):
        yield Fault(f"it demotes {values}", [belief])


@asks("Does {} spare the respondent's top value?", "plan-suitability", "plan", "plan")
def top_value_kept(case: Case, plan: str) -> Iterator[Fault]:
    for top in case.find("comes-first"):
        if top.subject in case.proposal.demotes:
            yield Fault(f"it demotes {top.subject}", [top])


@asks("Are the new circumstances of {} harmless?", "plan-suitability", "side-effects", "plan")
def outcome_harmless(case: Case, plan: str) -> Iterator[Fault]:
    for action in case.proposal.steps:
        for effect in case.items("causes", action):
            values = unadmitted(case, harm := case.get("harms", effect))
            if values and case.known(effect, case.end):
                grounds = [harm, case.get("causes", action), *case.why(effect, case.end)]
                yield Fault(f"it ends with {effect}, which harms {values}", grounds)


@asks("Are the side effects of {} harmless?", "action-suitability", "side-effects", "action")
def side_effects_harmless(case: Case, action: str) -> Iterator[Fault]:
    for effect in case.items("also-causes", action):
        if values := unadmitted(case, harm := case.get("harms", effect)):
            yield Fault(f"{effect} harms {values}", [harm, case.get("also-causes", action)])


@asks("Does {} change anything?", "action-suitability", "action", "action")
def action_needed(case: Case, action: str) -> Iterator[Fault]:
    effects = case.items("causes", action)
    for step in case.proposal.steps[action] if effects else ():
        if all(case.known(effect, step) for effect in effects):
            why = [belief for effect in effects for belief in case.why(effect, step)]
            yield Fault("its effects hold already", [case.get("causes", action), *why])


@asks("Is the work of {} used before it is undone?", "action-suitability", "combination", "action")
def action_lasts(case: Case, action: str) -> Iterator[Fault]:
    results = case.results(action)
    for step in case.proposal.steps[action] if results else ():
        for after in case.proposal.actions[step + 1 : step + 2]:
            undone = all(complement(result) in case.items("causes", after) for result in results)
            if undone and results.keys().isdisjoint(case.items("requires", after)):
                own = [case.get("causes", action), case.get("also-causes", action)]
                theirs = [case.get("causes", after), case.get("requires", after)]
                yield Fault(f"{after} undoes it at once", own + theirs)


@asks("Do the norms allow {}?", "norm-suitability", "action", "action")
def action_permitted(case: Case, action: str) -> Iterator[Fault]:
    for norm in case.find("forbids", action):
        yield Fault(f"{norm.subject} forbids it", [norm])


@asks("Do the norms allow what {} brings about?", "norm-suitability", "action", "action")
def results_permitted(case: Case, action: str) -> Iterator[Fault]:
    for result, belief in case.results(action).items():
        for norm in case.find("avoids", result):
            yield Fault(f"{norm.subject} rules out {result}", [norm, belief])


@asks("Does {} do all that the norms oblige?", "norm-suitability", "plan", "plan")
def duties_met(case: Case, plan: str) -> Iterator[Fault]:
    for norm in case.find("obliges"):
        if missing := [action for action in norm.items if action not in case.proposal.steps]:
            yield Fault(f"it leaves out {', '.join(missing)}", [norm])


def unadmitted(case: Case, belief: Belief | None) -> str:
    """The values among a belief's objects that the proposal does not admit to demoting."""
    values = belief.items if belief else ()
    return " and ".join(value for value in values if value not in case.proposal.demotes)
