"""Forms, built from the scenario's own schema, so that a new key appears in them by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, count
from typing import Any

from crowdsim import Draft, Nouns, Problem, schema
from crowdsim.app import words
from crowdsim.app.form_layout import KeyPath, is_common, tab_of
from crowdsim.app.shapes import PARTS, in_detail
from crowdsim.app.week import DAYS

Schema = dict[str, Any]


_FILE_KEYS = (("map", "sites"), ("map", "streets"), ("arrivals", "file"))
_UNITS = {"share": "Give it with a % sign.", "time-span": "Give its unit: s, min, h, d or w."}
_MOST_ENTRIES = 100


@dataclass
class Field:
    """One key of a form.

    `kind` is `typed`, `text` or `list` for a box, by how its contents are read; `choice` or `ticks` for words from a
    list; `varies` for a distribution; and `block`, `named` or `entries` for keys that hold others.
    """

    kind: str
    path: KeyPath
    label: str
    help: str = ""
    value: str = ""
    unit: str = ""
    default: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    ticked: Sequence[str] = ()
    children: "list[Field]" = field(default_factory=list)
    is_set: bool = False
    is_required: bool = False
    is_rare: bool = False
    has_detail: bool = False  # its one box can be opened into several
    problems: list[Problem] = field(default_factory=list)

    @property
    def names_a_file(self) -> bool:
        return self.path[-2:] in _FILE_KEYS

    def walk(self) -> "Iterator[Field]":
        """Yield the fields inside this one, and then itself."""
        for child in self.children:
            yield from child.walk()
        yield self


def form(draft: Draft, tab: str, nouns: Nouns, problems: Sequence[Problem] = ()) -> Field:
    """Build one tab. Each problem goes to the innermost field that holds its key."""
    builder = _Builder(draft, nouns)
    keys = {key: own for key, own in _schema()["properties"].items() if tab_of((key,)) == tab and key != "format"}
    top = builder.block(Field("block", (), "", is_set=True, is_required=True), _schema() | {"properties": keys})
    fields = list(top.walk())
    for problem in (one for one in problems if tab_of(one.path) == tab):
        holders = [one for one in fields if problem.path[: len(one.path)] == one.path]
        holders[0].problems.append(problem)
        for holder in holders:
            holder.is_rare = False
    return top


@cache
def _schema() -> Schema:
    return schema()


def _alternatives(described: Schema) -> Iterator[Schema]:
    """Yield each form that a value may take."""
    if "$ref" in described:
        yield _schema()["$defs"][described["$ref"].rpartition("/")[2]]
    elif "anyOf" in described:
        for one in described["anyOf"]:
            yield from _alternatives(one | {"format": described["format"]} if "format" in described else one)
    elif described.get("type") != "null":
        yield described


def _holds_keys(described: Schema) -> bool:
    return described.get("type") == "object"


@dataclass
class _Builder:
    draft: Draft
    nouns: Nouns

    def build(self, path: KeyPath, label: str, described: Schema, is_required: bool = False) -> Field:
        forms, value = list(_alternatives(described)), self.draft.get(path)
        help_text = described.get("description") or forms[0].get("description", "")
        found = Field("typed", path, label, words.in_domain(help_text, self.nouns), self.draft.as_typed(path))
        found.is_set, found.is_required = value is not None, is_required
        found.unit = next((_UNITS[one["format"]] for one in forms if one.get("format") in _UNITS), "")
        found.default = _default(described.get("default"), forms[0].get("format"))
        if path == ("replications",):
            found.default = "auto"  # as the app takes it
        keyed = next(filter(_holds_keys, forms), None)
        if keyed and keyed.get("maxProperties") == 1:
            return self._varies(found, keyed["properties"], value)
        if keyed and (isinstance(value, dict) or (len(forms) == 1 and value is None)):
            return self.block(found, keyed) if "properties" in keyed else self._named(found, keyed, value)
        found.has_detail = keyed is not None and in_detail(self.draft, path) is not None
        listed = next((one for one in forms if one.get("type") == "array"), None)
        if listed and not keyed and not (isinstance(value, str) and listed.get("items", {}).get("type") == "array"):
            return self._list(found, listed.get("items", {}), value, len(forms) == 1)
        found.choices = {word: words.choice_name(word) for one in forms for word in one.get("enum", ())}
        if len(forms) == 1 and forms[0].get("type") == "boolean":
            found.choices = {"true": "Yes", "false": "No"}
        if len(forms) == 1 and found.choices:
            found.kind, found.value = "choice", found.value.lower()
        elif len(forms) == 1 and forms[0].get("type") == "string":
            found.kind = "text"
        elif isinstance(value, list):
            found.kind, found.value = "list", found.value[1:-1]
        return found

    def block(self, found: Field, described: Schema) -> Field:
        found.kind = "block"
        is_optional = not found.is_required and found.default != "{}"
        if is_optional and not found.is_set:
            return found
        block = self._block_name(found.path)
        for key, own in described["properties"].items():
            label = words.label_of(key, block, self.nouns)
            child = self.build((*found.path, key), label, own, is_required=key in described.get("required", ()))
            is_wanted = child.is_set or child.is_required or is_common(self.draft, child.path, block)
            child.is_rare = not is_wanted or key == "confusion"  # its many boxes would bury the group's pay
            found.children.append(child)
        found.children.sort(key=lambda child: child.kind in ("block", "named", "entries") and bool(found.path))
        if all(child.is_rare for child in found.children):
            for child in found.children:
                child.is_rare = False
        return found

    def _block_name(self, path: KeyPath) -> str:
        """The last key of the path that is not a user's own name: `shifts`, for the night shift."""
        described, block = _schema(), ""
        for key in path:
            forms = list(_alternatives(described))
            holder = next(filter(_holds_keys, forms), forms[0])
            if key in holder.get("properties", ()):
                described, block = holder["properties"][key], str(key)
            else:
                described = holder.get("additionalProperties") or holder.get("items") or {}
        return block

    def _named(self, found: Field, described: Schema, value: dict[str, Any] | None) -> Field:
        found.kind = "named"
        names = list(value or ())
        if len(names) > _MOST_ENTRIES:
            found.help += f" These are the first {_MOST_ENTRIES} of {len(names):,}. The rest are in the file's text."
        for name in names[:_MOST_ENTRIES]:
            child = self._entry((*found.path, name), name, described["additionalProperties"])
            found.children.append(child)
        return found

    def _entry(self, path: KeyPath, label: str, described: Schema) -> Field:
        child = self.build(path, label, described, is_required=True)
        child.help = ""
        return child

    def _list(self, found: Field, entry: Schema, value: Any, is_only_a_list: bool) -> Field:
        inner = next(_alternatives(entry), {})
        if "enum" in inner:
            found.kind, found.choices = "ticks", {word: words.choice_name(word) for word in inner["enum"]}
            found.ticked = [word.strip() for word in found.value.strip("[]").lower().split(",")]
        elif _holds_keys(inner) or (is_only_a_list and inner.get("type") == "array") or found.path == ("caveats",):
            found.kind = "entries"
            found.default = "{}" if _holds_keys(inner) else "[]" if is_only_a_list else "''"
            paths = [(*found.path, place) for place in range(len(value))] if isinstance(value, list) else [found.path]
            labels = chain(DAYS if found.path[-1] == "by_week" else (), map(str, count(1)))
            found.children = [self._entry(path, next(labels), entry) for path in (paths if value else ())]
        else:
            found.kind, found.value = "list", found.value[1:-1] if isinstance(value, list) else found.value
        return found

    def _varies(self, found: Field, shapes: dict[str, Schema], value: Any) -> Field:
        """A distribution gets a list of shapes, and a box for each figure of its own shape."""
        found.kind, found.choices = "varies", {shape: words.choice_name(shape) for shape in shapes}
        shape, given = next(iter(value.items())) if isinstance(value, dict) and len(value) == 1 else ("", value)
        path = (*found.path, shape) if shape in shapes else found.path
        if shape in PARTS:
            parts: dict[KeyPath, str] = {(*path, place): name for place, name in enumerate(PARTS[shape])}
        elif isinstance(given, dict) and shape in shapes:
            parts = {(*path, key): words.label_of(key, shape, self.nouns) for key in given}
        else:
            parts = {path: "Average" if shape in ("exponential", "geometric") else ""}
        found.value = shape if shape in shapes else "fixed"
        for own, name in parts.items():
            part = Field("part", own, name, value=self.draft.as_typed(own), default=found.default)
            if shape in ("empirical", "mixture"):
                part.kind, part.value = "list", part.value[1:-1]
            found.children.append(part)
        found.unit = "" if shape == "beta" else found.unit
        return found


def _default(value: Any, unit: str | None) -> str:
    if isinstance(value, dict):
        return "{}"
    if isinstance(value, list):
        return "daily" if len(value) == 7 else ", ".join(map(str, value))
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{100 * value:g}%" if unit == "share" else f"{value:g}"
    return "" if value is None else str(value).lower()
