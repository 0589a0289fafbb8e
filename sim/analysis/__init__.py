"""Questions about a dialogue that is over. All are answered from its public moves."""

from .attacks import AttackGraph, attack_graph
from .auditing import Audit, audit
from .course import Moment, VerdictChange, moment, states, verdict_changes
from .differences import Diff, diff
from .disclosures import Disclosure
from .measuring import Metrics, metrics
from .rows import metric_rows, move_rows

__all__ = [
    "AttackGraph",
    "Audit",
    "Diff",
    "Disclosure",
    "Metrics",
    "Moment",
    "VerdictChange",
    "attack_graph",
    "audit",
    "diff",
    "metric_rows",
    "metrics",
    "moment",
    "move_rows",
    "states",
    "verdict_changes",
]
