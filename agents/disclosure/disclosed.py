"""What a dialogue has made public, as far as a planner needs it. Every agent has the same."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...protocols.forking import Forkable
from ...protocols.limits import Budget, Limits
from ...protocols.logic.defeasible import Belief, Rule
from ...protocols.logic.defeasible.language.beliefs import STRICT
from ...protocols.logic.defeasible.language.index import GrowingIndex
from ...protocols.logic.defeasible.language.unification import constants_in, is_ground, pattern_of
from ...protocols.logic.defeasible.public.common_ground import CommonGround
from ...protocols.logic.defeasible.public.offers import PAST_TIES
from ...protocols.logic.defeasible.public.weak_points import Sides, WeakPoints
from ...protocols.logic.defeasible.search.tabling import Tables, naming
from .offers import Offers


class Issue(NamedTuple):
    """What a dialogue sets out to settle, and among whom."""

    topic: str
    """A literal. If it has variables, each instance is to be decided."""
    sides: Sides
    """The claims to decide for a topic without variables. With none, no verdict is sought."""
    ground: CommonGround
    participants: Sequence[str]
    limits: Limits
    stands_in: bool = False
    """Whether the verdict lets a variable stand for `something` before anyone has said that."""


class Kind(Enum):
    GIVEN = auto()
    GRANTED = auto()
    ASKED = auto()
    OFFERED = auto()


class News(NamedTuple):
    """One thing that has become public: a belief, or the pattern of an offer."""

    item: str
    kind: Kind


class Disclosed(Forkable, shared="issue", shallow="news", nested="_askers"):
    """The public beliefs, the rules that have been asked, and the offers."""

    def __init__(self, issue: Issue) -> None:
        self.issue = issue
        self.beliefs = GrowingIndex()
        """The beliefs that arguments have used. They have no variables."""
        self.granted = GrowingIndex()
        """The public beliefs that have variables. Anyone may give an instance of one."""
        self.asked = GrowingIndex()
        """The rules whose premises have been asked for. One whose level is unknown is strict."""
        self._askers: dict[Rule, dict[Belief, str]] = {}
        """For each asked rule, who asked it at each level."""
        self.names = GrowingIndex()
        """For each individual who has been named, the fact that meets `ANYONE`."""
        self.offers = Offers(pattern_of(issue.topic))
        self.news: list[News] = []
        self.weak_points = WeakPoints(issue.topic, issue.ground, issue.limits, issue.stands_in)
        sources = issue.ground.strict, self.beliefs, self.asked, self.names
        self._answers = Tables(sources, Budget(issue.limits), constants=None)
        """Finds the instances of a topic that has variables."""
        self._name(constants_in(issue.topic))
        if issue.sides and is_ground(issue.topic):
            self.weak_points.follow(issue.sides)
        self._review()

    def give(self, beliefs: Collection[Belief]) -> None:
        """Take in the beliefs that one move states."""
        self._note(self.granted.extend(b for b in beliefs if b.general), Kind.GRANTED)
        if new := self.beliefs.extend(b for b in beliefs if not b.general):
            self._note(new, Kind.GIVEN)
            self.weak_points.add(new)
            self._review()

    def ask(self, speaker: str, rules: Sequence[Belief]) -> None:
        """Take in the rules whose premises one move asks for."""
        new = self.asked.extend([rule for rule in rules if not self.is_asked(rule)])
        for belief in new:
            self._askers.setdefault(belief.rule, {})[belief] = speaker
        self._note(new, Kind.ASKED)
        self._name(name for rule in rules for name in rule.individuals)
        self._review()

    def offer(self, speaker: str, counts: Iterable[tuple[str, int]]) -> None:
        """Take in an offer. It adds to the speaker's earlier ones."""
        for pattern, count in counts:
            if self.offers.add(speaker, pattern, count):
                self.news.append(News(pattern, Kind.OFFERED))
                self._name(constants_in(pattern))
        self._review()

    def is_asked(self, belief: Belief) -> bool:
        """Whether a rule, or one that it is an instance of, was asked at its level or better."""
        return any(rule.level <= belief.level for rule in self.asked_as(belief))

    def has_asked(self, agent: str, belief: Belief) -> bool:
        """Whether it was this agent that asked a rule, or one that it is an instance of."""
        return any(self._askers[rule.rule][rule] == agent for rule in self.asked_as(belief))

    def asked_as(self, belief: Belief) -> Iterator[Belief]:
        """The asked rules that a belief is the same as, or an instance of, at any level."""
        if self.asked.argues_for(belief.head):
            yield from self._askers.get(belief.rule, ())
            yield from self.asked.generalising(belief.rule)

    def strangers(self, individuals: Iterable[str]) -> list[str]:
        """The individuals among these whom nobody has named."""
        unnamed = [name for name in individuals if not self.names.about(naming(name))]
        return unnamed and sorted({*unnamed}.difference(self.issue.ground.strict.constants))

    def _note(self, beliefs: Sequence[Belief], kind: Kind) -> None:
        for belief in beliefs:
            self.news.append(News(belief, kind))
            self._answers.add(belief)
        self._name(name for belief in beliefs for name in belief.individuals)

    def _name(self, individuals: Iterable[str]) -> None:
        new = sorted({name for name in individuals if not self.names.about(naming(name))})
        if not new:
            return
        self.weak_points.meet(new)
        for fact in self.names.extend(Belief(naming(name), level=STRICT) for name in new):
            self.news.append(News(fact, Kind.GIVEN))
            self._answers.add(fact)

    def _review(self) -> None:
        """Follow each new instance of the topic, and see whether ties are to be passed over."""
        issue, weak_points = self.issue, self.weak_points
        if issue.sides and not is_ground(issue.topic):
            for answer in self._answers.answers(issue.topic)[len(weak_points.points) :]:
                weak_points.follow((answer,))
        # Only records give so many ways through a tie that it pays to bar them.
        has_records = bool(self.names or issue.ground.strict.general)
        weak_points.bar_ties(has_records and PAST_TIES not in self.offers.askers)
        if has_records:
            # Which records fall depends on when verdicts are decided, and all agents must agree.
            weak_points.settle()
