"""A SAT solver that pays for its work from a budget of steps."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..limits import Budget

# The rates make a step take about as long here as it does in Python.
_STEPS_A_CALL, _STEPS_A_CONFLICT, _PROPAGATIONS_A_STEP, _VARIABLES_A_STEP = 10, 25, 20, 4
_MOST = 1 << 30  # The solver takes its budgets as C integers.
_CONFLICTS_A_CALL = 20_000  # Python sees a Ctrl-C only between calls.


class Solver:
    """MiniSat, used incrementally. This version keeps preferred signs through its restarts."""

    def __init__(self, variables: int, clauses: Iterable[Sequence[int]], budget: Budget) -> None:
        from pysat.solvers import MinisatGH  # pyright: ignore[reportMissingTypeStubs]

        self._solver: Any = MinisatGH()
        self._variables = variables
        self._budget = budget
        self._paid = 0
        # This tautology declares every variable, so that each has its place in a model.
        self.add([variables, -variables])
        for clause in clauses:
            self.add(clause)

    def fresh(self) -> int:
        self._variables += 1
        return self._variables

    def add(self, clause: Sequence[int]) -> None:
        self._budget.spend(1 + len(clause) // _VARIABLES_A_STEP)
        self._solver.add_clause(clause)

    def prefer(self, literals: Sequence[int]) -> None:
        """Make these true whenever the solver has a free choice."""
        self._solver.set_phases(literals)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        solver, budget = self._solver, self._budget
        satisfiable = None
        while satisfiable is None:
            budget.spend(_STEPS_A_CALL + self._variables // _VARIABLES_A_STEP)
            solver.conf_budget(min(budget.available // _STEPS_A_CONFLICT + 1, _CONFLICTS_A_CALL))
            solver.prop_budget(min((budget.available + 1) * _PROPAGATIONS_A_STEP, _MOST))
            # Otherwise PySAT takes SIGINT for itself, and turns it into an error of its own.
            satisfiable = solver.solve_limited(assumptions, expect_interrupt=True)
            work = solver.accum_stats()
            cost = work["conflicts"] * _STEPS_A_CONFLICT
            cost += work["propagations"] // _PROPAGATIONS_A_STEP
            due, self._paid = cost - self._paid, cost
            budget.spend(due)
        return satisfiable

    def model(self) -> list[int]:
        """The true literal of each variable, from variable 1 on."""
        return self._solver.get_model()

    def core(self) -> list[int]:
        """Assumptions that are enough to make the last call fail."""
        return sorted(self._solver.get_core() or ())
