"""Arguments and trees in plain sentences. Each protocol builds its explanation from these."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from ..moves import Move, shown
from ..outcomes import Outcome
from .text import counted
from .titles import asks_whether
from .trees import Row, Tree, parents
from .wording import Case, Step, Wording

# An explanation is a few sentences, however large the dialogue. Each cut says what it leaves out.
_ITEMS, _STEPS, _NODES, _TREES = 6, 4, 6, 3
_DENIALS = ("it is not so that", "it cannot be shown that")
# In a list, the scope of these words would be in doubt.
_COMPOUND = re.compile(r"(?:^| )(?:or|if|unless) ")
_BARE = re.compile("`[^`]*` holds")
_FATES = {"U": "stands", "D": "fails"}


def listed(items: Iterable[str], last: str = "and", comma: bool = False) -> str:
    """`a, b and c`. A long list ends with a count of the rest."""
    kept = list(items)
    if len(kept) > _ITEMS + 1:
        kept[_ITEMS:] = [f"{len(kept) - _ITEMS:,} more"]
    if len(kept) < 2:
        return "".join(kept)
    return f"{', '.join(kept[:-1])}{',' if comma else ''} {last} {kept[-1]}"


def few(
    items: Sequence[Any], say: Callable[[Any], str], thing: str, most: int = _ITEMS
) -> Iterator[str]:
    """A paragraph for each of the first few items, and a count of the rest."""
    yield from map(say, items[:most])
    if len(items) > most:
        yield f"This leaves out {counted(len(items) - most, f'more {thing}')}."


class Narrator:
    """The writer of sentences about one dialogue or one answer, in a glossary's words."""

    def __init__(
        self,
        logic: Wording,
        glossary: Mapping[str, str],
        moves: Sequence[Move] = (),
        source: Callable[[str], str | None] = lambda belief: None,
        patterns: bool = False,
        title: str = "",
    ) -> None:
        """`source` names who first disclosed a belief. Set `patterns` for a scenario's glossary,
        whose keys may have variables. A log's glossary has an entry for each instance."""
        self._patterns, self._title = patterns, title
        self.logic, self.glossary, self.moves, self.source = logic, glossary, moves, source
        self._subjects = set[str | None]()
        self._told: set[Case | None] = set()

    def clause(self, formula: str) -> str:
        """A claim or a belief as words that can follow "that"."""
        text, glossary = str(formula), self.glossary
        if self._patterns:
            glossary = self.logic.entries(text, glossary)
        return self.logic.clause(text, glossary)

    def answer(self, claim: str, settled: bool = True) -> str:
        """A yes or a no to put before the result, if the title asks about this claim.

        Otherwise it is empty. `settled` says whether the claim was established or agreed.
        """
        if asks_whether(self._title, self.clause(claim)):
            return "Yes. " if settled else "Not on what was said. "
        denial = settled and self.logic.contrary(claim)
        return "No. " if denial and asks_whether(self._title, self.clause(denial)) else ""

    def all_of(self, formulas: Sequence[str]) -> str:
        """Several claims or beliefs as one clause."""
        return self._reasons(formulas, (), sources=False)

    def argument(self, content: Any, sources: bool = True, lead: str = "") -> str:
        """An argument as its claim, its reasons and who supplied them. Other content is quoted.

        A `lead`, such as "The proof", stands in for a claim that the reader has just been told.
        """
        if steps := self.logic.steps(content):
            return self._steps(steps, sources, lead)
        text = shown(content)
        return f'"{self.glossary[text]}"' if text in self.glossary else f"`{text}`"

    def trees(self, trees: Sequence[Tree], subject: str | None = None) -> Iterator[str]:
        """Each tree's argument, what stood against it, and which of them prevailed.

        `subject` is the claim that the paragraph before has stated, which need not be repeated.
        """
        distinct = 0
        claims: set[str] = set()
        alike = Counter[str]()  # By claim, the arguments that fall to a reply already told.
        for tree in trees:
            root, *replies = (self.logic.argument(row.content) for row in islice(tree, 2))
            if root and root in self._told:
                continue
            again = any(reply and reply in self._told for reply in replies)
            if root and root.claim in claims and tree.mark == "D" and again:
                alike[root.claim] += 1
                continue
            distinct += 1
            if distinct <= _TREES:
                if root:
                    claims.add(root.claim)
                yield from self._tree(tree, subject)
        for claim, count in alike.items():
            others = counted(count, "more argument")
            yield f"The same reasoning defeats {others} that {self.clause(claim)}."
        if distinct > _TREES:
            yield f"This leaves out {counted(distinct - _TREES, 'more argument')}."

    def grounds(self, outcome: Outcome, subject: str | None = None) -> Iterator[str]:
        """Paragraphs on an outcome's trees, or else its arguments, or else those in the moves."""
        if trees := outcome.trees or [Tree([Row(0, found)]) for found in outcome.arguments]:
            return self.trees(trees, subject)
        made = [move for move in self.moves if self.logic.argument(move.content)]
        return few(made, self._argued, "argument")

    def deciding(self, outcome: Outcome, marks: Mapping[str, bool]) -> str | None:
        """A sentence on the last step of the argument that prevailed, if one did.

        That is a root which stands, or else the first root's defeater. `marks` say which stand.
        """
        trees = outcome.trees
        roots = [tree.content for tree in trees if marks.get(tree.mark)]
        replies = (
            one.content for tree in trees[:1] for one in tree.children if marks.get(one.mark)
        )
        decider = next(chain(roots, replies, outcome.arguments), None)
        if not (steps := self.logic.steps(decider)):
            return None
        step, end = steps[0], "."
        fallen = self.logic.argument(trees[0].content) if trees and not roots else None
        if fallen and fallen.claim != self.logic.contrary(step.claim):
            end = f", and that defeats the argument that {self.clause(fallen.claim)}."
        speaker = self.source(step.rule or step.claim)
        start = f"According to {speaker}," if speaker else "It follows that"
        if step.rule:
            rule = f"`{self.logic.statement(step.rule)}`"
            start = f"By {speaker}'s rule {rule}," if speaker else f"By the rule {rule},"
        return f"{start} {self._step(step._replace(rule=None), False, '')}{end}"

    def account(self, topic: str, outcome: Outcome, winner: str | None) -> Iterator[str]:
        """The default explanation, which suits any protocol: the verdict, and its grounds."""
        worded = self.logic.in_words(topic, self.glossary)
        about = f"whether {self.clause(topic)}" if worded else f"`{topic}`"
        result = f"On {about}, the verdict is `{outcome.verdict}`"
        if outcome.claim and outcome.claim == self.logic.contrary(topic):
            result += f" for the opposite claim, that {self.clause(outcome.claim)}"
        elif outcome.claim and outcome.claim != topic:
            result += f", with the claim {self.argument(outcome.claim)}"
        won = f" The winner is {winner}." if winner else ""
        yield f"{result}.{won} {outcome.reason}"
        yield from self.grounds(outcome)

    def _argued(self, move: Move) -> str:
        argument = self.argument(move.content, sources=False)
        return f"In move {move.number}, {move.speaker} argued that {argument}."

    def _steps(self, steps: Sequence[Step], sources: bool, lead: str, cut: bool = False) -> str:
        beliefs = [belief for step in steps for belief in (*step.beliefs, step.rule) if belief]
        speakers = {self.source(belief) for belief in beliefs} if sources else {None}
        apart = len(speakers) > 1 or cut
        said = steps if len(steps) <= _STEPS + 1 else steps[:_STEPS]
        first = self._step(said[0], apart, lead)
        rest = [self._step(step, apart, "") for step in said[1:]]
        if unsaid := steps[len(said) :]:
            facts = list(dict.fromkeys(belief for step in unsaid for belief in step.beliefs))
            basis = f", because {self._reasons(facts, facts, apart)}" if facts else ""
            rest.append(f"and so on for {counted(len(unsaid), 'more step')}{basis}")
        text = f"{first}. In turn, {'; '.join(rest)}" if rest else first
        speaker = None if apart else next(iter(speakers), None)
        each = "all " if len(beliefs) > 2 else ""
        return f"{text} ({each}from {speaker})" if speaker else text

    def _step(self, step: Step, sources: bool, lead: str) -> str:
        if not step.premises:
            claim = self.clause(step.claim)
            return f"{lead} is simply that {claim}" if lead else claim
        text = self._reasons(step.premises, step.beliefs, sources)
        speaker = sources and step.rule and self.source(step.rule)
        rule = f", by a rule from {speaker}" if speaker else ""
        if lead:
            return f"{lead}{rule}, is that {text}" if rule else f"{lead} is that {text}"
        # Put after a derived premise, the rule would seem to be what derives that premise.
        if len(step.beliefs) < len(step.premises):
            return f"{self.clause(step.claim)}{rule}, because {text}"
        return f"{self.clause(step.claim)}, because {text}{rule}"

    def _reasons(self, premises: Sequence[str], beliefs: Sequence[str], sources: bool) -> str:
        # A clause that begins with a denial would seem to deny those that follow it.
        premises = sorted(premises, key=lambda p: self.clause(p).startswith(_DENIALS))
        speakers = [self.source(p) if sources and p in beliefs else None for p in premises]
        clauses = list(map(self.clause, premises))
        if len(clauses) > 1:
            clauses = [f"({clause})" if _COMPOUND.search(clause) else clause for clause in clauses]
        if len(set(speakers)) > 1:
            pairs = zip(clauses, speakers, strict=True)
            return listed(f"{clause} (from {who})" if who else clause for clause, who in pairs)
        text = listed(clauses)
        if len(clauses) > 1 and all(map(_BARE.fullmatch, clauses)):
            text = f"{listed(clause.removesuffix(' holds') for clause in clauses)} hold"
        each = {1: "", 2: "both "}.get(len(clauses), "all ")
        return f"{text} ({each}from {speakers[0]})" if speakers[0] else text

    def _tree(self, tree: Tree, subject: str | None) -> Iterator[str]:
        rows = list(islice(tree, _NODES))
        for place, (row, parent) in enumerate(zip(rows, parents(rows), strict=True)):
            argument = self.logic.argument(row.content)
            if argument is None:
                yield self._node(row, None if parent is None else rows[parent])
            elif parent is not None:
                yield self._reply(row, rows[parent], follows=parent == place - 1)
            else:
                # A root that fails with no reply shown would otherwise seem to stand.
                fate = " It fails." if row.mark == "D" and len(tree) == 1 else ""
                steps = self.logic.steps(row.content)
                if row.mark == "D" and len(rows) > 1 and len(steps) > 2:
                    steps, fate = steps[:1], self._weak_point(steps, rows[1])
                yield self._root(steps, argument, subject) + fate
            self._told.add(argument)
        if len(tree) > _NODES:
            left = counted(len(tree) - _NODES, "more point")
            fate = f" In the end the first one {_FATES[tree.mark]}." if tree.mark in _FATES else ""
            yield f"This leaves out {left} of that exchange.{fate}"

    def _weak_point(self, steps: Sequence[Step], reply: Row) -> str:
        """A sentence in place of a long argument's steps, naming the claim at which it fails."""
        attacker = self.logic.argument(reply.content)
        point = attacker and self.logic.contrary(attacker.claim)
        text = f" Behind that lie {counted(len(steps) - 1, 'more step')}"
        inner = {self.logic.statement(premise) for step in steps[1:] for premise in step.premises}
        if point and point in inner and point not in steps[0].premises:
            text += f", which rely on the claim that {self.clause(point)}"
        return f"{text}."

    def _root(self, steps: Sequence[Step], argument: Case, subject: str | None) -> str:
        # One name at the end would seem to cover the steps that were left out too.
        cut = len(steps) == 1 and len(argument.support) > len(steps[0].beliefs) + 1
        said = self._steps(steps, True, "", cut)
        is_first = subject not in self._subjects if subject else not self._told
        self._subjects.add(subject)
        if argument.claim == subject and is_first:
            if any(step.premises for step in steps):
                return self._steps(steps, True, "The argument for it", cut) + "."
            if not argument.support:
                return "It needs no belief that is open to dispute."
            speaker = self.source(argument.support[0])
            held = f"{speaker} stated it" if speaker else "it is one of the beliefs"
            return f"The argument for it is simply that {held}."
        if subject and argument.claim == self.logic.contrary(subject):
            if is_first:
                return f"The argument against it is that {said}."
            return f"On the other side is the argument that {said}."
        return f"{'One' if is_first else 'Another'} argument is that {said}."

    def _reply(self, row: Row, parent: Row, follows: bool) -> str:
        if not follows:
            verb = "defeated" if row.mark == "U" else "attacked"
            start = f"The argument that {self._claim(parent.content)} is also {verb}"
        elif row.mark != "U":
            start = "That is attacked"
        else:
            start = "But that is itself defeated" if row.depth > 1 else "But that is defeated"
        by = self.logic.relations.get(row.relation, "a counter-argument")
        how = self.argument(row.content)
        if self.logic.argument(row.content) in self._told:
            how = f"the one above, that {self._claim(row.content)}"
        return f"{start} by {by}: {how}."

    def _claim(self, content: Any) -> str:
        argument = self.logic.argument(content)
        return self.clause(argument.claim) if argument else self.argument(content)

    def _node(self, row: Row, parent: Row | None) -> str:
        """A node that is no argument of the logic, such as an abstract one."""
        what = self.argument(row.content) + (f" ({row.relation})" if row.relation else "")
        fate = _FATES.get(row.mark) or (row.mark and f"is marked {row.mark}")
        if parent is None:
            return f"The point {what} {fate or 'was made'}."
        link = "Against" if row.mark in _FATES else "Under"
        text = f"{link} {self._claim(parent.content)} there is {what}"
        return text + (f", which {fate}." if fate else ".")
