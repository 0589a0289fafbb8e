"""Premises that nearly match what some belief supplies. One that matches nothing is normal."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, permutations
from typing import Any

from ..syntax.literals import LITERAL, QUOTED, atom_of, complement, is_variable, take_apart
from .near_misses import Spellings, short_names_like
from .slips import Slip

_BUILT_INS = {
    1: "atom atomic integer nonvar",
    2: "less greater less_equal greater_equal leq geq lt gt eq neq equal equals dif is succ",
    3: "between plus",
}
_LITERAL = re.compile(rf"(?<![\w@]){LITERAL}")
_TERM = rf'(?:[^",)\n]++|{QUOTED})'
_MAYBE_CONSTANT = re.compile(r"[( ][^A-Z_]")

_Place = tuple[str, int, int]
"""A name, its number of arguments, and the place of one of them."""


_Rule = tuple[Sequence[str], Sequence[str], int | None]
"""Its conclusions, its premises and its holder."""


def premise_slips(theories: Sequence[Iterable[str]], given: Iterable[str]) -> Iterable[Slip]:
    """The slips in some theories that will be reasoned with together."""
    pool = _Pool()
    for holder, theory in (*enumerate(theories), (None, given)):
        pool.add(theory, holder)
    slips = {slip.excerpt: slip for slip in pool.slips()}
    return [slips[literal] for literal in sorted(slips)]


class _Pool:
    """The literals that some beliefs supply, and those that their rules want."""

    def __init__(self) -> None:
        self._facts: list[str] = []
        self._rules: list[_Rule] = []
        self._undercuts: set[str] = set()
        """The negated names of rules. They are premises that nobody wrote."""
        self._columns: dict[_Place, tuple[dict[str, str], Spellings]] = {}

    def add(self, beliefs: Iterable[Any], holder: int | None) -> None:
        for belief in beliefs:
            if (head := getattr(belief, "head", None)) is None:
                # A conditional can be used either way round, so signs are of no account.
                body, _, head = belief.rpartition(" -> ")
                heads = list(map(atom_of, _LITERAL.findall(head)))
                if body:
                    self._rules.append((heads, list(map(atom_of, _LITERAL.findall(body))), holder))
                else:
                    self._facts += heads
            elif belief.body or belief.absent:
                self._rules.append(((head,), belief.body + belief.absent, holder))
                if belief.name:
                    self._undercuts.add(complement(belief.name))
            else:
                self._facts.append(head)

    def slips(self) -> Iterator[Slip]:
        """Each literal of a rule that seems mistyped. Of two reasons, the later is the likelier."""
        if not self._rules:
            return
        yield from self._failed_joins()
        yield from self._misspelt_names()
        yield from self._built_ins()
        for name, premises in self._wanted.items():
            if name in self._supplied:
                yield from self._other_arities(self._supplied[name], premises)
            if any(map(_MAYBE_CONSTANT.search, premises)):
                yield from self._odd_constants(name, premises)
        yield from self._idle_denials()

    def _misspelt_names(self) -> Iterator[Slip]:
        supplied, wanted, how = self._supplied, self._wanted, "its name is spelt otherwise"
        for name in sorted(self._doubtful):
            near = self._spellings.near(name)
            if name not in supplied:
                examples = [supplied[other][0] for other in near if other in supplied]
                for premise in wanted.get(name, ()):
                    yield from self._nearly(premise, examples, how)
            elif name not in wanted and name in self._stated:
                for premise in (premise for other in near for premise in wanted.get(other, ())):
                    yield from self._nearly(premise, supplied[name], how)

    def _built_ins(self) -> Iterator[Slip]:
        reason = "no belief supplies it, and there are no built-in predicates"
        for arity, names in _BUILT_INS.items():
            for name in set(names.split()).difference(self._supplied):
                for premise in self._wanted.get(name, ()):
                    if _arity(premise) == arity:
                        advice = "write a comparison such as `N < 18`"
                        yield self._slip(premise, f"`{premise}`: {reason}; {advice}")

    def _idle_denials(self) -> Iterator[Slip]:
        """Negative conclusions that no rule wants, and that conflict with nothing."""
        supplied, wanted = self._supplied, self._wanted
        for name in [name for name in supplied if name[0] == "~"]:
            atom, head = atom_of(name), supplied[name][0]
            if name in wanted or (atom in wanted and atom not in supplied):
                continue
            if atom in supplied:
                near = supplied[atom]
                if _arity(head) in map(_arity, near):
                    continue
            else:
                alike = self._spellings.near(atom) if atom in self._doubtful else []
                near = [supplied[other][0] for other in alike if other in supplied]
                # Many short names look alike, so these must agree in their number of arguments.
                short = (
                    supplied[other][0] for other in short_names_like(atom) if other in supplied
                )
                near += [other for other in short if _arity(other) == _arity(head)]
            if (other := self._apart(head, near)) and name not in self._stated:
                reason = f"`{head}` conflicts with no belief, as none gives `{complement(head)}`"
                yield self._slip(head, f"{reason}; did you mean to deny `{other}`?")

    def _failed_joins(self) -> Iterator[Slip]:
        """One constant spelt in two ways, in places that the rules' variables link."""
        # Splitting is rough, since it cuts quoted text too, but it is quick to rule twins out.
        pieces = {
            piece
            for name, heads in self._supplied.items()
            if name in self._wanted or complement(name) in self._wanted
            for head in heads
            for piece in head[len(name) + 1 : -1].split(", ")
        }
        if not Spellings(pieces).twins():
            return
        for linked in self._linked_places():
            columns = {place: self._column(*place)[0] for place in linked}
            terms = dict.fromkeys(term for column in columns.values() for term in column)
            twins = Spellings(term for term in terms if not is_variable(term)).twins()
            clashes = (
                (literal, ours[term], theirs[twin])
                for group in twins
                for term, twin in permutations(group, 2)
                for literal, ours in zip(linked.values(), columns.values(), strict=True)
                if term in ours
                for theirs in columns.values()
                if twin in theirs and term not in theirs
            )
            for literal, one, other in islice(clashes, 1):
                reason = f"`{one}` and `{other}` spell an argument in two ways"
                yield self._slip(
                    literal, f"{reason}, so the rules take it for two different things"
                )

    def _linked_places(self) -> Iterable[dict[_Place, str]]:
        """The groups of places that share a variable in some rule, each with a literal of it."""
        groups: dict[object, dict[_Place, str]] = {}
        for heads, body, _ in self._rules:
            sharing = defaultdict[str, dict[_Place, str]](dict)
            for literal in (*body, *heads):
                name, terms = take_apart(atom_of(literal))
                for place, term in enumerate(terms):
                    if is_variable(term) and term != "_":
                        sharing[term].setdefault((name, len(terms), place), literal)
                        sharing[term].setdefault((f"~{name}", len(terms), place), literal)
            for own in sharing.values():  # Merge the groups that it touches into the largest.
                largest, *others = sorted([own, *(groups.get(p, own) for p in own)], key=len)[::-1]
                for other in {id(one): one for one in others if one is not largest}.values():
                    largest |= {p: literal for p, literal in other.items() if p not in largest}
                    groups |= dict.fromkeys(other, largest)
                groups |= dict.fromkeys(own, largest)
        return {id(group): group for group in groups.values()}.values()

    def _other_arities(self, heads: list[str], premises: list[str]) -> Iterator[Slip]:
        examples = dict(zip(map(_arity, heads), heads, strict=True))
        asked = set(map(_arity, premises))
        if asked == examples.keys():
            return
        unused = [
            head for n, head in examples.items() if n not in asked and head not in self._using
        ]
        for premise in premises:
            others = unused if _arity(premise) in examples else list(examples.values())
            yield from self._nearly(premise, others, "it has another number of arguments")

    def _odd_constants(self, name: str, premises: list[str]) -> Iterator[Slip]:
        met = set(premises).intersection(self._supplied.get(name, ()))
        asked = {pair for premise in premises for pair in enumerate(take_apart(premise)[1])}
        for premise in premises:
            terms = take_apart(premise)[1]
            constants = [(place, term) for place, term in enumerate(terms) if not is_variable(term)]
            if len(constants) == len(terms) and premise in met:
                continue
            for place, term in constants:
                column, spellings = self._column(name, len(terms), place)
                near = spellings.near(term)
                if term in column:
                    near = [other for other in near if (place, other) not in asked]
                examples = [column[other] for other in near]
                yield from self._nearly(premise, examples, "an argument is spelt otherwise")
                if term not in column and not near:
                    yield from self._as_variable(term, premise, column, by_hand=bool(met))

    def _as_variable(
        self, term: str, premise: str, column: dict[str, str], by_hand: bool
    ) -> Iterator[Slip]:
        """`by_hand` says that some rule is written out for an individual that it does apply to."""
        if not (term.isalpha() and term.islower()) or premise in self._undercuts:
            return
        if len(term) > 1 and (by_hand or not column):
            return
        heads, premises, holder = self._using[premise][0]
        terms = [each for literal in (*heads, *premises) for each in take_apart(literal)[1]]
        if len(term) > 1:
            # Whoever wrote a variable in this very rule knows how to.
            concluded = any(term in take_apart(head)[1] for head in heads)
            likely = concluded and not any(map(is_variable, terms))
        else:
            likely = term in "xyz" or (terms.count(term) > 1 and any(len(t) > 1 for t in column))
        classical = isinstance(heads, list)  # That logic has no variables.
        if not likely or classical or term in self._constants or any(map(is_variable, column)):
            return
        reason = f"`{premise}`: `{term}` is a constant that no fact mentions"
        reason += f"; for a variable write `{term.capitalize()}`"
        yield Slip(reason, premise, holder, individual=term if len(term) > 1 else None)

    def _nearly(self, premise: str, near: Sequence[str], how: str) -> Iterator[Slip]:
        if premise in self._undercuts:
            if other := self._apart(premise, list(filter(self._is_idle, near))):
                reason = f"`{other}` does not undercut the rule `{premise[1:]}`"
                yield self._slip(premise, f"{reason}: {how}")
        elif other := self._apart(premise, near):
            yield self._slip(premise, f"the premise `{premise}` does not match `{other}`: {how}")

    def _slip(self, literal: str, reason: str) -> Slip:
        _, _, holder = self._using[literal][0]
        return Slip(reason, literal, holder)

    def _is_idle(self, head: str) -> bool:
        """Whether no premise needs it, and no belief conflicts with it."""
        name = head.partition("(")[0]
        others = (*self._wanted.get(name, ()), *self._supplied.get(complement(name), ()))
        return _arity(head) not in map(_arity, others)

    def _apart(self, literal: str, near: Sequence[str]) -> str | None:
        """Two literals that stand in one rule are meant to differ."""
        if not near:
            return None
        rules = self._using.get(literal, ())
        beside = {_shape(other) for heads, body, _ in rules for other in (*heads, *body)}
        beside.discard(_shape(literal))
        return next((other for other in near if rules and _shape(other) not in beside), None)

    def _column(self, name: str, arity: int, place: int) -> tuple[dict[str, str], Spellings]:
        """Each term that is supplied in one place, with a literal that has it."""
        if (key := (name, arity, place)) not in self._columns:
            heads = self._supplied.get(name, [])[::-1]
            terms = f"(?:{_TERM}, ){{{place}}}({_TERM})(?:, {_TERM}){{{arity - place - 1}}}"
            # Each line gives one term, which is empty if it has another number of arguments.
            found = re.findall(rf"(?m)^(?:{re.escape(name)}\({terms}\)|.+)$", "\n".join(heads))
            column = dict(zip(found, heads, strict=False))
            column.pop("", None)
            self._columns[key] = column, Spellings(t for t in column if not is_variable(t))
        return self._columns[key]

    @cached_property
    def _supplied(self) -> dict[str, list[str]]:
        return _by_name([*self._facts, *(head for rule in self._rules for head in rule[0])])

    @cached_property
    def _wanted(self) -> dict[str, list[str]]:
        return _by_name(dict.fromkeys(premise for rule in self._rules for premise in rule[1]))

    @cached_property
    def _stated(self) -> set[str]:
        return {fact.partition("(")[0] for fact in self._facts}

    @cached_property
    def _spellings(self) -> Spellings:
        """Of every name, and of the atom of each negative one."""
        names = [*self._supplied, *self._wanted]
        return Spellings(dict.fromkeys([*names, *map(atom_of, names)]))

    @cached_property
    def _doubtful(self) -> set[str]:
        """Every slip is in a rule, so only the names that are near a rule's can matter."""
        literals = (literal for heads, body, _ in self._rules for literal in (*heads, *body))
        return self._spellings.doubtful({atom_of(each).partition("(")[0] for each in literals})

    @cached_property
    def _using(self) -> dict[str, list[_Rule]]:
        using: dict[str, list[_Rule]] = {}
        for rule in self._rules:
            for literal in (*rule[1], *rule[0]):
                using.setdefault(literal, []).append(rule)
        return using

    @cached_property
    def _constants(self) -> set[str]:
        """The bare words among the arguments of facts."""
        return set(re.findall(r"[( ](\w+)(?=[,)])", "\n".join(self._facts)))


def _by_name(literals: Iterable[str]) -> dict[str, list[str]]:
    named = defaultdict[str, list[str]](list)
    for literal in literals:
        named[literal.partition("(")[0]].append(literal)
    return dict(named)


def _arity(literal: str) -> int:
    if '"' in literal:
        return len(take_apart(literal)[1])
    return literal.count(",") + 1 if "(" in literal else 0


def _shape(literal: str) -> tuple[str, int]:
    return atom_of(literal).partition("(")[0], _arity(literal)
