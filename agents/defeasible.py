"""Agents' defeasible beliefs, as the protocols that use that logic need them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import cast

from ..protocols import BadInput, Protocol
from ..protocols.errors import under
from ..protocols.logic.defeasible import Belief
from ..protocols.logic.defeasible.language.index import Index
from ..protocols.logic.defeasible.language.reading import read_rule
from ..protocols.logic.defeasible.language.unification import signature
from ..protocols.logic.defeasible.public.settings import GroundSettings
from ..protocols.logic.defeasible.slips import idle_priorities
from ..protocols.logic.defeasible.theory import DefeasibleTheory, agreed_criterion
from ..protocols.logic.hints.slips import Slip
from .attesting import Attesting
from .beliefs import BeliefBase
from .profile import Profile


def index_of(profile: Profile, state: Protocol) -> Index:
    """The beliefs of a `sayable` profile, with the facts that it attests."""
    return _attesting(_theory(profile.beliefs).index, profile, state, lambda _: True)


def said_freely(profile: Profile, state: Protocol) -> Index:
    """The beliefs and attested facts of a `sayable` profile that do not match `say_last`."""
    plain = _theory(profile.beliefs.unmarked(profile.say_last)).index
    return _attesting(plain, profile, state, lambda fact: not profile.says_last(fact))


def said_last(profile: Profile, state: Protocol, heard: Iterable[Belief] = ()) -> Index:
    """The beliefs, attested facts and `heard` beliefs that match `say_last`."""
    if not profile.say_last:
        return Index()
    own = _theory(profile.beliefs).index
    plain = Index(b for b in chain(own, heard) if profile.says_last(b))
    return _attesting(plain, profile, state, profile.says_last)


def _attesting(
    plain: Index, profile: Profile, state: Protocol, keep: Callable[[str], bool]
) -> Index:
    if not profile.attest:
        return plain
    ground = cast(GroundSettings, state.setup.settings).ground
    conclusions = _theory(profile.grounds).conclusions(ground, state.setup.limits)
    predicates = sorted({signature(read_rule(mark).head) for mark in profile.attest})
    return Attesting(plain, conclusions, predicates, lambda f: profile.attests(f) and keep(f))


def settle_ground(settings: GroundSettings, profiles: Mapping[str, Profile]) -> GroundSettings:
    """Refuse private common ground, and adopt the criterion that the agents' files agree on."""
    theories = {name: _theory(profile.grounds) for name, profile in profiles.items()}
    for name, theory in theories.items():
        ground = theory.ground
        with under("agents", name):
            for place, mark in enumerate(profiles[name].attest):
                if not read_rule(mark).is_fact:
                    reason = "only a conclusion can be attested, so leave the premises out"
                    raise BadInput(reason, key=("attest", place))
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
    held = [_theory(profile.beliefs).index for profile in profiles.values()]
    for slip in idle_priorities(ground, held):
        yield slip._replace(key=("priorities",))


def _theory(beliefs: BeliefBase) -> DefeasibleTheory:
    return cast(DefeasibleTheory, beliefs.theory)
