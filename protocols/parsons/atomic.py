"""The atomic protocols A and K (sections 5.1 and 5.3), of which the others are made."""

from ..logic.classical import Belief, Formula, Support
from ..moves import Move
from .frames import forkable
from .game import Cue, Game, Steps
from .locutions import U
from .proofs import Assertion


def know(speaker: str, claim: Formula, against: Assertion | None = None) -> Cue:
    """The cue for the move that starts a K dialogue."""
    return Cue(speaker, "know", claim, against, against and against.move.number, shift=1)


@forkable
def K(
    game: Game,
    opening: Move,
    against: Assertion | None = None,
    *,
    rebut: bool = False,
    nest: bool = False,
) -> Steps[bool]:
    """The K dialogue: know(x), assert(x), then accept(x) or reject(x).

    `opening` is the know. The result is whether x was accepted.
    """
    game.nesting.open("K", opening.content, opening.number)
    move = yield [Cue(opening.speaker, "assert", opening.content, target=opening.target)]
    assertion = game.proof.add_claim(move, against, "counter-claim" if against else "claim")
    yield respond(game, assertion, rebut=rebut, nest=nest)
    game.nesting.close(verdict := game.proof.verdict_on(assertion))
    return verdict == "accepted"


@forkable
def A(game: Game, opening: Move, assertion: Assertion, *, nest: bool = False) -> Steps[None]:
    """The A dialogue: challenge(x), assert(support), then accept(x) or reject(x).

    `opening` is the challenge. A speaker who has no support asserts U in its place.
    """
    game.nesting.open("A", assertion.formula, opening.number)
    # A ground has nothing behind it but itself (Prop. 1).
    wanted = Support([assertion.content]) if isinstance(assertion.content, Belief) else Support
    move = yield [Cue(assertion.speaker, "assert", answer, assertion) for answer in (wanted, U)]
    if move.content is not U and move.content.formulas != (assertion.formula,):
        yield _examine_grounds(game, move, assertion, nest)
    # As in Fig. 1, the verdict on a claim belongs to the dialogue in which it was made.
    yield _verdicts(assertion, shift=0 if assertion.is_ground else -1)
    game.nesting.close(game.proof.verdict_on(assertion))


@forkable
def respond(
    game: Game, assertion: Assertion, *, rebut: bool = False, nest: bool = False, hasty: bool = True
) -> Steps[None]:
    """The steps in which the hearer decides on a claim, at once or after an A dialogue.

    With `rebut` it may instead embed a K dialogue for the negation, which then settles the matter.
    With `nest` it may do so for any ground. Unless `hasty`, it must challenge before it rejects.
    """
    move = yield _responses(game, assertion, rebut, hasty)
    if move.act == "challenge":
        yield A(game, move, assertion, nest=nest)
    elif move.act == "know":
        yield K(game, move, assertion, rebut=rebut, nest=nest)


@forkable
def _examine_grounds(game: Game, move: Move, parent: Assertion, nest: bool) -> Steps[None]:
    waiting = grounds = game.proof.add_grounds(move, parent)
    while waiting:
        waiting = yield _examine_next(game, waiting, nest)
    if len(grounds) > 1 and all(game.proof.verdict_on(one) == "accepted" for one in grounds):
        yield [Cue(parent.hearer, "accept", move.content, target=move.number)]


@forkable
def _examine_next(game: Game, grounds: list[Assertion], nest: bool) -> Steps[list[Assertion]]:
    """The steps for one undecided ground. The result is the grounds that were still undecided."""
    taken_up = game.proof.taken_up
    # A ground that comes up twice is decided once, since no locution may be repeated.
    if waiting := [ground for ground in grounds if not taken_up(ground)]:
        reply = yield [cue for g in waiting for cue in _responses(game, g, nest, hasty=True)]
        ground = next(filter(taken_up, waiting))
        if reply.act == "challenge":
            yield A(game, reply, ground)
        elif reply.act == "know":
            yield K(game, reply, ground, nest=nest)
            yield _verdicts(ground)
    return waiting


def _responses(game: Game, assertion: Assertion, rebut: bool, hasty: bool) -> list[Cue]:
    accept, reject = cues = _verdicts(assertion)
    # No locution may be repeated, so there is no challenge whose answer has been given already.
    if not game.has_supported(assertion):
        challenge = _reply("challenge", assertion, shift=1)
        cues = [accept, challenge, reject] if hasty else [accept, challenge]
    return [*cues, know(assertion.hearer, ~assertion.formula, assertion)] if rebut else cues


def _verdicts(assertion: Assertion, shift: int = 0) -> list[Cue]:
    return [_reply("accept", assertion, shift), _reply("reject", assertion, shift)]


def _reply(act: str, to: Assertion, shift: int) -> Cue:
    return Cue(to.hearer, act, to.content, to, to.move.number, shift)
