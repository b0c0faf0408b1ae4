"""Which keys a model has, and where."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from crowdsim.scenario.text.document import KeyPath


def keys_at(model: type[BaseModel], path: KeyPath) -> dict[str, FieldInfo]:
    """The keys of the section at this path. There are none where the user names the entries, or in a value."""
    block = _block_at(model, path)
    return {} if block is None or get_origin(block) is dict else block.model_fields


def is_name(model: type[BaseModel], path: KeyPath) -> bool:
    """Whether the path ends in a name of the user's choosing, such as a group's."""
    return bool(path) and get_origin(_block_at(model, path[:-1])) is dict


def all_keys(model: type[BaseModel], path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Every key's path, with NAME standing for a name."""
    for key in ("NAME",) if is_name(model, (*path, "NAME")) else keys_at(model, path):
        yield (*path, key)
        yield from all_keys(model, (*path, key))


def _block_at(model: type[BaseModel], path: KeyPath) -> Any:
    block: Any = model
    for part in path:
        if isinstance(part, int) and get_origin(block) is not dict:
            continue  # a place in a list of sections
        if get_origin(block) is dict:
            block = _block_in(get_args(block)[1])
        elif block is not None and part in block.model_fields:
            block = _block_in(block.model_fields[part].annotation)
        else:
            return None
    return block


def _block_in(annotation: Any) -> Any:
    """The section, or the mapping of names to sections, inside an optional or annotated type."""
    if get_origin(annotation) is dict or (
        get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel)
    ):
        return annotation
    return next((block for inner in get_args(annotation) if (block := _block_in(inner))), None)
