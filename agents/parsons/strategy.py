"""The paper's agents, whose attitudes decide every move."""

from ...protocols import Move
from ...protocols.logic.classical import Belief, Formula, Support
from ...protocols.parsons import Cue
from ..view import View
from .mind import ParsonsMind


def by_attitude(view: View) -> Move | None:
    """Accept if possible, else argue for the negation, else challenge, else reject."""
    mind = ParsonsMind.of(view)
    mine = [cue for cue in mind.game.cues if cue.speaker == view.name]
    # Of several grounds it takes the first.
    cues = [cue for cue in mine if cue.about is mine[0].about]
    acts = {cue.act: cue for cue in cues}
    if accept := acts.get("accept"):
        cue = _response(mind, accept, acts)
        return mind.move(cue, cue.content)
    for cue in cues:
        if (content := _something_to_say(mind, cue)) is not None:
            return mind.move(cue, content)
    return None


def _response(mind: ParsonsMind, accept: Cue, acts: dict[str, Cue]) -> Cue:
    about, challenge = accept.about, acts.get("challenge")
    formula = about.formula if about else accept.content
    if not isinstance(formula, Formula):  # A support, whose grounds it has all accepted.
        return accept
    if mind.can_accept(formula):
        return challenge if challenge and about and not mind.needs_no_support(about) else accept
    if "know" in acts and mind.can_assert(~formula):
        return acts["know"]
    return challenge or acts["reject"]


def _something_to_say(mind: ParsonsMind, cue: Cue) -> object:
    content = cue.content
    if content is Support and cue.about:
        found = mind.support(cue.about.formula)
        # An insincere agent rests a claim that has no argument on itself.
        bluffs = found is None and not mind.profile.sincere
        return Support([Belief(cue.about.formula)]) if bluffs else found
    if isinstance(content, Support):
        return content if mind.stands_by(content) else None
    if content is Formula:
        return next(mind.steps(mind.can_assert), None)
    return (
        content if cue.claim is None or mind.is_bound(cue) or mind.can_assert(cue.claim) else None
    )
