"""Check a Document against a model, and say everything that is wrong with it at once."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from crowdsim.scenario.document import Conflict, Document, KeyPath, plain
from crowdsim.scenario.problems import BadValue, InputError, Problem, nearest, shown, suggest

Model = TypeVar("Model", bound=BaseModel)
MOST_SHOWN = 50


def validate(document: Document, model: type[Model], conflicts: Callable[[Model], Iterable[Conflict]]) -> Model:
    values = _without_blanks(document, plain(document.values), model, ())
    problems = list(document.problems)
    broken: set[str] = set()
    try:
        checked: Model | None = model.model_validate(values)
    except ValidationError as failure:
        for error in failure.errors():
            path = tuple(error["loc"])
            problems.append(document.problem(path, *_explain(error, path, model)))
            broken |= _drop(values, path, model)
        checked = _what_remains(values, model)
    for conflict in conflicts(checked) if checked else ():
        # A conflict about a key that was just dropped may only be an effect of dropping it.
        if not any(f"`{key}`" in conflict.cause + conflict.remedy for key in broken):
            problems.append(document.problem(*conflict))
    if problems or checked is None:
        problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line or 0)
        if len(problems) > MOST_SHOWN:
            more = Problem(f"{len(problems) - MOST_SHOWN} more problems follow.", "Mend these first.", document.file)
            problems[MOST_SHOWN:] = [more]
        raise InputError(*problems)
    return checked


def _without_blanks(document: Document, values: Any, model: type[BaseModel], path: KeyPath) -> Any:
    """A known key set to null takes its default."""
    if not isinstance(values, dict):
        return values
    known = _keys_at(model, path)

    def is_unset(key: str) -> bool:
        # An override may also remove a whole group, shift or class.
        return values[key] is None and (key in known if known else (*path, key) in document.overridden)

    return {key: _without_blanks(document, values[key], model, (*path, key)) for key in values if not is_unset(key)}


def _what_remains(values: dict[str, Any], model: type[Model]) -> Model | None:
    try:
        return model.model_validate(values)
    except ValidationError:
        return None


def _drop(values: Any, path: KeyPath, model: type[BaseModel]) -> set[str]:
    """Remove the key that holds a bad value. Returns its name, and the name that was probably meant."""
    while path and isinstance(path[-1], int):
        path = path[:-1]
    if not path:
        return set()
    for part in path[:-1]:
        values = values.get(part) if isinstance(values, dict) else None
    if isinstance(values, dict):
        values.pop(path[-1], None)
    key = str(path[-1])
    return {key, nearest(key, _keys_at(model, path[:-1])) or key}


def _explain(error: Any, path: KeyPath, model: type[BaseModel]) -> tuple[str, str]:
    reason, found = error.get("ctx", {}).get("error"), shown(error["input"])
    if isinstance(reason, BadValue):
        return reason.cause, reason.remedy
    match error["type"]:
        case "extra_forbidden":
            return "This key is unknown.", _remedy_for_unknown(str(path[-1]), _keys_at(model, path[:-1]))
        case "missing" if isinstance(path[-1], str):
            return "This key is missing.", f"Add `{path[-1]}`."
        case "missing" | "too_long" | "too_short":
            return f"The list {found} has the wrong length.", "Write a pair: [first, second]."
        case "model_type" | "dict_type":
            keys = _keys_at(model, path)
            remedy = f"Its keys are: {', '.join(keys)}." if keys else "Give each entry a name, with its keys below it."
            return f"Expected indented keys here, but found {found}.", remedy
        case "tuple_type" | "list_type":
            return f"Expected a list, but found {found}.", "Write it in square brackets, with commas between values."
    return f"{error['msg']}, but found {found}.", "Change the value."


def _remedy_for_unknown(key: str, known: list[str]) -> str:
    if key.rstrip("%").isdecimal():
        return "Inside brackets a comma starts a new key: write decimals with a point, and thousands with nothing."
    if ":" in key:
        return "Put a space after the colon."
    return suggest(key, known)


def _keys_at(model: type[BaseModel], path: KeyPath) -> list[str]:
    section = _section_at(model, path)
    return list(section.model_fields) if section else []


def _section_at(model: type[BaseModel], path: KeyPath) -> type[BaseModel] | None:
    kind: Any = model
    for part in path:
        if get_origin(kind) is dict:
            kind = _block_in(get_args(kind)[1])
        elif kind is not None and part in kind.model_fields:
            kind = _block_in(kind.model_fields[part].annotation)
        else:
            return None
    return None if get_origin(kind) is dict else kind


def _block_in(annotation: Any) -> Any:
    """The section, or the mapping of names to sections, inside an optional or annotated type."""
    if get_origin(annotation) is dict or (
        get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel)
    ):
        return annotation
    return next((block for inner in get_args(annotation) if (block := _block_in(inner))), None)
