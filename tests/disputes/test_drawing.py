"""The drawing of an attack graph."""

from itertools import combinations
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from dung_oracle import random_graph

from argusim.agents import Framework
from argusim.protocols.logic.abstract.drawing import Drawing, Vertex


def labels_in(svg):
    nodes = ElementTree.fromstring(svg).findall(".//*[@data-node]")
    return {node.find("{*}title").text: node.get("class") for node in nodes}


def covers(box, point):
    point -= box.corner
    return 0 < point.real < box.width and 0 < point.imag < box.height


def test_nothing_overlaps_a_node_or_leaves_the_picture():
    for seed in range(60):
        rng = Random(seed)
        names, attacks = random_graph(rng, 10)
        nodes = [Vertex(f"{name} " * rng.choice([1, 9, 40]), "in") for name in names]
        drawing = Drawing(nodes, [tuple(map(names.index, attack)) for attack in attacks])
        assert len(drawing.curves) == len(attacks)
        for one, other in combinations(drawing.boxes, 2):
            way = other.corner - one.corner
            assert not (
                -other.width < way.real < one.width and -other.height < way.imag < one.height
            )
        points = [corner for box in drawing.boxes for corner in box.outline(0)]
        for a, b, c, d in drawing.curves.values():
            for t in (0.1, 0.3, 0.5, 0.7, 0.9):
                s = 1 - t
                points.append(s**3 * a + 3 * s * t * (s * b + t * c) + t**3 * d)
        for point in points:
            assert 0 < point.real < drawing.width and 0 < point.imag < drawing.height
            assert not any(covers(box, point) for box in drawing.boxes)


def test_a_page_can_find_each_node_and_attack():
    svg = Drawing([Vertex("a", "out", "<ann>"), Vertex("a", "in")], [(1, 0)], [(0, 1)]).svg()
    picture = ElementTree.fromstring(svg)
    assert picture.find("*[@data-node='0']/*[@class='caption']").text == "<ann>"
    assert picture.find("*[@data-attacker='0'][@data-target='1']").get("class") == "unspoken"
    assert picture.find("*[@data-attacker='1'][@data-target='0']").get("class") is None
    looks = picture.findall("*[@data-node='1']/*[@data-label]")
    assert [look.get("data-label") for look in looks if not look.get("display")] == ["in"]


def test_a_notebook_draws_a_small_framework_and_lists_a_large_one():
    graph = Framework(["<b>&", "x", "y"], [("<b>&", "x"), ("y", "y")])
    assert labels_in(graph._repr_html_()) == {"<b>&": "in", "x": "out", "y": "undecided"}
    assert "<b>" not in graph.credulous("<b>&", "preferred")._repr_html_()
    assert "700 rows left out" in Framework(range(1000))._repr_html_()


def test_the_command_labels_by_a_semantics_or_a_set(cli):
    Path("a.tgf").write_text('a\n"b, c"\nd\n#\na "b, c"\n"b, c" a\nd d')

    def export(*words):
        return cli("export", "a.tgf", "--to", "svg", *words)

    assert set(labels_in(export()[1]).values()) == {"undecided"}
    assert labels_in(export("--extension", '"b, c"')[1])["a"] == "out"
    _, svg, note = export("--semantics", "preferred")
    assert sorted(labels_in(svg).values()) == ["in", "out", "undecided"] and "several" in note
    assert "no stable extension" in export("--semantics", "stable")[2]
    assert "`d` attacks `d`" in export("--extension", "a, d")[2]
    assert "export a log as apx first" in cli("export", "run.jsonl", "--to", "svg")[2]
    assert "no format for a framework" in cli("export", "a.tgf", "--to", "csv")[2]
