"""A short, seeded share of what `fuzz.py` does at length."""

from random import Random

import pytest
from readers import READERS, accepts, damaged, seeds


@pytest.mark.parametrize("reader", READERS)
def test_only_our_own_errors_come_out(reader, tmp_path):
    rng, texts = Random(0), [text.encode() for text in seeds(reader, tmp_path)]
    inputs = [damaged(reader, rng.choice(texts), rng) for _ in range(80)]
    assert {accepts(reader, data, tmp_path) for data in inputs} == {True, False}
