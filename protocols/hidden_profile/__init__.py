"""A hidden-profile task: a group pools a few of its private facts, and then votes."""

from .rules import HiddenProfile

__all__ = ["HiddenProfile"]
