"""An outside agent in a seat, through the SDK's own client."""

import json
import sys

import anyio
import pytest
from whispers import Whispers, whisper

from argusim.sim import IllegalMove, Scenario, example, replay
from argusim.sim.runtime.resuming import AFRESH
from argusim.sim.views.guest import Guest
from argusim.sim.views.playing import Occupant, SeatedRun, seated

AGENTS = {
    "doctor": {"beliefs": "hiv -> isolate", "strategy": "mine.py:noisy"},
    "nurse": {"beliefs": "hiv"},
    "manager": {"beliefs": "short -> shift; debt", "say_last": "debt"},
    "clerk": {"beliefs": "short"},
}
ROOMS = {
    "bay": {"topic": "isolate", "participants": ["doctor", "nurse"]},
    "rota": {"topic": "shift", "participants": ["manager", "clerk"]},
}
CODE = """
from argusim.agents.inquiry import exhaustive
def noisy(view):
    print("hiv", flush=True)
    return %s
"""


@pytest.fixture
def visit(tmp_path):
    """Make these calls as the manager. Gives each result as its text and whether it is an error."""

    mcp = pytest.importorskip("mcp")

    async def talk(calls):
        program = "from argusim.sim.cli import main; main()"
        words = [
            "-c",
            program,
            "mcp",
            "case.json",
            "--as",
            "manager",
            "--allow-code",
            "--log",
            "log",
        ]
        server = mcp.StdioServerParameters(command=sys.executable, args=words, cwd=tmp_path)
        async with mcp.Client(mcp.stdio_client(server)) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {"look", "move"}
            results = [
                await client.call_tool(*(("move", {"move": m}) if m else ("look",))) for m in calls
            ]
        return [(result.content[0].text, result.is_error) for result in results]

    def visit(*calls, doctor="exhaustive(view)"):
        keys = {"protocol": "warrant-inquiry", "agents": AGENTS, "dialogues": ROOMS}
        (tmp_path / "case.json").write_text(json.dumps(keys))
        (tmp_path / "mine.py").write_text(CODE % doctor)
        results = anyio.run(talk, calls)
        assert not [word for word in ("hiv", "isolate", "nurse", "debt") if word in str(results)]
        return results, replay(tmp_path / "log")

    return visit


def test_it_plays_to_the_end_and_is_told_why_a_move_is_refused(visit):
    closing = ["close short -> shift", "close shift"]
    moves = [
        "Open shift.",
        "open short -> shift",
        *closing[:1],
        "assert <{short; short -> shift}, shift>",
        *closing,
        *closing,
    ]
    results, run = visit(None, None, "close shift", "pass", *moves, None)
    assert results[0] == results[1] and "[1] open shift" in results[0][0]
    assert results[2][1] and results[3][1] and "cannot stay silent" in results[3][0]
    assert run.dialogues["rota"].outcome.verdict == "warranted" and "warranted" in results[-1][0]


def test_leaving_cuts_the_run_off(visit):
    _, run = visit("1")
    assert run.dialogues["rota"].outcome.limit == "player" and run.dialogues["rota"].moves


def test_another_agents_failure_is_not_explained(visit):
    results, _ = visit(None, "1", doctor="view.move('open', 'hiv')")
    assert all(is_error and "may be private" in text for text, is_error in results)


def test_a_refusal_over_something_unheard_names_only_the_rule():
    scenario = Scenario(protocol=Whispers, topic="x", agents={"a": {"strategy": whisper}, "b": {}})
    with as_a_guest(scenario, "b") as game:
        guest = Guest(game)
        answer = guest.move("say hello")
        assert "refused `say hello` by the rule whispers.hush." in answer and "hiv" not in answer
        with pytest.raises(IllegalMove, match=r"hush: the referee has refused this move$"):
            guest.move("say hello")
        assert "hiv" not in guest.move("say hush") and game.transcript().finished


@pytest.mark.parametrize("steps", [5, 10, 20, 40])
def test_a_limit_that_the_guests_own_agent_reaches_ends_the_run(steps):
    with as_a_guest(example("mammogram").replace(limits={"steps": steps}), "patient") as game:
        guest = Guest(game)
        answer = guest.look()
        while not answer.startswith("The run is over"):
            answer = guest.move("1")
    assert game.transcript().outcome.limit == "steps"


def as_a_guest(scenario, agent):
    scenario = seated(scenario, agent, Occupant("Guest", sends_out=True))
    return SeatedRun(scenario, agent, AFRESH, None, False)
