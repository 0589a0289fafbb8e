"""What a user's pyright makes of the installed package: right code is clean, and slips are not."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

from argusim.sim import Scenario
from argusim.sim.scenario.keys import AgentKeys, ScenarioKeys

ROOT = Path(__file__).parents[1]
PYTHON = re.compile(r"^```python(?: title=\"(.+?)\")?\n(.*?)^```$", re.M | re.S)
# Each line that ends in `# slip` must be an error, and no other line may be.
PROGRAM = """\
from argusim.agents import Strategy, View
from argusim.protocols import Protocol
from argusim.protocols.inquiry import WarrantInquiry
from argusim.sim import AgentKeys, Scenario, simulate

class Auction(Protocol):
    price = 0

agents = {"ann": {"beliefs": "a"}, "bob": {"beliefs": ["a -> b"], "never_say": ["c"]}}
scenario = Scenario(protocol="warrant-inquiry", topic="b", agents=agents, criterion="specificity")
Scenario(protocol=Auction, topic="vase", agents=agents, reserve=3)
Scenario(protocl=3, agents=7)  # slip
Scenario(protocol="inquiry", topic="b", agents=7)  # slip
Scenario(protocol="inquiry", topic="b", agents=agents, sead=1)  # slip
Scenario(protocol="inquiry", topic="b", agents=agents, seed="1")  # slip
Scenario(protocol=Auction, topic=3, agents=agents)  # slip
scenario.replace(seed=2, agents=scenario.agents | {"cy": {"beliefs": "c"}})
scenario.replace(sead=2)  # slip
scenario.judge().verdict
scenario.judge().verdikt  # slip
simulate(scenario).outcome.verdikt  # slip
right: AgentKeys = {"beliefs": "a", "say_last": ["a"]}
wrong: AgentKeys = {"belief": "a"}  # slip

def anywhere(view: View):
    view.state.moves[-1].act
    view.state.mooves  # slip
    view.state.price  # slip

def bidder(view: View[Auction]):
    anywhere(view)
    view.state.prise  # slip
    return view.move("bid", view.state.price + 1)

def inquirer(view: View[WarrantInquiry]):
    view.state.opened
    bidder(view)  # slip

strategy: Strategy = bidder
"""


def test_the_typed_keys_are_those_of_the_scenario_and_our_families():
    entries = distribution("argusim").entry_points.select(group="argusim.families")
    families = [entry.load() for entry in entries]
    settings = {key for family in families for key in family.protocol.Settings.model_fields}
    assert {*Scenario.model_fields, *settings} <= ScenarioKeys.__optional_keys__
    own = {key for family in families for key in family.profile.model_fields}
    assert own <= AgentKeys.__optional_keys__


def test_slips_are_type_errors_and_the_manuals_examples_are_not(tmp_path):
    """One run of pyright serves both, since most of its time goes on reading the package."""
    site, work = tmp_path / "site", tmp_path / "work"
    for package in ("agents", "protocols", "sim", "transport"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, site / "argusim" / package, ignore=ignore)
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        save_examples(page, work / page.relative_to(ROOT))
    (work / "slips.py").write_text(PROGRAM)
    (work / "pyrightconfig.json").write_text("{}")
    done = subprocess.run(
        [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable],
        cwd=work,
        env=os.environ | {"PYTHONPATH": str(site), "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"},
        capture_output=True,
    )
    assert done.stdout, done.stderr
    report, found = json.loads(done.stdout), defaultdict(str)
    for each in report["generalDiagnostics"]:
        if each["severity"] == "error":
            file = Path(each["file"]).relative_to(work.resolve()).as_posix()
            found[file, each["range"]["start"]["line"] + 1] += each["message"]
    assert report["summary"]["filesAnalyzed"] == len(list(work.rglob("*.py"))) > 1
    lines = enumerate(PROGRAM.splitlines(), 1)
    slips = {("slips.py", number) for number, line in lines if line.endswith("# slip")}
    assert not slips - found.keys()
    wrong = [
        f"{file}:{line}: {why}" for (file, line), why in found.items() if (file, line) not in slips
    ]
    assert not wrong, "\n".join(wrong)


def save_examples(page, folder):
    """A titled block is a file, and the rest are one program. Lines keep the page's numbers."""
    text, files = page.read_text("utf-8"), defaultdict(str)
    for block in PYTHON.finditer(text):
        name = block[1] or "page.py"
        gap = text.count("\n", 0, block.start(2)) - files[name].count("\n")
        files[name] += "\n" * gap + block[2]
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code, "utf-8")
