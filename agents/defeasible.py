"""Agents' defeasible beliefs, as the protocols that use that logic need them."""

from collections.abc import Iterator, Mapping
from typing import cast

from ..protocols import BadInput, Protocol
from ..protocols.errors import under
from ..protocols.logic.defeasible.language.index import Index
from ..protocols.logic.defeasible.priorities import idle_priorities
from ..protocols.logic.defeasible.public.settings import GroundSettings
from ..protocols.logic.defeasible.theory import DefeasibleTheory, agreed_criterion
from ..protocols.logic.hints.slips import Slip
from .profile import Profile


def index_of(profile: Profile) -> Index:
    return _theory(profile).index


def settle_ground(settings: GroundSettings, profiles: Mapping[str, Profile]) -> GroundSettings:
    """Refuse private common ground, and adopt the criterion that the agents' files agree on."""
    theories = {name: _theory(profile) for name, profile in profiles.items()}
    for name, theory in theories.items():
        ground = theory.ground
        with under("agents", name):
            if ground.has_rules:
                rule = next(belief.rule for belief in ground.strict if belief.body)
                raise BadInput(
                    f"`{rule}` is a strict rule, and in a dialogue those are common ground: "
                    "move it to the scenario's `strict` key, which is logged"
                )
            if set(ground.priorities) - set(settings.ground.priorities):
                raise BadInput(
                    "in a dialogue, priorities are common ground: "
                    "state them under the scenario's `priorities` key, which is logged"
                )
    if "criterion" in settings.model_fields_set:
        return settings
    with under("agents"):
        declared = agreed_criterion(filter(None, (theory.declared for theory in theories.values())))
    # Specificity is only DeLP's default, where a file declares no criterion.
    if declared is None or (declared.implied and settings.semantics != "delp"):
        return settings
    for name, theory in theories.items():
        if (
            declared.name not in ("levels", "last-link")
            and not theory.declared
            and theory.index.levels - {0, 1}
        ):
            reason = (
                f"this agent's beliefs have levels, but another's are compared by {declared.name}: "
                "choose with the scenario's `criterion` key"
            )
            raise BadInput(reason, key=("agents", name))
    given = {key: getattr(settings, key) for key in settings.model_fields_set}
    return type(settings).model_validate(given | {"criterion": declared.name}, context=settings)


def ground_slips(state: Protocol, profiles: Mapping[str, Profile]) -> Iterator[Slip]:
    """The scenario's priorities that have no effect."""
    ground = cast(GroundSettings, state.setup.settings).ground
    for slip in idle_priorities(ground, list(map(index_of, profiles.values()))):
        yield slip._replace(key=("priorities",))


def _theory(profile: Profile) -> DefeasibleTheory:
    return cast(DefeasibleTheory, profile.beliefs.theory)
