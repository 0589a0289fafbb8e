"""Other packages on the same jobs. Install them with `pip install -e ".[peers]"`.

Both reasoners implement ASPIC+ under grounded semantics, so their answers can differ from ours.
They get the same facts and rules but no levels, which spares them every comparison.

To time a Prolog interpreter of DeLP, set DELP_INTERPRETER to its saved state, such as the file
`delp/globalCore` of the repository marioa-l/delp3Exp. SWI-Prolog must be installed. It gets the
levels as labels, so each answer that it finishes must agree with ours.
"""

import asyncio
import gc
import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from argusim.agents import BeliefBase

from .messages import bare_delivery
from .workloads import FAMILIES, timed, workloads

SECONDS = 15
Job = Callable[[], object]


def _literals(base: BeliefBase) -> set[str]:
    atoms = {literal.lstrip("~") for belief in base for literal in (belief.head, *belief.body)}
    return atoms | {f"~{atom}" for atom in atoms}


def _argusim(base: BeliefBase, topics: list[str]) -> Job:
    return lambda: [base.query(topic).answer for topic in topics]


def _python_argumentation(base: BeliefBase, topics: list[str]) -> Job:
    """Its fastest algorithm, which labels every literal at once."""
    from py_arg.algorithms.justification import (
        compute_all_literal_grounded_justification_status_fast as fast,
    )
    from py_arg.aspic_classes.argumentation_system import ArgumentationSystem
    from py_arg.aspic_classes.argumentation_theory import ArgumentationTheory
    from py_arg.aspic_classes.defeasible_rule import DefeasibleRule
    from py_arg.aspic_classes.literal import Literal
    from py_arg.aspic_classes.orderings.argument_orderings.last_link_ordering import (
        LastLinkElitistOrdering,
    )

    language = {text: Literal(text) for text in _literals(base)}
    rivals = {text: {language[text[1:] if text[0] == "~" else f"~{text}"]} for text in language}
    rules = [
        DefeasibleRule(f"r{place}", {language[p] for p in belief.body}, language[belief.head])
        for place, belief in enumerate(base)
        if belief.body
    ]
    system = ArgumentationSystem(language, rivals, [], rules)
    theory = ArgumentationTheory(system, [], [language[b.head] for b in base if not b.body])
    ordering = LastLinkElitistOrdering(system.rule_preferences, theory.ordinary_premise_preferences)
    return lambda: fast.compute_all_literal_grounded_justification_status_fast(theory, ordering)


def _formal_argumentation(base: BeliefBase, topics: list[str]) -> Job:
    """Its goal-directed arguments and their attacks. It is spared the labelling."""
    from argumentation.structured.aspic import aspic

    language = {
        t: aspic.Literal(aspic.GroundAtom(t.lstrip("~")), t[0] == "~") for t in _literals(base)
    }
    pairs = frozenset((one, one.contrary) for one in language.values() if not one.negated)
    rules = frozenset(
        aspic.Rule(tuple(map(language.get, b.body)), language[b.head], "defeasible", f"r{place}")
        for place, b in enumerate(base)
        if b.body
    )
    system = aspic.ArgumentationSystem(
        frozenset(language.values()), aspic.ContrarinessFn(pairs), frozenset(), rules
    )
    facts = aspic.KnowledgeBase(
        frozenset(), frozenset(language[b.head] for b in base if not b.body)
    )
    return lambda: [
        aspic.compute_attacks(aspic.build_arguments_for(system, facts, language[topic]), system)
        for topic in topics
    ]


REASONERS = {
    "argusim": ("argusim", _argusim),
    "python-argumentation": ("py_arg", _python_argumentation),
    "formal-argumentation": ("argumentation", _formal_argumentation),
}


def _ten_queries(name: str, family: str) -> float:
    beliefs, topics = next(workloads(family))
    job = REASONERS[name][1](BeliefBase.parse(beliefs), topics)
    gc.collect()  # Or else one timing could hold a collection that the loading has made due.
    return timed(job)[0]


QUERY_SECONDS = 1.5
# The interpreter would also record each tree, which our queries leave until it is asked for.
_ASKING = f"""
:- use_module(library(time)).
:- retractall(use_criterion(_)), comparison_on(lab_comparison), config_off(save_tree).
timed_answer(Topic) :-
    statistics(cputime, Start),
    catch(call_with_time_limit({QUERY_SECONDS}, answer(Topic, Answer)),
          time_limit_exceeded, Answer = unfinished),
    statistics(cputime, End),
    Taken is (End - Start) * 1000,
    format("~w ~6f~n", [Answer, Taken]).
"""


def _prolog_answers(state: str, base: BeliefBase, topics: list[str]) -> list[tuple[str, float]]:
    """Each answer with its CPU milliseconds. Starting and loading are not counted."""
    clauses = [
        f":- assertz(((({b.head}) -< ({', '.join(b.body) or 'true'})) :: {1 / b.level}))."
        for b in base
    ]
    # Prolog holds back its timer's signal while it loads a file, so the queries come after that.
    goal = f"consult(asking), forall(member(T, [{', '.join(topics)}]), timed_answer(T)), halt"
    with TemporaryDirectory() as folder:
        program = Path(folder, "asking.pl")
        program.write_text("\n".join([_ASKING, *clauses]))
        command = ["swipl", "-x", os.path.abspath(state), "-g", goal]
        done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
    lines = [line.split() for line in done.stdout.splitlines()]
    if done.returncode or len(lines) != len(topics):
        raise SystemExit(f"{state} did not answer as a DeLP interpreter does:\n{done.stderr}")
    return [(answer, float(taken)) for answer, taken in lines]


def _against_prolog(state: str, family: str) -> str:
    ours: list[float] = []
    theirs: list[float] = []
    finished = 0
    for beliefs, topics in workloads(family):
        base = BeliefBase.parse(beliefs)
        answers = _prolog_answers(state, base, topics)
        for topic, (answer, taken) in zip(topics, answers, strict=True):
            start = process_time()
            own = base.query(topic).answer
            ours.append((process_time() - start) * 1e3)
            theirs.append(taken)
            finished += answer != "unfinished"
            if answer not in (own, "unfinished"):
                raise SystemExit(f"on {family}, {topic} is {own} here but {answer} in Prolog")
    # A stopped query would have taken longer. With half of them stopped, so would the median one.
    bound = "at least " * (2 * finished <= len(theirs))
    return (
        f"median {bound}{median(theirs):,.1f} ms against our {median(ours):.2f} ms, or "
        f"{median(theirs) / median(ours):,.0f} times as long; it finished {finished} of "
        f"{len(theirs)} in {QUERY_SECONDS} s each, and those answers agree"
    )


@dataclass
class _Note:
    number: int


def _autogen_delivery(count: int = 5_000) -> float:
    from autogen_core import AgentId, BaseAgent, SingleThreadedAgentRuntime

    class Listener(BaseAgent):
        async def on_message_impl(self, message: _Note, ctx: object) -> None:
            return None

    async def deliver() -> None:
        runtime = SingleThreadedAgentRuntime()
        await Listener.register(runtime, "listener", lambda: Listener("listens"))
        runtime.start()
        for number in range(count):
            await runtime.send_message(_Note(number), AgentId("listener", "one"))
        await runtime.stop()

    return timed(asyncio.run, deliver())[0] / count * 1e3


def measure() -> Iterator[tuple[str, str]]:
    for family in FAMILIES:
        for name, (module, _) in REASONERS.items():
            label = f"10 queries, {family}, 1,000 beliefs: {name}"
            if not find_spec(module):
                yield label, "not installed"
                continue
            with get_context("spawn").Pool(1) as pool:
                result = pool.apply_async(_ten_queries, (name, family))
                result.wait(SECONDS)
                yield label, f"{result.get():,.1f} ms" if result.ready() else f"over {SECONDS} s"
        state = os.environ.get("DELP_INTERPRETER")
        figure = _against_prolog(state, family) if state else "DELP_INTERPRETER is not set"
        yield f"one query, {family}, 1,000 beliefs: Prolog DeLP", figure
    yield "one delivery: anyio", f"{bare_delivery():.1f} µs"
    installed = find_spec("autogen_core")
    yield (
        "one delivery: autogen-core",
        f"{_autogen_delivery():.0f} µs" if installed else "not installed",
    )
