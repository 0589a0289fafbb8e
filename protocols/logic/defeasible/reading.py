"""Our own syntax, read as literals, rules, beliefs and arguments."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import cast

from ...errors import BadInput
from ...limits import DEFAULT_LIMITS, Limits
from ..literals import put_together, take_apart
from ..syntax import Formula, Reader
from .beliefs import NOT, STRICT, Argument, Belief, Rule
from .common_ground import Priority, criterion_named
from .unification import variables

_NOT_DEFEASIBLE = {
    "|": "a disjunction has no place in defeasible logic; write one rule for each alternative",
    "<->": "an equivalence has no place in defeasible logic; write one rule for each direction",
    "~": "in defeasible logic only a name can be negated",
    "->": "a rule cannot be part of another rule; join its premises with `&`",
    "&": "a fact, or the head of a rule, is a single literal; write one belief for each",
    "not": "`not` can stand only before a premise; for plain negation write `~`",
}


class UseCriterion(str):
    """A declaration of the criterion. It equals its canonical text."""

    __slots__ = ("implied", "name")
    name: str
    implied: bool
    """True for the default of a DeLP program that declares none."""

    def __new__(cls, name: str, implied: bool = False) -> "UseCriterion":
        declaration = super().__new__(cls, f"use_criterion({name})")
        declaration.name, declaration.implied = name, implied
        return declaration

    def __reduce__(self) -> tuple[object, ...]:
        return UseCriterion, (self.name, self.implied)


Statement = Belief | UseCriterion | Priority


class DefeasibleReader(Reader):
    VARIABLES = DEFAULT_NEGATION = True
    WORD_LEVELS = {"strict": STRICT}  # noqa: RUF012

    def __init__(self, text: str, limits: Limits = DEFAULT_LIMITS) -> None:
        super().__init__(text, limits)
        self._priorities: list[Priority] = []

    def statements(self) -> list[Statement]:
        read: list[Statement] = []
        for formula, level, start in self.beliefs():
            if self._priorities:
                if formula != "has_priority":
                    raise self.error("`has_priority` is a statement of its own", start)
                read.append(self._priorities.pop())
            else:
                read.append(self.statement(*self.parts(formula), level, start))
        return read

    def statement(self, head: str, premises: list[str], level: int, start: int) -> Statement:
        try:
            if head.startswith("use_criterion(") and not premises:
                return UseCriterion(criterion_named(head.removeprefix("use_criterion(")[:-1]))
            belief = Belief(head, premises, level)
            return _bindable(belief) if belief.general or belief.absent else belief
        except BadInput as error:
            raise self.error(error.reason, start) from None

    def parts(self, formula: Formula) -> tuple[str, list[str]]:
        """The head and the premises."""
        if isinstance(formula, str) or formula.operator != "->":
            return self.literal(formula), []
        pending, premises = [formula.parts[0]], list[str]()
        for premise in pending:
            if isinstance(premise, str):
                premises.append(premise)
            elif premise.operator == "&":
                pending += premise.parts
            elif premise.operator == "not":
                premises.append(NOT + self.literal(premise.parts[0]))
            else:
                self.literal(premise)
        return self.literal(formula.parts[1]), premises

    def literal(self, formula: Formula) -> str:
        if isinstance(formula, str):
            return formula
        raise self.error(_NOT_DEFEASIBLE[formula.operator], formula.token)

    def bare_rule(self) -> Rule:
        return Rule(*self.parts(self.formula()))

    def word(self, depth: int) -> Formula:
        token, start = self.tokens[self.at], self.at
        if token == "has_priority" and self.tokens[start + 1 : start + 3] == ["(", "("]:
            if depth:
                raise self.error("`has_priority` is a statement of its own")
            self._priorities.append(self.priority())
            return token
        return self.atom()

    def priority(self) -> Priority:
        self.at += 1
        rules: list[Rule] = []
        for opener in "(,":
            self.expect(opener)
            self.expect("(")
            rules.append(self.ranked_rule())
            self.expect(")")
        self.expect(")")
        return Priority(*rules)

    def ranked_rule(self) -> Rule:
        return Rule(*self.parts(self.formula(depth=1)))


def _bindable(belief: Belief) -> Belief:
    """Refuse what no goal could bind, and give each `_` a name of its own."""
    fresh = (name for number in count(1) if (name := f"_{number}") not in belief)
    head, *premises = (
        put_together(predicate, [next(fresh) if term == "_" else term for term in terms])
        for predicate, terms in map(take_apart, (belief.head, *belief.premises))
    )
    belief = Belief(head, premises, belief.level)
    in_head = set(variables(head))
    in_body = {name for premise in belief.body for name in variables(premise)}
    unbound = {name for literal in belief.absent for name in variables(literal)} - in_head
    # Strict rules are also followed forwards, where no goal binds the head. And a head that shares
    # no variable with premises that have some is a slip of the pen.
    if belief.level == STRICT or (in_body and not in_body & in_head):
        unbound |= in_head
    if unbound := unbound - in_body:
        raise BadInput(
            f"nothing binds `{min(unbound)}` in `{belief.rule}`: a variable must occur in a "
            "premise without `not` (a constant with a capital needs quotes)"
        )
    if belief.absent and belief.level == STRICT:
        raise BadInput("a strict rule cannot use `not`")
    return belief


def read_beliefs(text: str, limits: Limits = DEFAULT_LIMITS) -> list[Belief]:
    read = DefeasibleReader(text, limits).statements()
    beliefs = [statement for statement in read if isinstance(statement, Belief)]
    if len(beliefs) < len(read):
        raise BadInput("a criterion or a priority cannot be declared here")
    return beliefs


class _StrictReader(DefeasibleReader):
    DEFAULT_LEVEL = STRICT


def read_strict(text: str) -> list[Belief]:
    """Strict rules and facts. They need no `@strict`, and can have no other level."""
    read = _StrictReader(text).statements()
    for statement in read:
        if not isinstance(statement, Belief) or statement.level != STRICT:
            raise BadInput(f"`{statement}` is not a strict rule or a fact")
    return cast(list[Belief], read)


def read_rule(text: str) -> Rule:
    """A rule or a fact, without a level."""
    reader = DefeasibleReader(text)
    rule = reader.bare_rule()
    reader.end()
    return rule


def read_literal(text: str, general: bool = False) -> str:
    """A literal, which may have variables only if `general`."""
    if text.isascii() and text.removeprefix("~").isidentifier():
        return text
    rule = read_rule(text)
    if not rule.is_fact:
        raise BadInput(f"`{rule}` is a rule, and a literal is needed here, such as `{rule.head}`")
    return rule.head if general else ground(rule).head


def ground(rule: Rule) -> Rule:
    if rule.general:
        raise BadInput(
            f"`{rule}` cannot have variables here (a constant with a capital needs quotes)"
        )
    return rule


def read_argument(content: object) -> Argument:
    """An argument from `<{a; a -> b}, b>`, or from a table with `support` and `claim`."""
    match content:
        case Argument(support=frozenset(), claim=str()) if all(
            type(belief) is Belief and not belief.general for belief in content.support
        ):
            return content
        case Argument():
            return read_argument({"support": list(content.support), "claim": content.claim})
        case str():
            reader = DefeasibleReader(content)
            reader.expect("<")
            support = [Belief(*reader.parts(f), level) for f, level, _ in reader.belief_set()]
            reader.expect(",")
            claim = reader.literal(reader.formula())
            reader.expect(">")
            reader.end()
            return _argument(support, claim)
        case {"support": object(), "claim": str()}:
            table = cast(Mapping[str, object], content)
            lines = table["support"]
            lines = cast(Sequence[object], lines) if isinstance(lines, list | tuple) else [lines]
            if len(table) == 2 and all(isinstance(line, str) for line in lines):
                support = [belief for line in lines for belief in _support_line(line)]
                return _argument(support, str(table["claim"]))
        case _:
            pass
    raise BadInput("an argument is written `<{a; a -> b}, b>`, or given as `support` and `claim`")


@lru_cache(maxsize=4096)
def _support_line(text: str) -> tuple[Belief, ...]:
    """A log repeats a belief in each argument that builds on it."""
    return tuple(read_beliefs(text))


def _argument(support: list[Belief], claim: str) -> Argument:
    for belief in support:
        ground(belief)
    return Argument(frozenset(support), read_literal(claim))
