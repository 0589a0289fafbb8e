"""The basic protocol (Panisson et al., Def. 1)."""

from collections.abc import Iterator

from ...protocols import Move
from ...protocols.logic.syntax.literals import complement
from ...protocols.speech_acts.rules import Round
from .program import AgentProgram


class BasicProtocol(AgentProgram):
    """Retract what no longer follows, take a position, defend it, ask for reasons, disclose."""

    def deliberate(self) -> Move | None:
        moves = self._moves()
        return next(moves if self.view.heard_all else filter(self.view.allows, moves), None)

    def _moves(self) -> Iterator[Move]:
        mind, public = self._mind, self._mind.public
        # Records may turn the verdict again and again, so it takes a side only once they are in.
        waits = mind.is_about_records and not public.setup.as_published
        if not waits or mind.floor.round >= Round.POSITIONS:
            yield from self._positions()
        # Having just spoken, it lets the others respond before it volunteers more.
        if self.view.turn != public.turn_manager.turn:
            yield from mind.disclosures(self.cares_to_justify)

    def _positions(self) -> Iterator[Move]:
        mind, public = self._mind, self._mind.public
        yield from mind.retractions()
        yield from mind.positions()
        for claim in filter(mind.holds, public.claims):
            if complement(claim) in public.justified and self.cares_to_justify(claim):
                grounds = mind.justification(claim) or ()
                is_news = not all(map(public.holders.get, grounds))
                if is_news and (move := self.justify(claim)):
                    yield move
        yield from mind.questions()
