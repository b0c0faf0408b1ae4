"""Change one key in a file's text, and leave every other character as it is.

The text is cut at the places that the parser reports. Loading and dumping it again would move comments and join lines.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events

from crowdsim.errors import InputError, KeyPath, Problem
from crowdsim.scenario.text.document import plain
from crowdsim.scenario.text.syntax import parse_document, tidy_lines
from crowdsim.scenario.text.writing import as_yaml, inline


@dataclass
class _Node:
    """Where a value stands in the text."""

    start: int
    end: int
    in_braces: bool = False
    entries: "dict[str, _Entry] | None" = None  # of a mapping
    aliases: "list[tuple[_Node, KeyPath]]" = field(default_factory=list)  # of the top: each, with its anchor's path


class _Entry(NamedTuple):
    key: _Node
    value: _Node


def value_at(values: Any, path: KeyPath) -> Any:
    """Return the value that these keys lead to, or None."""
    for key in path:
        if isinstance(values, dict):
            values = values.get(key)
        elif isinstance(values, list) and isinstance(key, int) and 0 <= key < len(values):
            values = values[key]
        else:
            return None
    return values


def with_value(text: str, file: str, path: KeyPath, value: Any) -> str:
    """Set the key at this path, or remove it if the value is None."""
    text = _tidied(text)
    before = parse_document(text, file).values
    old, value = value_at(before, path), plain(value)
    if isinstance(old, dict) and isinstance(value, dict) and old.keys() & value.keys():
        for key in (key for key in old | value if old.get(key) != value.get(key)):  # the others keep their comments
            text = with_value(text, file, (*path, key), value.get(key))
        return text
    wanted = _changed(before, path, value)
    if wanted == before:
        return text
    for source in _with_and_without_aliases(text, before):
        edited = _spliced(source, path, wanted)
        with suppress(InputError):
            if parse_document(edited, file).values == wanted:
                return edited
    cause = "This key cannot be changed without changing others, because of the way the file is written."
    raise InputError(Problem(cause, "Change it in the file's text.", file, key=".".join(map(str, path)), path=path))


def with_name(text: str, file: str, path: KeyPath, name: str) -> str:
    """Give the last key of this path another name, in the same place."""
    text = _tidied(text)
    _, entry = _find(text, file, path)
    return text[: entry.key.start] + _written(name, text) + text[entry.key.end :]


def moved_up(text: str, file: str, path: KeyPath) -> str:
    """Swap the last key of this path with the one before it. The comments on their lines go with them."""
    text = _tidied(text)
    holder, entry = _find(text, file, path)
    entries = list((holder.entries or {}).values())
    place = entries.index(entry)
    if place == 0:
        return text
    first, second = (
        slice(one.key.start, one.value.end if holder.in_braces else _line_end(text, one.value.end))
        for one in entries[place - 1 : place + 1]
    )
    swapped = text[: first.start] + text[second] + text[first.stop : second.start] + text[first] + text[second.stop :]
    parse_document(swapped, file)  # an alias may now come before its anchor
    return swapped


def _find(text: str, file: str, path: KeyPath) -> tuple[_Node, _Entry]:
    """Return the mapping that holds the last key of this path, and that key's entry."""
    parse_document(text, file)
    node = _outline(text)
    for key in path:
        holder, entry = node, (node.entries or {}).get(str(key))
        if entry is None:
            raise InputError(Problem("This name is not written out here.", "Change it in the file's text.", file))
        node = entry.value
    assert entry
    return holder, entry


def _tidied(text: str) -> str:
    """Make the text that the parser sees. A line that it would skip becomes a comment."""
    lines = zip(tidy_lines(text), text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), strict=True)
    return "\n".join(f"# {own}" if own.strip("\x1a").strip() and not tidy else tidy for tidy, own in lines)


def _changed(values: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    key, rest = path[0], path[1:]
    if value is None and not isinstance(values, dict | list):
        return values
    if isinstance(key, int):
        entries = values if isinstance(values, list) else []
        inner = _changed(value_at(entries, (key,)), rest, value)
        return [*entries[:key], *([] if inner is None else [inner]), *entries[key + 1 :]]
    keys = values if isinstance(values, dict) else {}
    inner = _changed(keys.get(key), rest, value)
    return {name: own for name, own in keys.items() if name != key} if inner is None else keys | {key: inner}


def _with_and_without_aliases(text: str, values: dict[str, Any]) -> Iterator[str]:
    """An edit to an anchored value would change its copies too, unless those are first written out."""
    yield text
    for alias, anchor in reversed(_outline(text).aliases):
        text = text[: alias.start] + inline(value_at(values, anchor)) + text[alias.end :]
    yield text


def _spliced(text: str, path: KeyPath, wanted: dict[str, Any]) -> str:
    """Go as deep as the text has keys, and write there what `wanted` has."""
    holder, depth = _outline(text), 0
    while (entry := (holder.entries or {}).get(str(path[depth]))) and entry.value.entries and depth + 1 < len(path):
        if not value_at(wanted, path[: depth + 1]):
            break  # its last key goes
        holder, depth = entry.value, depth + 1
    key, value = str(path[depth]), value_at(wanted, path[: depth + 1])
    if entry is None:
        return _added(text, holder, key, value)
    if value is None:
        return _removed(text, holder, entry)
    gap = text[entry.key.end : entry.value.start]
    if "\n" in gap or entry.value.start == entry.value.end:  # a block, or a blank: keep the comment on the key's line
        comment = gap.split("\n")[0].partition(":")[2].rstrip() if "\n" in gap else ""
        return f"{text[: entry.key.end]}: {_written(value, text)}{comment}{text[entry.value.end :]}"
    return text[: entry.value.start] + _written(value, text) + text[entry.value.end :]


def _added(text: str, holder: _Node, key: str, value: Any) -> str:
    entries = list((holder.entries or {}).values())
    pair = f"{_written(key, text)}: {_written(value, text)}"
    if not entries:
        return text[: holder.start] + f"{{{pair}}}" + text[holder.end :]
    last = entries[-1]
    if holder.in_braces:
        return f"{text[: last.value.end]}, {pair}{text[last.value.end :]}"
    indent = " " * (last.key.start - _line_start(text, last.key.start))
    is_block = isinstance(value, dict) and any(isinstance(inner, dict) and inner for inner in value.values())
    lines = as_yaml({key: value}).split("\n") if is_block else [pair]
    end = _line_end(text, last.value.end)
    return text[:end] + "".join(f"\n{indent}{line}" for line in lines) + text[end:]


def _removed(text: str, holder: _Node, entry: _Entry) -> str:
    entries = list((holder.entries or {}).values())
    place = entries.index(entry)
    if not holder.in_braces:
        return text[: _line_start(text, entry.key.start)] + text[_line_end(text, entry.value.end) + 1 :]
    if place + 1 < len(entries):
        return text[: entry.key.start] + text[entries[place + 1].key.start :]
    return text[: entries[place - 1].value.end if place else entry.key.start] + text[entry.value.end :]


def _written(value: Any, text: str) -> str:
    """A JSON file stays JSON."""
    is_json = text.lstrip().startswith("{") and text.lstrip("{ \n").startswith('"')
    return json.dumps(value, ensure_ascii=False) if is_json else inline(value)


def _line_start(text: str, place: int) -> int:
    return text.rfind("\n", 0, place) + 1


def _line_end(text: str, place: int) -> int:
    return (text + "\n").index("\n", place)


def _outline(text: str) -> _Node:
    stream = YAML(typ="safe", pure=True).parse(text)
    anchors: dict[str, KeyPath] = {}
    aliases: list[tuple[_Node, KeyPath]] = []

    def read(event: Any, path: KeyPath, after: int) -> _Node:
        node = _Node(event.start_mark.index, event.end_mark.index, bool(getattr(event, "flow_style", False)))
        if isinstance(event, events.AliasEvent):
            aliases.append((node, anchors[event.anchor]))
            return node
        if event.anchor:
            anchors[event.anchor] = path
        if isinstance(event, events.ScalarEvent):
            if not event.value and not event.style:  # a blank stands right after its colon
                node.start = node.end = after + (text[after:].lstrip(" ")[:1] == ":") * (text[after:].find(":") + 1)
            node.end = max(node.start, len(text[: node.end].rstrip()))
            return node
        node.entries = {} if isinstance(event, events.MappingStartEvent) else None
        place = 0
        while not isinstance(event := next(stream), events.CollectionEndEvent):
            inner = read(event, (*path, place), node.end)
            if node.entries is not None:
                key, inner = inner, read(next(stream), (*path, event.value), inner.end)
                node.entries[event.value] = _Entry(key, inner)
            node.end, place = inner.end, place + 1
        if node.in_braces:
            node.end = event.end_mark.index
        return node

    top = read(next(event for event in stream if isinstance(event, events.MappingStartEvent)), (), 0)
    top.aliases = aliases
    return top
