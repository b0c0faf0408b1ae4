"""Check a Document against a model, and say everything that is wrong with it at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from crowdsim.errors import BadValue, InputError, Problem, nearest, shown, suggest
from crowdsim.scenario.layout import all_keys, is_name, keys_at
from crowdsim.scenario.text.document import Conflict, Document, KeyPath, plain

Model = TypeVar("Model", bound=BaseModel)
MOST_SHOWN = 50
_TARGETS_ON_ERRORS = {"accuracy": "error", "sensitivity": "missed", "specificity": "false_alarms"}


def validate(document: Document, model: type[Model], conflicts: Callable[[Model], Iterable[Conflict]]) -> Model:
    values = _without_unset(document, plain(document.values), model, ())
    problems = [*document.problems, *_left_blank(document, model), *_unknown_names(document, model)]
    checked, errors = _attempt(values, model)
    unexplained = max(len(errors) - MOST_SHOWN, 0)
    problems += _explained(errors[:MOST_SHOWN], document, model)
    # Conflicts are sought among the keys that are left once the bad ones are taken out.
    dropped: list[KeyPath] = []
    while errors and not unexplained and (lost := _drop(values, errors)):
        dropped += lost
        checked, errors = _attempt(values, model)
    for conflict in conflicts(checked) if checked else ():
        if not any(_may_follow_from(conflict, path, model) for path in dropped):
            problems.append(document.problem(*conflict))
    if problems or checked is None:
        problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line or 0)
        if more := unexplained + len(problems[MOST_SHOWN:]):
            problems[MOST_SHOWN:] = [Problem(f"{more:,} more problems follow.", "Mend these first.", document.file)]
        raise InputError(*problems)
    return checked


def _attempt(values: dict[str, Any], model: type[Model]) -> tuple[Model | None, list[Any]]:
    try:
        return model.model_validate(values, context=values), []
    except ValidationError as failure:
        return None, failure.errors()


def _without_unset(document: Document, values: Any, model: type[BaseModel], path: KeyPath) -> Any:
    """A known key set to null takes its default. An override may also remove a whole group, shift or class."""
    if not isinstance(values, dict):
        return values
    known, kept = keys_at(model, path), {}
    for key, value in values.items():
        here = (*path, key)
        inner = _without_unset(document, value, model, here)
        is_removed = value is None and (key in known if known else here in document.overridden)
        is_left_over = inner == {} and value != {} and here in document.added and keys_at(model, here)
        if not is_removed and not is_left_over:
            kept[key] = inner
    return kept


def _left_blank(document: Document, model: type[BaseModel]) -> Iterator[Problem]:
    """`prevalence:` alone is an unfinished edit, for which the default must not quietly stand in."""
    for path in sorted(document.blanks.difference(document.overridden), key=str):
        key = keys_at(model, path[:-1]).get(str(path[-1]))
        if key and not key.is_required() and not isinstance(key.default, BaseModel | None):
            yield document.problem(path, "This key has no value.", "Give it one, or remove the line for its default.")


def _unknown_names(document: Document, model: type[BaseModel]) -> Iterator[Problem]:
    """An override may add a whole group or shift. A name that comes with less than that is mistyped."""
    for path, beside in document.added.items():
        entries = _value_at(document.values, path[:-1])
        is_section = is_name(model, path) and keys_at(model, path)
        if beside and is_section and isinstance(entries, dict) and path[-1] in entries:
            entry = entries[path[-1]]
            given = [key for key, value in entry.items() if value is not None] if isinstance(entry, dict) else []
            needed = [name for name, key in keys_at(model, path).items() if key.is_required()]
            if not given or (len(given) == 1 and given != needed and path not in document.overridden):
                yield document.problem(path, f"The file has no `{path[-1]}` here.", suggest(str(path[-1]), beside))


def _value_at(values: Any, path: KeyPath) -> Any:
    for part in path:
        values = values.get(part) if isinstance(values, dict) else None
    return values


def _drop(values: dict[str, Any], errors: list[Any]) -> list[KeyPath]:
    """Remove each key that holds a bad value, and each section that lacks a key. Returns their paths."""
    paths = dict.fromkeys(filter(None, (_nearest_key(values, error["loc"]) for error in errors)))
    for path in paths:
        (_value_at(values, path[:-1]) or {}).pop(path[-1], None)
    return list(paths)


def _nearest_key(values: dict[str, Any], path: KeyPath) -> KeyPath:
    while path and not (isinstance(holder := _value_at(values, path[:-1]), dict) and path[-1] in holder):
        path = path[:-1]
    return path


def _may_follow_from(conflict: Conflict, dropped: KeyPath, model: type[BaseModel]) -> bool:
    """Whether a conflict may only be an effect of dropping this key, or of misspelling another."""
    if is_name(model, conflict.path) and conflict.path[:-1] == dropped[:1] and conflict.path[-1:] != dropped[1:2]:
        return False  # it is about one group, and the key was another's
    key = str(dropped[-1])
    keys = {key, nearest(key, keys_at(model, dropped[:-1])), *keys_at(model, dropped)}
    return any(f"`{key}`" in conflict.cause + conflict.remedy for key in keys)


def _explained(errors: list[Any], document: Document, model: type[BaseModel]) -> Iterator[Problem]:
    unknown = [error["loc"] for error in errors if error["type"] == "extra_forbidden"]
    misspelt = {(*path[:-1], nearest(path[-1], keys_at(model, path[:-1]))) for path in unknown}
    for error in errors:
        if error["type"] != "missing" or error["loc"] not in misspelt:
            yield document.problem(error["loc"], *_explain(error, error["loc"], model))


def _explain(error: Any, path: KeyPath, model: type[BaseModel]) -> tuple[str, str]:
    reason = error.get("ctx", {}).get("error")
    if isinstance(reason, BadValue):
        return reason.cause, reason.remedy
    if error["type"] == "extra_forbidden":
        return "This key is unknown.", _remedy_for_unknown(path, model)
    if error["type"] == "missing" and isinstance(path[-1], str):
        return "This key is missing.", f"Add `{path[-1]}`."
    found = shown(error["input"])
    match error["type"]:
        case "missing" | "too_long" | "too_short":
            return f"The list {found} has the wrong length.", "Write a pair: [first, second]."
        case "model_type" | "dict_type":
            keys = keys_at(model, path)
            remedy = f"Its keys are: {', '.join(keys)}." if keys else "Give each entry a name, with its keys below it."
            return f"Expected indented keys here, but found {found}.", remedy
        case "tuple_type" | "list_type":
            return f"Expected a list, but found {found}.", "Write it in square brackets, with commas between values."
    return f"{error['msg']}, but found {found}.", "Change the value."


def _remedy_for_unknown(path: KeyPath, model: type[BaseModel]) -> str:
    key = str(path[-1])
    if key[:1].isdecimal():
        return "Inside brackets a comma starts a new key: write decimals with a point, and thousands with nothing."
    if ":" in key:
        return "Put a space after the colon."
    if path[:-1] == ("targets",) and key in _TARGETS_ON_ERRORS:
        return f"A target limits mistakes: for {key} of at least 95%, write {_TARGETS_ON_ERRORS[key]}: 5%."
    homes = [".".join(home[:-1]) or "the top level" for home in sorted(all_keys(model), key=len) if home[-1] == key]
    if homes:
        return f"It belongs in {' or '.join(homes)}: check its place and its indentation."
    return suggest(key, keys_at(model, path[:-1]))
