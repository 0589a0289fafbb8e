"""The atomic protocols A and K (sections 5.1 and 5.3), of which the others are made."""

from ..logic.classical import Belief, Formula, Support
from ..moves import Move
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U, formula_of
from .record import Assertion


def know(speaker: str, claim: Formula, against: Assertion | None = None) -> Cue:
    """The cue for the move that starts a K dialogue."""
    return Cue(speaker, "know", claim, against, against and against.move, shift=1)


@forkable
def K(
    game: Game,
    opening: Move,
    against: Assertion | None = None,
    *,
    rebut: bool = False,
    nest: bool = False,
) -> Steps[bool]:
    """know(x), assert(x), then accept(x) or reject(x). `opening` is the know.

    The result is whether x was accepted.
    """
    game.open("K", opening.content, opening.number)
    move = yield [Cue(opening.speaker, "assert", opening.content, target=opening.target)]
    assertion = claim(game, move, against, "counter-claim" if against else "claim")
    yield respond(game, assertion, rebut=rebut, nest=nest)
    game.close(verdict := game.verdict_on(assertion))
    return verdict == "accepted"


@forkable
def A(game: Game, opening: Move, assertion: Assertion, *, nest: bool = False) -> Steps[None]:
    """challenge(x), assert(support), then accept(x) or reject(x). `opening` is the challenge.

    A speaker who has no support asserts U in its place.
    """
    game.open("A", assertion.formula, opening.number)
    # A ground has nothing behind it but itself (Prop. 1).
    wanted = Support([assertion.content]) if isinstance(assertion.content, Belief) else Support
    move = yield [Cue(assertion.speaker, "assert", answer, assertion) for answer in (wanted, U)]
    if move.content is not U and move.content.formulas != (assertion.formula,):
        yield _examine_grounds(game, move, assertion, nest)
    # As in Fig. 1, the verdict on a claim belongs to the dialogue in which it was made.
    yield _verdicts(assertion, shift=0 if assertion.is_ground else -1)
    game.close(game.verdict_on(assertion))


@forkable
def respond(
    game: Game,
    assertion: Assertion,
    *,
    rebut: bool = False,
    nest: bool = False,
    hasty: bool = True,
) -> Steps[None]:
    """The hearer decides on a claim, at once or after an A dialogue.

    With `rebut` it may instead embed a K dialogue for the negation, which then settles the matter.
    With `nest` it may do so for any ground. Unless `hasty`, it must challenge before it rejects.
    """
    move = yield _responses(game, assertion, rebut, hasty)
    if move.act == "challenge":
        yield A(game, move, assertion, nest=nest)
    elif move.act == "know":
        yield K(game, move, assertion, rebut=rebut, nest=nest)


def claim(
    game: Game, move: Move, parent: Assertion | None = None, relation: str = "claim"
) -> Assertion:
    """Enter an asserted formula in the proof tree."""
    stored = game.commitment(move)
    return game.enter(move, formula_of(stored), stored, parent, relation)


@forkable
def _examine_grounds(game: Game, move: Move, parent: Assertion, nest: bool) -> Steps[None]:
    hearer, support = parent.hearer, move.content
    grounds = [game.enter(move, ground, ground, parent, "ground") for ground in support]
    waiting = grounds
    while waiting:
        waiting = yield _examine_next(game, waiting, nest)
    if len(grounds) > 1 and all(game.verdict_on(ground) == "accepted" for ground in grounds):
        yield [Cue(hearer, "accept", support, target=move.number)]


@forkable
def _examine_next(game: Game, grounds: list[Assertion], nest: bool) -> Steps[list[Assertion]]:
    """The result is empty once no ground was left to take up."""
    # A ground that comes up twice is decided once, since no locution may be repeated.
    if waiting := [ground for ground in grounds if not game.taken_up(ground)]:
        reply = yield [cue for g in waiting for cue in _responses(game, g, nest, hasty=True)]
        ground = next(filter(game.taken_up, waiting))
        if reply.act == "challenge":
            yield A(game, reply, ground)
        elif reply.act == "know":
            yield K(game, reply, ground, nest=nest)
            yield _verdicts(ground)
    return waiting


def _responses(game: Game, assertion: Assertion, rebut: bool, hasty: bool) -> list[Cue]:
    hearer = assertion.hearer
    accept, reject = cues = _verdicts(assertion)
    # A challenge is barred where its answer could be a repetition.
    if not game.has_supported(assertion):
        challenge = Cue(hearer, "challenge", assertion.content, assertion, assertion.move, shift=1)
        cues = [accept, challenge, reject] if hasty else [accept, challenge]
    return [*cues, know(hearer, ~assertion.formula, assertion)] if rebut else cues


def _verdicts(assertion: Assertion, shift: int = 0) -> list[Cue]:
    return [
        Cue(assertion.hearer, act, assertion.content, assertion, assertion.move, shift)
        for act in ("accept", "reject")
    ]
