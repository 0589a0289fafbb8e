"""Telling the user's code from ours, so that its failures are reported with their place."""

import sys
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from traceback import walk_tb
from types import CodeType

from .errors import AgentFailed, ArgusimError, BadInput


@contextmanager
def blaming_users_code() -> Generator[None]:
    """Report an error in a user's protocol or function as bad input, at its file and line."""
    try:
        yield
    except ArgusimError as error:
        if isinstance(error, AgentFailed | BadInput) and (place := _place(error.__cause__)):
            code, line = place
            if (spot := f"{Path(code.co_filename).name}:{line}") not in str(error):
                error.reason += f" (in {code.co_qualname}, {spot})"
        raise
    except Exception as error:
        if not (place := _place(error)):
            raise
        code, line = place
        reason = f"`{code.co_qualname}` raised {type(error).__name__}: {error}"
        raise BadInput(reason, code.co_filename, line) from error


def _place(error: BaseException | None) -> tuple[CodeType, int] | None:
    """The last line of the user's code that the error passed through."""
    if error is None:
        return None
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if not is_installed(frame.f_globals.get("__name__")):
            return frame.f_code, line
    return _place(error.__cause__)


@cache
def is_installed(name: str | None) -> bool:
    """Whether a module is part of Python, argusim or another installed package."""
    import site
    import sysconfig

    if name is None:
        return False
    if name.partition(".")[0] == "argusim" or name in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(name), "__file__", None)
    homes = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return name != "__main__" and file is not None and any(map(Path(file).is_relative_to, homes))
