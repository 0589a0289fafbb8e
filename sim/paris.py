"""The 15 cases of John and Paul's trip to Paris (Medellin-Gasque et al., Tables 3 and 4)."""

from typing import Any, cast

from ..protocols.limits import DEFAULT_LIMITS
from .scenario import Scenario
from .scenario.bundled import FOLDER
from .scenario.documents import document

__all__ = ["paris_cases"]


def paris_cases(strategy: object = "s1", seed: int = 0) -> dict[str, Scenario]:
    """B1 to D5, with both agents playing that strategy."""
    with (
        document(FOLDER / "paris.toml", DEFAULT_LIMITS) as trip,
        document(FOLDER / "paris" / "cases.toml", DEFAULT_LIMITS) as changes,
    ):
        cases: dict[str, Scenario] = {}
        for letter, views in changes["views"].items():
            for number, orders in changes["values"].items():
                name = letter + number
                agents = {who: {"values": orders[who], "strategy": strategy} for who in orders}
                keys = {"agents": _merged(views, agents), "seed": seed}
                keys["title"] = f"John and Paul's trip to Paris, case {name}"
                cases[name] = Scenario.model_validate(_merged(trip, keys))
        return cases


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    old, new = cast(dict[str, Any], base), cast(dict[str, Any], changes)
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
