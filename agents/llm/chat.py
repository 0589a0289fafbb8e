"""A model on a server that speaks OpenAI's chat protocol."""

import os
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

from ...protocols.extras import extra

Messages = list[dict[str, str]]
_lock = Lock()


class Completion(NamedTuple):
    """A model's reply together with its cost. A function may give this in place of bare text."""

    text: str
    """What the model wrote."""
    tokens: int | None = None
    """The tokens in the prompt and the reply together, if they are known."""


@dataclass(frozen=True)
class Chat:
    """A function from chat messages to a `Completion`, which calls the `openai` client."""

    model: str
    """The model's name on the server."""
    _: KW_ONLY
    temperature: float | None = None
    """None leaves it to the server."""
    max_tokens: int | None = None
    """The most tokens in one reply. None leaves it to the server."""
    timeout: float = 120
    """The seconds after which the client gives a request up, and may send it again."""
    base_url: str | None = None
    """The server's address. None stands for `OPENAI_BASE_URL`, or else OpenAI's own."""
    api_key: str | None = field(default=None, repr=False)
    """None stands for `OPENAI_API_KEY`."""

    def __call__(self, messages: Messages) -> Completion:
        address = self.base_url or os.environ.get("OPENAI_BASE_URL")
        with _lock:  # Runs that start together would each build a client.
            completions = _completions(address, self.api_key or os.environ.get("OPENAI_API_KEY"))
        options = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        given = {key: value for key, value in options.items() if value is not None}
        body = completions.create(
            model=self.model, messages=messages, timeout=self.timeout, **given
        )
        # The client checks no response, and gives one that is not JSON as plain text.
        if not getattr(body, "choices", None):
            raise ConnectionError("the server's response holds no chat completion")
        return Completion(
            body.choices[0].message.content or "", body.usage and body.usage.total_tokens
        )


@cache
def _completions(base_url: str | None, api_key: str | None) -> Any:
    """One client for each server, since it is slow to build and keeps its connections open."""
    return extra("openai", "llm").OpenAI(base_url=base_url, api_key=api_key).chat.completions
