"""The same value in another of the forms that a file allows."""

from typing import Any

from crowdsim import Draft
from crowdsim.app.form_layout import KeyPath

PARTS = {"uniform": ("Least", "Most"), "triangular": ("Least", "Likeliest", "Most"), "beta": ("Right", "Wrong")}


def reshaped(value: Any, shape: str) -> Any:
    """Give a distribution another shape. Its average is kept where both shapes state one; the rest is left blank."""
    given = next(iter(value.values()), "") if isinstance(value, dict) else value
    average = given.get("mean") if isinstance(given, dict) else given
    average = "" if average is None or isinstance(average, list) else average
    if shape == "fixed":
        return average
    if shape in PARTS:
        return {shape: [""] * len(PARTS[shape])}
    if shape in ("lognormal", "gamma"):
        return {shape: {"mean": average, "sd": given.get("sd", "") if isinstance(given, dict) else ""}}
    return {shape: {"empirical": [average], "mixture": [["100%", average]]}.get(shape, average)}


def in_detail(draft: Draft, path: KeyPath) -> dict[str, Any] | None:
    """Return the block of keys that says what this one value does, or None if there is none."""
    value, key, answers = draft.get(path), path[-1], draft.get(("tasks", "answers"))
    if key in ("confidence", "missed", "false_alarms"):
        sides = answers or (("positive", "negative") if key == "confidence" else None)
        return sides and dict.fromkeys(sides if value is not None else (), value)
    if value is None:
        return {}
    listed = value if isinstance(value, list) else [word.strip() for word in str(value).split(",") if word.strip()]
    if key in ("takes", "when"):
        entries = [one if isinstance(one, dict) else {str(one): {} if key == "takes" else True} for one in listed]
        return {name: keys for entry in entries for name, keys in entry.items()}
    return dict(zip("xy", listed, strict=False)) if path[-2:-1] == ("sites",) else None
