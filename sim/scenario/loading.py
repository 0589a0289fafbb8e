"""From the names that a scenario gives to the code itself: protocols and strategies."""

import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isroutine, signature
from typing import Any, cast

from ...agents import Family, Profile, Strategy
from ...agents.llm.strategy import served
from ...agents.profile import Origin
from ...agents.registry import family_of
from ...agents.seat import StrategyMaker
from ...agents.strategies.generic import GENERIC
from ...protocols import BadInput, Protocol, Setup
from ...protocols.errors import known_name, under


def _in_a_child(view: object) -> None:
    raise BadInput("this agent runs by its `command`, which only `simulate` starts")


_COMMAND = StrategyMaker("command", lambda: _in_a_child, built_in=False)


def strategies_of(
    profiles: Mapping[str, Profile], family: Family, setup: Setup, origin: Origin, population: bool
) -> dict[str, StrategyMaker]:
    """Each agent's strategy. In a population, agents that share one load it only once."""
    choices: dict[str, StrategyMaker] = {}
    made: dict[int, StrategyMaker] = {}
    for name, profile in profiles.items():
        spec = family.strategy_of(profile, setup.as_published)
        if spec is None and population:
            spec = family.population_strategy
        if not (population and id(spec) in made):
            with under("agents", name, "strategy"):
                choice = _COMMAND if profile.command else choose(spec, family, origin)
                made[id(spec)] = choice
                if choice.built_in and (check := getattr(choice.fresh(), "check", None)):
                    check(family, setup)
        choices[name] = made[id(spec)]
    return choices


def choose(spec: Any, family: Family, origin: Origin) -> StrategyMaker:
    """The strategy that a `strategy` key gives: a name, a file, a callable or a table."""
    # The family's own come first, since the first is the default.
    built_in = {**family.strategies, **GENERIC, **family.strategies}
    spec, options = use_and_options(next(iter(built_in)) if spec is None else spec, "strategy")
    if not isinstance(spec, str):
        name = next((name for name, known in built_in.items() if known is spec), None)
    elif ":" in spec:
        name, spec = spec.replace("\\", "/").split("/")[-1], loaded(spec, origin)
    elif (name := known_name(spec, [*built_in, "llm"], "strategy")) in built_in:
        spec = built_in[name]
    else:
        spec, options = _llm(options, origin), {}
    ours = any(known is spec for known in built_in.values())
    ours = ours and str(getattr(spec, "__module__", "")).startswith("argusim.")
    name = name or getattr(spec, "__name__", type(spec).__name__)
    rehearses, sends_out = (getattr(spec, key, False) for key in ("rehearses", "sends_out"))
    return StrategyMaker(name, _maker(spec, options), ours, ours or rehearses, sends_out)


def use_and_options(spec: object, kind: str) -> tuple[Any, dict[str, Any]]:
    """What a key chooses, and its options. The key holds the choice, or a table with `use`."""
    if not isinstance(spec, Mapping):
        return spec, {}
    options = dict(cast(Mapping[str, Any], spec))
    if (use := options.pop("use", None)) is None:
        raise BadInput(f"this table needs `use`, naming the {kind}")
    return use, options


def _llm(options: dict[str, object], origin: Origin) -> Strategy:
    if not origin.allow_models:
        reason = "`llm` would send this agent's beliefs to a server"
        raise BadInput(f"{reason}; pass --allow-code (allow_code=True) if you mean it to")
    return served(options)


def family_named(protocol: object, origin: Origin) -> Family:
    """The family that a `protocol` key gives: a name, a file, a class or the family itself."""
    with under("protocol"):
        protocol = loaded(protocol, origin)
        if isinstance(protocol, str | Family) or (
            isinstance(protocol, type) and issubclass(protocol, Protocol)
        ):
            return family_of(protocol)
        raise BadInput("expected the name of a protocol, or in Python a Protocol subclass")


def loaded(spec: object, origin: Origin) -> object:
    """The object that `file.py:Name` names, if the user allows code. Anything else is as given."""
    if not (isinstance(spec, str) and ":" in spec):
        return spec
    file, _, name = spec.rpartition(":")
    if not origin.allow_code:
        raise BadInput(
            f"`{spec}` would run code; pass --allow-code (allow_code=True) if you trust it"
        )
    path = (origin.folder / file).resolve()
    found = spec_from_file_location(f"_argusim_user_{path.stem}", path)
    if not (found and found.loader and path.is_file()):
        raise BadInput(f"`{file}` is not a Python file")
    module = sys.modules[found.name] = module_from_spec(found)
    try:
        found.loader.exec_module(module)
        return getattr(module, name)
    except Exception as error:
        raise BadInput(f"`{spec}` did not load: {type(error).__name__}: {error}") from error


def _maker(strategy: Any, options: dict[str, object]) -> Callable[[], Strategy]:
    """A function that makes a fresh copy of a strategy, so that no two runs share its state."""
    if not callable(strategy):
        raise BadInput("a strategy is a name, a table with `use`, or in Python a callable")
    is_class = isinstance(strategy, type)
    try:
        signature(strategy).bind(*([] if is_class else ["view"]), **options)
    except (TypeError, ValueError) as error:
        raise BadInput(f"the strategy does not take these settings: {error}") from None

    def fresh() -> Any:
        if is_class:
            return strategy(**deepcopy(options))
        copy = strategy if isroutine(strategy) else deepcopy(strategy)
        return partial(copy, **deepcopy(options)) if options else copy

    return fresh
