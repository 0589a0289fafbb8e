"""The public surface: what the reference lists, and what the manuals have shown."""

import pydoc
import re
import shutil
from importlib import import_module
from pathlib import Path

import griffe
import pytest
import yaml

ROOT = Path(__file__).parents[1]
MANUAL = "\n".join(p.read_text("utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
ENTRIES = {
    path: (yaml.safe_load(block) or {"options": {}})["options"].get("members")
    for path, block in re.findall(r"^::: (\S+)\n((?: .*\n)*)", MANUAL, re.M)
}
"""Each public name, with its public members if those are not all of them."""
MODULES = sorted({path.rpartition(".")[0] for path in ENTRIES})
SHOWN_BY_0_1_0 = {
    "agents": "BeliefBase Family Mind Profile",
    "agents.inquiry": "exhaustive",
    "agents.planning": "Critic",
    "agents.planning.generator": "planning_problem",
    "agents.parsons": "family",
    "agents.speech_acts": "AgentProgram BasicProtocol Tag",
    "protocols": "Dialogue Effect IllegalMove Model Outcome Protocol Turns",
    "protocols.logic.classical": "read_formula",
    "protocols.parsons": "A Game K know respond",
    "protocols.planning": "Case Fault",
    "protocols.turns": "CLASSES",
    "sim": "AgentFailed ArgusimError BadInput Experiment IllegalMove LimitReached Replay Scenario"
    " asimulate batch example replay simulate",
    "sim.analysis": "attack_graph diff metric_rows metrics moment move_rows states",
    "sim.conformance": "Nonconforming check_protocol",
    "sim.explorer": "dialogues explore",
    "sim.exports": "export",
    "sim.final_views": "final_views",
    "sim.paris": "paris_cases",
    "sim.statuses": "statuses",
    "sim.structure": "equivalent structure_of",
    "sim.views.player": "read_move",
    "sim.views.report": "report",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for package in ("agents", "protocols", "sim", "transport"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, folder / "argusim" / package, ignore=ignore)
    return griffe.load("argusim", search_paths=[folder], allow_inspection=False)


def defined(source, path):
    thing = source[path.removeprefix("argusim.")]
    return thing.final_target if thing.is_alias else thing


def surface(source):
    for path, members in ENTRIES.items():
        yield (thing := defined(source, path))
        # A TypedDict only gives types to keys that a model or a page describes.
        if thing.is_class and "TypedDict" not in map(str, thing.bases):
            every = [name for name in thing.members if not name.startswith("_")]
            yield from (thing[name] for name in (every if members is None else members))


def test_every_public_name_has_a_docstring_and_gives_only_public_types(source):
    things = list(surface(source))
    assert len(things) > len(ENTRIES)
    assert not [thing.path for thing in things if not thing.docstring]
    public, private = {thing.path for thing in things}, set()
    for thing in things:
        given = getattr(thing, "annotation", None)
        for name in given.iterate(flat=True) if isinstance(given, griffe.Expr) else ():
            if (path := getattr(name, "canonical_path", "")).startswith("argusim."):
                kind = defined(source, path)
                if kind.is_class and kind.path not in public:
                    private.add(f"{thing.path} gives {kind.path}")
    assert not private, "\n".join(sorted(private))


def test_what_the_manuals_show_is_public():
    shown = [(f"argusim.{path}", names) for path, names in SHOWN_BY_0_1_0.items()]
    shown += re.findall(r"^from (argusim\S*) import (.+)", MANUAL, re.M)
    shown += re.findall(r"`(argusim\.\w+[a-z_.]*)\.(\w+)[`(]", MANUAL)
    public = [pydoc.locate(path) for path in ENTRIES]
    for path, names in shown:
        for name in re.findall(r"\w+", names):
            if f"{path}.{name}" not in MODULES:
                thing = getattr(import_module(path), name)
                assert path in MODULES and any(thing is one for one in public), f"{path}.{name}"


@pytest.mark.parametrize("path", MODULES)
def test_help_lists_every_public_name(path):
    module = import_module(path)
    text = pydoc.render_doc(module, renderer=pydoc.plaintext)
    listed = re.findall(r"^    (?:class |async )?(\w+)(?:\(| =|$)", text, re.M)
    ours = {name for at, _, name in (entry.rpartition(".") for entry in ENTRIES) if at == path}
    assert module.__doc__ and ours <= set(module.__all__) <= set(listed)
