"""Populations: who meets whom, and what the agents come to think."""

from .opinions import Opinion, Opinions

__all__ = ["Opinion", "Opinions"]
