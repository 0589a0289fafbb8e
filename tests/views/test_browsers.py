"""Printing, Back and narrow screens, in Chromium and in Firefox."""

import json
import re
import subprocess

import pytest
from firefox import firefox

from argusim.sim import Scenario, simulate
from argusim.sim.views.report import report

LOAN = "approve_mortgage_application"
GOOD = [
    "applicant_has_stable_employment",
    "applicant_has_sufficient_deposit",
    "credit_history_is_clean",
]
BAD = ["property_is_in_flood_zone", "insurer_has_refused_cover"]


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def window(request, installed, tmp_path_factory):
    if request.param == "chromium":
        yield request.getfixturevalue("tab")
    else:
        with firefox(installed("firefox-esr"), tmp_path_factory.mktemp("profile")) as tab:
            yield tab


@pytest.fixture
def show(window, tmp_path):
    def show(run, at="", width=1280):
        (path := tmp_path / "run.html").write_text(report(run), "utf-8")
        window.set_viewport_size({"width": width, "height": 800})
        # The last page may yet rewrite its address, which Firefox can take for the end of a `goto`.
        window.goto("about:blank")
        window.goto(f"{path.as_uri()}#{at}")
        return window

    return show


def wait(page, condition):
    assert page.evaluate(
        f"""new Promise((done) => {{
            setInterval(() => ({condition}) && done(true), 10);
            setTimeout(() => done(false), 15000);
        }})"""
    ), condition


def text(selector):
    return f"document.querySelector({json.dumps(selector)}).innerText"


def out_of_sight(page, selector):
    """The text of whatever is cut by the window's side or by a box that holds it."""
    return page.evaluate(
        f"""[...document.querySelectorAll({json.dumps(selector)})].filter((node) => {{
            const own = node.getBoundingClientRect();
            const box = node.closest(".wide, .move, section").getBoundingClientRect();
            return own.right > Math.min(box.right, innerWidth) + 1 || own.bottom > box.bottom + 1
                || node.scrollHeight > node.clientHeight + 1;
        }}).map((node) => node.textContent)"""
    )


def test_printing(show, runs, installed, tmp_path):
    run = runs("alibi")
    page = show(run)
    page.click("#theme")
    page.click("#fold-all")
    (tmp_path / "run.pdf").write_bytes(page.pdf())
    page.evaluate("localStorage.clear()")

    def read(program, *options):
        return subprocess.check_output([installed(program), *options], cwd=tmp_path)

    printed = read("pdftotext", "-layout", "run.pdf", "-").decode()
    for move in run.moves:
        assert re.search(rf"\b{move.number}\s+{move.speaker}\s+{move.act}", printed)
    assert re.search(r"paid @1\s+from\s+prosecutor", printed)
    assert not re.search("Present|Light / dark|old all|step ·|»", printed)
    # The root of the tree and its last leaf are on one sheet.
    sheets = [sheet for sheet in printed.split("\f") if "its whole support" in sheet]
    assert len(sheets) == 1 and "prosecutor's claim" in sheets[0]
    grey = read("pdftoppm", "-gray", "-r", "90", "-l", "1", "run.pdf")[20:]
    assert sum(shade < 90 for shade in grey) > 2000 and grey.count(255) > 0.8 * len(grey)
    wait(page, "document.querySelectorAll('.move').length === 1")


def test_back_undoes_a_switch_of_dialogue(show, runs):
    page = show(runs("care-home"))
    page.click("#found a")
    wait(page, f"{text('#society b')} === 'ward'")
    page.click("#society a:last-child")
    wait(page, f"{text('#society b')} === 'outing'")
    page.keyboard.press("ArrowLeft")
    wait(page, "location.hash === '#dialogue=outing&move=6'")
    page.go_back()
    wait(page, f"{text('#society b')} === 'ward' && {text('#place')} === '9 / 9'")
    page.go_back()
    wait(page, "document.querySelector('#overview').checkVisibility()")


def test_the_search_and_the_scroll_survive_back_and_a_reload(show, village):
    run, _ = village
    own = [name for name, part in run.dialogues.items() if "villager1" in part.header.participants]
    page = show(run, "search=villager1", width=390)
    page.evaluate("document.querySelector('#found tr:nth-child(3) a').scrollIntoView()")
    restored = f"Math.abs(scrollY - {page.evaluate('scrollY')}) < 2 && search.value === 'villager1'"
    page.evaluate("document.querySelector('#found tr:nth-child(3) a').click()")
    wait(page, f"{text('#society .hint')} === '3 of {len(own)}'")
    page.click("#society a:last-child")
    wait(page, f"{text('#society b')} === '{own[3]}'")
    page.go_back()
    wait(page, f"{text('#society b')} === '{own[2]}'")
    page.go_back()
    wait(page, restored)
    page.reload()
    wait(page, restored)


def test_on_a_phone_a_link_opens_at_its_move(show, runs):
    page = show(runs("alibi"), "move=9", width=390)
    box = "document.querySelector({!r}).getBoundingClientRect()".format
    assert 0 < page.evaluate(f"{box('[aria-current]')}.bottom") < 400
    assert page.evaluate(f"Math.min({box('button.fold')}.width, {box('button.fold')}.height)") > 32


@pytest.mark.parametrize(
    ("name", "width"), [("warrant-inquiry", 390), ("paris", 390), ("alibi", 390), ("paris", 1280)]
)
def test_nothing_is_off_the_edge(show, runs, name, width):
    page = show(runs(name), width=width)
    assert page.evaluate("document.querySelectorAll('.node').length") > 5
    assert not out_of_sight(page, ".node, td, th, .move .said")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("width", [390, 1280])
def test_long_names_are_shown_whole(show, width):
    rules = [f"{' & '.join(GOOD)} -> {LOAN} @3", f"{' & '.join(BAD)} -> ~{LOAN}"]
    agents = {"lender": {"beliefs": rules}, "broker": {"beliefs": GOOD + BAD}}
    run = simulate(Scenario(protocol="warrant-inquiry", topic=LOAN, agents=agents))
    page = show(run, width=width)
    assert not out_of_sight(page, ".node, .move .said")
    row = page.evaluate(text("[data-move='9']"))
    assert str(run.moves[8].content) in row and "◆" in row


def test_a_link_keeps_the_focus_and_the_theme_lasts(show, runs):
    page = show(runs("mammogram"))
    page.evaluate("document.querySelector('[data-move=\"3\"] > a').focus()")
    page.keyboard.press("Enter")
    wait(page, f"{text('#place')} === '3 / 17' && document.activeElement.hash === '#move=3'")
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.click("#theme")
    page.reload()
    assert page.evaluate(colour) != light
    page.evaluate("localStorage.clear()")
