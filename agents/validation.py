"""pydantic's errors, put the way that we report bad input."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, ValidationError

from ..protocols import BadInput
from ..protocols.errors import Key, suggestion

_M = TypeVar("_M", bound=BaseModel)


def validated(
    model: type[_M], data: object, context: object = None, also: Iterable[str] = ()
) -> _M:
    """`also` gives further keys that a misspelt one might have meant."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise bad_input(error, model, also) from None


def given_keys(model: BaseModel) -> dict[str, Any]:
    """The keys that a model was given, without those that it has by default."""
    return {key: value for key, value in model if key in model.model_fields_set}


def bad_input(error: ValidationError, model: type[BaseModel], also: Iterable[str] = ()) -> BadInput:
    problems = error.errors(include_url=False)
    # A misspelt key also shows as a missing one, and the spelling is the cause.
    first = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    key = first["loc"]
    if first["type"] == "extra_forbidden":
        beside = [name for owner in _owners(model, key[:-1]) for name in _own_keys(owner)]
        known = dict.fromkeys([*(beside or _keys(model, set())), *(also if len(key) == 1 else ())])
        return BadInput(f"unknown key{suggestion(str(key[-1]), known)}", key=key)
    if first["type"] == "missing":
        return BadInput("this key is required", key=key)
    # Each member of a union adds its own label to the key, and its own complaint.
    members = [p for p in problems if p["loc"][:-1] == key[:-1] and p["input"] is first["input"]]
    if len(members) > 1 and key[-1] not in set(_keys(model, set())):
        key = key[:-1]
    else:
        members = [first]
    wanted = [p["msg"].removeprefix("Value error, ") for p in members]
    reason = " or ".join([wanted[0], *(w.removeprefix("Input should be ") for w in wanted[1:])])
    return BadInput(reason[0].lower() + reason[1:], key=key)


def misspelt(data: object, error: ValidationError, model: type[BaseModel]) -> BadInput | None:
    """A model that allows further keys takes a misspelt one, and then misses the one meant."""
    missing = [str(p["loc"][0]) for p in error.errors() if p["type"] == "missing"]
    for key in cast(Mapping[object, object], data) if isinstance(data, Mapping) else ():
        hint = suggestion(str(key), missing)
        if key not in model.model_fields and "did you mean" in hint:
            return BadInput(f"unknown key{hint}", key=(str(key),))
    return None


def _owners(annotation: Any, key: Key) -> Iterator[type[BaseModel]]:
    """The models that may stand under a key."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        for part in get_args(annotation):
            yield from _owners(part, key)
        return
    fields = dict(zip(_own_keys(annotation), annotation.model_fields.values(), strict=True))
    if key and key[0] in fields:
        inner = fields[str(key[0])].annotation
        yield from _owners(inner, key[2:] if _is_container(inner) else key[1:])
    elif not key:
        yield annotation


def _is_container(annotation: Any) -> bool:
    parts = get_args(annotation)
    return get_origin(annotation) in (dict, list, tuple) or any(map(_is_container, parts))


def _own_keys(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _keys(annotation: Any, seen: set[object]) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if annotation not in seen:
            seen.add(annotation)
            for name, field in annotation.model_fields.items():
                yield field.alias or name
                yield from _keys(field.annotation, seen)
    else:
        for part in get_args(annotation):
            yield from _keys(part, seen)
