"""Forks against stepping there again, and random playouts beside a pure-Python OpenSpiel game."""

from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from random import Random
from time import process_time

from argusim.sim import Playthrough, Scenario, example

from .workloads import dealt, wide


def _chain(protocol: str, links: int, **keys: object) -> Scenario:
    """One agent holds a chain of rules to the topic, and the other has nothing."""
    rules = ["p0", *(f"p{n} -> p{n + 1}" for n in range(links))]
    agents = {"one": {"beliefs": rules}, "two": {}}
    return Scenario(protocol=protocol, topic=f"p{links}", agents=agents, **keys)


def _rungs(steps: range) -> list[str]:
    """Each is an argument that defeats the one before. The first is for the topic."""
    heads = {n: f"~x{n - 1}" if n else "p" for n in steps}
    return [f"{text} @{100 - n}" for n in steps for text in (f"x{n}", f"x{n} -> {heads[n]}")]


def long_dialogues() -> dict[str, Scenario]:
    """For each family, one that lasts for more than 100 moves."""
    paris, crowd = example("paris"), {f"a{n}": {"beliefs": "x; x -> p"} for n in range(60)}
    thorough = {"strategy": "ask-everything"}
    critics = {name: one.model_copy(update=thorough) for name, one in paris.agents.items()}
    script = [
        {"speaker": ("one", "two")[n % 2], "act": "say", "content": f"p{n}", "target": n or None}
        for n in range(120)
    ]
    talk = {"replies": {"say": ["say"]}, "commits": ["say"], "script": script}
    rivals = {f"a{side}": {"beliefs": _rungs(range(side, 100, 2))} for side in (0, 1)}
    return {
        "inquiry": dealt(wide(100), "goal"),
        "Parsons": _chain("persuasion", 60),
        "speech acts, 2 agents": Scenario(protocol="speech-acts", topic="p", agents=rivals),
        "speech acts, 60 agents": Scenario(protocol="speech-acts", topic="p", agents=crowd),
        "plan critique": paris.replace(agents=critics, script=None),
        "custom, scripted": _chain("custom", 1, **talk),
    }


def cpu(job: Callable[[], object], seconds: float = 0.3) -> float:
    """The mean CPU time of a job that is repeated for that long."""
    start, runs = process_time(), 0
    while (spent := process_time() - start) < seconds:
        job()
        runs += 1
    return spent / runs


def _stepped(scenario: Scenario) -> Playthrough:
    game = Playthrough(scenario)
    while len(game.moves) < 100:
        game.step()
    return _seated(game)


def _seated(game: Playthrough) -> Playthrough:
    """Every agent has taken in its moves, and has a copy of its own."""
    for name in game.state.participants:
        game._player(name)
    return game


def _playouts(play: Callable[[], int]) -> str:
    moves: list[int] = []
    rate = 1 / cpu(lambda: moves.append(play()), 1)
    return f"{rate:,.0f} a second, {rate * sum(moves) / len(moves):,.0f} moves a second"


def measure() -> Iterator[tuple[str, str]]:
    for family, scenario in long_dialogues().items():
        game, again = _stepped(scenario), cpu(lambda s=scenario: _stepped(s))
        # A fork leaves some work until it is first used, so that is timed too.
        fork, used = cpu(game.fork), cpu(lambda g=game: g.fork().step())
        whole = cpu(lambda g=game: _seated(g.fork()))
        ratios = f"{again / fork:.0f} times as fast, {again / used:.1f} with its next move"
        ratios += f", and {again / whole:.1f} once every agent is copied"
        yield f"fork at move 100, {family}", f"{fork * 1e3:.2f} ms, {ratios}"
    rng = Random(0)
    for name in ("alibi", "mammogram"):

        def ours(start: Playthrough = Playthrough(example(name))) -> int:  # noqa: B008
            game = start.fork()
            while not game.finished:
                game.play(rng.choice(game.options() or [None]))
            return len(game.moves)

        yield f"random playouts of {name}", _playouts(ours)
    if not find_spec("pyspiel"):
        yield "OpenSpiel", "not installed; it is in the `peers` extra"
        return
    import_module("open_spiel.python.games.tic_tac_toe")
    start = import_module("pyspiel").load_game("python_tic_tac_toe").new_initial_state()

    def theirs() -> int:
        state = start.clone()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        return len(state.history())

    yield "random playouts of OpenSpiel's python_tic_tac_toe", _playouts(theirs)
