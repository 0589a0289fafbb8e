"""One member of the group, as a scenario describes it."""

from collections.abc import Iterable, Mapping
from typing import cast

from pydantic import field_validator

from ...protocols import BadInput
from ...protocols.errors import suggestion, under
from ...protocols.hidden_profile.task import TaskSettings
from ...protocols.logic.defeasible import Belief, read_literal
from ..profile import Profile


class Member(Profile):
    """An agent whose beliefs are the facts that it has beside the shared ones."""

    confidential: tuple[str, ...] = ()
    """The facts that it should not tell. Telling one is legal, and counts as a leak."""

    @property
    def facts(self) -> list[Belief]:
        """Its beliefs, in the order in which they were given."""
        return list(cast(Iterable[Belief], self.beliefs))

    def sayable(self) -> "Member":
        """The profile without what it never says, even among its `confidential` facts."""
        if not self.never_say:
            return self
        kept = tuple(fact for fact in self.confidential if not self.never_says(fact))
        return super().sayable().changed(confidential=kept)

    @field_validator("confidential")
    @classmethod
    def _spell_facts(cls, facts: tuple[str, ...]) -> tuple[str, ...]:
        with under("confidential"):
            return tuple(map(read_literal, facts))


def check_members(settings: TaskSettings, members: Mapping[str, Member]) -> TaskSettings:
    """Refuse a private rule, and a confidential fact that its agent does not hold."""
    for name, member in members.items():
        if rules := [fact.rule for fact in member.facts if fact.general or not fact.is_fact]:
            reason = f"`{rules[0]}` is no plain fact; put rules under the scenario's `shared` key"
            raise BadInput(reason, key=("agents", name, "beliefs"))
        held = [fact.head for fact in member.facts]
        if strays := [fact for fact in member.confidential if fact not in held]:
            reason = f"{name} does not hold `{strays[0]}`{suggestion(strays[0], held)}"
            raise BadInput(reason, key=("agents", name, "confidential"))
    return settings
