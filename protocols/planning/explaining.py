"""A critique of plans in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..moves import Move
from ..narration import Narrator, few, listed
from ..outcomes import Outcome
from .record import Critique, Exchange, survivors
from .utterances import Query

if TYPE_CHECKING:
    from .critique import PlanCritique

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


def says_something(state: "PlanCritique", move: Move) -> bool:
    """A question that finds no fault, and the empty answer to it, change nothing."""
    if move.act == "question":
        return bool(move.content.fault)
    if move.act in ("answer", "concede"):
        return bool(move.content or move.lost)
    return move.act != "swap"


def explain(state: "PlanCritique", outcome: Outcome, words: Narrator) -> Iterator[str]:
    """The plan that was chosen and what it survived, and then what each of the others fell to."""

    def critic(critique: Critique) -> str:
        return next(name for name in state.participants if name != critique.proponent)

    def survived(exchange: Exchange) -> str:
        objection = f"It survived {critic(best)}'s objection {_quoted(exchange.query)}"
        return f"{objection}, because {best.proponent} had stronger evidence: `{exchange.answer}`."

    def fell(critique: Critique) -> str:
        assert critique.defeater
        plan = f"Plan {critique.proposal.plan}, from {critique.proponent},"
        objection = f"{critic(critique)}'s objection {_quoted(critique.defeater)}"
        return f"{plan} was ruled out by {objection}."

    if ranked := survivors(state.critiques):
        best, proposal = ranked[0], ranked[0].proposal
        actions = ", then ".join(words.glossary.get(name, name) for name in proposal.actions)
        sides = (("promotes", proposal.promotes), ("demotes", proposal.demotes))
        effects = ", and ".join(f"{verb} {listed(values)}" for verb, values in sides if values)
        yield f"The chosen plan is {best}: {actions}." + (f" It {effects}." if effects else "")
        yield from few([e for e in best.exchanges if e.query.fault], survived, "objection")
        yield outcome.reason
    else:
        yield f"No plan was agreed to reach `{state.topic}`. {outcome.reason}"
    yield from few([critique for critique in state.critiques if critique.defeater], fell, "plan")


def _quoted(query: Query) -> str:
    asked = query.wording.replace("{}", query.element) or f"{query.question}: {query.element}?"
    return f'("{asked} No: {query.fault}")'
