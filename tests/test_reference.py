"""The public surface: what the reference lists, and what the manuals have shown."""

import pydoc
import re
import shutil
from importlib import import_module
from pathlib import Path

import griffe
import pytest

ROOT = Path(__file__).parents[1]
MANUAL = "\n".join(p.read_text("utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
PUBLIC = re.findall(r"^::: (\S+)", MANUAL, re.M)
SHOWN_BY_0_1_0 = {
    "agents": "BeliefBase Family Mind Profile",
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


def undocumented(thing):
    """It and its members, if they have no docstring. An override has that of its base."""
    if not thing.docstring:
        yield thing.path
    # A TypedDict only gives types to keys that a model or a page describes.
    if thing.is_class and "TypedDict" not in map(str, thing.bases):
        for name, member in thing.all_members.items():
            namesakes = (cls.members.get(name) for cls in (thing, *thing.mro()))
            ours = not name.startswith(("_", "model_"))  # pydantic documents its own.
            if ours and not any(m is not None and m.docstring for m in namesakes):
                yield member.canonical_path


def test_every_public_name_method_and_field_has_a_docstring(source):
    missing = set()
    for path in PUBLIC:
        module = source[path.removeprefix("argusim.")]
        assert module.exports, f"{path} has no __all__"
        for thing in (module, *(module[name] for name in module.exports)):
            missing.update(undocumented(thing.final_target if thing.is_alias else thing))
    assert PUBLIC and not missing, "\n".join(sorted(missing))


def test_what_the_manuals_show_is_public():
    shown = [(f"argusim.{path}", names) for path, names in SHOWN_BY_0_1_0.items()]
    shown += re.findall(r"^from (argusim\S*) import (.+)", MANUAL, re.M)
    shown += re.findall(r"`(argusim\.\w+[a-z_.]*)\.(\w+)[`(]", MANUAL)
    for path, names in shown:
        for name in re.findall(r"\w+", names):
            if f"{path}.{name}" not in PUBLIC:
                assert path in PUBLIC and name in import_module(path).__all__, f"{path}.{name}"


@pytest.mark.parametrize("path", PUBLIC)
def test_help_lists_every_public_name(path):
    module = import_module(path)
    text = pydoc.render_doc(module, renderer=pydoc.plaintext)
    listed = re.findall(r"^    (?:class |async )?(\w+)(?:\(| =|$)", text, re.M)
    assert not set(module.__all__) - set(listed)
