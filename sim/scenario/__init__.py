"""Reading and checking what the user wrote."""

from .model import Scenario

__all__ = ["Scenario"]
