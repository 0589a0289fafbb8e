"""A language model in a seat: as a function, and behind a stand-in server on loopback."""

import csv
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Lock, Thread

import anyio
import pytest

from argusim.agents.llm import LLM, Chat, Completion
from argusim.sim import AgentFailed, BadInput, Experiment, Scenario, batch, example, simulate
from argusim.sim.scenario.bundled import example_paths

LONE = [name for name in example_paths() if not example(name).population]
CASE = {"protocol": "warrant-inquiry", "topic": "p"}
CASE["agents"] = {"a": {"beliefs": "q -> p"}, "b": {"beliefs": "q; secret"}}
NAMED = {"use": "llm", "model": "tiny"}


def seat(scenario, strategy, *names):
    agents = {n: scenario.agents[n].replace(strategy=strategy) for n in names or scenario.agents}
    return scenario.replace(agents=scenario.agents | agents, script=None)


def case(strategy, **keys):
    return (
        CASE
        | {"agents": CASE["agents"] | {"b": CASE["agents"]["b"] | {"strategy": strategy}}}
        | keys
    )


def willing(messages):
    options = re.findall(r"^\[\d+\] (.*)", messages[1]["content"], re.M)
    return min(options, key=lambda option: (option.startswith("close"), option))


def notes(run):
    return [own.notes for part in run.by_dialogue.values() for own in part.private.values()]


@pytest.mark.parametrize("name", LONE)
@pytest.mark.parametrize("reply", ["1", "I would rather not say."])
def test_it_plays_every_protocol(name, reply):
    def complete(messages):
        return "pass" if reply == "1" and "[1]" not in messages[1]["content"] else reply

    run = simulate(seat(example(name), LLM(complete)).replace(limits={"moves": 60}), warn=False)
    assert run.finished or (reply == "1" and run.outcome.limit == "moves")
    refusals, fallbacks = (sum(n.counts[k] for n in notes(run)) for k in ("refusals", "fallbacks"))
    assert refusals == 4 * fallbacks and (fallbacks == 0) == (reply == "1")


def test_a_refusal_is_explained_and_nothing_of_it_is_logged(tmp_path):
    replies = ["Hmm, MUSING", "assert <{z}, q>"]

    async def complete(messages):
        return Completion(replies.pop(0) if replies else willing(messages), 7)

    run = simulate(Scenario(**case(LLM(complete))), log=tmp_path / "log", warn=False)
    own = run.private["b"].notes
    first, second, third = own.entries[:3]
    assert run.outcome.verdict == "warranted" and third["refusal"] is None
    assert own.counts == {"refusals": 2, "fallbacks": 0, "tokens": 7 * len(own.entries)}
    roles = [message["role"] for message in third["prompt"]]
    assert roles == ["system", "user", "assistant", "user", "assistant", "user"]
    assert first["refusal"] in second["prompt"][-1]["content"] and "secret" in str(first)
    assert not re.search("MUSING|secret|refus|tokens", (tmp_path / "log").read_text())


@pytest.mark.parametrize("number", [r"\1.", "[999]"])
def test_an_option_may_be_named_by_its_prose(number):
    def complete(messages):
        return re.sub(r"\[(\d+)\]", number, messages[1]["content"].splitlines()[-1])

    run = simulate(seat(example("shortlist"), LLM(complete)), warn=False)
    assert run.state.told and not any(own.counts["refusals"] for own in notes(run))


def test_a_model_that_cannot_be_read_discloses_nothing():
    run = simulate(Scenario(**case(LLM(lambda _: "", retries=0))), warn=False)
    assert {move.act for move in run.moves if move.speaker == "b"} == {"close"}


def test_the_seed_shuffles_the_menu_and_the_menu_can_be_left_out():
    def acts(seed, **keys):
        run = simulate(Scenario(**case(LLM(lambda _: "1", **keys), seed=seed)), warn=False)
        return tuple(move.act for move in run.moves), str(run.private["b"].notes.entries)

    runs = [acts(seed) for seed in range(8)]
    assert runs[3] == acts(3) and len({moves for moves, _ in runs}) > 1
    assert "[1]" in runs[0][1] and "[1]" not in acts(0, menu=False)[1]


@pytest.mark.parametrize("mark", ["never_say", "say_last"])
@pytest.mark.parametrize("protocol", ["warrant-inquiry", "speech-acts"])
def test_marked_beliefs_are_in_no_prompt(mark, protocol):
    b = {"beliefs": "hiv(ann); hiv(X) -> p; shown", mark: "hiv(_)", "strategy": LLM(lambda _: "1")}
    keys = {"protocol": protocol, "glossary": {"hiv": "a virus"}, "agents": {"b": b, "a": {}}}
    prompts = str(simulate(Scenario(**CASE | keys), warn=False).private["b"].notes.entries)
    assert "shown" in prompts and "hiv(ann)" not in prompts


@pytest.mark.parametrize("name", ["mammogram", "care-team", "village-well"])
def test_a_model_that_never_answers_fails_the_row(name):
    async def silent(_):
        await anyio.sleep_forever()

    settings = {"agents.*.strategy": LLM(silent), "limits.thinking_time": 0.05}
    (row,) = batch(Experiment(scenario=name, settings=settings), workers=1)
    assert row["status"] == "failed" and row["limit"] == "thinking_time"


def test_a_client_that_cannot_be_copied_is_shared():
    class Client:
        def __init__(self):
            self.lock = Lock()

        def complete(self, messages):
            return willing(messages)

    assert simulate(Scenario(**case(LLM(Client().complete))), warn=False).finished


@pytest.mark.parametrize("key", ["base_url", "api_key", "complete", "retries", "model"])
def test_a_scenario_names_no_address_or_key(key):
    with pytest.raises(BadInput, match=f"agents.b.strategy.{key}"):
        Scenario(**case(NAMED | {key: ""}))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("run", case(NAMED)),
        (
            "run",
            CASE
            | {
                "dialogues": {"d": {"topic": "p", "agents": {"b": {"strategy": NAMED}}}},
                "topic": None,
            },
        ),
        ("check", {"beliefs": "q", "strategy": NAMED | {"use": "LLM"}}),
        ("batch", {"scenario": case(NAMED)}),
        ("batch", {"scenario": CASE, "grid": {"agents.*.strategy": ["random", NAMED]}}),
        (
            "batch",
            {"scenario": case({"use": "random"}), "settings": {"agents.b.strategy.*": "llm"}},
        ),
    ],
)
def test_a_file_needs_allow_code(cli, server, command, keys):
    Path("file.json").write_text(json.dumps({k: v for k, v in keys.items() if v}))
    status, _, error = cli(command, "file.json")
    assert status == 2 and "--allow-code" in error and not server.requests


class StandIn(BaseHTTPRequestHandler):
    """A chat server that has the faults in `server.faults`, one for each request."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        fault = self.server.faults.pop(0) if self.server.faults else "none"
        if fault == "hang":
            self.server.closing.wait(10)
            return
        text = {"garbled": "\x00{{ \ud83d", "null": None}.get(fault, willing(request["messages"]))
        body = {"choices": [{"message": {"content": text}}], "usage": {"total_tokens": 5}}
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Content-Type", "text/html" if fault == "html" else "application/json")
        self.end_headers()
        self.wfile.write(b"<p>" if fault == "html" else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.faults, server.closing = [], [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "stand-in")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_the_client_retries_and_only_bad_replies_are_refusals(server):
    server.faults += [429, "hang", "garbled", 500, "null"]
    scenario = seat(Scenario(**CASE), NAMED | {"timeout": 1, "temperature": 0}, "b")
    run = simulate(scenario, warn=False)
    counts, answered = run.private["b"].notes.counts, len(server.requests) - 3
    assert run.outcome.verdict == "warranted" and run.header.strategies["b"] == "llm"
    assert counts == {"refusals": 2, "fallbacks": 0, "tokens": 5 * answered}
    request = server.requests[0]
    assert (request["model"], request["temperature"]) == ("tiny", 0) and "max_tokens" not in request


def test_python_may_give_the_address_and_the_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/elsewhere")
    chat = Chat("tiny", base_url=server.url, api_key="mine")
    assert simulate(Scenario(**case(LLM(chat))), warn=False).finished
    assert server.requests[0]["key"] == "Bearer mine" and "mine" not in repr(chat)
    server.faults += ["html"]
    with pytest.raises(AgentFailed, match="no chat completion"):
        simulate(Scenario(**case(LLM(chat))), warn=False)


def test_an_outage_fails_the_row_and_the_next_batch_retries_it(cli, server):
    Path("study.json").write_text(json.dumps({"scenario": CASE, "repetitions": 2}))
    command = [
        "batch",
        "study.json",
        "--model",
        "tiny",
        "-o",
        "rows.csv",
        "--logs",
        "logs",
        "--workers",
        "1",
    ]

    def rows():
        lines = csv.DictReader(Path("rows.csv").read_text().splitlines())
        return [(row["status"], row["agrees"]) for row in lines if row["variant"] == "tiny"]

    server.faults += [429] * 3
    status, shown, _ = cli(*command)
    assert status == 1 and "RateLimitError" in shown and "--model=tiny --run" in shown
    assert rows() == [("failed", ""), ("finished", "True")]
    asked = len(server.requests) - 3
    assert cli(*command)[0] == 0 and rows() == [("finished", "True")] * 2
    assert len(server.requests) - 3 == 2 * asked
    assert len([*Path("logs").glob("*.notes.ndjson")]) == 2


def test_one_command_adds_a_model_to_the_benchmark(cli, server):
    command = ["batch", "hidden-profile", "-o", "rows.csv", "--repetitions", 2, "--workers", 1]
    assert cli(*command)[0] == 0 and not server.requests
    status, shown, _ = cli(*command, "--model", "tiny", "--concurrency", 2)
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert status == 0 and re.search(r"tiny +2 .*\[", shown)
    assert [row["variant"] for row in rows] == ["silent", "talkative", "expert", "tiny"] * 2
    assert len({row["instance"] for row in rows}) == 2 and rows[3]["refusals"] == "0"
