"""What every analysis of a dialogue starts from: its logic, its states and its disclosures."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from ...agents.registry import FAMILIES
from ...protocols import Protocol, Tree
from ...protocols.explain.narration import Narrator
from ...protocols.logic import Logic, logic_named
from ..logs.proceedings import Proceedings
from ..logs.recorded import Recorded
from .disclosures import Disclosure, Disclosures


class Review:
    """A logged dialogue, with what follows from it. Each part is worked out on first use.

    It also serves a log whose rules could not be checked.
    """

    def __init__(self, part: Proceedings) -> None:
        self.part, self.moves, header = part, part.moves, part.header
        named = not part.rules_checked and header.built_in and header.protocol in FAMILIES
        self.protocol = FAMILIES[header.protocol].protocol if named else part.rules
        """The class that it ran under, as far as that is known."""
        self.marks: Mapping[str, bool] = {**Protocol.marks, **self.protocol.marks}
        """The marks that its trees may bear, each with whether its node stands."""

    @cached_property
    def start(self) -> Protocol:
        """The state before the first move, which is enough to read any move."""
        return self.part.state_after(0)

    @cached_property
    def end(self) -> Protocol:
        """The last state. If it was cut off, the first, as a replay could reach the same limit."""
        return self.part.state if self.part.finished else self.start

    @cached_property
    def logic(self) -> Logic:
        name = self.protocol.logic or self.start.logic
        return logic_named(name).in_edition(self.part.header.version)

    @cached_property
    def said(self) -> Disclosures:
        return Disclosures(self.start, self.moves)

    def attested(self, among: Iterable[Disclosure]) -> list[Disclosure]:
        """The disclosures of facts that their speakers attest, as the header gives the patterns."""
        logic, marks = self.logic, self.part.header.attests
        tests = {name: list(map(logic.matcher, patterns)) for name, patterns in marks.items()}
        fitting = (d for d in among if any(test(d.belief) for test in tests.get(d.speaker, ())))
        return [one for one in fitting if not logic.rule_parts(one.belief)[1]]

    def narrator(self) -> Narrator:
        """A fresh narrator, since one remembers what it has told."""
        part = self.part
        return Narrator(self.logic, part.glossary, part.moves, self.source, title=part.header.title)

    def source(self, belief: str) -> str | None:
        """Who first disclosed a belief."""
        return found.speaker if (found := self.said.of(belief)) else None

    def trees(self, trees: Iterable[Tree] | None = None) -> list[Tree]:
        """Some trees as a reader is shown them. The default is the final ones.

        A game's marks say which moves were answered. They would pass for the labels of the
        arguments, which may be undecided, so they are left out.
        """
        if trees is None:
            worked_out = self.part.rules is not Recorded and self.part.finished
            trees = self.end.trees() if worked_out else self.part.outcome.trees
        if self.protocol.graph_semantics:
            return [Tree(row._replace(mark="") for row in tree) for tree in trees]
        return list(trees)


def reviews(run: Proceedings) -> dict[str | None, Review]:
    """A review of each of a run's dialogues, under the name that its moves have."""
    return {name: Review(part) for name, part in run.by_dialogue.items()}
