"""The questioning of each proposal, and the selection that follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import JsonValue

from ..explain.trees import Row, Tree
from ..forking import Forkable
from ..outcomes import Outcome
from .beliefs import Belief
from .proposal import Proposal
from .utterances import Evidence, Query


class Exchange(NamedTuple):
    """A question and its answer."""

    query: Query
    answer: Evidence

    @property
    def overturned(self) -> list[Belief]:
        """The grounds against which the answer has strictly better evidence."""
        answer = {belief.key: belief for belief in self.answer}
        return [g for g in self.query.grounds if g.key in answer and answer[g.key].overturns(g)]

    @property
    def stands(self) -> bool:
        """Whether it is an objection that defeats the plan. Equal evidence does not answer one."""
        return bool(self.query.fault) and not self.overturned


@dataclass
class Critique(Forkable, shallow="asked exchanges"):
    """One proposal and its questioning."""

    proposal: Proposal
    proponent: str
    critic: str
    number: int
    """The number of the move that proposed it."""
    status: str = "open"
    """`open`, and in the end `accepted` or `retracted`."""
    asked: dict[Query, None] = field(default_factory=dict[Query, None])
    exchanges: list[Exchange] = field(default_factory=list[Exchange])

    @property
    def defeater(self) -> Query | None:
        return self.exchanges[-1].query if self.exchanges and self.exchanges[-1].stands else None

    @property
    def merit(self) -> tuple[int, int]:
        return len(self.proposal.promotes), -len(self.proposal.demotes)

    def __str__(self) -> str:
        return f"{self.proponent}'s {self.proposal.plan}"


def survivors(critiques: Sequence[Critique]) -> list[Critique]:
    """The accepted proposals, the best first. The sort is stable, so a tie goes to the earlier."""
    accepted = [critique for critique in critiques if critique.status == "accepted"]
    return sorted(accepted, key=lambda critique: critique.merit, reverse=True)


def outcome_of(critiques: Sequence[Critique]) -> Outcome:
    ranked = survivors(critiques)
    best = ranked[0] if ranked else None
    details: dict[str, JsonValue] = {
        "plans": [_row(critique, critique is best) for critique in critiques],
        "questions": sum(len(critique.asked) for critique in critiques),
    }
    trees = tuple(Tree(_rows(critique)) for critique in critiques)
    if best is None:
        reason = f"No plan has been {'accepted' if critiques else 'proposed'}."
        return Outcome("no-agreement", reason, trees=trees, details=details)
    return Outcome("selected", _why(*ranked), plan=best.proposal.plan, trees=trees, details=details)


def _why(best: Critique, rival: Critique | None = None) -> str:
    if rival is None:
        return f"The only plan to survive its questions is {best}."
    if best.merit == rival.merit:
        how = "ties on values and was proposed first"
    elif best.merit[0] == rival.merit[0]:
        how = "promotes as many values and demotes fewer"
    else:
        how = f"promotes more values ({best.merit[0]} against {rival.merit[0]})"
    return f"Both {best} and {rival} survive, and the former {how}."


def _row(critique: Critique, selected: bool) -> JsonValue:
    proposal, defeater = critique.proposal, critique.defeater
    return {
        "plan": proposal.plan,
        "proponent": critique.proponent,
        "promotes": ", ".join(proposal.promotes),
        "demotes": ", ".join(proposal.demotes),
        "questions": len(critique.asked),
        "status": "defeated" if defeater and critique.status == "open" else critique.status,
        "defeated_by": defeater.question if defeater else "",
        "selected": selected,
    }


def _rows(critique: Critique) -> Iterator[Row]:
    yield Row(0, f"{critique.proposal}", "D" if critique.defeater else "U")
    for exchange in critique.exchanges:
        if exchange.query.fault:
            stands = exchange.stands
            yield Row(1, str(exchange.query), "U" if stands else "D", "objection")
            if not stands:
                yield Row(2, str(exchange.answer), "U", "better evidence")
