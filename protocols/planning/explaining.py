"""A critique of plans in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from ..explain.narration import Narrator, few, listed
from ..explain.tables import Table
from ..logic.syntax.literals import atom_of
from ..outcomes import Outcome
from .beliefs import Belief
from .catalogue import CATALOGUE
from .record import Critique, Exchange, survivors
from .utterances import Query

TERMS = {
    "propose": "Puts forward a plan, with the values that it promotes.",
    "question": "Asks a critical question of the plan. With a fault after No, it is an objection.",
    "answer": "Gives the evidence against an objection. Only stronger evidence overcomes it.",
    "concede": "Gives up a question or an objection.",
    "retract": "Withdraws a plan to which an objection stands.",
    "accept": "Says that the plan has survived the speaker's questions.",
    "swap": "Lets the other agent propose.",
    "select": "Chooses among the plans that survived: the one that promotes most values.",
}
_FINDINGS = {
    "steps-right": "{} consists of other actions than were stated",
    "value-promoted": "it does not promote {}",
    "norm-in-force": "the norm {} has expired",
    "norm-right": "the norm {} does not say what was claimed",
    "action-valid": "{} is no longer a valid action",
    "preconditions-right": "the preconditions of {} are not as stated",
    "effects-right": "the effects of {} are not as stated",
    "termination-right": "the termination conditions of {} are not as stated",
    "side-effects-right": "the side effects of {} are not as stated",
}


def explain(
    critiques: Sequence[Critique], goal: str, outcome: Outcome, words: Narrator
) -> Iterator[str]:
    """Say which plan was chosen and what it survived, and then what defeated each of the others."""
    glossary = words.glossary

    def survived(exchange: Exchange) -> str:
        finding = _finding(exchange.query, glossary)
        overturned = {belief.key for belief in exchange.overturned}
        evidence = listed(_stated(b, glossary) for b in exchange.answer if b.key in overturned)
        objection = f"It survived {best.critic}'s objection that {finding}"
        return f"{objection}, because {best.proponent} had stronger evidence that {evidence}."

    def fell(critique: Critique) -> str:
        assert critique.defeater
        plan = f"Plan {critique.proposal.plan}, from {critique.proponent},"
        finding = _finding(critique.defeater, glossary)
        return f"{plan} was ruled out by {critique.critic}'s objection that {finding}."

    if ranked := survivors(critiques):
        best, proposal = ranked[0], ranked[0].proposal
        actions = ", then ".join(glossary.get(name, name) for name in proposal.actions)
        sides = (("promotes", proposal.promotes), ("demotes", proposal.demotes))
        effects = ", and ".join(f"{verb} {listed(values)}" for verb, values in sides if values)
        yield f"The chosen plan is {best}: {actions}." + (f" It {effects}." if effects else "")
        yield from few([e for e in best.exchanges if e.query.fault], survived, "objection")
        yield outcome.reason if len(ranked) > 1 else "No other plan survived."
    else:
        yield f"No plan was agreed to reach `{goal}`. {outcome.reason}"
    yield from few([critique for critique in critiques if critique.defeater], fell, "plan")


def comparison(critiques: Sequence[Critique]) -> Table:
    """The plans side by side, each with the objection that defeated it."""
    rows: list[list[str]] = []
    for critique in critiques:
        proposal, query = critique.proposal, critique.defeater
        demotes = f"demotes {', '.join(proposal.demotes)}" if proposal.demotes else ""
        values = "; ".join(filter(None, [", ".join(proposal.promotes), demotes]))
        result = f"defeated: {_finding(query, {})}" if query else critique.status
        rows.append([proposal.plan, critique.proponent, values, result])
    best = survivors(critiques)[:1]
    chosen = next((n for n, one in enumerate(critiques) if best and one is best[0]), None)
    return Table("plans", ["plan", "proponent", "promotes", "result"], rows, chosen)


def _finding(query: Query, glossary: Mapping[str, str]) -> str:
    """What an objection finds wrong, as a clause. Its own `fault` may be just "it is not"."""
    element, question = glossary.get(query.element, query.element), CATALOGUE.get(query.question)
    if question is None:
        asked = query.wording.replace("{}", element) or f"{query.question}: {element}?"
        return f"it fails the question “{asked}” ({query.fault})"
    if question.id in _FINDINGS:
        return _FINDINGS[question.id].format(element)
    if question.id in ("fact-true", "assumption-safe"):
        return listed(_stated(belief, glossary) for belief in query.grounds)
    places = {"action": f" (at the step {element})", "goal": " at the end"}
    return query.fault + places.get(question.about, "")


def _stated(belief: Belief, glossary: Mapping[str, str]) -> str:
    subject = glossary.get(belief.subject, belief.subject)
    if belief.verb:
        objects = listed(belief.items) or ("nothing" if belief.statement.endswith("}") else "")
        return f"{subject} {belief.verb.replace('-', ' ')} {objects}".rstrip()
    if belief.subject in glossary:
        return subject
    if (atom := atom_of(subject)) == subject:
        return f"`{atom}` holds"
    return f"it is not so that {glossary[atom]}" if atom in glossary else f"`{atom}` does not hold"
