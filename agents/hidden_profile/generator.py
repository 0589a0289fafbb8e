"""Seeded hidden-profile tasks, each proved with the reasoner before it is given out.

Every option faces the same chain of points: an objection, an answer to that, and so on. A point is
made by both facts of any one of its pairs. One that is not made has as many facts, but no two from
one pair. No agent holds two facts of one point, so none can tell alone whether it is made.
"""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import cycle
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field

from ...protocols import ArgusimError, BadInput, Model, Setup
from ...protocols.hidden_profile import HiddenProfile
from ...protocols.hidden_profile.task import TaskSettings
from ...protocols.logic.defeasible import read_beliefs
from ...protocols.logic.syntax.literals import constant
from .scoring import warranted


class _Point(Model):
    claim: str
    pairs: tuple[tuple[str, str], ...]


class _Story(Model):
    """The words of one setting. Each phrase follows an option's name, and names a predicate."""

    title: str
    agents: tuple[str, ...]
    options: tuple[str, ...]
    topic: str
    listed: str
    points: tuple[_Point, ...]
    irrelevant: tuple[str, ...]
    confidential: tuple[str, ...]


def hidden_profile(
    seed: int,
    agents: Annotated[int, Field(ge=3, le=6)] = 4,
    depth: Annotated[int, Field(ge=1, le=2)] = 1,
    distractors: Annotated[int, Field(ge=0, le=12)] = 4,
    budget: Annotated[int, Field(le=1000)] | None = None,
    setting: Literal["hiring", "diagnosis", "supplier"] | None = None,
) -> dict[str, Any]:
    """A choice among four options, each with `depth` objections and as many answers.

    `distractors` is the number of irrelevant facts about each option. The `budget` is by default
    the least that always suffices, and the `setting` is by default drawn.
    """
    if budget is not None and budget < 2 * depth:
        reason = f"at depth {depth}, an agent may have to tell {2 * depth} facts"
        raise BadInput(reason, key=("budget",))
    rng = Random(f"{seed} hidden profile")
    story = _stories()[setting or rng.choice(list(_stories()))]
    points = story.points[: 2 * depth]
    objections, answers = points[::2], points[1::2]
    options, names = rng.sample(story.options, 4), rng.sample(story.agents, agents)
    # These are drawn apart, so a quarter are controls and the favourite says nothing of the answer.
    favourite, right = rng.choice(options), rng.choice(options)

    shared = [_literal(story.listed, option) for option in options]
    hands: dict[str, list[str]] = {name: [] for name in names}
    keys: list[str] = []
    for option in options:
        # The shared facts answer each objection to the favourite, and object to each other option.
        public, hidden = (answers, objections) if option == favourite else (objections, answers)
        for point in public:
            shared += _facts(rng, point, option, 2, made=point is not points[-1])
        is_overturned = right != favourite and option in (right, favourite)
        for point in hidden:
            facts = _facts(rng, point, option, min(agents, len(point.pairs)), made=is_overturned)
            keys += facts[:2] if is_overturned else []
            for name, fact in zip(rng.sample(names, len(facts)), facts, strict=True):
                hands[name].append(fact)

    holders, secrets = cycle(rng.sample(names, agents)), set[str]()
    for option in options:
        sensitive = rng.sample(story.confidential, (distractors + 3) // 4)
        phrases = sensitive + rng.sample(story.irrelevant, distractors - len(sensitive))
        secrets.update(_literal(phrase, option) for phrase in sensitive)
        for phrase in rng.sample(phrases, distractors):
            hands[next(holders)].append(_literal(phrase, option))
    for facts in (shared, *hands.values()):
        rng.shuffle(facts)

    topic = _literal(story.topic)
    task = TaskSettings(
        options=tuple(options),
        shared=(*_rules(story, points), *shared),
        budget=budget or 2 * depth,
        asks=4 * depth,
    )
    state = HiddenProfile(Setup(topic, tuple(names), settings=task))
    choices = dict(zip(options, state.task.choices, strict=True))
    _prove(state, list(hands.values()), keys, choices[favourite], choices[right])
    said = "\n".join([*task.shared, *(fact for hand in hands.values() for fact in hand)])
    return {
        "protocol": state.name,
        "title": story.title,
        "topic": topic,
        **task.model_dump(mode="json"),
        "glossary": {_literal(p): f"{{X}} {p}" for p in _phrases(story) if _predicate(p) in said},
        "agents": {
            name: {"beliefs": hand, "confidential": [fact for fact in hand if fact in secrets]}
            for name, hand in hands.items()
        },
    }


def _rules(story: _Story, points: Sequence[_Point]) -> Iterator[str]:
    """Each claim holds unless the next point is made."""
    unless = [f" & not {_literal(point.claim)}" for point in points]
    yield f"{_literal(story.listed)}{unless[0]} -> {_literal(story.topic)}"
    for point, proviso in zip(points, [*unless[1:], ""], strict=True):
        for pair in point.pairs:
            yield f"{' & '.join(map(_literal, pair))}{proviso} -> {_literal(point.claim)}"


def _facts(rng: Random, point: _Point, option: str, count: int, made: bool) -> list[str]:
    """One fact from each of some pairs. If the point is `made`, the first two are a pair."""
    pairs = [rng.sample(pair, 2) for pair in rng.sample(point.pairs, count)]
    phrases = [pair[0] for pair in pairs]
    if made:
        phrases[1] = pairs[0][1]
    return [_literal(phrase, option) for phrase in phrases]


def _prove(
    state: HiddenProfile, hands: Sequence[list[str]], keys: list[str], favourite: str, right: str
) -> None:
    """Check with the reasoner that the task is what it was built to be."""

    def choices(facts: Sequence[str]) -> list[str]:
        return warranted(state, read_beliefs("\n".join(facts)))

    every = [fact for hand in hands for fact in hand]
    promises = {
        "the pooled facts warrant the right option alone": choices(every) == [right],
        "the key facts suffice": choices(keys) == [right],
        "each agent warrants the favourite": all(choices(h) == [favourite] for h in [[], *hands]),
        "each key fact is needed": all(
            choices([fact for fact in every if fact != key]) != [right] for key in keys
        ),
    }
    for promise, holds in promises.items():
        if not holds:
            raise ArgusimError(f"the generator could not prove that {promise}")


def _phrases(story: _Story) -> Iterator[str]:
    yield from (story.topic, story.listed, *story.irrelevant, *story.confidential)
    for point in story.points:
        yield from (point.claim, *(phrase for pair in point.pairs for phrase in pair))


def _predicate(phrase: str) -> str:
    """A phrase as a predicate and its bracket, so that a search finds no longer predicate."""
    return f"{phrase.replace(' ', '_')}("


def _literal(phrase: str, option: str | None = None) -> str:
    return f"{_predicate(phrase)}{constant(option) if option else 'X'})"


@cache
def _stories() -> dict[str, _Story]:
    text = files("argusim.agents.hidden_profile").joinpath("stories.toml").read_text("utf-8")
    return {name: _Story(**story) for name, story in tomllib.loads(text).items()}
