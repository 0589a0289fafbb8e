"""Argument inquiry as a dialogue of its own."""

from collections.abc import Hashable

from ..errors import BadInput
from ..logic.defeasible import read_rule
from ..logic.defeasible.language.index import Index
from ..logic.defeasible.language.reading import ground
from ..logic.defeasible.theory import all_arguments
from ..outcomes import Outcome
from ..protocol import Setup
from . import explaining
from .nesting import Inquiry


class ArgumentInquiry(Inquiry):
    """`argument-inquiry`: the agents find every argument for the head of a rule."""

    name = "argument-inquiry"
    verdicts = ("found", "no-argument")
    terms, explain, enquiry = explaining.TERMS, explaining.explain, explaining.enquiry

    def __init__(self, setup: Setup) -> None:
        self.rule = ground(read_rule(setup.topic, setup.edition))
        """The topic, as a rule."""
        if self.rule.is_fact:
            raise BadInput(
                f"an argument inquiry has a rule as its topic, such as `a -> {self.rule}`; "
                "for a literal, use warrant-inquiry"
            )
        super().__init__(setup, self.rule)
        if not self.semantics.has_lines:
            reason = "an argument inquiry lists DeLP's arguments; use warrant-inquiry to weigh any"
            raise BadInput(reason, key=("semantics",))

    @classmethod
    def result_of(cls, outcome: Outcome) -> Hashable:
        return super().result_of(outcome), frozenset(map(str, outcome.arguments))

    def outcome(self) -> Outcome:
        return self.outcome_from(self.public)

    def outcome_from(self, *beliefs: Index) -> Outcome:
        """The outcome that these beliefs would give, taken together."""
        head = self.rule.head
        arguments = all_arguments(self.program(*beliefs), head)
        if not arguments:
            return Outcome("no-argument", f"There is no argument for {head}.")
        count = "is 1 argument" if len(arguments) == 1 else f"are {len(arguments):,} arguments"
        return Outcome("found", f"There {count} for {head}.", claim=head, arguments=arguments)
