"""Parsons, McBurney & Wooldridge's dialogues, and the atomic protocols that they are made of."""

from .atomic import A, K, know, respond
from .game import Cue, Game
from .inquiry import Inquiry
from .locutions import U
from .persuasion import ExtendedPersuasion, NestedPersuasion, Persuasion
from .seeking import InformationSeeking

__all__ = [
    "A",
    "Cue",
    "ExtendedPersuasion",
    "Game",
    "InformationSeeking",
    "Inquiry",
    "K",
    "NestedPersuasion",
    "Persuasion",
    "U",
    "know",
    "respond",
]
