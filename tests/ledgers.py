"""Small inquiries over records."""

import re

AUDIT = "billed(X) & flagged(X) -> audit"


def records(predicate, numbers):
    return [f"{predicate}(c{number})" for number in numbers]


def named(transcript):
    return set(re.findall(r"\bc\d+\b", str(transcript.moves)))


def playing(strategy, *hands):
    return [{"beliefs": hand, "strategy": strategy} for hand in hands]
