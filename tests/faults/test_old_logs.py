"""Version 1 logs, which every release must replay. Add to them, but never write them again."""

from pathlib import Path

import pytest

from argusim.agents.registry import FAMILIES
from argusim.sim import replay

FOLDER = Path(__file__).parents[1] / "fixtures"
VERDICTS = {
    "warrant-inquiry": ("defeated", 17),
    "argument-inquiry": ("found", 17),
    "information-seeking": ("accepted", 12),
    "inquiry": ("proved", 24),
    "persuasion": ("accepted", 17),
    "extended-persuasion": ("accepted", 21),
    "nested-persuasion": ("accepted", 29),
    "speech-acts": ("agreement", 13),
    "plan-critique": ("selected", 29),
    "custom": ("ended", 6),
    "society": ("ended", 26),
    "delp": ("defeated", 17),
}


def test_every_protocol_has_a_log():
    assert {path.stem for path in FOLDER.glob("*.jsonl")} == VERDICTS.keys() >= FAMILIES.keys()


@pytest.mark.parametrize("name", VERDICTS)
def test_a_version_1_log_replays(name):
    transcript = replay(FOLDER / f"{name}.jsonl")
    assert transcript.header.protocol == ("warrant-inquiry" if name == "delp" else name)
    assert (transcript.outcome.verdict, len(transcript.moves)) == VERDICTS[name]
