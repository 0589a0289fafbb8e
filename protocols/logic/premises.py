"""Premises that nearly match what some belief supplies. One that matches nothing is normal."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice, permutations
from operator import not_
from typing import Any

from .literals import LITERAL, QUOTED, atom_of, complement, is_variable, take_apart
from .near_misses import Spellings
from .slips import Slip

_BUILT_INS = {
    1: "atom atomic integer nonvar",
    2: "less greater less_equal greater_equal leq geq lt gt eq neq equal equals dif is succ",
    3: "between plus",
}
_LITERAL = re.compile(rf"(?<![\w@]){LITERAL}")
_TERM = rf'(?:[^",)\n]++|{QUOTED})'
_ARGUMENTS = re.compile(r"\((?<=[^\s(~]\()")
_BATCH = 2000
_SYMBOLS = str.maketrans("~():", "    ")

_Place = tuple[str, int, int]
"""A name, its number of arguments, and the place of one of them."""


def premise_slips(theories: Sequence[Iterable[str]], given: Iterable[str]) -> Iterator[Slip]:
    """The slips in some theories that will be reasoned with together."""
    pool, rest = _Pool(), list[tuple[int | None, list[str]]]()
    for holder, beliefs in (*enumerate(theories), (None, given)):
        plain = list(beliefs)
        general = [belief for belief in plain if "(" in belief]
        if any(map(_ARGUMENTS.search, general)):
            plain = [b for b in plain if "(" not in b] if len(general) < len(plain) else []
        else:
            general = []
        pool.add(general, holder)
        rest.append((holder, plain))
    # Without arguments, a slip takes two names that are nearly alike. Few beliefs have one.
    texts = ["\n".join(plain).translate(_SYMBOLS) for _, plain in rest]
    if names := set(" ".join(texts).split()):
        used = pool.names()
        doubtful = Spellings(names | used).doubtful() | (names & used)
        for (holder, plain), text in zip(rest, texts, strict=True) if doubtful else ():
            clear = map(doubtful.isdisjoint, map(str.split, text.split("\n")))
            pool.add(compress(plain, map(not_, clear)), holder)
    for literal, reason in sorted(dict(pool.faults()).items()):
        yield Slip(reason, literal, pool.holder(literal))


class _Pool:
    def __init__(self) -> None:
        self._facts: list[str] = []
        self._rules: list[tuple[Sequence[str], Sequence[str], int | None]] = []
        """The conclusions, the premises and the holder of each."""
        self._undercuts: set[str] = set()
        """The negated names of rules. They are premises that nobody wrote."""
        self._sets: dict[str, set[str]] = {}
        self._columns: dict[_Place, tuple[dict[str, str], Spellings]] = {}

    def add(self, beliefs: Iterable[Any], holder: int | None) -> None:
        fact, rule = self._facts.append, self._rules.append
        for belief in beliefs:
            if (head := getattr(belief, "head", None)) is None:
                # A conditional can be used either way round, so signs are of no account.
                body, _, head = belief.rpartition(" -> ")
                heads = list(map(atom_of, _LITERAL.findall(head)))
                if body:
                    rule((heads, list(map(atom_of, _LITERAL.findall(body))), holder))
                else:
                    self._facts += heads
            elif belief.body or belief.absent:
                rule(((head,), belief.body + belief.absent, holder))
                if belief.name:
                    self._undercuts.add(complement(belief.name))
            else:
                fact(head)

    def names(self) -> set[str]:
        """Every name so far, without its sign."""
        rules = (literal for heads, body, _ in self._rules for literal in (*heads, *body))
        names = {literal.partition("(")[0] for literal in (*self._facts, *rules)}
        return set(map(atom_of, names))

    def holder(self, literal: str) -> int | None:
        return self._using[literal][0][2]

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each literal of a rule that seems mistyped, with the reason."""
        if not self._rules:
            return
        supplied, wanted = self._supplied, self._wanted
        names, asked = Spellings(supplied), Spellings(wanted)
        yield from self._failed_joins()
        for name in sorted(wanted.keys() - supplied.keys()):
            near = [supplied[other][0] for other in names.near(name)]
            for premise in wanted[name]:
                yield from self._nearly(premise, near, "its name is spelt otherwise")
                if name in _BUILT_INS.get(len(take_apart(premise)[1]), "").split():
                    reason = "no belief supplies it, and there are no built-in predicates"
                    yield premise, f"`{premise}`: {reason}; write a comparison such as `N < 18`"
        stated = {fact.partition("(")[0] for fact in self._facts} if self._idle else set[str]()
        for name in self._idle:
            if name in stated:
                for premise in (p for other in asked.near(name) for p in wanted[other]):
                    yield from self._nearly(premise, supplied[name], "its name is spelt otherwise")
            elif name[0] == "~" and name[1:] not in supplied and name[1:] not in wanted:
                near = [supplied[other][0] for other in names.near(name[1:]) if other[0] != "~"]
                yield from self._opposes_nothing(supplied[name][0], near)
        for name, premises in wanted.items():
            if (len(premises) > 1 or premises[0] != name) or supplied.get(name, [name])[0] != name:
                yield from self._argument_faults(name, premises)
        for name in self._idle:
            if name[0] == "~" and name not in stated and name[1:] in supplied:
                head, others = supplied[name][0], supplied[name[1:]]
                if not any(_arity(other) == _arity(head) for other in others):
                    yield from self._opposes_nothing(head, others)

    def _failed_joins(self) -> Iterator[tuple[str, str]]:
        """One constant spelt in two ways, in places that the rules' variables link."""
        # Splitting is rough, since it cuts quoted text too, but it is quick to rule twins out.
        pieces: set[str] = set()
        for name in {sign + atom_of(name) for name in self._wanted for sign in ("", "~")}:
            heads = [head for head in self._supplied.get(name, ()) if head != name]
            for start in range(0, len(heads), _BATCH):
                text = "".join([")", *heads[start : start + _BATCH], name, "("])
                pieces.update(text.replace(f"){name}(", ", ").split(", "))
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
                yield literal, f"{reason}, so the rules take it for two different things"

    def _linked_places(self) -> Iterable[dict[_Place, str]]:
        """The groups of places that share a variable in some rule, each with a literal of it."""
        groups: dict[object, dict[_Place, str]] = {}
        for heads, body, _ in self._rules:
            sharing = defaultdict[str, dict[_Place, str]](dict)
            for literal in (*body, *heads):
                name, terms = take_apart(atom_of(literal))
                for place, term in enumerate(terms):
                    for sign in ("", "~") if is_variable(term) and term != "_" else ():
                        sharing[term].setdefault((sign + name, len(terms), place), literal)
            for own in sharing.values():
                largest, *others = sorted([own, *(groups.get(p, own) for p in own)], key=len)[::-1]
                for other in {id(one): one for one in others if one is not largest}.values():
                    largest |= {p: literal for p, literal in other.items() if p not in largest}
                    groups |= dict.fromkeys(other, largest)
                groups |= dict.fromkeys(own, largest)
        return {id(group): group for group in groups.values()}.values()

    def _argument_faults(self, name: str, premises: list[str]) -> Iterator[tuple[str, str]]:
        heads = self._supplied.get(name, ())
        # Counting commas is quick, and all but finds a head for each number of arguments.
        shapes = {_arity(head): head for head in {h.count(","): h for h in heads}.values()}
        asked = set(map(_arity, premises))
        for premise in premises:
            terms = take_apart(premise)[1]
            arity = len(terms)
            if arity not in shapes and not any(_arity(head) == arity for head in heads):
                others = list(shapes.values())
            else:
                others = [h for n, h in shapes.items() if n not in asked and h not in self._using]
            yield from self._nearly(premise, others, "it has another number of arguments")
            constants = [(place, term) for place, term in enumerate(terms) if not is_variable(term)]
            if len(constants) == arity and premise in self._exact(name):
                continue
            for place, term in constants:
                column, spellings = self._column(name, arity, place)
                near = spellings.near(term)
                if near and term in column:
                    meant = {t for p in premises for t in take_apart(p)[1][place : place + 1]}
                    near = [other for other in near if other not in meant]
                examples = [column[other] for other in near]
                yield from self._nearly(premise, examples, "an argument is spelt otherwise")
                if term not in column and self._is_meant_as_variable(term, premise, column):
                    reason = f"`{term}` is a constant that no fact mentions"
                    yield premise, f"`{premise}`: {reason}; for a variable write `{term.upper()}`"

    def _is_meant_as_variable(self, term: str, premise: str, column: Collection[str]) -> bool:
        if premise in self._undercuts:
            return False
        if not (len(term) == 1 and term.islower()) or any(map(is_variable, column)):
            return False
        heads, premises, _ = self._using[premise][0]
        shared = sum(term in take_apart(literal)[1] for literal in (*heads, *premises)) > 1
        likely = term in "xyz" or (shared and any(len(other) > 1 for other in column))
        general = isinstance(heads, tuple)  # Only a logic with rules has variables.
        return general and likely and term not in self._letters

    def _nearly(self, premise: str, near: Sequence[str], how: str) -> Iterator[tuple[str, str]]:
        if premise in self._undercuts:
            if other := self._apart(premise, list(filter(self._is_idle, near))):
                yield premise, f"`{other}` does not undercut the rule `{premise[1:]}`: {how}"
        elif other := self._apart(premise, near):
            yield premise, f"the premise `{premise}` does not match `{other}`: {how}"

    def _is_idle(self, head: str) -> bool:
        """Whether no premise needs it, and no belief conflicts with it."""
        name = head.partition("(")[0]
        others = (*self._wanted.get(name, ()), *self._supplied.get(complement(name), ()))
        return _arity(head) not in map(_arity, others)

    def _opposes_nothing(self, head: str, near: Sequence[str]) -> Iterator[tuple[str, str]]:
        if other := self._apart(head, near):
            reason = f"`{head}` conflicts with no belief, as none gives `{complement(head)}`"
            yield head, f"{reason}; did you mean to deny `{other}`?"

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

    def _exact(self, name: str) -> set[str]:
        if name not in self._sets:
            self._sets[name] = set(self._supplied.get(name, ()))
        return self._sets[name]

    @cached_property
    def _supplied(self) -> dict[str, list[str]]:
        return _by_name([*self._facts, *(head for rule in self._rules for head in rule[0])])

    @cached_property
    def _wanted(self) -> dict[str, list[str]]:
        return _by_name(dict.fromkeys(premise for rule in self._rules for premise in rule[1]))

    @cached_property
    def _idle(self) -> list[str]:
        """The names that are supplied, but that no premise has."""
        return sorted(self._supplied.keys() - self._wanted.keys())

    @cached_property
    def _using(self) -> dict[str, list[tuple[Sequence[str], Sequence[str], int | None]]]:
        using: dict[str, list[tuple[Sequence[str], Sequence[str], int | None]]] = {}
        for rule in self._rules:
            for literal in (*rule[1], *rule[0]):
                using.setdefault(literal, []).append(rule)
        return using

    @cached_property
    def _letters(self) -> set[str]:
        """The constants of one letter that facts mention."""
        return set(re.findall(r"[( ](\w)(?=[,)])", "\n".join(self._facts)))


def _by_name(literals: Iterable[str]) -> dict[str, list[str]]:
    named = defaultdict[str, list[str]](list)
    for literal in literals:
        named[literal.partition("(")[0]].append(literal)
    return dict(named)


def _arity(literal: str) -> int:
    return len(take_apart(literal)[1])


def _shape(literal: str) -> tuple[str, int]:
    return atom_of(literal).partition("(")[0], _arity(literal)
