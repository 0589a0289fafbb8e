"""What only defeasible reasoning has to explain: ties, and premises that are missing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from ...explain.narration import Narrator, few, listed
from ...explain.presentation import Enquiry
from ...explain.trees import Tree
from ..recursion import reachable
from ..syntax.literals import LITERAL, complement, variables
from .delp.lines import BLOCKING
from .language.beliefs import Rule
from .language.index import Index
from .language.unification import Signature, is_ground, signature, specialise
from .public.offers import PAST_TIES, counts_in
from .search.program import Program

_LINKS = 4


def ties(trees: Iterable[Tree]) -> Iterator[str]:
    """A note that a tie is enough to defeat, if one does so in these trees."""
    if any(row.mark == "U" and row.relation == BLOCKING for tree in trees for row in tree):
        yield "A tie is enough to defeat an argument."


def offered(items: Sequence[str]) -> Enquiry:
    """What the items of an offer give away."""
    asks, offers, admits = list[str](), dict[str, int | None](), dict[str, str]()
    for item, (pattern, count) in zip(items, counts_in(items), strict=True):
        if pattern == PAST_TIES:
            admits[pattern] = "it holds a belief that might get round a tie"
        elif pattern.startswith("?"):
            whom = pattern[2:-1] if is_ground(pattern) else f"about {count:,} whom nobody has named"
            admits[f"individual{pattern[1:]}"] = f"among the individuals, it knows of {whom}"
        elif count:
            offers[pattern] = None if item == pattern else count
        else:
            asks.append(pattern)
    return Enquiry(asks, offers, admits)


def missing(
    rules: Iterable[Rule],
    program: Program,
    words: Narrator,
    wanted: Iterable[str],
    trees: Iterable[Tree],
    lead: str = "Nobody in the dialogue showed",
    asked: Callable[[str], bool] = bool,
) -> Iterator[str]:
    """The premises that could have changed the result, traced back as far as the rules go.

    They lead to a claim that is `wanted`, or against an argument that stands in the trees. The
    program holds the general rules. A premise with variables counts only if it was `asked` for.
    """

    def lacks(literal: str) -> bool:
        found = program.node(literal).levels if is_ground(literal) else answers(literal)
        return not found

    def gaps_of(goal: str) -> Iterator[list[str]]:
        """For each rule that could conclude a goal and does not, the premises that it lacks."""
        near = general.get(signature(goal), []) if is_ground(goal) else by_head
        for head in dict.fromkeys([goal, *near]):
            for rule in by_head.get(head, ()) if specialise(head, goal) is not None else ():
                if lacking := [p for p in rule.body if (is_ground(p) or asked(p)) and lacks(p)]:
                    yield lacking
                elif (rule.general or rule.comparisons) and lacks(rule.head):
                    # Each premise is met, but not by the same individuals or by the right values.
                    loose = [premise for premise in rule.body if not is_ground(premise)]
                    yield [*loose, *map(str, rule.comparisons)] or [*rule.body]

    def circular(premise: str, goal: str | None) -> bool:
        while premise in needed_for and goal and goal != premise:
            goal = needed_for[goal]
        return goal == premise

    def say(goal: str) -> str:
        ways = dict.fromkeys(f"that {words.all_of(gap)}{_for_some(gap)}" for gap in gaps[goal])
        shown = listed(ways, "or", comma=True)
        start = lead if goal == next(iter(gaps)) else "Nor was it shown"
        return f"{start} {shown}, which could have led to an argument that {words.clause(goal)}."

    answers = program.instances.tables.answers
    by_head: dict[str, list[Rule]] = {}
    general: dict[Signature, list[str]] = {}
    for rule in rules:
        if rule.body:
            by_head.setdefault(rule.head, []).append(rule)
    for head in by_head:
        if not is_ground(head):
            general.setdefault(signature(head), []).append(head)
    standing = (row.content for tree in trees for row in tree if row.mark == "U")
    denials = (d for one in standing for b in one.beliefs for d in (complement(b.head), *b.absent))
    aims = dict.fromkeys([*wanted, *denials])
    gaps: dict[str, list[list[str]]] = {}
    needed_for: dict[str, str | None] = dict.fromkeys(aims)
    for goal in (goals := list(aims)):
        if found := [gap for gap in gaps_of(goal) if not any(circular(p, goal) for p in gap)]:
            gaps[goal] = found
            new = {p: goal for gap in found for p in gap if _is_literal(p) and p not in needed_for}
            needed_for |= new
            goals += new
    # In a long chain, the ends say more than the middle.
    ends = [g for g in gaps if g in aims or any(p not in gaps for gap in gaps[g] for p in gap)]
    told = ends if len(gaps) > _LINKS else list(gaps)
    yield from few(told, say, "such gap")
    several = (gap for goal in told for gap in gaps[goal] if len(gap) > 1 and not _for_some(gap))
    if words.moves and any(all(map(_is_literal, gap)) for gap in several):
        yield "One missing premise stops an argument, so the agents may not have sought the others."


def _is_literal(premise: str) -> bool:
    return re.fullmatch(LITERAL, premise) is not None


def _for_some(premises: Iterable[str]) -> str:
    names = [name for premise in filter(_is_literal, premises) for name in variables(premise)]
    return f" (for some {listed(dict.fromkeys(names))})" if names else ""


def explain_answer(
    question: str, answer: str, trees: Sequence[Tree], program: Program, words: Narrator
) -> Iterator[str]:
    """The paragraphs of an answer other than `unknown`. The warranted side comes first."""
    subject = complement(question) if answer == "no" else question
    claim = words.clause(subject)
    if answer == "undecided":
        yield f"Undecided: it is not established that {claim}, and neither is the opposite."
    else:
        yield f"{answer.capitalize()}: it is established that {claim}."
    yield from words.trees(sorted(trees, key=lambda tree: tree.mark != "U"), subject)
    yield from ties(trees)
    if answer == "undecided":
        sides = (question, complement(question))
        rules = _rules_for(sides, program.sources)
        yield from missing(rules, program, words, sides, trees, "The beliefs do not show")


def _rules_for(sides: Sequence[str], sources: Sequence[Index]) -> list[Rule]:
    """The rules that could lead to either side, with what each goal binds in them."""

    @cache
    def rules(goal: str) -> list[Rule]:
        return [rule.bound(binding) for one in sources for rule, binding in one.rules_for(goal)]

    goals = reachable(sides, lambda goal: (p for rule in rules(goal) for p in rule.body))
    return list(dict.fromkeys(chain.from_iterable(map(rules, goals))))
