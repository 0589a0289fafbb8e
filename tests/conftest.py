import gc
import os
import sys

import pytest
from hypothesis import settings

from argusim.sim.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Containers often turn bytecode off, and then each of many child processes compiles argusim anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection_finish():
    # As in the command: the collector would otherwise walk every imported module again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder. Gives its exit status, output and error output."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return (stop.value.code, *capsys.readouterr())

    return run
