"""The referee of one dialogue: who is asked what, what a reply does, and who is told."""

from collections import deque
from collections.abc import Iterable
from random import Random

from ..dialogue import Dialogue
from ..errors import AgentFailed, IllegalMove, LimitReached
from ..forking import Forkable
from ..limits import Budget
from ..moves import Move
from ..outcomes import Outcome, cut_off
from ..turns import FloorOffer
from .events import Ask, Conclusion, Failure, Made, Record, Refusal, Request, Tell
from .floor import FloorOffers
from .meeting import Meeting
from .messages import Ended, Failed, Floor, Invited, Refused, Reply, Say
from .network import Deliveries, Delivery, Losses


class LimitReported(LimitReached):
    """A limit that an agent has reached, with its own words for that as the `advice`."""

    def __str__(self) -> str:
        return self.advice


class Referee(Forkable, shared="limit _floor _refused", shallow="_events _asks"):
    """The conduct of one dialogue, as a state machine that does no input or output.

    Put its `question` to the agent, pass the reply to `receive`, and hand on its `events`. When it
    has no question, call `proceed`, until it has an `outcome`. Pass any error that these raise to
    `stop`. A reply that is a fault changes nothing, so its question stands.
    """

    def __init__(
        self, meeting: Meeting, moves: Budget | None = None, dialogue: Dialogue | None = None
    ) -> None:
        """`moves` is a budget to share with other dialogues, and `dialogue` one that has begun."""
        self.meeting, self.dialogue = meeting, dialogue or meeting.dialogue()
        self.deliveries = Deliveries(meeting.guests, meeting.setup.limits)
        self.offers = FloorOffers(meeting.seed)
        self.outcome: Outcome | None = None
        self.limit: LimitReached | None = None
        """The limit that has cut the dialogue off, if any has."""
        self._moves = moves or Budget(meeting.setup.limits, "moves")
        self._events: list[Tell | Record] = [meeting]
        self._asks = deque(
            Ask(agent, Invited(meeting.name, agent, meeting.header, may_repeat))
            for agent, may_repeat in meeting.guests.items()
        )
        """The questions that are due. The first awaits its reply."""
        self._floor: FloorOffer | None = FloorOffer(meeting.setup.participants[0], 1)
        """The latest offer of the floor, or None once nothing more will be said."""
        self._refused: tuple[tuple[Move, IllegalMove], ...] = ()
        """What has been refused since that offer."""
        self._opened = frozenset[str]()
        """The dialogues that were opened from this one."""
        try:
            meeting.check_size()
        except LimitReached as limit:
            self.stop(limit)

    @property
    def number(self) -> int:
        """The number of the next move."""
        return self.dialogue.turn_manager.moves + 1

    @property
    def asked(self) -> Ask | None:
        """The question that awaits its reply, if any does."""
        return self._asks[0] if self._asks else None

    def question(self) -> Ask | None:
        """The question to put now. None if there is nobody left to ask."""
        if not self._asks and self._floor and (offer := self._next_offer()):
            self._give_floor(offer)
        return self.asked

    def receive(self, reply: Reply) -> None:
        """Take the reply to the question."""
        if isinstance(reply, Say):
            self._take(reply.move)
        elif isinstance(reply, Failed):
            raise self._fault(reply)
        else:
            self._asks.popleft()

    def proceed(self) -> None:
        """With nobody left to ask, tell the agents that the dialogue is over, and then end it."""
        state = self.dialogue.state
        if self._floor is None:
            self.end(self.dialogue.conclude(scripted=False))
        elif state.finished or state.ends_in_silence:
            self._await_late_moves()
            self._asks += (Ask(agent, Ended(self.meeting.name)) for agent in self.meeting.guests)
            self._floor = None
        else:
            self._give_floor(self._floor)
            raise AgentFailed(self._floor.speaker, 0, "it made no move where one was needed")

    def events(self) -> list[Tell | Record]:
        """All that has happened since this was last called."""
        events, self._events = self._events, []
        return events

    def stop(self, error: Exception) -> None:
        """Cut the dialogue off at a limit. Any other fault is recorded, completed and raised."""
        name, state = self.meeting.name, self.dialogue.state
        if isinstance(error, LimitReached):
            advice = self.meeting.advise and self.meeting.advise(state, error.limit)
            self.limit, why = error, filter(None, [f"the run {error}", advice])
            return self.end(cut_off(error.limit, "; ".join(why)))
        if isinstance(error, IllegalMove):
            error.speaker = self._asks[0].agent if self._asks else self._speaker_of(error)
            self._events.append(Refusal(name, self.number, error.speaker, error.rule))
        elif isinstance(error, AgentFailed):
            self._events.append(Failure(name, self.number, error.agent))
        else:
            raise error
        error.number = self.number
        error.reason += "" if name is None else f" (in the dialogue {name})"
        raise error

    # A script, a resumed run and a playthrough know what comes next without asking.

    def impose(self, move: Move, losses: Losses | None = None) -> None:
        """Make a legal move, whoever has the floor. `losses` replaces the network's draws."""
        self._make(self.dialogue.check(move), losses)

    def refuse(self, speaker: str, rule: str) -> None:
        """Record that an agent tried a move which was illegal over something that it missed."""
        self._events.append(Refusal(self.meeting.name, self.number, speaker, rule, goes_on=True))

    def pass_to(self, offer: FloorOffer) -> None:
        """Have everyone pass until this offer of the floor. If it never comes, make it anyway."""
        self._asks.clear()
        while self._next_offer() not in (offer, None):
            pass
        self._give_floor(offer)

    def announce(
        self, move: Move, deliveries: Iterable[Delivery], losses: Losses | None = None
    ) -> None:
        """Record a move that the dialogue has taken, and send it on its way."""
        network = self.meeting.network
        if network and losses is None:
            is_reliable = move.act in self.dialogue.state.reliable_acts
            rng = Random(f"{self.offers.seed} network {move.number}")
            losses = network.draw(() if is_reliable else move.hearers, rng)
        losses = losses._replace(after_silence=self.deliveries.after_silence) if losses else None
        self._events += Made(move, losses), Tell(self.deliveries.send(move, deliveries, losses))

    def end(self, outcome: Outcome) -> None:
        """End the dialogue with this outcome."""
        self.outcome = outcome
        self._events.append(Conclusion(self.meeting.name, outcome))

    def _next_offer(self) -> FloorOffer | None:
        state = self.dialogue.state
        if state.finished:
            return None
        offer = self.offers.next(state)
        # Delay is counted in moves, so without this a silence would turn it into loss.
        if (offer is None or offer.round) and self._await_late_moves():
            self.offers.restart()
            return self.offers.next(state)
        return offer

    def _give_floor(self, offer: FloorOffer) -> None:
        floor = Floor(self.meeting.name, self.number, offer.turn, offer.round, offer.silence)
        self._asks.append(Ask(offer.speaker, floor))
        self._floor, self._refused = offer, ()

    def _take(self, move: Move) -> None:
        agent, floor = self._asks[0].agent, self._floor
        if move.speaker != agent:
            raise IllegalMove("turns.3.speaker", f"it has the floor, but spoke as {move.speaker}")
        if floor is None or move.dialogue not in (None, self.meeting.name):
            return self._request(move)
        if self.meeting.network and any(move == refused for refused, _ in self._refused):
            self._asks.popleft()  # Over a lossy link anyone can be mistaken, and may insist.
            return None
        try:
            in_turn = move if move.turn == floor.turn else move._replace(turn=floor.turn)
            checked = self.dialogue.check(in_turn)
        except IllegalMove as refusal:
            if self.deliveries.has_heard(agent, self.number - 1):
                raise
            return self._offer_again(move, refusal)
        return self._make(checked, None)

    def _offer_again(self, move: Move, refusal: IllegalMove) -> None:
        """An agent that has missed moves may choose again, but not for ever."""
        if len(self._refused) >= (most := self.meeting.setup.limits.moves):
            raise LimitReached("moves", most)
        self.refuse(move.speaker, refusal.rule)
        self._refused += ((move, refusal),)
        self._asks[0] = Ask(move.speaker, Refused(self.meeting.name, refusal.rule))

    def _make(self, move: Move, losses: Losses | None) -> None:
        self._moves.spend()
        self.deliveries.reserve(move)
        move = self.dialogue.apply(move)
        self._start_round()
        if self.meeting.name is not None:
            move = move._replace(dialogue=self.meeting.name)
        self.announce(move, self.dialogue.deliveries(move), losses)

    def _request(self, move: Move) -> None:
        self.meeting.check_request(move)
        if (opens := str(move.dialogue)) in self._opened:
            raise IllegalMove("society.repeated", f"{opens} was already opened from here")
        self._opened |= {opens}
        self._events.append(Request(self.meeting.name, self.number, move.speaker, opens))
        if self._floor:
            self._start_round()

    def _start_round(self) -> None:
        self._asks.clear()
        self.offers.restart()

    def _await_late_moves(self) -> bool:
        """Have the late moves arrive, and return whether there were any."""
        if any_late := self.deliveries.any_late:
            self._events.append(Tell(self.deliveries.flush()))
        return any_late

    def _fault(self, failed: Failed) -> Exception:
        if failed.limit:
            return LimitReported(failed.limit, 0, failed.reason)
        if not failed.rule:
            return AgentFailed(self._asks[0].agent, 0, failed.reason)
        # An agent that could have known better has broken the rule that it was refused by.
        return self._refused[-1][1] if self._refused else IllegalMove(failed.rule, failed.reason)

    def _speaker_of(self, refusal: IllegalMove) -> str:
        """The speaker of a refused scripted move, or of a turn that the script left unfinished."""
        return refusal.speaker or self.dialogue.turn_manager.speaker
