"""The names of the strategies that every protocol has."""

from collections.abc import Mapping

from .chance import random_move
from .lookahead import Lookahead

GENERIC: Mapping[str, object] = {"random": random_move, "lookahead": Lookahead}
