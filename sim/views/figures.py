"""A run's metrics, and one moment of it."""

from collections.abc import Sequence

from ...protocols.explain.tables import Table, tables_of
from ..analysis import Metrics, Moment, VerdictChange
from ..analysis.review import Review
from ..logs.phrases import caveats, heading
from ..logs.transcript import Transcript
from .terminal import Terminal


def show_metrics(found: Metrics, changes: Sequence[VerdictChange] | None, everything: bool) -> None:
    out, counts = Terminal(everything), found.by_agent_and_act
    out.line((heading(found.header), "bold"))
    out.line(f"{found.moves:,} moves in {found.turns:,} turns, nested to depth {found.depth}")
    out.line()
    acts = [act for act, count in found.by_act.items() if count]
    said = found.disclosed
    figures = {
        agent: [moves, *(counts[agent, act] for act in acts), *([len(said[agent])] if said else [])]
        for agent, moves in found.by_agent.items()
    }
    total = list(map(sum, zip(*figures.values(), strict=True)))
    rows = [[name, *(f"{n:,}" for n in row)] for name, row in (*figures.items(), ("(all)", total))]
    out.titled(Table("", ["agent", "moves", *acts, *(["beliefs disclosed"] if said else [])], rows))
    if found.surplus is not None and found.individuals is not None:
        out.line()
        out.line(f"Disclosed beliefs that the verdict does not rest on: {len(found.surplus):,}")
        out.line(f"Individuals named beyond the topic: {len(found.individuals):,}")
        out.line(("Lies are counted only in a live run.", "dim"))
    if changes is None and said:
        out.note("--all also finds the moves that changed the verdict.")
    elif changes:
        rows = [[f"{name} {n}".lstrip(), who, old, new] for n, who, old, new, name in changes]
        out.titled(Table("The provisional verdict", ["move", "speaker", "from", "to"], rows))
    if found.rests_on:
        rows = [[str(number), speaker, belief] for belief, speaker, number in found.rests_on]
        out.titled(Table("The verdict rests on", ["move", "speaker", "belief"], rows))
    out.lines(*caveats(found))
    out.verdict(found.outcome.verdict, found.outcome.reason)


def show_moment(part: Transcript, moment: Moment, everything: bool) -> None:
    out, review, outcome = Terminal(everything), Review(part), moment.outcome
    out.follow(review)
    if moment.move:
        out.moves([moment.move], moment.state.participants, losses=part.losses)
        out.graph(review, moment.move.number)
    for agent, store in moment.commitments.items():
        out.titled(Table(f"{agent}'s store", (), [[item] for item in sorted(store) or ["(empty)"]]))
    if outcome:
        trees = review.trees(moment.state.trees())
        out.grounds(trees, outcome.arguments, tables_of(outcome.details))
    out.lines(*caveats(moment))
    if outcome:
        out.verdict(f"were it to end here, {outcome.verdict}", outcome.reason)
    else:
        out.verdict("were it to end here", "The verdict is not known.")
