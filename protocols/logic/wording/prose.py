"""The belief syntax in prose: glossary patterns, clauses, and an argument's steps."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from typing import Any

from ...errors import BadInput
from ...explain.wording import Case, Step, Wording
from ...limits import DEFAULT_LIMITS, Limits
from ..syntax.formulas import COMPARISONS, Compound, Formula, formula_in, premises_of
from ..syntax.literals import (
    LITERAL,
    QUOTED,
    atom_of,
    complement,
    is_variable,
    take_apart,
    unquoted,
    variables,
)
from .glossary import glossed, has_words, worded

_LITERAL, _SLOT = re.compile(LITERAL), re.compile(r"\{(\w+)\}")
_LEVEL = re.compile(r" @([0-9]+|strict)$")
_UNQUOTED = re.compile(f"{QUOTED}|({LITERAL})")


class Prose(Wording):
    """How the logics that share the belief syntax are put into words."""

    terms: Mapping[str, str] = {
        "@": "The number after it is a belief's level. A lower level is stronger, so @1 beats @2.",
        "~": "Not: ~p says that p is false.",
        "&": "And.",
        "|": "Or.",
        "->": "If what is on the left holds, then so does what is on the right.",
        "<->": "Each side holds exactly when the other does.",
        "<{": "An argument: the beliefs in braces support the claim that follows them.",
    }

    def claim(self, text: str, limits: Limits = DEFAULT_LIMITS) -> str:
        return formula if isinstance(formula := formula_in(text), str) else text

    def contrary(self, claim: str) -> str:
        if re.fullmatch(LITERAL, claim):
            return complement(claim)
        formula = formula_in(claim) if claim.startswith("~(") else None
        negated = isinstance(formula, Compound) and formula.operator == "~"
        return claim[2:-1] if negated else f"~({claim})"

    def split(self, belief: str) -> tuple[str, str]:
        level = "@" in belief and _LEVEL.search(belief)
        return (belief[: level.start()], level[1]) if level else (belief, "")

    def argument(self, content: Any) -> Case | None:
        """The argument that some content holds, with its facts before its rules."""
        found = super().argument(content)
        return found and Case(found.claim, tuple(sorted(found.support, key=lambda b: " -> " in b)))

    def glossary_key(self, key: str, words: str) -> str:
        pattern = formula_in(key)
        names = variables(pattern) if isinstance(pattern, str) else ()
        if not (names and isinstance(pattern, str)):
            return super().glossary_key(key, words)
        if stray := [name for name in _SLOT.findall(words) if name not in names]:
            raise BadInput(f"`{{{stray[0]}}}` is not a variable of `{pattern}`", key=(key,))
        return pattern

    def entries(self, text: str, glossary: Mapping[str, str]) -> dict[str, str]:
        """The entries for a text. A literal that fits patterns gets the words of the closest."""
        found = {key: glossary[key] for key in (text, self.statement(text)) if key in glossary}
        for literal in filter(None, dict.fromkeys(_UNQUOTED.findall(text))):
            # The words for an atom serve its negation, but those for a negation wait for it.
            for side in dict.fromkeys([atom_of(literal), literal]):
                predicate = take_apart(side)[0]
                for key in (predicate, side):
                    if key in glossary:
                        found[key] = glossary[key]
                if side != predicate and side not in found and (words := _instance(side, glossary)):
                    found[side] = words
        # A pattern that is itself in the text, as in a general rule, keeps its variables.
        return {key: _filled(found[key], {v: v for v in variables(key)}) for key in found}

    def clause(self, text: str, glossary: Mapping[str, str]) -> str:
        bare = text if text in glossary else self.statement(text)
        if bare in glossary:
            return glossary[bare]
        absent = formula_in(bare.removeprefix("not ")) if bare.startswith("not ") else None
        formula = Compound("not", (absent,), 0) if absent else formula_in(bare)
        if formula is None:
            return super().clause(bare, glossary)
        return worded(formula, partial(_as_clause, glossary=glossary))

    def in_words(self, text: str, glossary: Mapping[str, str]) -> str:
        bare = text if text in glossary else self.statement(text)
        if bare in glossary or not glossary:
            return glossary.get(bare, "")
        literals = filter(None, dict.fromkeys(_UNQUOTED.findall(bare)))
        say = partial(glossed, glossary=glossary)
        legend = [f"{one}: {say(one)}" for one in literals if has_words(one, glossary)]
        formula = formula_in(bare) if legend else None
        return worded(formula, say) if formula else "; ".join(legend)

    def texts_in(self, content: Any) -> Iterable[str]:
        """For an argument, each belief and the claim, since most have been looked up before."""
        if not (argument := self.argument(content)):
            return super().texts_in(content)
        return [*argument.support, argument.claim, *sorted(getattr(content, "strict", ()))]

    def steps(self, content: Any) -> list[Step]:
        """Where the support is a chain of rules that leads to the claim, one step for each rule."""
        if not (argument := self.argument(content)):
            return []
        facts: dict[str, str] = {}
        rules: dict[str, tuple[str, tuple[str, ...]]] = {}
        for belief in (*sorted(getattr(content, "strict", ())), *argument.support):
            head, premises = self.rule_parts(belief)
            if premises:
                rules[head] = belief, premises
            else:
                facts[head] = belief
        steps, goals = list[Step](), [argument.claim]
        seen, used = set(goals), set[str]()
        while goals:
            if (goal := goals.pop()) in rules and goal not in facts:
                rule, premises = rules[goal]
                beliefs = tuple(facts[premise] for premise in premises if premise in facts)
                steps.append(Step(goal, tuple(facts.get(p, p) for p in premises), beliefs, rule))
                used.update(beliefs, [rule])
                goals += [premise for premise in reversed(premises) if premise not in seen]
                seen.update(premises)
        return steps if steps and used.issuperset(argument.support) else super().steps(content)

    def rule_parts(self, belief: str) -> tuple[str, tuple[str, ...]]:
        return _rule_parts(self.statement(belief))


@lru_cache(maxsize=4096)  # Arguments repeat their rules.
def _rule_parts(statement: str) -> tuple[str, tuple[str, ...]]:
    formula = formula_in(statement)
    if isinstance(formula, Compound) and formula.operator == ":":
        formula = formula.parts[1]
    match formula:
        case Compound("->", (_, str(head)), _):
            premises = tuple(map(_premise, premises_of(formula)))
            return (head, premises) if all(premises) else (statement, ())
        case _:
            return formula if isinstance(formula, str) else statement, ()


def _premise(formula: Formula) -> str:
    """The text of a literal, an assumption or a comparison. Any other formula gives none."""
    match formula:
        case Compound("not", (str(absent),), _):
            return f"not {absent}"
        case Compound(operator, (str(left), str(right)), _) if operator in COMPARISONS:
            return f"{left} {operator} {right}"
        case _:
            return formula if isinstance(formula, str) else ""


def _as_clause(literal: str, glossary: Mapping[str, str]) -> str:
    if has_words(literal, glossary):
        return glossed(literal, glossary)
    return f"`{literal[1:]}` does not hold" if literal.startswith("~") else f"`{literal}` holds"


def _looseness(pattern: str) -> int:
    names = variables(pattern)
    return len(set(names) - {"_"}) + names.count("_")


def _instance(literal: str, glossary: Mapping[str, str]) -> str | None:
    """The words of the closest key that matches a literal, with its terms filled in."""
    predicate, terms = take_apart(literal)
    keys = (key for key in glossary if key.startswith(f"{predicate}(") and _LITERAL.fullmatch(key))
    for key in sorted(keys, key=_looseness):
        bound: dict[str, str] = {}
        slots = take_apart(key)[1]
        if len(slots) == len(terms) and all(
            slot == "_" or term == (bound.setdefault(slot, term) if is_variable(slot) else slot)
            for slot, term in zip(slots, terms, strict=True)
        ):
            return _filled(glossary[key], bound)
    return None


def _filled(words: str, bound: Mapping[str, str]) -> str:
    return _SLOT.sub(lambda slot: unquoted(bound.get(slot[1], slot[0])), words)
