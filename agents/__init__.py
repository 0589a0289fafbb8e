"""The async agent, its private belief base, and the strategies."""

from .beliefs import BeliefBase
from .family import Family
from .mind import Mind
from .profile import Profile
from .strategies import Strategy, random_move
from .view import View

__all__ = ["BeliefBase", "Family", "Mind", "Profile", "Strategy", "View", "random_move"]
