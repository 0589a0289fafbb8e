"""What people expect of any command: its version, and completion in a shell."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_command_and_the_changelog_name_the_projects_version(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert cli("--version") == (0, f"argusim {version}\n", "")
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rep", ["replay", "report"]), ("run mammogram --as", ["--as-published"])],
)
def test_a_shell_is_offered_commands_and_options(typed, offered, cli, monkeypatch):
    monkeypatch.setenv("_ARGUSIM_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"argusim {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    status, shown, _ = cli()
    assert (status, shown.split()) == (0, offered)


def test_a_command_loads_no_other_command():
    code = "import atexit, sys, argusim.sim.cli as cli; "
    code += "atexit.register(lambda: print(*sys.modules)); cli.main(['examples'])"
    done = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    loaded = [word for word in done.stdout.split() if ".cli.commands." in word]
    assert loaded == ["argusim.sim.cli.commands.examples"]
