"""The layout, the installed package, and the manual's examples."""

import ast
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path
from runpy import run_path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "protocols": ("argusim.agents", "argusim.sim", "argusim.transport", "anyio"),
    "transport": ("argusim.agents", "argusim.sim", "argusim.protocols"),
    "agents": ("argusim.sim",),
}
SOURCE = [path for package in (*FORBIDDEN, "sim") for path in (ROOT / package).rglob("*.py")]


@cache
def imports():
    """For each module of the source, all that it imports, even lazily or for types."""
    found = {}
    for path in SOURCE:
        parent = ".".join(["argusim", *path.relative_to(ROOT).parent.parts])
        names = found[parent if path.stem == "__init__" else f"{parent}.{path.stem}"] = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), parent)
                names |= {f"{module}.{alias.name}" for alias in node.names}
    return found


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    own = [names for module, names in imports().items() if module.startswith(f"argusim.{package}")]
    assert own and not [name for name in set().union(*own) if name.startswith(FORBIDDEN[package])]


def test_imports_run_in_no_circle():
    modules = imports()
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in names}
        for module, names in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(modules)


def test_no_folder_has_over_20_modules():
    assert max(Counter(path.parent for path in SOURCE if path.stem != "__init__").values()) <= 20


def test_an_installed_copy_runs_beside_a_users_agents_module(tmp_path):
    """To install from git, pip builds a wheel, so this tests both ways."""

    def run(*args, **options):
        return subprocess.run(args, check=True, capture_output=True, text=True, **options).stdout

    copy, site, work = tmp_path / "copy", tmp_path / "site", tmp_path / "work"
    for package in ("agents", "protocols", "sim", "transport"):
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *command, cwd=copy)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(*pip, "--no-compile", "--target", site, f"git+{copy.as_uri()}")

    work.mkdir()
    (work / "agents.py").write_text("raise SystemExit('the wrong agents module')")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(work), str(site)])}
    where = "import argusim.sim; print(argusim.sim.__file__)"
    assert run(sys.executable, "-c", where, cwd=work, env=env).startswith(str(site))
    assert "defeated: " in run(site / "bin/argusim", "run", "mammogram", cwd=work, env=env)
    assert len(list(site.glob("argusim/*/py.typed"))) == 4


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=\"(.+?)\")?\n(.*?)^```$", re.M | re.S)
PACKAGE_GUIDE = ROOT / "docs/extending.md"
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples(page):
    """Save each block that has a title as that file, and yield the others."""
    for language, title, code in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(code, "utf-8")
        else:
            yield language, code


def commands(language, code):
    """Each command's words, with the output that a `console` block shows for it."""
    if language == "console":
        shown = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M)
    else:
        shown = [(line, "...") for line in code.splitlines() if language == "sh"]
    return [(shlex.split(line.rpartition("&& ")[2], comments=True), out) for line, out in shown]


@pytest.mark.parametrize("page", sorted({*PAGES} - {PACKAGE_GUIDE}), ids=lambda page: page.name)
def test_the_manuals_examples_run(page, cli, monkeypatch):
    """Python runs, and so do `argusim` commands, which print what the page says that they do."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Worker processes have tests of their own.
    # An agent's `command` must find `argusim`, even if the environment is not activated.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        for words, shown in commands(language, code):
            if words[:1] == ["argusim"]:
                status, output, error = cli(*words[1:])
                assert status == 0, f"{words}: {error}"
                assert doctest.OutputChecker().check_output(shown, output, LOOSELY), output
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link


def test_the_guides_package_installs_and_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site = tmp_path / ".site"
    programs = {
        "pip": ["-m", "pip"],
        "pytest": ["-m", "pytest"],
        "argusim": ["-c", "from argusim.sim.cli import main; main()"],
    }
    env = os.environ | {"PYTHONPATH": str(site), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    ran = set()
    for block in examples(PACKAGE_GUIDE):
        for (program, *words), _ in commands(*block):
            if program == "pip":
                words += ["--no-deps", "--no-build-isolation", "--target", site]
            subprocess.run([sys.executable, *programs[program], *words], env=env, check=True)
            ran.add(program)
    assert ran == programs.keys()


def generated(page, hook):
    fill = run_path(str(ROOT / "docs" / hook))["on_page_markdown"]
    return fill((ROOT / "docs" / page).read_text("utf-8"))


def test_the_manual_lists_every_rule_that_the_source_names():
    listed = set(re.findall(r"^\| `(\S+)` \| \S", generated("rules.md", "rules_hook.py"), re.M))
    source = "\n".join(path.read_text("utf-8") for path in SOURCE)
    written_out = set(re.findall(r'IllegalMove\(\s*"([\w.-]+)"', source))
    put_together = {
        "inquiry.assert.underived",
        "planning.ACT.out-of-place",
        "prakken-persuasion.relevant",
        "preferred-game.turn",
        "speech-acts.hearers",
        "turns.8.backtracking",
    }
    assert written_out and written_out | put_together <= listed


def test_the_manual_lists_the_generators_with_their_defaults():
    page = generated("experiments.md", "catalogue_hook.py")
    assert "| `defeasible` | `warrant-inquiry` | `size` 40, `depth` 3," in page
