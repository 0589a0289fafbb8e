"""The kinds of news that a want can watch for. It is looked at again only when such news comes.

A literal is itself the cue that it has been stated or derived, and a pattern that it was offered.
"""

from collections.abc import Hashable

from ...protocols.logic.defeasible import Belief
from ...protocols.logic.defeasible.language.unification import Signature, is_ground, signature
from .disclosed import Kind, News

Cue = Hashable


def rule_for(goal: str) -> Cue:
    """A rule for the goal's predicate has been asked or granted."""
    return signature(goal)


def instance_of(rule: Belief) -> Cue:
    """A search may have more instances of a rule. This is the key of its table."""
    return rule, True


def given(head: str | Signature) -> Cue:
    """A belief for a literal, or for any that has a predicate, has been used in an argument."""
    return Kind.GIVEN, head


def asked(literal: str) -> Cue:
    """A rule without variables has been asked for a literal."""
    return Kind.ASKED, literal


def cues_in(news: News) -> tuple[Cue, ...]:
    item = news.item
    if not isinstance(item, Belief):
        return (item,)
    if news.kind is Kind.GIVEN:
        return item.head, given(item.head), given(signature(item.head))
    return item.head if item.general else asked(item.head), rule_for(item.head)


def concerns_all(news: News) -> bool:
    """Whether it is a rule whose head has variables, and so may fit any wanted literal."""
    return isinstance(news.item, Belief) and not is_ground(news.item.head)
