"""What an agent could say next in an inquiry."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from heapq import merge
from typing import cast

from ...protocols import Move
from ...protocols.inquiry import Inquiry, WarrantInquiry
from ...protocols.logic.defeasible import Argument, Belief, Rule
from ...protocols.logic.defeasible.theory import all_arguments
from ..defeasible import said_freely, said_last
from ..mind import Mind
from ..profile import Profile
from .inquirer import Inquirer
from .new_arguments import NewArguments
from .order import Number, Order


class InquiryMind(Mind, nested="_unopened"):
    """Keeps an agenda of the literals it may have something to say on, so a move costs little."""

    def __init__(self, name: str, profile: Profile, state: Inquiry) -> None:
        super().__init__(name, profile, state)
        self.inquiry = state
        self.own = said_freely(profile, state)
        """What the agent says freely."""
        self.unreserved: InquiryMind | None = None
        """If it has `say_last` marks, the mind that it would have without them."""
        if profile.say_last:
            self.unreserved = InquiryMind(name, profile.model_copy(update={"say_last": ()}), state)
        self.order = Order(state.setup.settings.order)
        self._unopened: dict[str, list[tuple[Number, Rule]]] = {}
        self._lasting: dict[str, None] = {}
        """Literals that stay in question whichever dialogue is current."""
        self._contested: dict[str, None] = {}
        self._read = (0, 0, 0, 0)

    @cached_property
    def unsaid(self) -> NewArguments:
        return NewArguments(self.own, self.inquiry, self.order)

    @cached_property
    def inquirer(self) -> Inquirer:
        whole = self.unreserved.own if self.unreserved else self.own
        last = said_last(self.profile, self.inquiry)
        return Inquirer(self.name, self.inquiry, self.own, whole, last, self.order)

    def drop_plans(self) -> None:
        if "inquirer" in vars(self):
            self.inquirer.drop_plans()

    def knows(self, belief: str) -> bool:
        rule, inquiry = cast(Rule, belief), self.inquiry
        if self.unreserved:
            return self.unreserved.knows(belief)
        if self.own.holds(rule) or inquiry.public.holds(rule) or rule in inquiry.opened:
            return True
        is_heard = inquiry.general and not isinstance(rule, Belief)
        return is_heard and (inquiry.has_opened(rule) or inquiry.ground.strict.holds(rule))

    def candidates(self) -> Iterator[Move]:
        if self.inquiry.nest:
            claims = self.agenda()
            for argument in self.arguments(claims):
                yield Move(self.name, "assert", argument)
            for _, rule in sorted(pair for head in claims for pair in self.unopened(head)):
                yield Move(self.name, "open", rule)
            if self.unreserved and self.inquiry.at_top:
                yield from self._held_back()
        yield Move(self.name, "close" if self.inquiry.nest else "open")

    def _held_back(self) -> Iterator[Move]:
        assert self.unreserved is not None
        waiting = self.inquiry.waiting
        if len(waiting | {self.name}) == len(self.inquiry.participants):
            yield from self.unreserved.candidates()
        elif self.name not in waiting:
            yield Move(self.name, "offer")

    def agenda(self) -> Collection[str]:
        """Every literal on which the protocol might let this agent assert or open now."""
        self.catch_up()
        inquiry, questions = self.inquiry, self.inquiry.follow_ups.questions
        if inquiry.general:
            # Any question may get new answers, so none is ever crossed off.
            stores = (literal for one in inquiry.opened.values() for literal in one.query_store)
            return dict.fromkeys([*stores, *questions.raised, *inquiry.contested])
        for literal in list(self._lasting):
            lasts = inquiry.repaired and inquiry.query_stores.is_settled(literal)
            if not ((lasts or questions.covers(literal)) and self._has_more(literal)):
                del self._lasting[literal]
        if inquiry.at_top and self._contested:
            self._contested = dict.fromkeys(filter(self._has_more, self._contested))
            return self._contested | self._lasting
        return (*inquiry.nest[-1].query_store, *self._lasting)

    def arguments(self, claims: Collection[str]) -> Iterable[Argument]:
        """The arguments for these claims that add a belief, least first."""
        inquiry, unsaid = self.inquiry, self.unsaid
        if not inquiry.repaired and isinstance(inquiry, WarrantInquiry) and inquiry.at_top:
            if inquiry.awaits_root:
                roots = all_arguments(unsaid.program, inquiry.claim)
                return sorted(roots, key=self.order.of_argument)
            # The paper allows any claim whose support changes the tree, however idle the claim.
            claims = dict.fromkeys([*claims, *self.own.by_head, *inquiry.public.by_head])
        unsaid.program.budget.spend(3 * len(claims))
        lists = [reversed(ranked) for claim in claims if (ranked := unsaid.about(claim))]
        if not lists:
            return ()
        return (one.argument for one in merge(*lists) if not unsaid.is_public(one.argument))

    def unopened(self, head: str) -> list[tuple[Number, Rule]]:
        """The agent's ranked rules for a literal. The least comes last, and is unopened."""
        ranked = self._unopened.get(head)
        if ranked is None:
            if self.inquiry.plain and not self.own.argues_for(head):
                return []
            rules: set[Rule] = set()
            for belief, binding in self.own.fitting(head):
                belief = belief.bound(binding)
                # A fact that still has variables is opened, so that others can name individuals.
                if (belief.general or not belief.is_fact) and not belief.is_void:
                    rules.add(belief.rule)
            ranked = sorted([(self.order.of_rule(rule), rule) for rule in rules], reverse=True)
            self._unopened[head] = ranked
        while ranked and ranked[-1][1] in self.inquiry.opened:
            ranked.pop()
        return ranked

    def _has_more(self, literal: str) -> bool:
        return bool(self.unopened(literal) or self.unsaid.about(literal))

    def catch_up(self) -> None:
        inquiry = self.inquiry
        beliefs, settled = inquiry.disclosures, inquiry.query_stores.settled
        contested, questions = inquiry.contested, inquiry.follow_ups.questions.raised
        read, self._read = self._read, (len(beliefs), len(settled), len(contested), len(questions))
        if read == self._read:
            return
        changed = self.unsaid.hear(beliefs[read[0] :]) if read[0] < len(beliefs) else []
        self._lasting.update(dict.fromkeys([*settled[read[1] :], *questions[read[3] :], *changed]))
        for literal in [*contested[read[2] :], *changed]:
            if inquiry.is_contested(literal):
                self._contested[literal] = None
