"""Seeded planning problems, with disagreements planted by category."""

from random import Random
from typing import Any

from ...protocols import BadInput
from ...protocols.errors import suggestion
from ...protocols.planning.questions import S1

__all__ = ["planning_problem"]

Keys = dict[str, Any]
_VALUES = ("money", "time", "friendship", "comfort")
_MOST_ACTIONS = 100_000
_LEVELS = range(1, 6)
_FAULTS = [(own, other) for own in _LEVELS for other in _LEVELS if other <= own]
_DOUBTS = [(own, other) for own in _LEVELS for other in _LEVELS if other > own]


def planning_problem(
    seed: int = 0,
    faults: str = "spread",
    plans: int = 8,
    steps: int = 3,
    faulty: float = 0.8,
    doubts: float = 0.3,
    strategy: object = None,
) -> Keys:
    """The keys of a scenario in which each of two agents has `plans` plans of `steps` actions.

    A plan has a fault with chance `faulty`: a disagreement that its proponent will lose. `faults`
    is the category of them all, `clustered` to draw one for the whole problem, or `spread` to draw
    one for each plan. In each other category a plan meets a doubt with chance `doubts`: a
    disagreement that its proponent will win.
    """
    if faults not in (kinds := ("spread", "clustered", *S1)):
        raise BadInput(f"unknown kind `{faults}`{suggestion(str(faults), kinds)}", key=("faults",))
    for key, count in {"plans": plans, "steps": steps}.items():
        if type(count) is not int or count < 1:
            raise BadInput("expected a whole number from 1", key=(key,))
    if plans * steps > _MOST_ACTIONS:
        raise BadInput(f"`plans` times `steps` is at most {_MOST_ACTIONS:,}", key=("plans",))
    for key, chance in {"faulty": faulty, "doubts": doubts}.items():
        if type(chance) not in (int, float) or not 0 <= chance <= 1:
            raise BadInput("expected a chance from 0 to 1", key=(key,))
    rng = Random(f"{seed} planning")
    categories = S1 if faults == "spread" else [rng.choice(S1) if faults == "clustered" else faults]
    ann, bob = (_agent(rng, strategy) for _ in range(2))
    for prefix, owner, critic in (("a", ann, bob), ("b", bob, ann)):
        for number in range(1, plans + 1):
            plan = _Plan(f"{prefix}{number}", owner, critic, steps, rng)
            fault = rng.choice(categories) if rng.random() < faulty else None
            for category in S1:
                if category == fault or rng.random() < doubts:
                    plan.dispute(category, *rng.choice(_FAULTS if category == fault else _DOUBTS))
    agents = {"ann": ann, "bob": bob}
    return {"protocol": "plan-critique", "topic": "done", "seed": seed, "agents": agents}


def _agent(rng: Random, strategy: object) -> Keys:
    keys: Keys = {"beliefs": ["ready"], "actions": {}, "norms": {}, "conditions": {}, "plans": {}}
    keys["values"] = rng.sample(_VALUES, len(_VALUES))
    return keys if strategy is None else keys | {"strategy": strategy}


class _Plan:
    """A sound chain of actions. Each dispute is over new names, so no two interact."""

    def __init__(self, name: str, owner: Keys, critic: Keys, steps: int, rng: Random) -> None:
        self.name, self.owner, self.critic, self.rng = name, owner, critic, rng
        self.actions = [f"{name}-step{step}" for step in range(1, steps + 1)]
        before = "ready"
        for action in self.actions:
            owner["actions"][action] = {"preconditions": [before], "effects": [f"{action}-over"]}
            before = f"{action}-over"
        owner["actions"][self.actions[-1]]["effects"].append("done")
        promotes = rng.sample(_VALUES, rng.randint(1, 2))
        self.keys: Keys = {"actions": [*self.actions], "promotes": promotes}
        owner["plans"][name] = self.keys

    def dispute(self, category: str, own: int, other: int) -> None:
        """Make the two views differ, on evidence at these levels."""

        def differ(table: str, subject: str, owners: Keys, critics: Keys) -> None:
            self.owner[table].setdefault(subject, {}).update(owners, level=own)
            self.critic[table].setdefault(subject, {}).update(critics, level=other)

        new, action = f"{self.name}-{category}", self.rng.choice(self.actions)
        spec = self.owner["actions"][action]
        match category:
            case "plan-suitability" | "action-suitability":
                part = "effects" if category == "plan-suitability" else "side_effects"
                spec.setdefault(part, []).append(new)
                differ("conditions", new, {"harms": []}, {"harms": ["safety"]})
            case "norm-suitability":
                differ("norms", new, {"valid": False}, {"forbids": [action]})
            case "plan-validity":
                differ("plans", self.name, {}, {"promotes": self.keys["promotes"][1:]})
            case "action-validity":
                differ("actions", action, {}, {"valid": False})
            case "state-validity":
                spec["preconditions"].append(new)
                self.owner["beliefs"].append(f"{new} @{own}")
                self.critic["beliefs"].append(f"~{new} @{other}")
            case "action-possibility" | "plan-possibility":
                spec["effects"] += [new, f"{new}-too"]
                rival = f"{new}-too" if category == "action-possibility" else "ready"
                differ("conditions", new, {"excludes": []}, {"excludes": [rival]})
            case "alternative-actions":
                spec.setdefault("side_effects", []).append(new)
                self.keys["demotes"] = ["quiet"]
                self.critic["conditions"][new] = {"harms": ["quiet"]}
                differ("actions", f"{new}-way", {"valid": False}, {"effects": [*spec["effects"]]})
            case _:
                self._detour(new, own, other)

    def _detour(self, new: str, own: int, other: int) -> None:
        """Add a step that the owner thinks the values need, and the critic thinks needless."""
        self.owner["actions"][new] = {"effects": [f"{new}-over"]}
        self.keys["actions"].append(new)
        short = f"{self.name}-short"
        self.owner["plans"][short] = {"promotes": [], "level": own}
        self.critic["plans"][short] = {
            "actions": self.actions,
            "promotes": self.keys["promotes"],
            "proposes": False,
            "level": other,
        }
