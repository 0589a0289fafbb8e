"""The strategy that asks a language model for each move."""

from collections.abc import Awaitable, Callable, Generator, Sequence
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
_Exchange = Generator[Messages | Move | None, object, None]
"""A generator that asks for one move. It yields prompts, is sent replies, and yields the move."""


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
        # Only an async `complete` goes through an event loop, which doubles the cost of a move.
        exchange, reply = self._exchange(view), None
        while isinstance(step := exchange.send(reply), list):
            if isawaitable(reply := self._complete(step)):
                return self._awaiting(exchange, reply)
        return step

    async def _awaiting(self, exchange: _Exchange, reply: Any) -> Move | None:
        while isinstance(step := exchange.send(await reply), list):
            reply = self._complete(step)
        return step

    def _exchange(self, view: View) -> _Exchange:
        state, options, notes = view.state, view.options(), self.notes
        view.rng.shuffle(options)
        situation = situation_of(seat_of(view), options if self._keys.menu else ())
        messages = [("system", _BRIEF), ("user", str(situation))]
        place = {"dialogue": view.dialogue, "move": state.turn_manager.moves + 1}
        for _ in range(1 + self._keys.retries):
            text, tokens = _completion((yield _prompt(messages)))
            notes.counts.update({} if tokens is None else {"tokens": tokens})
            entry = {"prompt": _prompt(messages), "reply": text, "tokens": tokens, "refusal": None}
            notes.entries.append(entry := place | entry)
            try:
                move = read_reply(view, text, situation.menu)
                break
            except IllegalMove as refusal:
                entry["refusal"] = why = f"{refusal.rule}: {refusal.reason}"
            notes.counts["refusals"] += 1
            again = f"That was refused by {why}\nTry again, with your move on the last line."
            messages += ("assistant", text), ("user", again)
        else:
            move = None if may_pass(state, view.turn, view.options) else _least(state, options)
            notes.counts["fallbacks"] += 1
            fallback = as_typed(state, move) if move else "pass"
            notes.entries.append(place | {"fallback": fallback})
        yield move


def _prompt(messages: Sequence[tuple[str, str]]) -> Messages:
    return [{"role": role, "content": content} for role, content in messages]


def _completion(reply: object) -> Completion:
    if not isinstance(reply, str | Completion):
        raise TypeError(f"a model's reply is text, not {type(reply).__name__}")
    text, tokens = Completion(reply) if isinstance(reply, str) else reply
    # A lone surrogate could not be encoded in the next prompt.
    return Completion(text.encode(errors="replace").decode(), tokens)


class _Keys(Model):
    menu: StrictBool = True
    retries: StrictInt = Field(default=3, ge=0)


class _ScenarioKeys(_Keys):
    """A scenario's keys. They hold no address, so a scenario cannot say where beliefs are sent."""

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
    """The move that discloses least. Ties go to a closing move, and then to fewest claims."""

    def weight(move: Move) -> tuple[int, bool, int]:
        disclosed, stated = len([*state.beliefs_in(move)]), len([*state.claims_in(move)])
        return disclosed, not state.is_closing(move), stated

    return min(options, key=weight)
