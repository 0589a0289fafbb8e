"""Arguments and trees in plain sentences. Each protocol builds its explanation from these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from .logic.interface import Logic, Step
from .moves import Move, shown
from .outcomes import Outcome
from .trees import Row, Tree

# An explanation is a few sentences, however large the dialogue. Each cut says what it leaves out.
_ITEMS, _STEPS, _NODES, SENTENCES = 6, 5, 6, 6


def listed(items: Iterable[str], last: str = "and") -> str:
    """`a, b and c`. A long list ends with a count of the rest."""
    kept = list(items)
    if len(kept) > _ITEMS + 1:
        kept[_ITEMS:] = [f"{len(kept) - _ITEMS:,} more"]
    return f"{', '.join(kept[:-1])} {last} {kept[-1]}" if len(kept) > 1 else "".join(kept)


def counted(count: int, thing: str) -> str:
    """`1 move`, `2 moves`."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def few(items: Sequence[Any], say: Callable[[Any], str], thing: str) -> Iterator[str]:
    """A paragraph for each of the first few items, and a count of the rest."""
    yield from map(say, items[:SENTENCES])
    if len(items) > SENTENCES:
        yield f"This leaves out {counted(len(items) - SENTENCES, f'more {thing}')}."


class Narrator:
    """Words the public record of one dialogue, or one answer, in a logic and a glossary."""

    def __init__(
        self,
        logic: Logic,
        glossary: Mapping[str, str],
        moves: Sequence[Move] = (),
        source: Callable[[str], str | None] = lambda belief: None,
    ) -> None:
        """`source` names the agent who first disclosed a belief."""
        self.logic, self.glossary, self.moves, self.source = logic, glossary, moves, source
        self._told: set[object] = set()

    def clause(self, formula: str) -> str:
        """A claim or a belief as words that can follow "that"."""
        return self.logic.clause(str(formula), self.glossary)

    def argument(self, content: Any, sources: bool = True) -> str:
        """An argument as a claim with its reasons, and who supplied them. Other content is kept."""
        steps = self.logic.steps(content)
        if not steps:
            return shown(content)
        beliefs = [belief for step in steps for belief in (*step.beliefs, step.rule) if belief]
        speakers = {self.source(belief) for belief in beliefs} if sources else {None}
        apart = len(speakers) > 1
        text = "; ".join(self._step(step, apart) for step in steps[:_STEPS])
        if rest := steps[_STEPS:]:
            first = dict.fromkeys(belief for step in rest for belief in step.beliefs)
            text += f"; and so on, in {counted(len(rest), 'more step')}"
            if first:
                text += f", from these: {listed(self._sourced(belief, apart) for belief in first)}"
        speaker = None if apart else next(iter(speakers), None)
        return f"{text} (from {speaker})" if speaker else text

    def trees(self, trees: Sequence[Tree]) -> Iterator[str]:
        """Each tree's argument, what stood against it, and which of them prevailed."""
        for tree in trees[: SENTENCES // 2]:
            yield from self._tree(tree)
        if len(trees) > SENTENCES // 2:
            yield f"This leaves out {counted(len(trees) - SENTENCES // 2, 'more argument')}."

    def grounds(self, outcome: Outcome) -> Iterator[str]:
        """An outcome's trees, or failing those its arguments, or those that the moves made."""
        if outcome.trees:
            yield from self.trees(outcome.trees)
        elif outcome.arguments:
            yield from few(
                outcome.arguments, lambda a: f"One argument is that {self.argument(a)}.", "argument"
            )
        else:
            made = [move for move in self.moves if self.logic.argument(move.content)]
            yield from few(made, self._argued, "argument")

    def account(self, topic: str, outcome: Outcome, winner: str | None) -> Iterator[str]:
        """What can be said of any protocol's outcome."""
        subject = outcome.claim if outcome.claim == self.logic.contrary(topic) else None
        subject = subject or topic
        worded = self.logic.in_words(subject, self.glossary)
        about = f"whether {self.clause(subject)}" if worded else f"`{subject}`"
        won = f" The winner is {winner}." if winner else ""
        yield f"On {about}, the verdict is `{outcome.verdict}`.{won} {outcome.reason}"
        yield from self.grounds(outcome)

    def _argued(self, move: Move) -> str:
        argument = self.argument(move.content, sources=False)
        return f"In move {move.number}, {move.speaker} argued that {argument}."

    def _sourced(self, belief: str, apart: bool) -> str:
        speaker = apart and self.source(belief)
        return self.clause(belief) + (f" (from {speaker})" if speaker else "")

    def _step(self, step: Step, apart: bool) -> str:
        claim = self.clause(step.claim)
        if not step.premises:
            return claim
        speakers = {self.source(belief) for belief in step.beliefs} if apart else {None}
        each = len(speakers) > 1
        reasons = listed(self._sourced(p, each and p in step.beliefs) for p in step.premises)
        facts = None if each else next(iter(speakers), None)
        rule = self.source(step.rule) if apart and step.rule else None
        # Where some premises are worked out, a note at the end would seem to cover those too.
        if facts and len(step.beliefs) < len(step.premises):
            reasons = listed(self._sourced(p, p in step.beliefs) for p in step.premises)
            facts = None
        noun = "fact" + "s" * (len(step.beliefs) > 1)
        notes = [f"{noun} from {facts}"] * bool(facts) + [f"rule from {rule}"] * bool(rule)
        notes = [f"from {facts}"] if facts and facts == rule else notes
        return f"{claim}, because {reasons}" + (f" ({', '.join(notes)})" if notes else "")

    def _tree(self, tree: Tree) -> Iterator[str]:
        rows = list(islice(tree, _NODES))
        line: list[Row] = []
        for place, row in enumerate(rows):
            del line[row.depth :]
            if not self.logic.argument(row.content):
                yield _labelled(row)
            elif not line:
                yield self._root(row)
            else:
                yield self._reply(row, line[-1], follows=rows[place - 1] is line[-1])
            line.append(row)
        if len(tree) > _NODES:
            yield f"This leaves out {counted(len(tree) - _NODES, 'more part')} of that exchange."

    def _root(self, row: Row) -> str:
        lead = {"U": "The argument that stands", "D": "An argument that fails"}
        return f"{lead.get(row.mark, 'One argument')} is {self._once(row.content)}."

    def _reply(self, row: Row, parent: Row, follows: bool) -> str:
        target = "It" if follows else f"The argument that {self._claim(parent.content)}"
        verb = {"U": "is defeated", "D": "was attacked"}.get(row.mark, "is attacked")
        if row.mark == "U" and row.depth > 1 and follows:
            target, verb = "But that", "is itself defeated"
        elif not follows:
            verb = verb.replace(" ", " also ")
        by = self.logic.relations.get(row.relation, "a counter-argument")
        return f"{target} {verb} by {by}: {self._once(row.content, '')}."

    def _claim(self, content: Any) -> str:
        argument = self.logic.argument(content)
        return self.clause(argument.claim) if argument else shown(content)

    def _once(self, content: Any, that: str = "that ") -> str:
        if (argument := self.logic.argument(content)) in self._told:
            return f"the one above, that {self._claim(content)}"
        self._told.add(argument)
        return that + self.argument(content)


def _labelled(row: Row) -> str:
    mark = {"U": "stands", "D": "fails"}.get(row.mark, row.mark)
    notes = ", ".join(filter(None, [row.relation, mark]))
    return "  " * row.depth + shown(row.content) + (f" ({notes})" if notes else "")
