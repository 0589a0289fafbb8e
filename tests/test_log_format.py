"""Checksums that survive JSON tools, and files that survive each other's writers."""

import errno
import json
import os
import subprocess
import sys
import threading
from importlib.metadata import version
from zlib import crc32

import pytest
from helpers import FIXED
from schemas import log_schema

from argusim.agents.files import save
from argusim.protocols import Limits
from argusim.sim import BadInput, example, replay, simulate
from argusim.sim.logs.lines import LogWriter, checksum, read_log

FAILURE = {"number": 1, "speaker": "ann"}


@pytest.mark.parametrize("name", FIXED)
@pytest.mark.parametrize("reverse", [False, True])
def test_the_order_of_keys_makes_no_difference(name, reverse, tmp_path):
    live = simulate(example(name), log=(log := tmp_path / "log"))
    records = [
        json.loads(line, object_pairs_hook=lambda pairs: dict(sorted(pairs, reverse=reverse)))
        for line in log.read_text("utf-8").splitlines()
    ]
    log.write_text("".join(json.dumps(record) + "\n" for record in records))
    again = replay(log)
    assert again == live
    assert json.dumps(again.to_dict()["outcome"]) == json.dumps(live.to_dict()["outcome"])
    assert list(again.dialogues) == list(live.dialogues)
    assert json.dumps(again.header.ordered_tables()[1:]) == json.dumps(
        live.header.ordered_tables()[1:]
    )


@pytest.mark.parametrize("name", ["mammogram", "care-home", "population"])
@pytest.mark.parametrize("seed", [2**53 + 1, -(2**64) - 1])
def test_a_large_seed_or_limit_survives_a_tool_that_reads_numbers_as_doubles(name, seed, tmp_path):
    crowd = {"population": {"rounds": 2}, "opener": None}
    scenario = example(name) if name != "population" else example("mammogram").replace(**crowd)
    scenario = scenario.replace(seed=seed, limits=Limits(steps=2**63 - 1))
    live = simulate(scenario, log=(log := tmp_path / "log"))
    records = [
        json.loads(line, parse_int=lambda digits: int(float(digits)))
        for line in log.read_text("utf-8").splitlines()
    ]
    (tmp_path / "copy").write_text("".join(json.dumps(record) + "\n" for record in records))
    again = replay(tmp_path / "copy")
    assert again == live and again.header.seed == seed


def test_the_canonical_form_is_as_the_manual_says():
    record = {"é": [1.0, 1e30, -0.0, 0.1, 1.5e-7, 2**53 + 1], "a": "1.0]\n\x1f"}
    text = f'{{"a":"1.0]\\n\\u001f","é":[1,{10**30},0,0.1,1.5e-07,{2**53 + 1}]}}'
    assert checksum(record, 7) == crc32(text.encode(), 7)
    assert checksum({"n": 1e18}, 0) == checksum({"n": 10**18}, 0) != checksum({"n": 10**18 + 1}, 0)


def test_what_the_header_says(tmp_path):
    simulate(example("care-home"), log=tmp_path / "log")
    header = json.loads((tmp_path / "log").read_text().splitlines()[0])
    assert header["argusim"] == version("argusim")
    assert not header.keys() & {"protocol", "topic", "turns"}
    assert header["dialogues"]["ward"]["logic"] == "defeasible"
    assert "discriminator" not in json.dumps(log_schema())


def test_a_second_run_is_refused_until_the_first_is_killed(tmp_path):
    program = f"""if True:
        from argusim.sim.logs.lines import LogWriter
        writer = LogWriter("log", True)
        writer.write("failure", {FAILURE})
        print(flush=True)
        input()
    """
    log, pipes = tmp_path / "log", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as first:
        first.stdout.readline()
        before = log.read_bytes()
        with pytest.raises(BadInput, match="another run"):
            simulate(example("mammogram"), log=log, overwrite=True)
        with pytest.raises(BadInput, match="another run"):
            save("page", log, overwrite=True)
        assert before and log.read_bytes() == before
        first.kill()
    assert simulate(example("mammogram"), log=log, overwrite=True) == replay(log)
    assert os.listdir(tmp_path) == ["log"]


def test_closing_from_another_thread_leaves_whole_lines(tmp_path):
    writer, written = LogWriter(tmp_path / "log"), 0
    closer = threading.Timer(0.02, writer.close)
    closer.start()
    with pytest.raises(BadInput, match="closed"):
        while True:
            writer.write("failure", FAILURE)
            written += 1
    closer.join()
    assert [line.intact for line in read_log(tmp_path / "log", Limits())] == [True] * written


@pytest.mark.parametrize("old", [None, "old"])
def test_a_full_disk_leaves_things_as_they_were(old, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if old:
        (tmp_path / "page").write_text(old)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadInput, match="No space"):
        save("new", tmp_path / "page", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ([old] if old else [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
def test_saving_keeps_a_files_mode_and_links(tmp_path):
    (page := tmp_path / "page").write_text("old")
    page.chmod(0o600)
    (link := tmp_path / "link").symlink_to(page)
    with pytest.raises(BadInput, match="exists"):
        save("new", link)
    assert page.read_text() == "old"
    save("new", link, overwrite=True)
    assert (page.read_text(), page.stat().st_mode & 0o777) == ("new", 0o600)
    assert link.is_symlink() and len(os.listdir(tmp_path)) == 2
