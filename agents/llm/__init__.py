"""Language models as strategies.

LLM(lambda messages: "1")  # any function from chat messages to text
LLM(Chat("NAME"))  # a model on any server that speaks OpenAI's chat protocol
"""

from .chat import Chat, Completion
from .strategy import LLM

__all__ = ["LLM", "Chat", "Completion"]
