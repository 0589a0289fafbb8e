"""Each export, read back by a program that people use it with."""

import csv
import json
import os
import re
import subprocess
from html import unescape
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from helpers import inquiry
from pygarg.dung import apx_parser, dimacs_parser, solver
from xaif import AIF

from argusim.agents import Framework
from argusim.protocols import BadInput
from argusim.sim import example, replay, simulate
from argusim.sim.analysis import attack_graph
from argusim.sim.analysis.sources import PartialWarning
from argusim.sim.exports import FORMATS, draw, export
from argusim.sim.scenario.bundled import example_paths


@pytest.fixture(scope="module")
def everything(runs, society):
    return [*map(runs, example_paths()), society]


def test_csv(everything, awkward):
    for run in everything:
        table = pandas.read_csv(StringIO(export(run, "csv")))
        assert list(table["act"]) == [move.act for move in run.moves]
    rows = list(csv.DictReader(StringIO(export(awkward, "csv"))))
    for row, move in zip(rows, awkward.moves, strict=True):
        assert (row["speaker"].removeprefix("'"), row["content"]) == (
            move.speaker,
            str(move.content),
        )
        assert not any(cell.startswith("=") for cell in row.values())


@pytest.fixture(scope="module")
def mermaid(tab):
    """Gives the texts in the picture that Mermaid draws."""
    if not (script := os.environ.get("MERMAID_JS")):
        pytest.skip("MERMAID_JS does not name Mermaid's mermaid.min.js")
    tab.add_script_tag(path=script)
    draw = """async (source) => {
        document.body.innerHTML = (await mermaid.render("picture", source)).svg;
        return [...document.querySelectorAll("text")].map((text) => text.textContent);
    }"""
    return lambda run: tab.evaluate(draw, export(run, "mermaid"))


def test_mermaid(mermaid, everything, awkward):
    crowd = simulate(inquiry("a", "a", *[""] * 6))
    for run in (*everything, awkward, crowd):
        texts = [text.removesuffix(" (to all)") for text in mermaid(run)]
        said = {f"{m.number}. {m.act} {m.content}" for m in run.moves if m.content is not None}
        assert {*run.header.participants, *said} <= set(texts)


@pytest.fixture
def dot(installed):
    """Gives the lines of text in the picture that Graphviz draws, and its number of edges."""

    def draw(source):
        command = [installed("dot"), "-Tsvg"]
        done = subprocess.run(command, input=source.encode(), capture_output=True, check=True)
        svg = ElementTree.fromstring(done.stdout)
        edges = len(svg.findall(".//*[@class='edge']"))
        return [text.text for text in svg.findall(".//{*}text")], edges

    return draw


def test_dot(dot, everything, runs, awkward):
    for run in everything:
        assert dot(export(run, "dot"))[0]
        assert dot(export(run, "dot-moves"))[1] == sum(bool(move.target) for move in run.moves)
    texts, edges = dot(export(runs("warrant-inquiry"), "dot"))
    assert edges == 5 and {"defeated: b", "~d @1 (agent2)"} <= set(texts)
    assert dot(export(awkward, "dot"))[1] == 1
    drawn = "".join(dot(export(awkward, "dot-moves"))[0]).replace(" ", "")
    for move in awkward.moves:
        assert f"{move.speaker}:{move.act}{move.content}".replace(" ", "") in drawn


@pytest.fixture
def latex(installed, tmp_path):
    """Gives the text of the typeset tables, without white space. None may run off its page."""

    def typeset(*tables, fits=True, preamble=""):
        start = (
            rf"\documentclass{{article}}\usepackage{{longtable,tikz}}{preamble}\begin{{document}}"
        )
        (tmp_path / "t.tex").write_text("\n".join([start, *tables, r"\end{document}"]), "utf-8")
        for command in (
            [installed("pdflatex"), "-halt-on-error", "-interaction=batchmode", "t.tex"],
            [installed("pdftotext"), "-raw", "t.pdf"],
        ):
            subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
        log = (tmp_path / "t.log").read_text("latin-1")
        spills = re.findall(r"Overfull \\.box \((\d+)", log)
        assert not fits or all(int(points) < 10 for points in spills), log
        return "".join((tmp_path / "t.txt").read_text("utf-8").split())

    return typeset


def test_a_framework_is_drawn_with_its_names_as_text(dot, latex):
    names = ['<b>&amp; "50%" \\N {x} #1', "a long name " * 6, "bell\a", ""]
    graph = Framework(names, [names[:2], names[2:3] * 2])
    shown = "".join([*names[:2], r"bell\x07"]).replace(" ", "")
    svg = ElementTree.fromstring(draw(graph, "svg"))
    lines = [text.text for text in svg.findall("{*}g/{*}text")]
    assert "".join(lines).replace(" ", "") == shown and max(map(len, lines)) <= 20
    texts, edges = dot(draw(graph, "dot"))
    assert edges == 2 and re.sub("[ ✓✗?]", "", "".join(texts)) == shown
    wide = Framework(range(60), [(n, 0) for n in range(60)])
    deep = Framework(range(60), [(n, n + 1) for n in range(59)])
    typeset = latex(*(draw(one, "tikz") + "\n" for one in (graph, wide, deep, Framework())))
    assert '"50%"' in typeset and "alongname" * 6 in typeset
    with pytest.raises(BadInput, match="too large for TeX"):
        draw(Framework(range(300), [(n, 0) for n in range(300)]), "tikz")


def test_latex(latex, everything):
    long = simulate(inquiry("g", "; ".join(f"x{n} -> g" for n in range(30)), ""))
    text = latex(*(export(run, "latex") for run in (*everything, long)))
    assert "⟨surgeon,open,dialogue(ai,preg→¬mam)⟩QS11={preg,¬mam}" in text
    assert "12⟨patient,assert,⟨{(preg,2)},preg⟩⟩(preg,2)" in text
    assert "x29→g" in text
    assert "⟨dealer,assert,{(signed,1),(signed→genuine,3)}⟩" in text
    assert "⟨john,answer,{(¬fog,1)}⟩" in text


@pytest.mark.parametrize("preamble", [r"\usepackage[ngerman]{babel}", r"\usepackage{ngerman}"])
def test_quotes_in_a_german_document(latex, installed, preamble):
    needed = [installed("kpsewhich"), "ngerman.ldf", "ngerman.sty"]
    if subprocess.run(needed, capture_output=True, check=False).returncode:
        pytest.skip("LaTeX has no German")
    run = simulate(inquiry('p("Anna")', 'q(X, "s s") -> p(X)', 'q("Anna", "s s")'))
    for form in ("latex", "tikz"):
        assert 'q("Anna","ss")' in latex(export(run, form), preamble=preamble)


def test_a_table_breaks_across_pages_by_its_height(latex, runs):
    assert "longtable" in export(runs("paris"), "latex")
    assert "longtable" not in export(runs("mammogram"), "latex")
    chain = "; ".join(["p0", *(f"p{n} -> p{n + 1}" for n in range(120))])
    run = simulate(inquiry("p120", chain, "", protocol="persuasion"))
    assert "(p99→p100,1)" in latex(export(run, "latex"), export(run, "tikz"))


def test_tikz(latex, everything, runs, awkward):
    text = latex(*(export(run, "tikz") for run in everything))
    assert "U⟨{(preg,2),(preg→¬mam,1)},¬mam⟩properdefeater" in text
    assert "rejected¬atScene" in text
    tree = export(runs("warrant-inquiry"), "tikz")
    assert (tree.count(r"\draw"), tree.count("dashed")) == (5, 3)
    odd = export(awkward, "tikz").encode("ascii", "ignore").decode()
    assert '"</script>[bold]' in latex(odd)


def test_a_summary_as_latex(latex, cli):
    command = "batch", "attitudes", "--repetitions=2", "--workers=1", "--latex=table.tex"
    rows = json.loads(cli(*command, "--json")[1])["summary"]
    text = latex(Path("table.tex").read_text("utf-8"))
    for row in (row for row in rows if row["measure"] == "moves"):
        figures = f"{row['mean']:.2f}[{row['low']:.2f},{row['high']:.2f}]"
        assert figures.replace("-", "−") in text
    assert "Wilson" in text and "exists" in cli(*command)[2]


def test_latex_keeps_text(latex, awkward):
    table = export(awkward, "latex")
    assert "Ζωή 医者" in table
    # Other scripts need a font of the author's choosing.
    text = latex(table.encode("ascii", "ignore").decode(), fits=False)
    assert "</script><imgsrc=xonerror=alert(1)>" in text
    assert '=1+1[bold]"q"\\N;#35;5%$x$&amp;' in text


def test_xaif(everything, awkward, runs):
    for run in (*everything, awkward):
        data = json.loads(export(run, "xaif"))
        reader, nodes = AIF(data), {node["nodeID"]: node for node in data["AIF"]["nodes"]}
        assert reader.is_valid_json_aif() and reader.is_json_aif_dialog()
        people = {(p["firstname"], p["surname"]): p for p in data["AIF"]["participants"]}
        locutions = {id: node["text"] for id, node in nodes.items() if node["type"] == "L"}
        assert len(locutions) >= len(run.moves) and len(people) == len(run.header.participants)
        for id, said in locutions.items():
            # OVA takes the first two words before the first colon for the speaker's names.
            person = people[tuple(said.partition(":")[0].split(" ")[:2])]
            assert reader.get_speaker(id)[1] == person["participantID"] > 0
        for edge in data["AIF"]["edges"]:
            # AIF joins information only through scheme nodes.
            assert {nodes[edge["fromID"]]["type"], nodes[edge["toID"]]["type"]} - {"I", "L"}
    assert "<img" not in data["text"] and "</script><img" in unescape(data["text"])
    table = AIF(json.loads(export(runs("mammogram"), "xaif"))).get_csv("argument-relation")
    found = set(
        table[["proposition1_text", "relation", "proposition2_text"]].itertuples(False, None)
    )
    assert {("~mam", "Default Conflict", "mam"), ("pain", "Default Inference", "mam")} <= found


def xaif_links(run):
    """Each node that joins others, as its sources, itself and its target."""
    data = json.loads(export(run, "xaif"))["AIF"]
    nodes = {node["nodeID"]: (node["type"], node["text"], node["nodeID"]) for node in data["nodes"]}
    links = {node: [[], node, None] for node in nodes.values() if node[0] not in ("I", "L")}
    for edge in data["edges"]:
        start, end = nodes[edge["fromID"]], nodes[edge["toID"]]
        if start in links and end[0] != "YA":
            links[start][2] = end
        else:
            links[end][0].append(start)
    return list(links.values())


def test_xaif_anchors_every_inference_and_conflict(everything, awkward):
    script = [{"speaker": "a1", "act": "argue", "content": "<{a; a -> b}, b>"}]
    keys = {"replies": {"argue": ["argue"]}, "content": {"argue": "argument"}, "script": script}
    unprompted = simulate(inquiry("b", "a; a -> b", "", protocol="custom", **keys))
    seen = set()
    for run in (*everything, awkward, unprompted):
        links = xaif_links(run)
        anchors = {(start[0][0], node[1], end) for start, node, end in links if node[0] == "YA"}
        for _, node, _ in links:
            if force := {"RA": "Arguing", "CA": "Disagreeing"}.get(node[0]):
                assert ("TA", force, node) in anchors
        related = {n for start, node, end in links if node[0] == "CA" for n in (*start, end)}
        assert related <= {end for _, _, end in anchors}
        seen |= {(start, force, end[0]) for start, force, end in anchors}
    assert {shape for shape in seen if shape[1] == "Arguing"} == {("TA", "Arguing", "RA")}
    assert {("TA", "Agreeing", "I"), ("L", "Asserting", "I"), ("TA", "Disagreeing", "CA")} < seen


@pytest.mark.parametrize(
    ("name", "grounds", "claim"),
    [
        ("painting", {"signed", "signed -> genuine"}, "genuine"),
        ("care-team", {"away(ben)", "free(ana)"}, "reassign(visit, ana)"),
    ],
)
def test_xaif_joins_each_ground_to_its_claim(runs, name, grounds, claim):
    links = xaif_links(runs(name))
    premises = [{s[1] for s in start} for start, n, end in links if (n[0], end[1]) == ("RA", claim)]
    assert any(grounds <= found for found in premises)
    assert not [end for _, _, end in links if end[1].startswith("{")]


@pytest.fixture
def framework(tmp_path):
    """Gives the arguments and attacks that a solver reads, which are the same in both formats."""

    def read(run):
        for kind in ("af", "apx"):
            (tmp_path / kind).write_text(export(run, kind), "utf-8")
        arguments, attacks = dimacs_parser.parse(tmp_path / "af")
        named = [f"a{a}" for a in arguments], [[f"a{a}", f"a{b}"] for a, b in attacks]
        assert apx_parser.parse(tmp_path / "apx") == named
        assert {end for attack in attacks for end in attack} <= set(arguments)
        return arguments, attacks

    return read


def test_frameworks(framework, everything, runs, awkward, society):
    assert sum(len(framework(run)[1]) for run in everything) > 10
    assert framework(awkward) == (["1", "2"], [["1", "2"], ["2", "1"]])
    assert framework(society) == (["1", "2", "3"], [["2", "3"], ["3", "2"]])
    run = runs("warrant-inquiry")
    undefeated = [str(n) for n, row in enumerate(run.state.forest()[0], 1) if row.mark == "U"]
    assert sorted(solver.compute_grounded_extension(*framework(run))) == undefeated


@pytest.fixture(params=["PARTIAL", "UNCHECKED"])
def lacking(request, tmp_path):
    """A run that is less than it looks, and the mark that it must carry."""
    if request.param == "PARTIAL":
        return simulate(example("mammogram").replace(limits={"moves": 8})), request.param
    simulate(inquiry("a", "a", "~a", criterion=lambda one, other: False), log=tmp_path / "log")
    return replay(tmp_path / "log"), request.param


@pytest.mark.parametrize("kind", FORMATS)
def test_only_what_falls_short_is_marked(lacking, runs, kind):
    run, mark = lacking
    with pytest.warns(PartialWarning) as warned:
        assert (mark in export(run, kind)) == (kind != "apx")
    assert len(warned) == 1 and mark not in export(runs("mammogram"), kind)


@pytest.mark.filterwarnings("ignore::argusim.sim.analysis.sources.PartialWarning")
class TestReadersTakeTheMark:
    def test_data(self, lacking, framework):
        run, mark = lacking
        assert pandas.read_csv(StringIO(export(run, "csv")))["caveat"].str.contains(mark).all()
        data = json.loads(export(run, "xaif"))
        assert AIF(data).is_valid_json_aif() and data["text"].startswith(mark)
        assert framework(run)[0]

    def test_mermaid(self, lacking, mermaid):
        assert lacking[1] in "".join(mermaid(lacking[0]))

    def test_dot(self, lacking, dot):
        assert "".join(dot(export(lacking[0], "dot"))[0]).count(lacking[1]) == 1

    def test_latex(self, lacking, latex):
        assert latex(export(lacking[0], "latex")).startswith(lacking[1])
        assert latex(export(lacking[0], "tikz")).startswith(lacking[1])


def test_the_attack_graph_warns_and_keeps_the_logic_of_an_unchecked_log(lacking):
    with pytest.warns(PartialWarning):
        attacks = attack_graph(lacking[0]).attacks
    assert attacks == ([] if lacking[1] == "PARTIAL" else [(0, 1), (1, 0)])


def test_latex_leaves_free_text_alone():
    script = [{"speaker": "a1", "act": "say", "content": "~5 fish & chips @6"}]
    keys = {"replies": {"say": ["say"]}, "commits": ["say"], "script": script}
    table = export(simulate(inquiry("lunch", {}, {}, protocol="custom", **keys)), "latex")
    assert table.count(r"\textasciitilde{}5 fish \& chips @6") == 2


@pytest.mark.parametrize("kind", FORMATS)
def test_the_command(cli, runs, kind):
    cli("run", "mammogram", "--log", "run.jsonl")
    text = export(runs("mammogram"), kind)
    assert cli("export", "run.jsonl", "--to", kind.upper()) == (0, text, "")
    assert cli("export", "run.jsonl", "--to", kind, "-o", "out")[0] == 0
    assert Path("out").read_text("utf-8") == text
    status, _, error = cli("export", "run.jsonl", "--to", kind, "-o", "out")
    assert status == 2 and "--overwrite" in error


def test_one_dialogue_of_a_society(cli, society_scenario):
    run = simulate(society_scenario, log="run.jsonl")
    shown = cli("export", "run.jsonl", "--to", "csv", "--dialogue", "first")[1]
    assert shown == export(run.dialogues["first"], "csv")
    assert "did you mean `first`" in cli("export", "run.jsonl", "--to=af", "--dialogue=frist")[2]
    assert "did you mean `mermaid`" in cli("export", "run.jsonl", "--to=mermad")[2]
