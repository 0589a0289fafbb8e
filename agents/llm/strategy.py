"""The strategy that asks a language model for each move."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import isawaitable
from typing import Any, cast

from pydantic import Field, StrictBool, StrictInt

from ...protocols import BadInput, IllegalMove, Model, Move, Protocol
from ...protocols.forking import Forkable
from ..strategies.notes import Notes
from ..validation import validated
from ..view import View, seat_of
from ..wording.describing import as_typed, may_pass, situation_of
from ..wording.reading import read_reply
from .chat import Chat, Completion, Messages

_BRIEF = (
    "You take part in a dialogue that has strict rules. You may think aloud first. "
    "The last line of your reply must be your move, and nothing else."
)


class LLM(Forkable, shared="_complete"):
    """A strategy that shows a language model `view.describe()`, and reads its move."""

    sends_out = True

    def __init__(
        self,
        complete: Callable[[Messages], str | Completion | Awaitable[str | Completion]],
        *,
        menu: bool = True,
        retries: int = 3,
    ) -> None:
        """`complete` is a plain or async function from chat messages to the model's reply.

        `menu` lists the agent's options, shuffled. A refused reply is tried again `retries` times.
        """
        if not callable(cast(object, complete)):
            raise BadInput('expected a function of chat messages, such as `Chat("NAME")`')
        self._complete = complete
        self._keys = validated(_Keys, {"menu": menu, "retries": retries})
        self.notes = Notes()
        """Each prompt and reply, with its refusal and its tokens."""
        self.notes.counts.update(refusals=0, fallbacks=0)

    def __call__(self, view: View) -> Move | Awaitable[Move | None] | None:
        # A plain function is called in the strategy's own thread. An event loop doubles the cost.
        exchange = _Exchange(view, self._keys.menu, self._keys.retries, self.notes)
        while not exchange.is_over:
            if isawaitable(reply := self._complete(exchange.prompt())):
                return self._awaiting(exchange, reply)
            exchange.take(reply)
        return exchange.move

    async def _awaiting(self, exchange: "_Exchange", reply: Awaitable[object]) -> Move | None:
        exchange.take(await reply)
        while not exchange.is_over:
            exchange.take(await cast(Awaitable[object], self._complete(exchange.prompt())))
        return exchange.move


class _Exchange:
    """The messages that lead to one move. It does no input or output."""

    def __init__(self, view: View, menu: bool, retries: int, notes: Notes) -> None:
        self._view, self._retries, self._notes = view, retries, notes
        self._options = options = view.options()
        view.rng.shuffle(options)
        self._situation = situation_of(seat_of(view), options if menu else ())
        self._messages = [("system", _BRIEF), ("user", str(self._situation))]
        self.is_over = False
        self.move: Move | None = None

    def prompt(self) -> Messages:
        return [{"role": role, "content": content} for role, content in self._messages]

    def take(self, reply: object) -> None:
        """Read the model's reply to the prompt."""
        if not isinstance(reply, str | Completion):
            raise TypeError(f"a model's reply is text, not {type(reply).__name__}")
        text, tokens = Completion(reply) if isinstance(reply, str) else reply
        text = text.encode(errors="replace").decode()  # Half a character cannot be sent back.
        self._notes.counts.update({} if tokens is None else {"tokens": tokens})
        entry = self._note(prompt=self.prompt(), reply=text, tokens=tokens, refusal=None)
        try:
            self.move, self.is_over = read_reply(self._view, text, self._situation.menu), True
        except IllegalMove as refusal:
            entry["refusal"] = why = f"{refusal.rule}: {refusal.reason}"
            self._notes.counts["refusals"] += 1
            again = f"That was refused by {why}\nTry again, with your move on the last line."
            self._messages += ("assistant", text), ("user", again)
            self._retries -= 1
            if self._retries < 0:
                self._fall_back()

    def _fall_back(self) -> None:
        state, self.is_over = self._view.state, True
        self.move = None if may_pass(seat_of(self._view)) else _least(state, self._options)
        self._notes.counts["fallbacks"] += 1
        self._note(fallback=as_typed(state, self.move) if self.move else "pass")

    def _note(self, **keys: object) -> dict[str, Any]:
        floor = seat_of(self._view).mind.floor
        self._notes.entries.append({"dialogue": floor.dialogue, "move": floor.number, **keys})
        return self._notes.entries[-1]


class _Keys(Model):
    menu: StrictBool = True
    retries: StrictInt = Field(default=3, ge=0)


class _ScenarioKeys(_Keys):
    """No address or key is among them, so a scenario cannot choose where beliefs are sent."""

    model: str = Field(min_length=1)
    temperature: float | None = Field(default=None, ge=0)
    max_tokens: StrictInt | None = Field(default=None, gt=0)
    timeout: float = Field(default=Chat.timeout, gt=0, allow_inf_nan=False)


def served(keys: dict[str, Any]) -> LLM:
    """The strategy that a scenario gives as `{ use = "llm", ... }`."""
    chat = dict(validated(_ScenarioKeys, keys))
    menu, retries = chat.pop("menu"), chat.pop("retries")
    return LLM(Chat(**chat), menu=menu, retries=retries)


def _least(state: Protocol, options: Sequence[Move]) -> Move:
    """The first of the moves that disclose least, and of those one that closes or states least."""

    def weight(move: Move) -> tuple[int, bool, int]:
        disclosed, stated = len([*state.beliefs_in(move)]), len([*state.claims_in(move)])
        return disclosed, not state.is_closing(move), stated

    return min(options, key=weight)
