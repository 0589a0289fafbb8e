"""How many questions a plan critique takes under each order.

Run it as `python -m benchmarks.planning [PROBLEMS [KIND ...]]`.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import NormalDist, fmean, stdev

from argusim.agents.planning.generator import planning_problem
from argusim.agents.planning.strategies import Adaptive
from argusim.sim import Scenario, simulate

# Development and the tests use seeds below this.
FIRST_SEED = 1_000_000


class LearningAlone(Adaptive):
    """The adaptive order without its regard for evidence."""

    def rank(self, query):
        return -self.chance(query), self.categories.index(self.category(query))


class EvidenceAlone(Adaptive):
    """The adaptive order without its learning."""

    def chance(self, query):
        return 0


ORDERS = {name: name for name in ("ask-everything", "s1", "s2", "s3", "adaptive")}
ORDERS |= {"learning alone": LearningAlone, "evidence alone": EvidenceAlone}


def questions(kind, seed):
    """The count under each order, on one problem."""
    problem = Scenario(**planning_problem(seed, kind))
    outcomes = {}
    for label, strategy in ORDERS.items():
        change = {"strategy": strategy}
        agents = {name: agent.model_copy(update=change) for name, agent in problem.agents.items()}
        outcomes[label] = simulate(problem.replace(agents=agents)).outcome
    if len({outcome.plan for outcome in outcomes.values()}) > 1:
        raise AssertionError(f"the order changed the plan on {kind} problem {seed}")
    return {label: outcome.details["questions"] for label, outcome in outcomes.items()}


def interval(sample):
    """The mean with its 95% confidence interval, by the normal approximation."""
    margin = NormalDist().inv_cdf(0.975) * stdev(sample) / len(sample) ** 0.5
    return f"{fmean(sample):.2f} ± {margin:.2f}"


def measure(problems=100, kinds=("clustered", "spread"), first_seed=FIRST_SEED):
    seeds = range(first_seed, first_seed + problems)
    for kind in kinds:
        with ProcessPoolExecutor() as pool:
            rows = list(pool.map(partial(questions, kind), seeds, chunksize=25))
        for order in ORDERS:
            yield f"{kind}: questions under {order}", interval([row[order] for row in rows])
        # Every order meets the same problems, so the differences are paired.
        for one, other in (("adaptive", "s1"), ("adaptive", "s2"), ("s1", "s3"), ("s2", "s3")):
            yield f"{kind}: {one} minus {other}", interval([row[one] - row[other] for row in rows])
        adaptive, everything = (sum(r[o] for r in rows) for o in ("adaptive", "ask-everything"))
        yield f"{kind}: adaptive over ask-everything", f"{adaptive / everything:.1%}"


if __name__ == "__main__":
    size, *kinds = sys.argv[1:] or [100]
    for label, figure in measure(int(size), kinds or ("clustered", "spread")):
        print(f"{label:55}{figure}")
