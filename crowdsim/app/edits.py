"""The actions that change a draft. Each takes the draft and what the browser sent, and returns the new draft."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from crowdsim import Draft, InputError, Problem
from crowdsim.app.form_layout import KeyPath
from crowdsim.app.shapes import in_detail, reshaped
from crowdsim.app.week import DAY, clock

_NEW_SHIFT = {"start": "09:00", "end": "17:00", "staff": 1}
# A new group or class takes these from the first. Left out, they would mean work that takes no time and costs nothing.
_AS_THE_FIRST: dict[KeyPath, str] = {
    ("predictors",): "service other_work accuracy sensitivity specificity confusion speed base absence cost contract",
    ("tasks", "classes"): "service",
}


def set_key(draft: Draft, path: KeyPath, value: str, kind: str = "typed") -> Draft:
    """Take what was typed in a box of this kind."""
    text = value.strip()
    if kind == "text":
        return draft.with_value(path, text or None)
    if kind == "part" and not text and isinstance(draft.get(path[:-1]), list):
        return draft.with_value(path, "")  # the later parts keep their places
    if kind == "list" and text and not text.startswith("{"):
        text = f"[{_with_commas(text)}]"
    return draft.with_typed(path, text)


def _with_commas(text: str) -> str:
    """A row pasted from a spreadsheet has tabs or spaces between its figures, and perhaps decimal commas."""
    figures = re.split(r"[\s;]+", text)
    is_a_row = len(figures) > 1 and all(re.fullmatch(r"\d+([.,]\d+)?%?", figure) for figure in figures)
    return ", ".join(figure.replace(",", ".") for figure in figures) if is_a_row else text


def remove(draft: Draft, path: KeyPath, is_entry: bool = False) -> Draft:
    """Remove a key. A list or a set of names goes with its last entry."""
    is_last = is_entry and path[1:] and len(draft.get(path[:-1]) or ()) == 1
    return draft.with_value(path[:-1] if is_last else path, None)


def add_named(draft: Draft, path: KeyPath, value: str) -> Draft:
    """Add a group, a shift, a class, a step or a guess."""
    name = value.strip()
    if not name or name in (draft.get(path) or ()):
        raise InputError(Problem("This name is empty, or in use already.", "Choose another."))
    return draft.with_value((*path, name), _new_entry(draft, path))


def _new_entry(draft: Draft, path: KeyPath) -> dict[str, Any] | str:
    if path == ("unsure",):
        return ""
    if path[-1] == "shifts":
        return _NEW_SHIFT
    first = next(iter(draft.get(path) or ()), "")
    taken = {key: draft.get((*path, first, key)) for key in _AS_THE_FIRST.get(path, "").split()}
    return {key: value for key, value in taken.items() if value is not None}


def add_entry(draft: Draft, path: KeyPath, blank: str) -> Draft:
    """Add an entry at the end of a list."""
    entries = draft.get(path) or []
    listed = entries if isinstance(entries, list) else [entries]
    return draft.with_value(path, [*listed, {"{}": {}, "[]": []}.get(blank, "")])


def open_up(draft: Draft, path: KeyPath) -> Draft:
    """Add an empty block, or turn one value into the block that says the same."""
    return draft.with_value(path, in_detail(draft, path) or {})


def reshape(draft: Draft, path: KeyPath, value: str) -> Draft:
    return draft.with_value(path, reshaped(draft.get(path), value))


def rename(draft: Draft, path: KeyPath, value: str) -> Draft:
    return draft.with_name(path, value.strip())


def move_up(draft: Draft, path: KeyPath) -> Draft:
    return draft.moved_up(path)


def move_shift(draft: Draft, path: KeyPath, start: int, end: int, breaks: list[list[int]]) -> Draft:
    """Take a dragged shift's times, in minutes from midnight."""
    draft = draft.with_value((*path, "start"), clock(start % DAY)).with_value((*path, "end"), clock(end % DAY))
    if breaks:
        draft = draft.with_value((*path, "breaks"), [[clock(time % DAY) for time in pair] for pair in breaks])
    return draft


def set_text(draft: Draft, value: str) -> Draft:
    """Take the whole text, unless it is not even YAML, which no form could show."""
    edited = replace(draft, text=value)
    edited.get()
    return edited


EDITS: dict[str, Callable[..., Draft]] = {
    edit.__name__: edit
    for edit in (set_key, remove, add_named, add_entry, open_up, reshape, rename, move_up, move_shift, set_text)
}
