"""Agents that choose a plan through critical questions."""

from collections.abc import Mapping

from ...protocols.errors import check_known, under
from ...protocols.planning import PlanCritique
from ...protocols.planning.catalogue import CATALOGUE
from ...protocols.planning.questions import S1
from ...protocols.planning.settings import PlanSettings
from ..family import Family
from .mind import PlanMind
from .profile import PlanningProfile
from .slips import misspelt_literals
from .strategies import Adaptive, AskEverything, Critic, RandomOrder, ValidityFirst

__all__ = ["Critic"]

_STRATEGIES = {
    "adaptive": Adaptive,
    "s1": Critic,
    "s2": ValidityFirst,
    "s3": RandomOrder,
    "ask-everything": AskEverything,
}


def _check_orders(settings: PlanSettings, planners: Mapping[str, PlanningProfile]) -> PlanSettings:
    known = [*S1, *CATALOGUE, *(question.id for question in settings.questions)]
    for name, planner in planners.items():
        with under("agents", name, "order"):
            for item in planner.order:
                check_known(item, known, "category or question")
    return settings


PLAN_CRITIQUE = Family(
    PlanCritique,
    _STRATEGIES,
    PlanningProfile,
    PlanMind,
    settle=_check_orders,
    slips=misspelt_literals,
)
