"""The result of a warrant search, put into words."""

from ..search.derivations import argument_of
from ..search.program import Program
from .lines import ASSUMPTION, LineOpening
from .warrant import Attempt


def reason_for(attempt: Attempt, program: Program, first_only: bool = False) -> str:
    """One sentence, which tells a tie from a proper defeat."""
    claim = attempt.opening.claim.literal
    if not attempt.plays:
        return f"There is no argument for {claim}."
    derivation, replies = attempt.plays[0]
    if attempt.won:
        if not argument_of(derivation).support:
            return f"The strict knowledge alone gives {claim}."
        contested = any(reply.plays for reply in replies)
        standing = "each of its defeaters is itself defeated" if contested else "has no defeater"
        return f"An argument for {claim} stands and {standing}."
    defeater = argument_of(replies[0].plays[0][0])
    how = _defeat(replies[0].opening, defeater.level, claim, program)
    if first_only:
        return f"The first argument for {claim}, the only one examined, is defeated: {how}."
    if len(attempt.plays) > 1:
        how = f"against the first, {how}"
    return f"No argument for {claim} survives: {how}."


def _defeat(opening: LineOpening, level: int, claim: str, program: Program) -> str:
    assert opening.point is not None
    rival, point = opening.claim.literal, opening.point.literal
    if opening.relation is ASSUMPTION:
        return f"it assumes `not {rival}`, and an argument for {rival} stands"
    target = "it" if point == claim else f"it at {point}"
    criterion = program.ground.criterion
    if opening.blocking:
        tie = f"at level {_named(level)}" if criterion == "levels" else "as neither is preferred"
        return f"an argument for {rival} blocks {target} (a tie, {tie})"
    if criterion == "levels":
        levels = f"level {_named(level)} against {program.level_of(opening.levels + 1)}"
        return f"a stronger argument for {rival} properly defeats {target} ({levels})"
    better = "more specific" if criterion == "specificity" and level else "preferred"
    return f"a {better} argument for {rival} properly defeats {target}"


def _named(level: int) -> str:
    return str(level or "strict")
