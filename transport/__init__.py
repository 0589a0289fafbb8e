"""Links between the referee and its agents. They carry any message and know no rule."""

from .memory import memory_link

__all__ = ["memory_link"]
