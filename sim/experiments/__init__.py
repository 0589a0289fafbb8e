"""Experiments: many seeded dialogues, a flat row for each, and a summary of them."""

from .batching import Results, batch
from .caseload import Verdicts, decide
from .experiment import Experiment, bundled_experiment
from .summary import Summary

__all__ = ["Experiment", "Results", "Summary", "Verdicts", "batch", "bundled_experiment", "decide"]
