"""The file of one agent's keys, from which a child process plays."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ...agents import Profile
from ...agents.files import Fetched, StrPath
from ...agents.profile import Origin
from ...agents.validation import validated
from ...protocols import BadInput, Limits
from ...protocols.errors import under
from .documents import document
from .hints import agent_hints
from .loading import choose, family_named
from .spelling import composed

_OF_A_SCENARIO = {"agents", "topic", "dialogues", "population"}
_PUBLIC = ("protocol", "settings", "strategy", "sincere", "command")
"""The keys whose errors cannot quote a belief or a mark."""


def is_agent_file(file: Fetched, limits: Limits) -> bool:
    """Whether a file has some key of an agent's, and none that only a scenario has."""
    with document(file, limits) as data:
        keys = set(cast(dict[str, Any], data)) if isinstance(data, dict) else set[str]()
    return keys.isdisjoint(_OF_A_SCENARIO) and not keys.isdisjoint(Profile.model_fields)


def check_agent_file(file: Fetched, protocol: str, allow_code: bool, limits: Limits) -> list[str]:
    """A file's likely slips, read for `protocol` unless it names its own. Faults raise."""
    origin = Origin.of(file, allow_code)._replace(limits=limits)
    with document(file, limits) as data:
        keys: dict[str, Any] = composed(data)
        family = family_named(keys.pop("protocol", protocol), origin)
        settings = keys.pop("settings", {})
        profile = validated(family.profile, keys, origin._replace(logic=family.logic))
        with under("strategy"):
            choose(profile.strategy, family, origin)
        with suppress(ValidationError):  # Some protocols have settings that only a scenario gives.
            settings = family.protocol.Settings.model_validate(settings, context=origin)
            family.settled(settings, {Path(file.name).stem: profile})
    return agent_hints(profile, file)


@contextmanager
def keeping_beliefs_private(file: StrPath) -> Generator[None]:
    """Leave only the place of any bad input whose reason could quote a belief or a mark."""
    try:
        yield
    except BadInput as error:
        is_about_the_file = error.file == str(file) and not (error.key or error.line)
        if is_about_the_file or (error.key and error.key[0] in _PUBLIC):
            raise
        reason = f"this is not valid; to see why, run `argusim check {file}`"
        # A deeper key may be the name of something marked, as in `actions.bribe`.
        key = () if error.key[:1] == ("agents",) else error.key[:1]
        raise BadInput(reason, error.file, error.line, error.column, key) from None
