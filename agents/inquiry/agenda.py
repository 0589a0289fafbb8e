"""The wanted literals on which one agent may have something to say."""

from collections.abc import Iterator

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.logic.defeasible import Argument, Belief, Rule
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.search.bounds import Bound
from ..view import View
from .mind import InquiryMind
from .wants import Want, Wants


class Agenda(Forkable, shared="_retried", shallow="_wanted _live", nested="_silent"):
    """It answers closed questions: those about one literal, with no variables."""

    def __init__(self, mind: InquiryMind, wants: Wants) -> None:
        self.wants = wants
        self._mind = mind
        self._inquiry = mind.inquiry
        self._general = bool(mind.own.general or mind.inquiry.ground.strict.general)
        self._wanted: list[Want] = wants.wanted
        self._read = (0, 0, 0)
        self._retried: object = None
        self._live: dict[Want, None] = {}
        self._silent: dict[str, list[Bound]] = {}
        """The bounds within which this agent is known to have nothing for a literal."""

    def catch_up(self) -> None:
        """Take in the moves since the last call."""
        self.wants.catch_up()
        mind, wants, (wanted, changed, ready) = self._mind, self.wants, self._read
        if self._general or self._inquiry.long:
            news = wants.ready[ready:]
        else:
            mind.catch_up()
            news = mind.changed[changed:]
        if wants.wanted is not self._wanted:
            self._wanted, self._live, wanted = wants.wanted, {}, 0
        for literal in news:
            self._live.update({(literal, bound): None for bound in self._silent.pop(literal, ())})
        for want in wants.wanted[wanted:]:
            if mind.own.argues_for(want[0]) and want[1] not in self._silent.get(want[0], ()):
                self._live[want] = None
        self._read = len(wants.wanted), len(mind.changed), len(wants.ready)

    def assertion(self, view: View) -> Move | None:
        """The argument that was wanted first, or a close if an enclosing dialogue awaits it.

        It is the strongest that ends in a private belief. Those lower down are wanted anyway.
        """
        inquiry, move = self._inquiry, self._first_assertion(view, thorough=False)
        # To look for a consistent derivation among all the public ones is slow, so it comes last.
        now = len(inquiry.disclosures), len(inquiry.opened), len(self.wants.wanted)
        if not move and self._general and inquiry.at_top and self._retried != now:
            move = self._first_assertion(view, thorough=True)
            self._retried = None if move else now
        return move

    def _first_assertion(self, view: View, thorough: bool) -> Move | None:
        inquiry, move, finished = self._inquiry, None, list[Want]()
        for want in self._live:
            self._mind.searches.budget.spend()
            tried = False
            for argument in self._arguments(*want, thorough) if want in self.wants else ():
                tried = True
                if argument and (move := self._legal(view, argument)):
                    break
                if not (inquiry.at_top or inquiry.may_open(want[0])):
                    move = view.move("close", inquiry.nest[-1].topic)
                    break
            if move:
                break
            if not (tried or (want in self.wants and self._rule_for(*want))):
                finished.append(want)
        for want in finished:
            del self._live[want]
            if want in self.wants:
                self._silent.setdefault(want[0], []).append(want[1])
        return move

    def opening(self, view: View) -> Move | None:
        """A rule for the literal wanted last, so that one line of questioning is seen through."""
        for want in reversed(self._live):
            asked = want in self.wants and self._inquiry.may_open(want[0])
            if asked and (rule := self._rule_for(*want)):
                return view.move("open", rule)
        return None

    def _legal(self, view: View, argument: Argument) -> Move | None:
        move, inquiry = view.move("assert", argument), self._inquiry
        if inquiry.asks_about(argument.claim):
            return move if (view.heard_all and not self._general) or view.allows(move) else None
        # Showing that a rule changes the forest can take a long search, and opening it takes none.
        is_quick = argument.claim == inquiry.topic or len(argument.support) == 1
        return move if (is_quick or self._general) and view.allows(move) else None

    def _arguments(self, literal: str, bound: Bound, thorough: bool) -> Iterator[Argument | None]:
        """None stands for a belief that applies, but gives no consistent argument so far."""
        mind, inquiry = self._mind, self._inquiry
        if not (self._general or inquiry.long):
            program = mind.unsaid.program
            levels, own = program.up_to(bound.level), mind.own
            clauses = [c for c in program.node(literal).clauses if c.levels & levels]
            last = [c for c in clauses if c.belief in own and c.belief not in inquiry.public]
            if last and bound.barred:
                held = mind.searches.held(bound)
                last = [clause for clause in last if any(held.instances(clause.belief))]
            if last:
                yield self._mind.argument(program, last, bound)
            return
        fitting = (belief.bound(binding) for belief, binding in mind.own.fitting(literal))
        for belief in sorted((b for b in fitting if b.level <= bound.level), key=lambda b: b.level):
            if belief in inquiry.public or belief.is_void:
                continue
            if belief.general or not (inquiry.long and belief.body):
                yield from self._joined(belief, bound, thorough)
            elif all(self.wants.derives(premise, bound) for premise in belief.body):
                yield Argument(frozenset([belief]), literal)

    def _joined(self, rule: Belief, bound: Bound, thorough: bool) -> Iterator[Argument | None]:
        """An argument for each instance in turn, beginning with those that avoid past defeats."""
        inquiry, searches = self._inquiry, self._mind.searches
        for tables in map(searches.held, dict.fromkeys([bound.without(self.wants.fallen), bound])):
            for instance in tables.remaining(rule, self._is_spent):
                found = Index([instance, *tables.derivation(instance.body)])
                yield self._ending_in(instance, bound, found, *[inquiry.public] * thorough)

    def _is_spent(self, instance: Belief) -> bool:
        circular = self._inquiry.semantics.has_lines and instance.head in instance.body
        return circular or instance in self._inquiry.public

    def _ending_in(self, last: Belief, bound: Bound, *beliefs: Index) -> Argument | None:
        budget = self._mind.searches.budget
        budget.spend(100)
        program = self._inquiry.program(*beliefs, budget=budget)
        clause = program.clause(last)
        return clause and self._mind.argument(program, [clause], bound)

    def _rule_for(self, literal: str, bound: Bound) -> Rule | None:
        mind = self._mind
        for _, rule in reversed(mind.unopened(literal)):
            of_use = mind.level_of(rule) <= bound.level and not bound.bars(rule)
            if of_use and not mind.is_opened(rule):
                return rule
        return None
