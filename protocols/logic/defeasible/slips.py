"""The slips that only defeasible beliefs can have, with their variables, signs and priorities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, permutations
from string import ascii_lowercase

from ..hints.premises import Inventory, Place, Usage, arity_of, constants_by_place, likeliest
from ..hints.slips import Slip
from ..hints.spellings import Spellings
from ..recursion import reachable
from ..syntax.literals import atom_of, complement, is_variable, take_apart
from .language.beliefs import Rule
from .language.index import Index, instances_as
from .language.unification import constants_in
from .misfits import value_slips
from .public.common_ground import CommonGround


def belief_slips(held: Mapping[int | None, Index]) -> Iterator[Slip]:
    """The slips among beliefs that will be reasoned with together, given by their holders."""
    facts, rules = list[str](), list[Usage]()
    for holder, beliefs in held.items():
        for belief in beliefs:
            if premises := belief.body + belief.absent:
                undercut = belief.name and complement(belief.name)
                rules.append(Usage((belief.head,), premises, holder, undercut))
            else:
                facts.append(belief.head)
    if rules:
        inventory = Inventory(facts, rules)
        checks = _failed_joins, Inventory.slips, _lower_case_variables, _idle_denials
        yield from likeliest(chain.from_iterable(check(inventory) for check in checks))
        yield from value_slips(inventory, held)


def _failed_joins(inventory: Inventory) -> Iterator[Slip]:
    """One constant spelt in two ways, in places that the rules' variables link."""
    # Splitting cuts quoted text too, but shows quickly that no two constants are spelt alike.
    pieces = {
        piece
        for name, heads in inventory.supplied.items()
        if name in inventory.wanted or complement(name) in inventory.wanted
        for head in heads
        for piece in head[len(name) + 1 : -1].split(", ")
    }
    for linked in _linked_places(inventory.rules) if Spellings(pieces).twins else ():
        columns = list(map(inventory.column, linked))
        terms = dict.fromkeys(term for term in chain(*columns) if not is_variable(term))
        clashes = (
            (literal, ours[term], theirs[twin])
            for group in Spellings(terms).twins.values()
            for term, twin in permutations(group, 2)
            for literal, ours in zip(linked.values(), columns, strict=True)
            if term in ours
            for theirs in columns
            if twin in theirs and term not in theirs
        )
        for literal, one, other in islice(clashes, 1):
            reason = f"`{one}` and `{other}` spell an argument in two ways"
            effect = "the rules take it for two different things"
            yield inventory.slip(literal, f"{reason}, so {effect}")


def _linked_places(rules: Sequence[Usage]) -> Iterator[dict[Place, str]]:
    """The groups of places that the rules' variables link, each with a literal that has it."""
    literals, links = dict[Place, str](), defaultdict[Place, list[Place]](list)
    for rule in rules:
        first: dict[str, Place] = {}
        for literal in (*rule.premises, *rule.conclusions):
            name, terms = take_apart(atom_of(literal))
            for at, term in enumerate(terms):
                for sign in ("", "~") if is_variable(term) else ():
                    literals.setdefault(place := (sign + name, len(terms), at), literal)
                    links[first.setdefault(term, place)].append(place)
                    links[place].append(first[term])
    for start in list(literals):
        if start in literals:
            yield {place: literals.pop(place) for place in reachable([start], links.__getitem__)}


def _lower_case_variables(inventory: Inventory) -> Iterator[Slip]:
    """Constants that no fact mentions, and that are used as a variable would be."""
    suspects = [
        (premise, term)
        for name, premises in inventory.wanted.items()
        for premise in premises
        if premise != name and premise not in inventory.undercuts
        for place, term in constants_by_place(premise)
        if term.isalpha()
        and term.islower()
        and _looks_like_variable(term, premise, place, inventory)
    ]
    if not suspects:
        return
    mentioned = {term for fact in inventory.facts for term in constants_in(fact)}
    for premise, term in suspects:
        if term not in mentioned:
            reason = f"`{premise}`: `{term}` is a constant that no fact mentions"
            slip = inventory.slip(premise, f"{reason}; for a variable write `{term.capitalize()}`")
            yield slip._replace(individual=term if len(term) > 1 else None)


def _looks_like_variable(term: str, premise: str, place: Place, inventory: Inventory) -> bool:
    column = inventory.column(place)
    if term in column or inventory.near_terms(place, term) or any(map(is_variable, column)):
        return False
    rule = inventory.using[premise][0]
    terms = [t for literal in (*rule.conclusions, *rule.premises) for t in take_apart(literal)[1]]
    if len(term) == 1:
        return term in "xyz" or (terms.count(term) > 1 and any(len(t) > 1 for t in column))
    # Whoever wrote a variable in this very rule knows how to.
    if not column or term not in take_apart(rule.conclusions[0])[1] or any(map(is_variable, terms)):
        return False
    # If one rule is written out for an individual that it applies to, the others may be too.
    return set(inventory.wanted[place[0]]).isdisjoint(inventory.supplied[place[0]])


def _idle_denials(inventory: Inventory) -> Iterator[Slip]:
    """Negative conclusions that no rule wants, and that conflict with nothing."""
    supplied, wanted = inventory.supplied, inventory.wanted
    for name in [name for name in supplied if name[0] == "~" and name not in wanted]:
        atom, head = atom_of(name), supplied[name][0]
        if atom in supplied:
            near = [] if arity_of(head) in map(arity_of, supplied[atom]) else supplied[atom]
        elif atom in wanted:
            continue
        else:
            # Many short names look alike, so these must agree in their number of arguments.
            longer = (supplied[other][0] for other in _lengthened(atom) if other in supplied)
            near = [supplied[other][0] for other in inventory.near(atom)]
            near += [other for other in longer if arity_of(other) == arity_of(head)]
        if near and (other := inventory.rival(head, near)) and name not in inventory.stated:
            reason = f"`{head}` conflicts with no belief, as none gives `{complement(head)}`"
            yield inventory.slip(head, f"{reason}; did you mean to deny `{other}`?")


def _lengthened(name: str) -> list[str]:
    """The names of four letters that give this one if a letter is dropped."""
    if len(name) != 3 or not name.isalpha():
        return []
    return [name[:at] + letter + name[at:] for at in (1, 2, 3) for letter in ascii_lowercase]


def idle_priorities(ground: CommonGround, indexes: Sequence[Index]) -> Iterator[Slip]:
    """The priorities that the criterion does not use, or that name a rule which nobody holds."""
    for priority in ground.priorities:
        if ground.criterion != "priorities":
            name = ground.criterion if isinstance(ground.criterion, str) else "a function"
            reason = f"arguments are compared by {name}; set the criterion to `priorities`"
            yield Slip(f"`{priority}` is not used, as {reason}", "has_priority")
        for rule in priority:
            if not any(_has(index, rule) for index in (*indexes, ground.strict)):
                yield Slip(f"a priority names `{rule}`, and there is no such rule", str(rule))


def _has(index: Index, rule: Rule) -> bool:
    """Whether some belief has an instance that the priority would rank."""
    for belief, _ in index.fitting(rule.head):
        if [*instances_as(rule, belief, {}), *instances_as(belief, rule, {})]:
            return True
    return False
