"""The planner's adapter for the inquiries: it gives by `assert`, and asks by `open`."""

from collections.abc import Iterable, Iterator, Sequence

from ...protocols import Move
from ...protocols.forking import Forkable
from ...protocols.inquiry import Inquiry, WarrantInquiry
from ...protocols.limits import Budget
from ...protocols.logic.defeasible import Argument, Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import Index
from ...protocols.logic.defeasible.public.offers import counts_in, written
from ...protocols.logic.defeasible.search.derivations import Derivations, argument_of
from ...protocols.logic.syntax.literals import complement
from ..disclosure.disclosed import Disclosed, Issue
from ..disclosure.intentions import AskFor, Give, Intention
from ..disclosure.planner import Planner
from ..disclosure.search import Hand
from ..view import View
from .order import Order


class Inquirer(Forkable, shallow="_waited _unsound _offering"):
    """One agent's planners in one inquiry."""

    def __init__(
        self, name: str, inquiry: Inquiry, free: Index, whole: Index, last: Index, order: Order
    ) -> None:
        """The agent says its `free` beliefs first, and then the `last`. The `whole` is both."""
        self._inquiry, self._name = inquiry, name
        sides = inquiry.sides if isinstance(inquiry, WarrantInquiry) else ()
        topic, limits = inquiry.topic.head, inquiry.setup.limits
        issue = Issue(topic, sides, inquiry.ground, inquiry.participants, limits, stands_in=True)
        self._disclosed = Disclosed(issue)
        self._free = Planner(Hand(name, [free]), self._disclosed, order.of_literal)
        self._last = Planner(Hand(name, [whole], last), self._disclosed, order.of_literal)
        self._budget = Budget(limits)
        self._moves_read, self._contested_read = 0, -1
        self._waited: dict[str, bool] = {}
        """Who has closed or only waited since the last news, and whether it has nothing to say."""
        self._offering = set[str]()
        """Who has made any offer, and so is known to answer questions."""
        self._unsound: dict[Belief, int] = {}
        """The instances that end no argument, with how many beliefs were public then."""

    def drop_plans(self) -> None:
        """Plan anew from what is public."""
        self._free, self._last = self._free.afresh(), self._last.afresh()
        self._budget, self._contested_read = Budget(self._inquiry.setup.limits), -1

    def next_move(self, view: View, everything: bool) -> Move | None:
        """The agent's next free move. With `everything`, also where it cannot turn the verdict."""
        self._catch_up(view.state.moves)
        if everything:
            self._free.pursue(self._contested())
        return self._planned(view, self._free)

    def last_word(self, view: View) -> Move | None:
        """An agent with marks waits whether or not they match, so its waiting tells nothing."""
        self._catch_up(view.state.moves)
        if not self._inquiry.at_top:
            return None
        is_time = all(self._waited.get(name) for name in self._others())
        if not (is_time and self._name in self._disclosed.offers.holding_back):
            return view.move("offer")
        if not self._disclosed.issue.sides:
            self._last.pursue(self._inquiry.nest[0].query_store)
        return self._planned(view, self._last)

    def _planned(self, view: View, planner: Planner) -> Move | None:
        inquiry, hand = self._inquiry, planner.hand
        move = self._first_legal(view, planner.at_once(), hand)
        if move or not inquiry.at_top:
            return move
        if self._disclosed.offers.askers and self._name not in self._offering:
            return view.move("offer", self._waiting)  # A close would not count as a no.
        # A close at the top may be the agent's last move, so nothing can be put off any longer.
        move = self._first_legal(view, planner.after_the_others(), hand)
        if move and inquiry.general and not all(name in self._waited for name in self._others()):
            return view.move("offer", self._waiting)
        # Only the last agent to close knows that no other has anything left, marked or not.
        has_tried_all = hand.beliefs == self._last.hand.beliefs
        if not move and has_tried_all and all(name in inquiry.closers for name in self._others()):
            return self._first_legal(view, planner.at_the_end(), hand)
        return move

    def _first_legal(self, view: View, intentions: Iterable[Intention], hand: Hand) -> Move | None:
        inquiry = self._inquiry
        for intention in intentions:
            if isinstance(intention, Give):
                literal, move = intention.beliefs[0].head, self._assertion(view, intention, hand)
            elif isinstance(intention, AskFor):
                literal, move = intention.rule.head, view.move("open", intention.rule.rule)
            else:
                return view.move("offer", written(intention.counts)) if inquiry.at_top else None
            if move and view.allows(move):
                return move
            if isinstance(intention, Give) and not (inquiry.at_top or inquiry.may_open(literal)):
                return view.move("close", inquiry.nest[-1].topic)  # An outer dialogue awaits it.
        return None

    def _assertion(self, view: View, give: Give, hand: Hand) -> Move | None:
        """A consistent argument that ends as the derivation does, if the agent has one."""
        inquiry, last, argument = self._inquiry, give.beliefs[0], None
        is_quick = inquiry.general or last.is_fact or last.head == inquiry.topic.head
        is_quick = is_quick or inquiry.asks_about(last.head) or self._disclosed.is_asked(last)
        # Showing that a rule changes the forest can take a long search, and opening it takes none.
        # But a rule that names someone new is opened only if there is no other way.
        if not (is_quick or self._disclosed.strangers(last.individuals)):
            return None
        if inquiry.long and len(give.beliefs) == 1:
            argument = Argument(frozenset([last]), last.head)
        elif self._unsound.get(last) != len(inquiry.public):
            argument = self._argument(give, Index([*give.beliefs, *give.rest()]))
            argument = argument or self._argument(
                give, inquiry.public, Index([last]), *hand.beliefs
            )
        if not argument:
            self._unsound[last] = len(inquiry.public)
        return argument and view.move("assert", argument)

    def _argument(self, give: Give, *beliefs: Index) -> Argument | None:
        program = self._inquiry.program(*beliefs, budget=self._budget)
        semantics = self._inquiry.semantics
        levels, clause = program.up_to(give.bound.level), program.clause(give.beliefs[0])
        if not (clause and clause.levels & levels):
            return None
        if semantics.has_lines:
            found = map(argument_of, Derivations(program, clause.head, levels, last=[clause]))
        else:
            found = semantics.arguments(program, [clause])
        argument = next(found, None)
        program.close()
        return argument if argument and argument.support else None

    def _catch_up(self, heard: Sequence[Move]) -> None:
        disclosed, topic = self._disclosed, self._inquiry.topic
        offers = disclosed.offers
        for move in heard[self._moves_read :]:
            before = len(disclosed.news), len(offers.holding_back)
            if move.act == "assert" and move.content:
                disclosed.give(move.content.support)
            elif move.act == "open" and not (move.content == topic and topic.is_fact):
                disclosed.ask(move.speaker, [_supposed(move.content)])
            elif move.act == "offer":
                self._offering.add(move.speaker)
                if not move.content:
                    offers.holding_back.add(move.speaker)
                elif move.content != self._waiting:
                    disclosed.offer(move.speaker, counts_in(move.content))
            elif offers.askers and not move.depth and move.speaker not in self._offering:
                offers.silent.add(move.speaker)
            if move.depth or before != (len(disclosed.news), len(offers.holding_back)):
                self._waited.clear()
            if not move.depth and move.act in ("close", "offer"):
                self._waited[move.speaker] = move.act == "close" or not move.content
        self._moves_read = len(heard)

    @property
    def _waiting(self) -> tuple[str, ...]:
        """The offer by which an agent only keeps the inquiry going."""
        return self._inquiry.read("offer", self._inquiry.topic.head)

    def _others(self) -> Iterator[str]:
        return (name for name in self._inquiry.participants if name != self._name)

    def _contested(self) -> list[str]:
        """The literals that could add an argument to the outcome, or a line to its trees."""
        inquiry, read = self._inquiry, self._contested_read
        literals = [*inquiry.nest[0].query_store * (read < 0), *inquiry.contested[max(read, 0) :]]
        self._contested_read = len(inquiry.contested)
        if isinstance(inquiry, WarrantInquiry) and inquiry.ground.has_rules:
            derived = [one for one in map(complement, literals) if one in inquiry.threats]
            literals += [threat for literal in derived for threat in inquiry.threats[literal]]
            literals += derived * (inquiry.ground.criterion == "specificity")
        return literals


def _supposed(rule: Rule) -> Belief:
    """An open does not give a rule's level, so it may be as strong as any."""
    return Belief(rule.head, rule.premises, STRICT, rule.comparisons, rule.name)
