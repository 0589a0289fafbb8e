"""A member's situation as prose. It states the rules and the facts, and draws no conclusion."""

from typing import cast

from ...protocols import Move
from ...protocols.explain.narration import Narrator
from ...protocols.explain.text import counted
from ...protocols.hidden_profile import HiddenProfile
from ...protocols.logic.defeasible import Belief
from ..mind import Mind
from ..wording.situation import Situation
from .member import Member

_AIM = (
    "That depends on the rules, and on all the facts that the members hold between them. "
    "Each of the others has facts of their own, which you learn only if they tell them."
)
_PROCEDURE = (
    "In each turn you may tell one of your facts, ask about a fact that a rule mentions, or pass. "
    "Once everyone has passed in a row, each votes in secret."
)
_READING = 'A rule holds for every option. An "unless" applies only if it follows from the facts.'
_TYPED = (
    "Give `tell FACT`, `ask FACT`, `vote OPTION` or `pass`. "
    "Write a fact by its formal name, with an option in it, in the form `{}`."
)
_SAYINGS = {
    "ask": ("Ask whether {}", "asked whether {}"),
    "tell": ("Tell the group that {}", "told the group that {}"),
    "vote": ("Vote that {}", "voted that {}"),
}


def describe(usual: Situation, mind: Mind, words: Narrator) -> Situation:
    """A member's situation. It gives formal names only if there is no menu to choose from."""
    state, member = cast(HiddenProfile, mind.state), cast(Member, mind.profile)

    def sentence(belief: Belief) -> str:
        strength = f" (at level {belief.level}, where lower is stronger)"
        return f"{_clause(belief, words)}{'' if belief.level == 1 else strength}."

    def own(fact: Belief) -> str:
        mark = " This is confidential: do not tell it." if fact.head in member.confidential else ""
        return sentence(fact) + mark

    def option(move: Move) -> str:
        if move.act == "pass":
            return "Abstain." if state.is_voting else "Pass."
        return f"{_SAYINGS[move.act][0].format(words.clause(move.content))}."

    def said(move: Move) -> str:
        if move.content is None:
            return f"{move.speaker} {'voted' if move.act == 'vote' else 'passed'}."
        return f"{move.speaker} {_SAYINGS[move.act][1].format(words.clause(move.content))}."

    others = ", ".join(name for name in state.participants if name != mind.name)
    task = [
        f"You are {mind.name}, in a group with {others}.",
        f"The options are {', '.join(state.settings.options)}.",
        f"The group must decide for which option it is true that {words.clause(state.topic)}.",
        _AIM,
    ]
    holdings = {
        "The rules": [*(sentence(b) for b in state.task.shared if not b.is_fact), _READING],
        "What everyone knows": [sentence(b) for b in state.task.shared if b.is_fact],
        "Your own facts": list(map(own, member.facts)),
    }
    form = "Give the number of your move." if usual.menu else _TYPED.format(state.task.choices[0])
    return Situation(
        task=[*usual.task[:-1], *task],  # The title comes first, if there is one.
        holdings=holdings,
        said=list(map(said, mind.heard)),
        words=() if usual.menu else usual.words,
        how=[_stage(state, mind.name), form],
        menu={move: option(move) for move in usual.menu},
    )


def _stage(state: HiddenProfile, name: str) -> str:
    if state.is_voting:
        return "The discussion is over. Cast your vote, which the others will not see."
    facts, questions = state.tells_left(name), state.asks_left(name)
    left = f"{counted(facts, 'more fact')} and ask {counted(questions, 'more question')}"
    return f"{_PROCEDURE} You may tell {left}."


def _clause(belief: Belief, words: Narrator) -> str:
    """A belief in words, with a rule's `not` premises as exceptions."""
    if not belief.body or belief.comparisons:
        return words.clause(belief)
    unless = f", unless {' or '.join(map(words.clause, belief.absent))}" if belief.absent else ""
    premises = " and ".join(map(words.clause, belief.body))
    return f"If {premises}, then {words.clause(belief.head)}{unless}"
