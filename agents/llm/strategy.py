"""The strategy that asks a language model for each move."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import isawaitable
from typing import Any, cast

import anyio
import anyio.to_thread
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
_PATIENCE = 0.9
"""The share of `thinking_time` that it waits. A silent server is an outage, and not a limit."""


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

    async def __call__(self, view: View) -> Move | None:
        seconds = view.state.setup.limits.thinking_time * _PATIENCE
        with anyio.move_on_after(seconds):
            return await self._choose(view)
        raise TimeoutError(f"the model gave no move in {seconds:g} s")

    async def _choose(self, view: View) -> Move | None:
        seat, options = seat_of(view), view.options()
        view.rng.shuffle(options)
        situation = situation_of(seat, options if self._keys.menu else ())
        place = {"dialogue": view.dialogue, "move": seat.mind.floor.number}
        messages = [_message("system", _BRIEF), _message("user", str(situation))]
        for _ in range(1 + self._keys.retries):
            text, tokens = await self._ask(messages)
            entry = place | {"prompt": messages, "reply": text, "tokens": tokens, "refusal": None}
            self.notes.entries.append(entry)
            self.notes.counts.update({} if tokens is None else {"tokens": tokens})
            try:
                return read_reply(view, text, situation.menu)
            except IllegalMove as refusal:
                entry["refusal"] = why = f"{refusal.rule}: {refusal.reason}"
                self.notes.counts["refusals"] += 1
                again = f"That was refused by {why}\nTry again, with your move on the last line."
                messages = [*messages, _message("assistant", text), _message("user", again)]
        move = None if may_pass(seat) else _least(view.state, options)
        self.notes.counts["fallbacks"] += 1
        self.notes.entries.append(
            place | {"fallback": as_typed(view.state, move) if move else "pass"}
        )
        return move

    async def _ask(self, messages: Messages) -> Completion:
        # With a limiter of its own, the call never waits behind those of other runs.
        (reply,) = await anyio.to_thread.run_sync(
            lambda: [cast(object, self._complete([*map(dict[str, str], messages)]))],
            abandon_on_cancel=True,
            limiter=anyio.CapacityLimiter(1),
        )
        reply = await reply if isawaitable(reply) else reply
        if not isinstance(reply, str | Completion):
            raise TypeError(f"a model's reply is text, not {type(reply).__name__}")
        text, tokens = Completion(reply) if isinstance(reply, str) else reply
        # A reply that was cut off in the middle of a character could not be sent back.
        return Completion(text.encode(errors="replace").decode(), tokens)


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


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _least(state: Protocol, options: Sequence[Move]) -> Move:
    """The first of the moves that disclose least, and of those one that closes or states least."""

    def weight(move: Move) -> tuple[int, bool, int]:
        disclosed, stated = len([*state.beliefs_in(move)]), len([*state.claims_in(move)])
        return disclosed, not state.is_closing(move), stated

    return min(options, key=weight)
