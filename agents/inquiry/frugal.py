"""The frugal strategy: it makes only moves that could overturn the present verdict."""

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.inquiry import WarrantInquiry
from ...protocols.logic.defeasible import Argument, Rule
from ...protocols.logic.defeasible.derivations import Derivations, argument_of
from ...protocols.logic.defeasible.program import Clause
from ..view import View
from .exhaustive import close, exhaustive
from .mind import InquiryMind
from .weak_points import WeakPoints


def frugal(view: View) -> Move | None:
    """Assert an argument that is wanted, else open a rule for a wanted literal, else close."""
    mind = InquiryMind.of(view)
    inquiry = mind.inquiry
    # Beyond the paper's fragment, or without the repairs, we cannot tell what is safe to skip.
    if not (isinstance(inquiry, WarrantInquiry) and inquiry.plain and inquiry.repaired):
        return exhaustive(view)
    if not inquiry.nest or not view.may_reply_to(inquiry.nest[-1].opened):
        return exhaustive(view)
    agenda = mind.kept(_Agenda)
    agenda.catch_up()
    if move := agenda.assertion(view):
        return move if move.act == "assert" else close(view, mind)
    rule = agenda.rule()
    return view.move("open", rule) if rule else close(view, mind)


class _Agenda(Forkable, shared="_read", shallow="_wanted _bounds _silent"):
    """The wanted literals that one agent may have something to say on."""

    def __init__(self, mind: InquiryMind) -> None:
        self._mind = mind
        self._inquiry = mind.inquiry
        self._weak_points = WeakPoints(mind.inquiry, str(mind.inquiry.topic))
        self._wanted: list[tuple[str, float]] = []
        self._read = (0, 0)
        self._bounds: dict[str, float] = {}
        self._silent: dict[str, float] = {}
        """The levels down to which this agent is known to have nothing for a literal."""

    def catch_up(self) -> None:
        self._weak_points.catch_up()
        wanted = self._weak_points.wanted
        mind, (wants, changes), silent = self._mind, self._read, self._silent
        mind.catch_up()
        if changes < len(mind.changed):
            for literal in mind.changed[changes:]:
                silent.pop(literal, None)
        if wanted is not self._wanted:
            self._wanted, self._bounds, wants = wanted, {}, 0
        for literal, bound in wanted[wants:]:
            if bound > silent.get(literal, -1):
                self._bounds[literal] = bound
        self._read = len(wanted), len(mind.changed)

    def assertion(self, view: View) -> Move | None:
        """The wanted argument nearest the topic, or a close if an enclosing dialogue awaits it.

        It is the strongest that ends in a private belief. Those lower down are wanted anyway.
        """
        inquiry, program = self._inquiry, self._mind.unsaid.program
        move, finished = None, list[str]()
        for literal, bound in self._bounds.items():
            program.budget.spend()
            if last := self._private_clauses(literal, levels := program.up_to(bound)):
                if not inquiry.may_open(literal):
                    move = view.move("close", inquiry.nest[-1].topic)
                    break
                found = next(iter(Derivations(program, last[0].head, levels, last=last)), None)
                if found and (move := self._legal(view, argument_of(found))):
                    break
                if found:
                    continue
            if not self._rule_for(literal, bound):
                finished.append(literal)
        for literal in finished:
            self._silent[literal] = self._bounds.pop(literal)
        return move

    def rule(self) -> Rule | None:
        """For the literal wanted last, so that one line of questioning is seen through."""
        for literal, bound in reversed(self._bounds.items()):
            if self._inquiry.may_open(literal) and (rule := self._rule_for(literal, bound)):
                return rule
        return None

    def _legal(self, view: View, argument: Argument) -> Move | None:
        move = view.move("assert", argument)
        if self._inquiry.asks_about(argument.claim):
            return move if view.heard_all or view.allows(move) else None
        # Showing that a rule changes the forest can take a long search, and opening it takes none.
        is_quick = argument.claim == self._inquiry.topic or len(argument.support) == 1
        return move if is_quick and view.allows(move) else None

    def _private_clauses(self, literal: str, levels: int) -> list[Clause]:
        if not self._mind.own.argues_for(literal):
            return []
        clauses, public = self._mind.unsaid.program.node(literal).clauses, self._inquiry.public
        return [c for c in clauses if c.levels & levels and c.belief not in public]

    def _rule_for(self, literal: str, bound: float) -> Rule | None:
        for _, rule in reversed(self._mind.unopened(literal)):
            if rule not in self._inquiry.opened and self._mind.level_of(rule) <= bound:
                return rule
        return None
