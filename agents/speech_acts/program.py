"""An agent that is programmed as in Jason: plans triggered by events, and selection functions."""

from collections import deque
from collections.abc import Callable, Sequence
from inspect import iscoroutinefunction
from typing import Any

from ...protocols import BadInput, IllegalMove, Move
from ...protocols.limits import DEFAULT_LIMITS
from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.unification import Binding, match, match_all, specialise
from ...protocols.logic.syntax.editions import LATEST
from ...protocols.logic.syntax.literals import take_apart
from ...protocols.speech_acts import Grounds
from ...protocols.speech_acts.content import read_commitment
from ...protocols.speech_acts.rules import RSVP
from ..view import View
from .annotations import Tag
from .mind import Event, Kind, SpeechActMind

Handler = Callable[[Any, Event], object]
"""Called with the running copy of the program, and the event."""


class AgentProgram:
    """A strategy. Left alone it answers the invitation, justifies when asked, and closes."""

    rehearses = True
    """A resumed run asks it for its kept moves again, which restores its state."""
    view: View
    """The agent's ordinary view of the dialogue."""
    _mind: SpeechActMind

    def __init__(self) -> None:
        self._plans: dict[Kind, list[tuple[str | None, Handler]]] = {}
        self._begin(None)

    def _begin(self, dialogue: str | None) -> None:
        """Start on a dialogue. Only the plans carry over from the last, as in a population."""
        self._dialogue = dialogue
        self._outbox = deque[Move]()
        self._openings: dict[str, bool] = {}
        self._questions: dict[str, int | None] = {}
        self._justified: dict[Grounds, int] = {}
        self._started = self._closed = False

    def on_addition(self, about: str | Handler | None = None) -> Any:
        """When a claim or ground that fits `about` is heard, or any for None: Jason's `+p`."""
        return self._plan("addition", about)

    def on_removal(self, about: str | Handler | None = None) -> Any:
        """When a source retracts a claim or ground that fits `about`: Jason's `-p`."""
        return self._plan("removal", about)

    def on_invitation(self, handler: Handler | None = None) -> Any:
        """When the agent is invited. It accepts unless the handler sends `refusedialogue`."""
        return self._plan("invitation", handler)

    def on_start(self, handler: Handler | None = None) -> Any:
        """When every invitee has replied."""
        return self._plan("start", handler)

    def on_close(self, handler: Handler | None = None) -> Any:
        """When the dialogue is over. Only `opendialogue` can still be sent."""
        return self._plan("close", handler)

    def cares_to_justify(self, claim: str) -> bool:
        """Whether to justify a claim, or volunteer a belief with that head: the paper's CTJ."""
        return True

    def select_message(self, inbox: Sequence[Move]) -> Move:
        """The message to handle next: the paper's S_M. The oldest is first in `inbox`."""
        return inbox[0]

    def deliberate(self) -> Move | None:
        """What to say once every message is dealt with, or None."""
        return None

    def send(
        self,
        act: str,
        content: object = None,
        *,
        to: str | None = None,
        dialogue: str | None = None,
    ) -> None:
        """Queue a move. `to` names a claimant, and `dialogue` the one that `opendialogue` opens."""
        if dialogue in (None, self.view.dialogue):
            self._outbox.append(Move(self.view.name, act, content, None, (to,) if to else ()))
        elif act == "opendialogue":
            self._openings.setdefault(dialogue, True)
        else:
            raise IllegalMove("society.elsewhere", f"`{act}` cannot be sent to another dialogue")

    def believes(self, literal: str) -> bool:
        """Whether its beliefs, less unsaid `say_last` ones, and the grounds heard warrant this."""
        return self.support(literal) is not None

    def support(self, literal: str) -> Grounds | None:
        """The grounds of an undefeated argument for a literal."""
        return self._mind.justification(self._mind.public.read("question", literal))

    def sources(self, item: str) -> set[Tag]:
        """The sources of a claim, or of a ground with its level. It is kept while it has one."""
        return set(self._mind.annotations.tags(_item(item)))

    def is_committed_to(self, item: str) -> bool:
        """Whether a claim, or a ground with its level, is in this agent's store."""
        return self._mind.holds(_item(item))

    def justify(self, claim: str) -> Move | None:
        """The move that defends a claim, unless it was made and no premise has changed since."""
        grounds, epoch = self._mind.justification(claim), self._mind.annotations.epoch
        if not grounds or self._justified.get(grounds) == epoch:
            return None
        self._justified[grounds] = epoch
        return self.view.move("justify", grounds)

    def __call__(self, view: View) -> Move | None:
        self._check_mail(view)
        public = self._mind.public
        if not public.opened:
            return view.move("opendialogue")
        if view.name in public.awaited:
            return self._reply_to_invitation()
        if not self._started and not public.awaited:
            self._started = True
            self._trigger(Event("start", public.topic, view.dialogue, public.opener))
        move = None if public.awaited else self._next_sent() or self._answer() or self.deliberate()
        return move or (view.move("closedialogue") if view.silence else None)

    def ended(self, view: View) -> Move | None:
        """Handle the last messages. Only the opening of another dialogue can still be sent."""
        self._check_mail(view)
        self._read_all()
        public = self._mind.public
        if view.name in public.members and not self._closed:
            self._closed = True
            self._trigger(Event("close", public.topic, view.dialogue, public.opener))
        return self._next_opening()

    def _plan(self, kind: Kind, about: str | Handler | None) -> Callable[..., object]:
        """A decorator without brackets is given the handler itself, in place of a pattern."""
        pattern = _pattern(about) if about and not callable(about) else None

        def register(handler: Handler) -> Handler:
            if iscoroutinefunction(handler):
                raise BadInput("a handler is a plain function; to await, wrap the whole strategy")
            self._plans.setdefault(kind, []).append((pattern, handler))
            return handler

        return register(about) if callable(about) else register

    def _check_mail(self, view: View) -> None:
        self.view, self._mind = view, SpeechActMind.of(view)
        if view.dialogue != self._dialogue:
            self._begin(view.dialogue)
        self._mind.check_mail()

    def _cycle(self) -> bool:
        """Handle one event, or else receive one message. False if there is neither."""
        mind = self._mind
        if mind.events:
            if (event := mind.events.popleft()).kind == "question":
                self._questions.setdefault(event.belief, event.message and event.message.number)
            else:
                self._trigger(event)
        elif mind.inbox:
            mind.receive(self.select_message(mind.inbox), self._plans)
        else:
            return False
        return True

    def _read_all(self) -> None:
        while self._cycle():
            pass

    def _trigger(self, event: Event) -> None:
        for pattern, handler in self._plans.get(event.kind, ()):
            if (bound := _unify(pattern, event.belief)) is not None:
                named = {name: bound[name] for name in bound if not name.startswith("_")}
                handler(self, event._replace(bindings=named))

    def _reply_to_invitation(self) -> Move:
        self._read_all()
        for move in self._outbox:
            if move.act in RSVP:
                self._outbox.remove(move)
                return move
        return self.view.move("refusedialogue" if self._mind.refuses else "acceptdialogue")

    def _next_opening(self) -> Move | None:
        for dialogue, unsent in self._openings.items():
            if unsent:
                self._openings[dialogue] = False
                return Move(self.view.name, "opendialogue", dialogue=dialogue)
        return None

    def _next_sent(self) -> Move | None:
        """What one event's handlers send goes out first, so that the next sees its effects."""
        while self._outbox or self._cycle():
            if self._outbox and not self._is_overtaken(move := self._outbox.popleft()):
                return move
        return self._next_opening()

    def _is_overtaken(self, move: Move) -> bool:
        """Whether it answers something since retracted, which no plan could foresee."""
        try:
            self.view.check(move)
        except IllegalMove as refusal:
            if refusal.rule.endswith(".not-claimed"):
                item = self._mind.public.read(move.act, move.content)
                return any(
                    heard.act == "retract"
                    and move.hearers in ((), (heard.speaker,))
                    and _unify(item, heard.content) is not None
                    for heard in reversed(self._mind.heard)
                )
        return False

    def _answer(self) -> Move | None:
        """The rules for a question and a challenge. An agent with no support left retracts."""
        mind = self._mind
        while self._questions:
            claim = next(iter(self._questions))
            target = self._questions.pop(claim)
            if mind.name in mind.public.committed_to(claim) and self.cares_to_justify(claim):
                if move := self.justify(claim):
                    return move._replace(target=target)
                if mind.holds(claim) and not mind.reasoner.warrants(claim):
                    return self.view.move("retract", claim)
        return None


def _item(text: str) -> str:
    return read_commitment("a pattern", text, DEFAULT_LIMITS, LATEST)


def _pattern(text: str) -> str:
    """A literal with variables is read as a fact, but only a level that was written counts."""
    item = _item(text)
    levelled = "@" in text.rpartition(")")[2]
    return item.head if isinstance(item, Belief) and item.is_fact and not levelled else item


def _unify(pattern: str | None, item: str) -> Binding | None:
    """The values of the pattern's variables, or None if it does not match."""
    if pattern is None:
        return {}
    if isinstance(pattern, Belief):
        if not isinstance(item, Belief) or item.level != pattern.level:
            return None
        if not pattern.is_fact:
            head = match(pattern.head, item.head)
            found = () if head is None else match_all(pattern.premises, item.premises, head)
            return next(iter(found), None)
        pattern = pattern.head
    if isinstance(item, Belief):
        if not item.is_fact:
            return None
        item = item.head
    return {} if pattern == take_apart(item)[0] else specialise(pattern, item)
