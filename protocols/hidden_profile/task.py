"""What every member of the group is told: the options, the shared beliefs and the budgets."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ..errors import BadInput, under
from ..forking import Frozen
from ..limits import Model
from ..logic.defeasible import Belief, read_beliefs, read_literal
from ..logic.defeasible.language.unification import substitute
from ..logic.syntax.literals import constant, variables
from ..protocol import Setup


class TaskSettings(Model):
    """The scenario keys of a hidden-profile task. All of them are logged."""

    options: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    """The names that the topic's variable can stand for."""
    shared: tuple[str, ...] = ()
    """The rules, and the facts that everyone knows."""
    budget: int = Field(default=2, ge=0, strict=True)
    """How many facts each agent may tell."""
    asks: int = Field(default=4, ge=0, strict=True)
    """How many questions each agent may ask."""


class Task(Frozen):
    """A task's topic and settings, read into literals and beliefs."""

    def __init__(self, setup: Setup) -> None:
        """Raises `BadInput` if the topic or the settings make no task."""
        settings: TaskSettings = setup.settings
        topic = read_literal(setup.topic, general=True, edition=setup.edition)
        if len(set(variables(topic))) != 1:
            raise BadInput("the topic has one variable for the options, as in `hire(X)`")
        options = list(map(constant, settings.options))
        if len(set(options)) < max(2, len(options)):
            raise BadInput("expected two or more different names", key=("options",))
        with under("shared"):
            shared = read_beliefs("\n".join(settings.shared), setup.limits, edition=setup.edition)
            rules = [rule for belief in shared for rule in _instances(belief, options)]
        concluded = {rule.head for rule in rules if not rule.is_fact}
        open_premises = (
            tuple(premise for premise in (*rule.body, *rule.absent) if premise not in concluded)
            for rule in rules
        )
        self.topic, self.shared = topic, tuple(shared)
        self.choices = tuple(substitute(topic, {variables(topic)[0]: name}) for name in options)
        """The topic with each option in it."""
        self.conditions = tuple(filter(None, open_premises))
        """For each rule and option, the premises that need a fact, as no rule concludes them."""
        self.premises = dict.fromkeys(premise for some in self.conditions for premise in some)
        """All that may be asked for, in the order of the rules."""


def _instances(belief: Belief, options: Sequence[str]) -> list[Belief]:
    names = set(belief.variables)
    if len(names) > (0 if belief.is_fact else 1):
        raise BadInput(f"`{belief.rule}`: only a rule has a variable, and only one, for the option")
    return [belief.bound({name: option}) for name in names for option in options] or [belief]
