"""Checking users' keys with pydantic, and reporting what is wrong with them as `BadInput`."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar, cast, get_args

from pydantic import BaseModel, BeforeValidator, ValidationError

from ..protocols import BadInput
from ..protocols.errors import Key, suggestion

_M = TypeVar("_M", bound=BaseModel)


def validated(
    model: type[_M], data: object, context: object = None, also: Iterable[str] = ()
) -> _M:
    """The model of some data. `also` gives further keys that a misspelt one might have meant."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        raise bad_input(error, model, also) from None


def given_keys(model: BaseModel) -> dict[str, Any]:
    """The keys that a model was given, without those that it has by default."""
    return {key: value for key, value in model if key in model.model_fields_set}


def as_list(given: object) -> list[Any]:
    """The items of a key that takes one item or several. Text and tables are single items."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(cast(Iterable[object], given)) if is_several else [given]


Texts = Annotated[tuple[str, ...], BeforeValidator(as_list)]
"""The type of a key that takes one text or several."""


def bad_input(error: ValidationError, model: type[BaseModel], also: Iterable[str] = ()) -> BadInput:
    """The one problem, of those that pydantic found, that is likeliest to be the cause."""
    problems = error.errors(include_url=False)
    # A misspelt key also shows as a missing one, and the spelling is the cause.
    first = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    key = first["loc"]
    beside = _fields_under(model, key[:-1])
    if first["type"] == "extra_forbidden":
        known = dict.fromkeys([*beside, *(also if len(key) == 1 else ())])
        return BadInput(f"unknown key{suggestion(str(key[-1]), known)}", key=key)
    if first["type"] == "missing":
        # A model that allows further keys has taken the misspelt key for one of those.
        table = cast(Iterable[str], first["input"]) if isinstance(first["input"], Mapping) else ()
        for given in map(str, table):
            hint = suggestion(given, [str(key[-1])])
            if given not in beside and "did you mean" in hint:
                return BadInput(f"unknown key{hint}", key=(*key[:-1], given))
        return BadInput("this key is required", key=key)
    # Each member of a union adds its own label to the key, and its own complaint.
    members = [p for p in problems if p["loc"][:-1] == key[:-1] and p["input"] is first["input"]]
    if len(members) > 1 and key[-1] not in beside:
        key = key[:-1]
    else:
        members = [first]
    wanted = [p["msg"].removeprefix("Value error, ") for p in members]
    reason = " or ".join([wanted[0], *(w.removeprefix("Input should be ") for w in wanted[1:])])
    return BadInput(reason[0].lower() + reason[1:], key=key)


def _fields_under(model: type[BaseModel], key: Key) -> dict[str, Any]:
    """The fields of the table at a key. Places in lists and users' own names are passed over."""
    fields = _fields_in(model)
    for part in key:
        fields = _fields_in(fields.get(str(part))) or fields
    return fields


def _fields_in(annotation: Any) -> dict[str, Any]:
    """The annotation of each field of the outermost models in an annotation."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {f.alias or name: f.annotation for name, f in annotation.model_fields.items()}
    return {name: kind for part in get_args(annotation) for name, kind in _fields_in(part).items()}
