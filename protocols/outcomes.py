"""How a dialogue came out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import LimitReached
from .explain.layout import Layout
from .explain.tables import tables_of
from .explain.trees import Tree
from .forking import Frozen


@dataclass(frozen=True)
class Outcome(Frozen):
    """A verdict with its reason. It follows from the public moves alone."""

    verdict: str
    """One of the protocol's verdicts, or `cut-off` if the dialogue did not finish."""
    reason: str
    """Why it came out so, in a sentence or two."""
    claim: str | None = None
    """What was established or agreed, if anything was."""
    plan: str | None = None
    """The plan that was selected, if one was."""
    arguments: tuple[Any, ...] = ()
    """The arguments that were found, where finding them is the dialogue's purpose."""
    trees: tuple[Tree, ...] = ()
    """The trees, or the parts of them, that decide the verdict."""
    limit: str | None = None
    """What stopped a run that was `cut-off`."""
    details: Mapping[str, Any] = field(default_factory=dict[str, Any])
    """Whatever more the protocol has to report, as values that JSON can hold. The key `instead`
    holds a claim that was established in place of the topic, which the verdict is about."""

    @property
    def answers(self) -> Mapping[str, str]:
        """If the topic has variables, the verdict on each instance that was argued for."""
        return {row["answer"]: row["verdict"] for row in self.details.get("answers", ())}

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason}"

    def _repr_html_(self) -> str:
        out = Layout()
        out.verdict(self.verdict, self.reason)
        out.grounds(self.trees, self.arguments, tables_of(self.details))
        return out.html()


def cut_off(limit: str, why: str) -> Outcome:
    return Outcome("cut-off", f"There is no verdict: {why}.", limit=limit)


def unfinished(why: str) -> Outcome:
    return cut_off("unfinished", f"the log is unfinished, as {why}")


def stopped_by(limit: LimitReached) -> Outcome:
    return cut_off(limit.limit, f"the run {limit}")
