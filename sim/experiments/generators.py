"""Finding a generator, a function from a seed to a scenario, and checking its options."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from ...agents.validation import validated
from ...protocols import BadInput
from ...protocols.registry import Registry
from .settings import Keys, label, native, table_of

Generator = Callable[..., Any]
GENERATORS = Registry[Generator]("argusim.generators", "generator")


def chosen(setting: object) -> tuple[str, Generator, Keys]:
    """The name of the generator that a setting gives, the generator, and all its options.

    The defaults are among them, so that spelling one out does not change the instances.
    """
    given = table_of(setting) or {"use": setting}
    if isinstance(use := given.pop("use", None), str):
        name = GENERATORS.spelling(use)
        options = validated(_options(GENERATORS[name], typed=True), native(given))
        return name, GENERATORS[name], dict(options)
    if not callable(use):
        raise BadInput("a generator is a name, a table with `use`, or in Python a callable")
    return str(label(use)), use, dict(validated(_options(use, typed=False), given))


def _options(generator: Generator, typed: bool) -> type[BaseModel]:
    parameters = list(signature(generator, eval_str=typed).parameters.values())
    if not parameters or parameters[0].kind in (Parameter.KEYWORD_ONLY, Parameter.VAR_KEYWORD):
        raise BadInput("a generator takes the seed as its first argument")
    fields: Keys = {
        p.name: (
            p.annotation if typed and p.annotation is not p.empty else Any,
            ... if p.default is p.empty else p.default,
        )
        for p in parameters[1:]
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    extra = "allow" if parameters[-1].kind is Parameter.VAR_KEYWORD else "forbid"
    return create_model("Options", __config__=ConfigDict(extra=extra, strict=True), **fields)
