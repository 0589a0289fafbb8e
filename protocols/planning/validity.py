"""Questions that compare a proposal's claims with the view. Every claim falls under one of them."""

from collections.abc import Iterator

from .case import Case, Fault
from .questions import asks


def _differs(case: Case, aspect: str, subject: str, text: str) -> Iterator[Fault]:
    if belief := case.disputed(aspect, subject):
        yield Fault(text, [belief])


@asks("Does {} consist of these actions?", "plan-validity", "plan", "plan")
def steps_right(case: Case, plan: str) -> Iterator[Fault]:
    return _differs(case, "consists-of", plan, "its actions differ")


@asks("Does the plan promote {}?", "plan-validity", "plan", "value")
def value_promoted(case: Case, value: str) -> Iterator[Fault]:
    belief = case.disputed("promotes", case.proposal.plan)
    if belief and value not in belief.items:
        yield Fault("it does not", [belief])


@asks("Is {} still in force?", "plan-validity", "plan", "norm")
def norm_in_force(case: Case, norm: str) -> Iterator[Fault]:
    if (belief := case.disputed("norm", norm)) and belief.verb == "has-expired":
        yield Fault("it has expired", [belief])


@asks("Does {} say what is claimed?", "plan-validity", "plan", "norm")
def norm_right(case: Case, norm: str) -> Iterator[Fault]:
    if (belief := case.disputed("norm", norm)) and belief.verb != "has-expired":
        yield Fault("it says otherwise", [belief])


@asks("Is {} still a valid action?", "action-validity", "action", "action")
def action_valid(case: Case, action: str) -> Iterator[Fault]:
    if (belief := case.get("validity", action)) and belief.verb == "is-invalid":
        yield Fault("it is not", [belief])


@asks("Are the preconditions of {} as stated?", "action-validity", "action", "action")
def preconditions_right(case: Case, action: str) -> Iterator[Fault]:
    return _differs(case, "requires", action, "they differ")


@asks("Are the effects of {} as stated?", "action-validity", "action", "action")
def effects_right(case: Case, action: str) -> Iterator[Fault]:
    return _differs(case, "causes", action, "they differ")


@asks("Are the termination conditions of {} as stated?", "action-validity", "action", "action")
def termination_right(case: Case, action: str) -> Iterator[Fault]:
    return _differs(case, "ends-when", action, "they differ")


@asks("Are the side effects of {} as stated?", "action-validity", "side-effects", "action")
def side_effects_right(case: Case, action: str) -> Iterator[Fault]:
    return _differs(case, "also-causes", action, "they differ")


@asks("Is {} as stated?", "state-validity", "plan", "condition")
def fact_true(case: Case, atom: str) -> Iterator[Fault]:
    if stated := case.proposal.stated.get("fact", atom):
        said, found = ("true", "false") if stated.subject == atom else ("false", "true")
        yield from _differs(case, "fact", atom, f"it is {found}, and the plan says it is {said}")


@asks("Is it safe to assume that {} is false?", "state-validity", "plan", "condition")
def assumption_safe(case: Case, atom: str) -> Iterator[Fault]:
    if not case.proposal.stated.get("fact", atom):
        yield from _differs(case, "fact", atom, "it is true")


@asks("Does {} fit the other circumstances?", "state-validity", "plan", "condition")
def state_coherent(case: Case, atom: str) -> Iterator[Fault]:
    literal = atom if case.holds(atom) else "~" + atom
    for other, belief in case.clashes(literal):
        if case.known(other):
            first, second = sorted((literal, other))
            grounds = [belief, *case.why(literal), *case.why(other)]
            yield Fault(f"{first} and {second} cannot both hold", grounds)
