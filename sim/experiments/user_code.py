"""The user's own functions and classes: noticing that they changed, and sending them to workers."""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast
from uuid import uuid4

from pydantic import BaseModel

from ...agents import BeliefBase
from ...protocols import BadInput
from ...protocols.blame import is_installed

NO_SOURCE = "no source: "
"""How a fingerprint begins if it rests on code whose source Python did not keep."""
_LOADED = "_argusim_user_"


def fingerprint(value: object) -> str:
    """A digest of a value, with the source of the user's code and the data that it refers to.

    Pickles will not do: they vary with hash seeds, line numbers and a notebook's cell names.
    """
    text = "\n".join(token for token, _ in _walk(value))
    digest = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
    return NO_SOURCE + digest if NO_SOURCE in text else digest


def _walk(value: object) -> Iterator[tuple[str, object]]:
    """Everything that a value leads to, each after the text that stands for it."""
    waiting = [value]
    # Holding each object stops a later one from reusing its id.
    seen: dict[int, tuple[int, object]] = {}
    while waiting:
        item = waiting.pop()
        if item is None or isinstance(item, str | bytes | int | float):
            yield repr(item), item
        elif id(item) in seen:
            yield f"as {seen[id(item)][0]}", item
        else:
            # Whether two equal tuples are one object is an accident.
            if not isinstance(item, tuple | frozenset):
                seen[id(item)] = len(seen), item
            parts = list(_parts(item))
            waiting += parts
            yield f"{len(parts)} parts", item


def _parts(item: Any) -> Iterator[object]:
    if isinstance(item, BeliefBase):
        yield from sorted(map(str, item.statements()))
    elif isinstance(item, Mapping):
        yield from cast(Mapping[object, object], item).items()
    elif isinstance(item, list | tuple | BaseModel):
        yield from (type(cast(object, item)), *cast(Iterable[object], item))
    elif isinstance(item, set | frozenset):
        yield from sorted(map(fingerprint, cast(set[object], item)))
    elif isinstance(item, ModuleType):
        yield item.__name__
        if not is_installed(item.__name__):
            with suppress(OSError, TypeError):
                yield Path(inspect.getfile(item)).read_bytes()
            yield from (v for v in vars(item).values() if callable(v) or inspect.ismodule(v))
    elif isinstance(item, FunctionType | type):
        yield from _definition(item)
    elif isinstance(item, staticmethod | classmethod | property | cached_property):
        yield from (getattr(cast(object, item), n, None) for n in ("__func__", "fget", "func"))
    else:
        # What pickle would save. A lock or a connection has nothing to save but its type.
        yield type(cast(object, item))
        with suppress(Exception):
            yield getattr(item, "__wrapped__", None)
            reduced = item.__reduce_ex__(4)
            yield reduced if isinstance(reduced, str) else reduced[1:3]


def _definition(item: FunctionType | type) -> Iterator[object]:
    yield from (item.__module__, item.__qualname__)
    # Even a library's function may be a wrapper around the user's.
    closure = item.__closure__ if isinstance(item, FunctionType) else None
    for cell in closure or ():
        with suppress(ValueError):
            yield cell.cell_contents
    if is_installed(item.__module__):
        return
    if str(item.__module__).startswith(_LOADED):
        yield sys.modules.get(item.__module__)
    if isinstance(item, type):
        yield item.__bases__
        for name, member in vars(item).items():
            # The rest is what Python and pydantic add, which varies while the source does not.
            written = inspect.isfunction(member) and not name.startswith(("__annotate", "__repr"))
            if written or not name.startswith(("__", "_abc_")):
                yield name, member
        return
    code = item.__code__
    # A method that `dataclass` or the like made has another name inside, and no source.
    yield _source(code, code.co_qualname != item.__qualname__)
    yield from (item.__defaults__, item.__kwdefaults__)
    # The names and constants also show most edits to a file that has not been imported again.
    yield from ((word, item.__globals__.get(word)) for word in _words(code))


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        elif isinstance(constant, str | int | float):
            yield repr(constant)


@cache
def _source(code: CodeType, optional: bool) -> str:
    """A function's own text, without comments. If Python kept none, a mark for this process."""
    # A line may hold several lambdas, and settings that are free to change.
    ends = {(line, column) for _, line, _, column in code.co_positions() if column}
    found: list[str] = []
    with suppress(OSError, SyntaxError):
        for node in _functions("".join(inspect.findsource(code)[0])):
            if isinstance(node, ast.Lambda):
                start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
                ours = code.co_name == "<lambda>" and any(start < spot <= end for spot in ends)
            else:
                first = (node.decorator_list or [node])[0].lineno
                ours = (node.name, first) == (code.co_name, code.co_firstlineno)
            if ours:
                found.append(ast.unparse(node))
    return "\n".join(found) if found or optional else f"{NO_SOURCE}{uuid4()}"


@cache
def _functions(text: str) -> list[ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef]:
    kinds = (ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef)
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)]


def packed(value: object) -> bytes:
    """A pickle that holds the user's code itself, and only refers to what is installed."""
    import cloudpickle  # pyright: ignore[reportMissingTypeStubs]

    pickler: Any = cloudpickle
    already = pickler.list_registry_pickle_by_value()
    met = (item for _, item in _walk(value) if isinstance(item, FunctionType | type | ModuleType))
    names = {item.__name__ if inspect.ismodule(item) else item.__module__ for item in met}
    modules = [
        sys.modules[n] for n in (names - already) & sys.modules.keys() if not is_installed(n)
    ]
    for module in modules:
        pickler.register_pickle_by_value(module)
    try:
        return pickler.dumps(value)
    except Exception as error:
        raise BadInput(
            f"a strategy, generator or metric cannot be sent to other processes ({error}); "
            "create that object inside it, or pass --workers 1 (workers=1)"
        ) from error
    finally:
        for module in modules:
            pickler.unregister_pickle_by_value(module)
