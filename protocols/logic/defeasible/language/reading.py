"""Our own syntax, read as literals, rules, beliefs and arguments."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

from ....errors import BadInput
from ....limits import DEFAULT_LIMITS, Limits
from ...syntax.editions import LATEST
from ...syntax.formulas import COMPARISONS, Compound, Formula, RuleReader, premises_of
from ..public.common_ground import Priority, criterion_named
from .beliefs import NOT, STRICT, Argument, Belief, Rule
from .comparisons import Comparison, UntypedComparison
from .variables import (
    refuse_doubtful,
    refuse_loose_negation,
    refuse_variable_as_literal,
    well_formed,
)

_NOT_DEFEASIBLE = {
    "|": "a disjunction has no place in defeasible logic; write one rule for each alternative",
    "<->": "an equivalence has no place in defeasible logic; write one rule for each direction",
    "~": "in defeasible logic only a name can be negated",
    "->": "a rule cannot be part of another rule; join its premises with `&`",
    "&": "a fact, or the head of a rule, is a single literal; write one belief for each",
    "not": "`not` can stand only before a premise; for plain negation write `~`",
    ":": "a name stands before a whole rule, as in `usual(P): adult(P) -> dose(P)`",
    "has_priority": "`has_priority` is a statement of its own",
    **dict.fromkeys(
        COMPARISONS, "a comparison can only be a premise, and takes no `not`: write its opposite"
    ),
}


@dataclass(frozen=True)
class UseCriterion:
    """A declaration of the criterion."""

    name: str
    implied: bool = field(default=False, compare=False)
    """True for the default of a DeLP program that declares none."""

    def __str__(self) -> str:
        return f"use_criterion({self.name})"


Statement = Belief | UseCriterion | Priority


class DefeasibleReader(RuleReader):
    """A reader of our own syntax, which gives beliefs and declarations."""

    WORD_LEVELS = {"strict": STRICT}  # noqa: RUF012

    def statements(self) -> list[Statement]:
        return [self._statement(formula, level, start) for formula, level, start in self.beliefs()]

    def _statement(self, formula: Formula, level: int, start: int) -> Statement:
        if isinstance(formula, Compound) and formula.operator == "has_priority":
            return Priority(*(self.belief(rule).rule for rule in formula.parts))
        belief = self.belief(formula, level)
        try:
            if belief.head.startswith("use_criterion(") and belief.is_fact:
                name = belief.head.removeprefix("use_criterion(")[:-1]
                return UseCriterion(criterion_named(name))
            if belief.general or belief.absent or belief.comparisons:
                return self.vetted(well_formed(belief))
            return belief
        except BadInput as error:
            raise self.error(error.reason, start) from None

    def vetted(self, belief: Belief) -> Belief:
        """Refuse the variables that would not mean what they seem to."""
        if self.edition >= 3:
            refuse_variable_as_literal(belief)
            refuse_loose_negation(belief, self.written)
        return self.doubted(belief) if self.edition >= 2 else belief

    def written(self, belief: Belief) -> str:
        """A defeasible rule in this reader's syntax."""
        return belief.removesuffix(" @1")

    def doubted(self, belief: Belief) -> Belief:
        """The belief to keep, given that some of its variables may be meant as constants."""
        return refuse_doubtful(belief)

    def belief(self, formula: Formula, level: int = 1) -> Belief:
        name = None
        if not isinstance(formula, str) and formula.operator == ":":
            name, place, formula = formula.parts[0], formula.token, formula.parts[1]
            if not isinstance(name, str) or name[0] == "~":
                raise self.error(_NOT_DEFEASIBLE[":"], place)
        if isinstance(formula, str) or formula.operator != "->":
            return Belief(self.literal(formula), (), level, (), name)
        premises, tests = list[str](), list[Comparison]()
        for premise in premises_of(formula):
            if isinstance(premise, str) or premise.operator not in ("not", *COMPARISONS):
                premises.append(self.literal(premise))
            elif premise.operator == "not":
                premises.append(NOT + self.literal(premise.parts[0]))
            else:
                left, right = cast(tuple[str, str], premise.parts)
                kind = Comparison if self.edition >= 3 else UntypedComparison
                tests.append(kind(left, premise.operator, right))
        return Belief(self.literal(formula.parts[1]), premises, level, tests, name)

    def literal(self, formula: Formula) -> str:
        if isinstance(formula, str):
            return formula
        raise self.error(_NOT_DEFEASIBLE[formula.operator], formula.token)

    def word(self, depth: int) -> Formula:
        token = self.tokens[self.at]
        if token == "has_priority" and self.tokens[self.at + 1 : self.at + 3] == ["(", "("]:
            return self.priority(depth)
        if token in ("defeasible_rule", "strict_rule"):
            self._refuse_jason_rule(strict=token == "strict_rule")
        return self.atom()

    def _refuse_jason_rule(self, strict: bool) -> None:
        start, parts = self.at, list[str]()
        self.at += 1
        with suppress(BadInput):
            while self.accept("," if parts else "("):
                self.accept("[")
                sign = "~" * self.accept("~")
                parts.append(sign + self.atom())
        if len(parts) > 1 and {"(", "["} & {*self.tokens[start + 2 : self.at]}:
            head, *body = parts
            ours = f"{' & '.join(body)} -> {head}{' @strict' * strict}"
            delp = f"{head} {'<-' if strict else '-<'} {', '.join(body)}."
            reason = f"this is Jason's form of a rule; write `{ours}`, or in a DeLP file `{delp}`"
            raise self.error(reason, start)
        self.at = start

    def priority(self, depth: int) -> Compound:
        """Read `has_priority((higher), (lower))`."""
        start, rules = self.at, list[Formula]()
        self.at += 1
        for opener in "(,":
            self.expect(opener)
            self.expect("(")
            rules.append(self.ranked_rule(depth + 1))
            self.expect(")")
        self.expect(")")
        return Compound("has_priority", tuple(rules), start)

    def ranked_rule(self, depth: int) -> Formula:
        """Read one of the two rules of a priority."""
        return self.formula(depth=depth)


class _PatternReader(DefeasibleReader):
    """A reader that allows variables anywhere."""

    def vetted(self, belief: Belief) -> Belief:
        return belief


def read_beliefs(
    text: str, limits: Limits = DEFAULT_LIMITS, pattern: bool = False, edition: int = LATEST
) -> list[Belief]:
    """The beliefs in a text. A `pattern`, which is only matched, may have variables anywhere."""
    read = (_PatternReader if pattern else DefeasibleReader)(text, limits, edition).statements()
    beliefs = [statement for statement in read if isinstance(statement, Belief)]
    if len(beliefs) < len(read):
        raise BadInput("a criterion or a priority cannot be declared here")
    return beliefs


def beliefs_in(text: str) -> list[Belief]:
    """The beliefs in any text, such as a move of a user's protocol. Unreadable text has none."""
    try:
        return [text] if isinstance(text, Belief) else read_beliefs(text, pattern=True)
    except BadInput:
        return []


class _StrictReader(DefeasibleReader):
    """A reader for which a belief without a level is strict."""

    DEFAULT_LEVEL = STRICT


def read_strict(text: str, edition: int = LATEST) -> list[Belief]:
    """Strict rules and facts. They need no `@strict`, and can have no other level."""
    read = _StrictReader(text, edition=edition).statements()
    for statement in read:
        if not isinstance(statement, Belief) or statement.level != STRICT:
            raise BadInput(f"`{statement}` is not a strict rule or a fact")
    return cast(list[Belief], read)


def read_rule(text: str, edition: int = LATEST) -> Rule:
    """A rule or a fact, without a level."""
    reader = DefeasibleReader(text, edition=edition)
    rule = reader.belief(reader.formula()).rule
    reader.end()
    return rule


def read_literal(text: str, general: bool = False, edition: int = LATEST) -> str:
    """A literal, which may have variables only if `general`."""
    if text.isascii() and text.removeprefix("~").isidentifier():
        return text
    rule = read_rule(text, edition)
    if not rule.is_fact:
        raise BadInput(f"`{rule}` is a rule, and a literal is needed here, such as `{rule.head}`")
    return rule.head if general else ground(rule).head


def ground(rule: Rule) -> Rule:
    """The rule itself. Raises `BadInput` if it has variables."""
    if rule.general:
        raise BadInput(
            f"`{rule}` cannot have variables here (a constant with a capital needs quotes)"
        )
    return rule


def read_argument(content: object, edition: int = LATEST) -> Argument:
    """An argument from `<{a; a -> b}, b>`, or from a table with `support` and `claim`."""
    match content:
        case Argument(support=frozenset(), claim=str()) if all(
            type(belief) is Belief and not belief.general for belief in content.support
        ):
            return content
        case Argument():
            table = {"support": list(content.support), "claim": content.claim}
            return read_argument(table, edition)
        case str():
            reader = DefeasibleReader(content, edition=edition)
            reader.expect("<")
            support = [reader.belief(f, level) for f, level, _ in reader.belief_set()]
            reader.expect(",")
            claim = reader.literal(reader.formula())
            reader.expect(">")
            reader.end()
            return _argument(support, claim, edition)
        case {"support": object(), "claim": str()}:
            table = cast(Mapping[str, object], content)
            lines = table["support"]
            lines = cast(Sequence[object], lines) if isinstance(lines, list | tuple) else [lines]
            if len(table) == 2 and all(isinstance(line, str) for line in lines):
                support = [b for line in lines for b in _support_line(str(line), edition)]
                return _argument(support, str(table["claim"]), edition)
        case _:
            pass
    raise BadInput("an argument is written `<{a; a -> b}, b>`, or given as `support` and `claim`")


@lru_cache(maxsize=1 << 14)
def _support_line(text: str, edition: int) -> tuple[Belief, ...]:
    """The beliefs in one line. Cached, since a log repeats them in argument after argument."""
    return tuple(read_beliefs(text, pattern=True, edition=edition))


def _argument(support: list[Belief], claim: str, edition: int) -> Argument:
    for belief in support:
        ground(belief)
        if belief.comparisons:
            well_formed(belief)
    return Argument(frozenset(support), read_literal(claim, edition=edition))
