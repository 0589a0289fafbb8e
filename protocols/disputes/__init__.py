"""Disputes, in which a proponent defends a topic against an opponent and wins or loses."""

from .game import DiscussionGame
from .grounded import GroundedGame
from .persuasion import PrakkenPersuasion
from .preferred import PreferredGame

__all__ = ["DiscussionGame", "GroundedGame", "PrakkenPersuasion", "PreferredGame"]
