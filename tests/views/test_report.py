"""The report, in a real browser."""

from collections import Counter
from pathlib import Path

import pytest
from helpers import inquiry
from readers import page_data

from argusim.protocols import Effect, Outcome, Protocol
from argusim.sim import BadInput, Limits, PartialWarning, Scenario, example, explain, simulate
from argusim.sim.analysis.course import verdict_changes
from argusim.sim.analysis.nesting import nests
from argusim.sim.runtime.provenance import check_provenance, relived
from argusim.sim.views.report import report


@pytest.fixture
def show(tab, tmp_path):
    """Opens a report. The test fails if the page has an error or asks for anything but itself."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(source, scenario=None, at=""):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_text(report(source, scenario), "utf-8")
        tab.goto(f"{path.as_uri()}#{at}")
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_every_example_can_be_stepped_through(show, runs, name):
    run = runs(name)
    page = show(run, example(name))
    for title, part in (run.dialogues or {"": run}).items():
        if title:
            page.evaluate("(name) => { location.hash = `dialogue=${name}` }", title)
            page.wait_for_selector(f"#society b:text-is('{title}')")
        for line in explain(part).replace("`", "").splitlines():
            assert line in page.text_content("#verdict")
        stores = page.evaluate(
            """(moves) => Array.from({ length: moves + 1 }, (_, at) => {
                const slider = document.getElementById("slider");
                slider.value = at;
                slider.dispatchEvent(new Event("input"));
                return [...document.querySelectorAll(".kept code, .gained code")].map(
                    (item) => item.textContent);
            })""",
            len(part.moves),
        )
        for number, shown in enumerate(stores):
            held = part.state_after(number).commitments.values()
            assert sorted(shown) == sorted(item for store in held for item in store)


def test_stepping_shows_what_each_move_changed(show, runs):
    page = show(runs("mammogram"), at="move=12")
    assert texts(page, ".gained code") == ["preg @2"]
    assert texts(page, ".node .mark") == ["✓ undefeated"]
    page.keyboard.press("ArrowRight")
    assert texts(page, ".node .mark") == ["✗ defeatedwas undefeated", "✓ undefeatednew"]
    assert "because she is pregnant" in page.inner_text("#now")
    page.wait_for_url("**#move=13")
    page.keyboard.press("[")
    assert page.inner_text("#place") == "7 / 17"
    page.click("[data-move='3'] > a")
    page.wait_for_selector("[data-move='3'][aria-current]")


def test_a_retraction_is_marked_and_plans_are_compared(show, runs):
    first = next(move for move in runs("paris").moves if move.act == "retract")
    page = show(runs("paris"), at=f"move={first.number}")
    assert "do PL1" in texts(page, ".lost code")
    assert "PL1" in page.inner_text("#tables") and "PL2" not in page.inner_text("#tables")
    page.keyboard.press("End")
    assert texts(page, ".chosen td")[::3] == ["PL6", "accepted✓ selected PL6"]
    assert "action-valid" not in page.inner_text("main")
    rests_on = texts(page, "#verdict details:first-of-type code")
    assert "PL6" in rests_on[0] and "night-coach is-invalid @1" in rests_on
    assert not any("PL1" in belief for belief in rests_on)


@pytest.mark.parametrize(
    ("name", "terms"),
    [("mammogram", {"open", "close", "proper defeater", "@", "~"}), ("alibi", {"K", "A", "@"})],
)
def test_the_terms_are_explained(show, runs, name, terms):
    page = show(runs(name))
    assert terms <= set(texts(page, "#legend dt")) and "lower" in page.inner_text("#legend")


def test_an_argument_shows_who_contributed_its_support(show, runs):
    page = show(runs("mammogram"))
    page.click(".node.stands")
    assert texts(page, "#argument td code") == ["preg @2", "preg -> ~mam @1"]
    assert texts(page, "#argument .agent") == ["patient", "surgeon"]
    page.click("#argument >> text=move 12")
    page.wait_for_selector("[data-move='12'][aria-current]")


def test_folding(show, runs):
    page = show(runs("mammogram"))
    page.click("#fold-3")
    assert texts(page, ".move > a")[:4] == ["1", "2", "3", "10"]
    page.fill("#slider", "5")
    assert len(texts(page, ".move")) == 17
    page.click("#fold-all")
    assert texts(page, ".move > a") == ["1", "2", "3", "10", "11", "16", "17"]
    assert texts(page, "[data-move='11'] .turn") == ["◆ defeated"]


@pytest.mark.parametrize("name", ["painting", "alibi", "old-oak"])
def test_sibling_dialogues_fold_apart(runs, name):
    nested = runs(name).outcome.details["sub_dialogues"][1:]
    assert list(nests(runs(name).moves)) == [dialogue["first"] for dialogue in nested]


def test_siblings_fold_apart_though_they_begin_with_different_acts():
    hands = "b @2; c @2; b & c -> a @2", "~c @3; d @1; d -> ~c"
    run = simulate(inquiry("a", *hands, protocol="nested-persuasion"))
    nested = run.outcome.details["sub_dialogues"][1:]
    assert [(d["protocol"], d["level"]) for d in nested[2:4]] == [("A", 3), ("K", 3)]
    assert list(nests(run.moves)) == [dialogue["first"] for dialogue in nested]


def test_presenting_gives_nothing_away(show, runs):
    page = show(runs("mammogram"))
    page.click("#present")
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    seen = page.inner_text("body")
    assert "preg" not in seen and "survives" not in seen and len(texts(page, ".move")) == 7
    assert not any(hint in seen for hint in ("◆", "warranted", "Were it", "proper defeater"))
    page.wait_for_url("**#move=7&present=1")
    page.reload()
    assert page.inner_text("body") == seen
    page.keyboard.press("End")
    assert "defeated" in page.inner_text("#verdict")


def test_presenting_a_teachers_page_follows_the_new_node(show, runs):
    page = show(runs("paris"), example("paris"), at="move=25&present=1")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    box, now = page.locator(".node:has(.new)").bounding_box(), page.locator("#now").bounding_box()
    assert now["y"] >= 0 and now["y"] + now["height"] <= box["y"] <= 900 - box["height"]
    assert not texts(page, ".chosen")
    page = show(runs("mammogram"), example("mammogram"), at="move=16&present=1")
    assert not texts(page, ".judged")
    page.keyboard.press("End")
    assert len(texts(page, ".judged")) == 3


def test_a_plain_address_names_no_move(show, runs):
    page = show(runs("mammogram"), at="present=0")
    assert page.inner_text("#place") == "17 / 17"
    page.keyboard.press("ArrowLeft")
    page.wait_for_url("**#move=16")
    page.keyboard.press("End")
    page.wait_for_function("() => !location.hash")
    page.evaluate("location.hash += '&present=1'")
    page.wait_for_selector("#place:text-is('0 / 17')")


def test_light_and_dark(show, runs):
    page = show(runs("mammogram"))
    colour = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != light
    page.click("#theme")
    assert page.evaluate(colour) == light
    page.emulate_media(color_scheme="light")
    page.evaluate("localStorage.clear()")


def test_private_beliefs_come_only_with_the_scenario(show):
    scenario = inquiry("g", "a -> g; secret; a", "a", glossary={"secret": "hush"})
    run = simulate(scenario)
    assert "secret" not in report(run).partition('id="data"')[2].partition("</script>")[0]
    assert "holds private" not in report(run) and "hush" not in report(run)
    page = show(run, scenario)
    assert "holds private beliefs" in page.inner_text("#warning")
    assert sorted(texts(page, ".spoken .belief")) == [
        "a -> g @1spoken in move 3",
        "a @1said by another in move 3",
        "a @1spoken in move 3",
    ]
    assert texts(page, ".withheld > *") == ["Withheld: 1 of 3", "secret @1hush"]
    assert texts(page, ".judged b") == ["warranted g", "no-argument", "warranted g"]
    with pytest.raises(BadInput, match="not of this scenario"):
        report(run, example("mammogram"))


def test_a_premise_that_was_stated_is_not_withheld(show, runs):
    page = show(runs("deposit"), example("deposit"))
    assert texts(page, "#private h4") == ["Nothing was withheld."] * 2
    assert {
        "stain @1the carpet is stainedspoken without its level in move 6",
        "moved_out @1the tenant left on timesaid by another in move 3",
    } <= set(texts(page, ".spoken .belief"))
    assert (
        page.locator("#private").bounding_box()["y"] < page.locator("#verdict").bounding_box()["y"]
    )


def test_a_list_stays_open_from_move_to_move(show):
    scenario = inquiry("g", "; ".join(["g", *(f"s{n}" for n in range(50))]), "")
    page = show(simulate(scenario), scenario)
    page.click(".withheld >> text=10 more")
    page.click("#verdict summary")
    page.keyboard.press("ArrowLeft")
    assert len(texts(page, ".withheld .belief")) == 50 and texts(page, "details[open]")


def test_users_text_stays_text(show, awkward, awkward_scenario):
    page = show(awkward, awkward_scenario)
    assert page.title() == page.inner_text("h1") == awkward.header.title
    assert texts(page, ".move .agent") == [move.speaker for move in awkward.moves]
    assert texts(page, ".move code") == [str(move.content) for move in awkward.moves]
    assert len(texts(page, ".node")) == 2
    assert not texts(page, "img")


def test_a_society(show, society, society_scenario):
    page = show(society, society_scenario, at="dialogue=second+%26+last&move=2")
    assert texts(page, "#private h3") == ["ann", "cy"]
    page.click("text=Previous")
    page.wait_for_selector("#verdict >> text=warranted b")


def test_an_overview_reaches_any_of_many_dialogues(show):
    talks = {f"talk {n}": {"topic": "ab"[n % 3 == 0]} for n in range(150)}
    agents = {"ann": {"beliefs": "a"}, "bob": {}}
    page = show(simulate(Scenario(protocol="warrant-inquiry", agents=agents, dialogues=talks)))
    assert texts(page, "#tally button") == ["100 warranted", "50 no-argument"]
    assert len(texts(page, "#found tbody tr")) == 100
    page.click("#tally >> text=no-argument")
    page.fill("#search", "14")
    assert texts(page, "#found td:first-child a") == [
        "talk 114",
        "talk 141",
        "talk 144",
        "talk 147",
    ]
    page.click("text=talk 147")
    page.wait_for_selector("#verdict >> text=no-argument")
    page.go_back()
    page.click("#present")
    assert "no-argument" not in page.inner_text("body")


class Vote(Protocol):
    replies = {"vote": ("vote",)}  # noqa: RUF012

    def apply(self, move):
        return Effect([move.content])

    def outcome(self):
        return Outcome("counted", "The votes are in.", details={"tally": [{"for": 2}]})


def test_a_users_protocol_from_its_log_alone(show, tmp_path):
    script = [
        {"speaker": "a1", "act": "vote", "content": "aye"},
        {"speaker": "a2", "act": "vote", "content": "aye", "target": 1},
    ]
    scenario = inquiry("x", "", "", protocol=Vote, script=script)
    simulate(scenario, log=tmp_path / "run.jsonl")
    with pytest.warns(PartialWarning):
        page = show(tmp_path / "run.jsonl")
    assert "Only the turn rules" in page.inner_text("#unchecked")
    assert texts(page, "#tables td") == ["2"]
    page.keyboard.press("ArrowLeft")
    assert texts(page, ".gained code") == ["aye"]
    assert not texts(show(tmp_path / "run.jsonl", scenario), "#unchecked")


def labels(page):
    nodes = page.locator("#graph [data-node]").all()
    return {n.locator("title").text_content(): n.get_attribute("class").split()[0] for n in nodes}


def game(protocol="grounded-game", more=""):
    beliefs = "cyclist attacks stopped; cyclist attacks passenger; passenger attacks cyclist"
    return inquiry("stopped", beliefs + more, beliefs, protocol=protocol)


def test_a_games_graph_grows_and_shows_what_is_undecided(show):
    page = show(simulate(game()), at="move=2")
    assert labels(page) == {"stopped": "out", "cyclist": "in", "passenger": "unsaid"}
    assert texts(page, ".move .turn")[:2] == ["◆ a1 is ahead", "◆ a2 is ahead"]
    page.keyboard.press("End")
    assert labels(page) == dict.fromkeys(["stopped", "cyclist", "passenger"], "undecided")
    assert texts(page, "#graph .caption") == ["(a1)", "(a2)", "(a1)"]
    assert "defeated" not in page.inner_text("main")
    assert {"grounded", "grounded-game", "undecided"} <= set(texts(page, "#legend dt"))
    page.click("#graph [data-node='2']")
    assert page.inner_text("#place") == "3 / 4"
    page.click("#verdict >> text=move 2")
    page.wait_for_selector("[data-move='2'][aria-current]")


def test_a_preferred_game_is_labelled_by_an_extension_with_its_topic(show):
    page = show(simulate(game("preferred-game")))
    assert labels(page) == {"stopped": "in", "cyclist": "out", "passenger": "in"}


def test_only_the_teacher_sees_an_unspoken_attack(show):
    run = simulate(scenario := game(more='; stopped attacks "<img src=x>"'))
    assert "img src" not in report(run) and "attack-graph" in run._repr_html_()
    page = show(run, scenario)
    assert labels(page)["<img src=x>"] == "unspoken" and not texts(page, "img")
    assert page.locator("[data-attacker].unspoken").count() == 1


def test_space_steps_after_a_click_on_present(show, runs):
    page = show(runs("mammogram"))
    page.click("#present")
    for key in ("Space", "Space", "Space", "Shift+Space", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#place") == "3 / 17" and "comes with" in page.inner_text("#verdict")


def test_a_belief_is_credited_to_the_move_that_gave_its_level(show, runs):
    page = show(runs("paris"), example("paris"))
    assert "~fog @1 from john in move 21" in texts(page, "#verdict li")
    assert "~fog @1spoken in move 21" in texts(page, ".belief")
    assert "No: it is true, and the plan says it is false" in page.inner_text("[data-move='20']")


def test_the_argument_for_a_withdrawn_claim_stays_drawn(show, runs):
    page = show(runs("care-team"), at="move=11")
    assert texts(page, ".node.falls .claim > code") == ["reassign(visit, ana)"]


def test_an_unknown_dialogue_is_named(show, society):
    page = show(society, at="dialogue=third&move=2")
    assert "no dialogue named third" in page.inner_text("#unknown") and page.is_visible("#list")


def test_a_populations_log_shows_its_rounds_its_network_and_a_history(show, village):
    run, log = village
    page = show(log)
    first = Counter(p.outcome.verdict for n, p in run.dialogues.items() if n.startswith("1."))
    bar = page.locator(".chart > div").nth(1).locator("span").all_text_contents()
    assert bar == ["round 1", str(first["warranted"]), str(first["defeated"])]
    assert page.locator("#network circle").count() == 16
    page.click("#network a:has(text:text-is('villager1')) circle")
    page.wait_for_selector("#story >> text=villager1")
    own = {n: p for n, p in run.dialogues.items() if "villager1" in p.header.participants}
    assert texts(page, "#found td:first-child a") == list(own)
    assert sum(map(int, texts(page, "#tally b"))) == len(own)
    told = (m for p in own.values() for m in p.moves if "leak @1" in m.gained)
    heard = next(move for move in told if move.speaker != "villager1")
    lines = [line for line in texts(page, ".first") if "heard" in line and "leak @1" in line]
    assert len(lines) == 1 and lines[0].endswith(f"from {heard.speaker} in move {heard.number}")
    assert "rivate" not in page.inner_text("body")


def test_who_changed_their_mind_is_private(show, village):
    run, log = village
    claims = {(opinion.round, opinion.agent): opinion.claim for opinion in run.opinions}
    turned = {(n, agent) for n, agent in claims if n and claims[n, agent] != claims[n - 1, agent]}
    for page in map(show, (run, log), (None, example("village-well"))):
        assert "private" in page.inner_text("#warning") and len(texts(page, ".chart")) == 2
        found = page.eval_on_selector_all(
            ".change b", "all => all.map(b => [parseInt(b.closest('tr').innerText), b.innerText])"
        )
        assert sorted(map(tuple, found)) == sorted(turned)
    page.click("#found tr:has(.change) a")
    page.wait_for_selector("#private .change")


def test_a_population_is_relived_whatever_its_strategies_and_limits():
    async def talk(view):
        return next(iter(view.options()), None)

    keys = {"rounds": 3, "network": "ring", "memory": 2}
    hands = "a; a -> g", "b; b -> ~g", "", ""
    for scenario in (
        inquiry("g", *({"beliefs": hand, "strategy": talk} for hand in hands), population=keys),
        inquiry("g", *hands, population=keys, limits={"moves": 8}),
    ):
        run = simulate(scenario)
        lives = relived(check_provenance(scenario, run), run)
        assert list(lives.opinions) == list(run.opinions) and run.opinions.changes
        assert lives.opinions.changes == run.opinions.changes
    with pytest.raises(BadInput, match="not of this scenario"):
        report(run, inquiry("g", "g", *hands[1:], population=keys))


def test_a_run_that_was_cut_off(show):
    run = simulate(example("mammogram").replace(limits=Limits(moves=8)))
    with pytest.warns(PartialWarning):
        page = show(run, example("mammogram"))
    assert texts(page, "#verdict strong") == ["cut-off"]
    assert "This log is partial" in page.inner_text("#partial")
    assert "Withheld" not in page.inner_text("#private")
    assert texts(page, ".move .turn") == ["◆ warranted mam"] and texts(page, ".node")


def test_hearsay_counts_among_the_private_beliefs(show, runs):
    page = show(runs("care-home"), example("care-home"), at="dialogue=rota")
    assert texts(page, ".judged b")[-1] == "agreement extra_shift"
    assert "rash @1" in texts(page, ".belief code")


@pytest.mark.parametrize("name", ["mammogram", "care-team", "paris"])
def test_a_sample_marks_the_very_moves_that_change_the_verdict(show, runs, name, monkeypatch):
    for key, value in {"WORK": 0, "WORK_PER_MOVE": 0, "FEWEST": 1, "_SHORT": 3}.items():
        monkeypatch.setattr(f"argusim.sim.views.report.frames.{key}", value)
    page = show(runs(name))
    marks = {mark.get_attribute("title") for mark in page.locator("#turns a").all()}
    assert marks and marks <= {f"Move {c.number}: {c.after}" for c in verdict_changes(runs(name))}


def test_a_long_proof_makes_a_page_near_the_size_of_its_log(show, tmp_path):
    chain = ["p0", *(f"p{n} -> p{n + 1}" for n in range(100))]
    agents = {"a": {"beliefs": chain}, "b": {"acceptance": "skeptical"}}
    run = simulate(Scenario(protocol="persuasion", topic="p100", agents=agents), log=tmp_path / "l")
    data = (html := report(run)).partition('application/json">')[2].partition("</script>")[0]
    assert len(data) < 3 * (tmp_path / "l").stat().st_size
    sampled = page_data(html)["dialogues"][0]["sampled"]
    page = show(run, at=f"move={sampled[50] + 1}")
    assert f"as they stood at move {sampled[50]}." in page.inner_text("#now")
    rows = run.state_after(sampled[50]).trees()[0]
    assert texts(page, ".node > code") == [str(row.content) for row in rows]


def test_a_tree_that_is_left_out_is_noted(show, runs):
    many = "; ".join(f"x{n}; x{n} -> g; y{n} @2; y{n} -> ~x{n}; z{n} -> g; z{n}" for n in range(22))
    run = simulate(inquiry("g", {"beliefs": many, "strategy": "exhaustive"}, ""))
    assert "Only the trees" in show(run).inner_text("#trees")
    assert "Only the trees" not in show(runs("mammogram")).inner_text("#trees")


def test_ten_thousand_moves_make_a_small_page(show):
    run = simulate(inquiry("g", "; ".join(f"x{n} -> g" for n in range(2500)), "x999"))
    assert len(run.moves) >= 10_000
    page = show(run, at="move=5000")
    page.keyboard.press("ArrowRight")
    assert str(run.moves[5000].content) in page.inner_text(".move[aria-current]")
    assert page.locator("*").count() < 2000
    page.click("text=later…")
    assert texts(page, ".move > a")[0] == "5001"


def test_the_command(cli):
    cli("run", "mammogram", "--log", "run.jsonl")
    assert cli("report", "run.jsonl") == (0, "", "Wrote run.html.\n")
    assert cli("report", "run.jsonl", "-o", "run.html")[0] == 2
    assert "private" in cli("report", "run.jsonl", "--overwrite", "--scenario", "mammogram")[2]
    assert "holds private beliefs" in Path("run.html").read_text("utf-8")
