"""What both inquiries share: nested argument inquiries and matched closes (Defs. 16 to 26)."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, cast

from pydantic import Field, JsonValue, field_validator

from ..errors import BadInput, IllegalMove, under
from ..limits import Budget
from ..logic.defeasible import Argument, Belief, Rule, read_argument, read_literal, read_rule
from ..logic.defeasible.delp.semantics import semantics_of
from ..logic.defeasible.language.index import GrowingIndex, Index
from ..logic.defeasible.language.unification import constants_in, is_ground
from ..logic.defeasible.public.common_ground import CommonGround
from ..logic.defeasible.public.follow_ups import FollowUps
from ..logic.defeasible.public.offers import counts_in, read_item
from ..logic.defeasible.public.settings import GroundSettings
from ..logic.defeasible.search.derivations import Derivations, argument_of
from ..logic.defeasible.search.program import ANY_LEVEL, Program
from ..logic.defeasible.theory import all_arguments
from ..moves import Effect, Move
from ..protocol import Protocol, Setup
from ..turns import Turns
from .query_stores import QueryStores

_FLAWS = {
    "underived": "the support does not derive the claim",
    "inconsistent": "the support contradicts itself, its assumptions or the strict knowledge",
    "not-minimal": "the support holds a belief that the claim does not need",
}
_LONG = 100
"""Once an argument has had more beliefs than this, an assertion need not repeat public ones."""


class InquirySettings(GroundSettings):
    # It may name private atoms and no rule depends on it, so it stays out of the log.
    order: tuple[str, ...] = Field(default=(), exclude=True)
    """The paper's μ: the literals that strategies take first. The rest follow alphabetically."""

    def in_order(self, literals: Sequence[str]) -> Sequence[str]:
        """The literals, with those that `order` lists first and the rest as they are."""
        if not self.order:
            return literals
        return [
            *(x for x in self.order if x in literals),
            *(x for x in literals if x not in self.order),
        ]

    @field_validator("order")
    @classmethod
    def _read_order(cls, order: tuple[str, ...]) -> tuple[str, ...]:
        with under("order"):
            return tuple(map(read_literal, order))


class SubDialogue(NamedTuple):
    """One dialogue in the nest. A warrant inquiry has a fact as its topic and no query store."""

    topic: Rule
    """The rule that it is about."""
    query_store: tuple[str, ...]
    """The literals that it asks about."""
    opened: int
    """The number of the move that opened it."""
    closed: int | None = None
    """The number of the move that ended it, or None while it is open."""
    public: int | None = None
    """How many beliefs were public when it closed."""


class Inquiry(Protocol, shared="replies", shallow="opened nest"):
    """The argument inquiry rules (Def. 24). They govern every dialogue that has a rule as topic."""

    Settings = InquirySettings
    replies = {"open": ("open", "assert", "close"), "assert": (), "close": ()}  # noqa: RUF012
    ends_in_silence = False
    logic = "defeasible"

    def __init__(self, setup: Setup, topic: Rule) -> None:
        super().__init__(setup)
        self.topic = topic
        self.repaired = not setup.as_published
        """Whether the paper's faults are mended, as they are unless it runs as published."""
        self.extended = self.repaired and setup.edition > 1
        """Whether it has the moves that dialogues over records need. Format 1 logs have none."""
        if self.extended:
            self.replies = {**self.replies, "open": (*self.replies["open"], "offer"), "offer": ()}
        self.public = GrowingIndex()
        """The union of the commitment stores."""
        self.disclosures: list[Belief] = []
        """The same beliefs, in the order that they became public."""
        self.opened: dict[Rule, SubDialogue] = {}
        """Every dialogue so far, by topic."""
        self.nest: list[SubDialogue] = []
        """The dialogues still open, outermost first."""
        self.query_stores = QueryStores()
        """The literals that the open and the closed dialogues ask about."""
        self.contested: list[str] = []
        """Each literal as it became contested."""
        self.closers: set[str] = set()
        """Who has moved to close the current dialogue since anything else was said."""
        self.ground: CommonGround = setup.settings.ground
        """The common ground: the strict knowledge, and how arguments are compared."""
        self.semantics = semantics_of(self.ground)
        """What decides which arguments stand."""
        if not (self.repaired or self.semantics.has_lines):
            raise BadInput("as published, the inquiries use DeLP's semantics", key=("semantics",))
        by_levels = self.ground.criterion == "levels" and self.semantics.has_lines
        self.plain = by_levels and not self.ground.strict
        """Whether all that is public so far lies in the paper's own fragment of DeLP."""
        self.general = self.extended and bool(self.ground.strict.general)
        """Whether a rule with variables is in play."""
        self.long = False
        """Whether an assertion may be one rule alone, if its premises are derived in public."""
        self.named: dict[str, None] = {}
        """The individuals in what has been opened or asserted."""
        self.waiting: set[str] = set()
        """Who has closed at the top or offered nothing, since anything else was said."""
        self.has_offers = False
        """Whether any agent has said which records it has or lacks."""
        self._general_rules = GrowingIndex()
        """The opened rules that have variables, each at some level."""
        self._budget = Budget(setup.limits)
        self.follow_ups = FollowUps(self.ground, self._budget, at_once=self.extended)
        """The further questions that variables, strict rules and default negation raise."""

    @property
    def at_top(self) -> bool:
        """Whether no nested dialogue is open."""
        return len(self.nest) == 1

    def program(self, *beliefs: Index, budget: Budget | None = None) -> Program:
        """A program of these beliefs, on the dialogue's common ground."""
        limits, about = self.setup.limits, self.topic.head
        return Program(*beliefs, limits=limits, ground=self.ground, budget=budget, about=about)

    def objection(self, turns: Turns) -> str | None:
        if not turns.backtracking:
            return "a move replies to the open of its dialogue, which needs backtracking"
        if turns.exactly and turns.moves_per_turn != 1:
            return "the first turn holds the open alone, so turns cannot have a fixed length"
        return None

    def read(self, act: str, content: object) -> Any:
        edition = self.setup.edition
        if act == "assert":
            return self._with_strict_steps(read_argument(content, edition))
        if act == "offer":
            return _read_offer(content, edition)
        if type(content) is Rule:
            return content
        if isinstance(content, str):
            return read_rule(content, edition)
        if content is None and (act == "close") == bool(self.nest):
            return self.nest[-1].topic if self.nest else self.topic
        raise BadInput(f"`{act}` takes the topic of a dialogue: a rule, or a literal")

    def write(self, content: Any) -> JsonValue:
        if content is None or isinstance(content, tuple):
            return super().write(content)
        return content.to_dict() if isinstance(content, Argument) else str(content)

    def address(self, move: Move) -> tuple[int | None, tuple[str, ...]]:
        return move.target or (self.nest[-1].opened if self.nest else None), move.hearers

    def check(self, move: Move) -> None:
        if len(move.hearers) != len(self.participants) - 1:
            raise IllegalMove("inquiry.broadcast", "every move goes to all the other participants")
        if not self.nest:
            if move.act != "open" or move.content != self.topic:
                raise IllegalMove("inquiry.open.first", f"the first move opens `{self.topic}`")
        elif move.target != self.nest[-1].opened:
            reason = f"a move replies to the current open, which is move {self.nest[-1].opened}"
            raise IllegalMove("inquiry.target", reason)
        elif move.act == "assert":
            whole = not (self.long and self._is_next_step(move.content))
            flaw = whole and self.semantics.flaw(move.content, self.setup.limits, self.ground)
            if flaw:
                raise IllegalMove(f"inquiry.assert.{flaw}", _FLAWS[flaw])
            self.check_assertion(move.content)
        elif move.act == "open":
            self._check_open(move.content)
        elif move.act == "offer":
            self._check_offer(dict(counts_in(move.content or ())))
        elif move.content != self.nest[-1].topic:
            reason = f"the current dialogue is about `{self.nest[-1].topic}`"
            raise IllegalMove("inquiry.close.not-current", reason)
        elif move.speaker in self.closers:
            raise IllegalMove("inquiry.close.repeated", "nothing was said since the last close")

    def check_assertion(self, argument: Argument) -> None:
        """Raise `IllegalMove` if this argument may not be asserted now."""
        if all(belief in self.public for belief in argument.support):
            raise IllegalMove("inquiry.assert.nothing-new", "all of its support is already public")
        if not self.asks_about(argument.claim):
            self._check_unasked(argument)

    def asks_about(self, literal: str) -> bool:
        """Whether any argument for this literal that adds a belief may be asserted now."""
        if literal in self.nest[-1].query_store or self.follow_ups.questions.covers(literal):
            return True
        if self.general:
            # A join draws on every question, whichever dialogue raised it.
            raised = literal in self.query_stores or self.is_contested(literal)
            return raised or self.follow_ups.derives(literal)
        # Under cyclic rules a dialogue can close before its premises exist.
        return self.repaired and self.query_stores.is_settled(literal)

    def may_open(self, head: str) -> bool:
        """Whether an unopened rule for this literal may be opened now."""
        return self.asks_about(head) or (self.at_top and self.is_contested(head))

    def has_opened(self, rule: Rule) -> bool:
        """Whether a rule has been opened, or one that it is an instance of."""
        return rule in self.opened or self._general_rules.holds(rule)

    def is_contested(self, literal: str) -> bool:
        """Whether the outermost dialogue has a use for arguments for this literal."""
        return False

    def apply(self, move: Move) -> Effect:
        depth = len(self.nest) - 1
        if not depth and (move.act == "close" or not move.content):
            self.waiting.add(move.speaker)
        else:
            self.waiting.clear()
        if move.act == "close":
            self.closers.add(move.speaker)
            if len(self.closers) == len(self.participants):
                self._end_current(move.number)
            return Effect(depth=depth)
        self.closers.clear()
        if move.act == "offer":
            counts = dict(counts_in(move.content or ()))
            self.has_offers = self.has_offers or bool(counts)
            self.named |= dict.fromkeys(name for item in counts for name in constants_in(item))
            self.follow_ups.update(asked=[pattern for pattern in counts if not counts[pattern]])
            return Effect(depth=depth)
        if move.act == "assert":
            self._disclose(move.content)
            return Effect(move.content.support, depth=depth)
        rule: Rule = move.content
        store = () if rule.is_fact else (*rule.body, rule.head)
        if rule.general:
            store, self.plain = tuple(filter(is_ground, store)), False
            self.general = self.extended
            self._general_rules.extend(
                [Belief(rule.head, rule.premises, 1, rule.comparisons, rule.name)]
                * (self.topic != rule)
            )
        self._name(rule)
        if not self.plain:
            self.follow_ups.update(store or [rule.head], opened=[rule] * rule.general)
        self.opened[rule] = SubDialogue(rule, store, move.number)
        self.nest.append(self.opened[rule])
        self.query_stores.open(store)
        return Effect(depth=depth + 1)

    def skip_to(self, number: int) -> None:
        if not self.opened:
            self.apply(Move(self.participants[0], "open", self.topic, number=1))
        # Had it been an open or the last close, the agent could not go on whatever it assumed.
        self.closers.clear()
        self.waiting.clear()

    def given(self) -> Iterable[str]:
        return self.ground.strict

    def beliefs_in(self, move: Move) -> Iterable[str]:
        if move.act == "assert":
            return move.content.support
        return (move.content,) if move.act == "open" and move.content != self.topic else ()

    def claims_in(self, move: Move) -> Iterable[str]:
        """An argument's claim follows from its beliefs, and a topic or an offer states nothing."""
        return ()

    def notation(self, move: Move) -> tuple[str | None, Mapping[str, Sequence[str]]]:
        if move.act in ("assert", "offer"):
            return None, {"QS": ()}
        store = self.opened[move.content].query_store
        return f"dialogue(*{'ai' if store else 'wi'}*, {{}})", {"QS": store * (move.act == "open")}

    def says_something(self, move: Move, /) -> bool:
        return move.act not in ("close", "offer")

    def may_tell(self, move: Move) -> bool:
        return move.act == "assert"

    def position(self, moves: Sequence[Move]) -> Hashable:
        nest = tuple((one.topic, self.turn_manager.age(one.opened)) for one in self.nest)
        said = frozenset(self.public), frozenset(self.opened), self.long
        return nest, said, frozenset(self.closers), frozenset(self.waiting)

    def arguments_found(self, topic: str) -> Sequence[Argument]:
        """The outcome of the argument inquiry on a rule (Def. 26), as it stood when that closed."""
        dialogue = self.opened.get(read_rule(topic, self.setup.edition))
        if dialogue is None:
            raise BadInput(f"no dialogue was opened on `{topic}`")
        public = Index(islice(self.disclosures, dialogue.public))
        program = self.program(public)
        claims = dict.fromkeys(dialogue.query_store)
        return [argument for claim in claims for argument in all_arguments(program, claim)]

    def _check_unasked(self, argument: Argument) -> None:
        reason = f"`{argument.claim}` is not in the current query store"
        raise IllegalMove("inquiry.assert.off-topic", reason)

    def _check_open(self, rule: Rule) -> None:
        if rule.is_fact and not rule.general:
            raise IllegalMove(
                "inquiry.open.not-a-rule", "a nested dialogue has a rule as its topic"
            )
        if rule in self.opened:
            reason = f"move {self.opened[rule].opened} has already opened it"
            raise IllegalMove("inquiry.open.repeated", reason)
        if rule.is_void or not self.may_open(rule.head):
            reason = f"an argument for `{rule.head}` would not bear on the current dialogue"
            raise IllegalMove("inquiry.open.off-topic", reason)

    def _check_offer(self, premises: Iterable[str]) -> None:
        if not self.at_top:
            raise IllegalMove("inquiry.offer.nested", "an offer belongs to the outermost dialogue")
        patterns = (premise for premise in premises if not premise.startswith("?"))
        names = {name for p in patterns for name in constants_in(p) if name not in self.named}
        if names and (names := names.difference(self.ground.strict.constants)):
            raise IllegalMove("inquiry.offer.names", f"nobody has mentioned `{min(names)}`")

    def _is_next_step(self, argument: Argument) -> bool:
        if len(argument.support) != 1:
            return False
        (rule,) = argument.support
        sound = rule.head == argument.claim and rule.body and rule.level and not rule.is_void
        return bool(sound) and all(map(self.follow_ups.derives, rule.body))

    def _name(self, rule: Rule) -> None:
        if "(" in rule:
            self.named.update(dict.fromkeys(rule.individuals))

    def _with_strict_steps(self, argument: Argument) -> Argument:
        """A log holds only the support, so find again how it reaches the claim."""
        if self.ground.has_rules and not argument.strict:
            program = self.program(Index(argument.support))
            for derivation in Derivations(program, program.node(argument.claim), ANY_LEVEL):
                return found if (found := argument_of(derivation)) == argument else argument
        return argument

    def _disclose(self, argument: Argument) -> list[str]:
        """Make a support public. Return the literals that it makes derivable."""
        # A long chain of rules is asserted anew at each link, so a dialogue can be quadratic.
        self._budget.spend(4 * len(argument.support))
        new = self.public.extend(argument.support)
        self.disclosures += new
        self.long = self.long or (self.extended and len(argument.support) > _LONG)
        for belief in new:
            self._name(belief)
        self.plain = self.plain and not any(belief.absent for belief in new)
        # Strict rules may give another way to any of its literals.
        widen = self.extended and self.ground.has_rules
        used = [literal for b in new for literal in (b.head, *b.body)] if widen else ()
        return self.follow_ups.update(used, derived=[belief.head for belief in reversed(new)])

    def _end_current(self, number: int) -> None:
        topic, store, opened, _, _ = self.nest.pop()
        self.opened[topic] = SubDialogue(topic, store, opened, number, len(self.public))
        self.query_stores.close(store)
        self.closers.clear()
        self.finished = not self.nest


def _read_offer(content: object, edition: int) -> tuple[str, ...] | None:
    listed = cast(Sequence[object], content) if isinstance(content, list | tuple) else [content]
    premises = [premise for premise in listed if isinstance(premise, str)]
    if content is not None and len(premises) < len(listed):
        raise BadInput("`offer` takes a list of literals, which may have variables, or nothing")
    return tuple(sorted({read_item(premise, edition) for premise in premises})) or None
