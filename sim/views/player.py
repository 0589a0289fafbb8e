"""A run as one agent heard it."""

from ...agents.wording.glossary import entries_for
from ...agents.wording.reading import read_move
from ...protocols.explain.tables import Table, tables_of
from ..analysis.course import hearings
from ..analysis.review import reviews
from ..logs.phrases import verdict_label
from ..logs.transcript import Transcript
from .terminal import Terminal

__all__ = ["read_move"]


def show_heard(transcript: Transcript, agent: str, out: Terminal) -> None:
    """Print a run as one agent heard it."""
    for name, review in reviews(transcript).items():
        part, header, outcome = review.part, review.part.header, review.part.outcome
        if agent not in header.participants:
            continue
        forms = [(move, heard.get(agent)) for move, heard, _ in hearings(part)]
        heard = [form for _, form in forms if form]
        missed = [move for move, form in forms if form is not move]
        out.line()
        title = f"{header.protocol} on {header.topic}"
        out.line((f"{name}: {title}" if name else title, "bold underline"))
        out.follow(review)
        out.moves(heard, header.participants)
        words = entries_for(part.glossary, (str(move.content) for move in heard), review.logic)
        if words:
            out.titled(Table("", (), [[f"{atom}: {words[atom]}"] for atom in words]))
        if not part.finished:
            # The outcome's own reason may speak of another agent's reasoning.
            why = f"reached the limit on {outcome.limit}"
            why = f"was left by {agent}" if outcome.limit == "player" else why
            out.verdict(outcome.verdict, f"There is no verdict: the run {why}.")
        elif not missed:
            out.graph(review, len(part.moves))
            out.grounds(review.trees(), outcome.arguments, tables_of(outcome.details))
            out.verdict(outcome.verdict, outcome.reason)
        else:
            # A registered protocol's verdict follows from the stores and from how it ended.
            telling = (m.gained or m.lost or m.number == len(part.moves) for m in missed)
            verdict = verdict_label(outcome) if header.built_in and not any(telling) else "ended"
            out.verdict(verdict, "You did not hear every move, so no more is shown.")
