"""Which tab each key is on, and which keys are shown without being asked for."""

from typing import NamedTuple

from crowdsim import Draft

KeyPath = tuple[str | int, ...]


class Tab(NamedTuple):
    title: str
    lead: str
    keys: tuple[str, ...] = ()


TABS = {
    "work": Tab(
        "Work",
        "Work may keep arriving, come in rounds, or be one batch. A new class starts with the time of the first.",
        ("tasks",),
    ),
    "people": Tab(
        "People",
        "Each group of people works shifts, is always present, or drops in. "
        "A new group starts with the times, accuracy, pay and contract of the first.",
        ("predictors",),
    ),
    "rule": Tab("Rule or steps", "This decides who gets what next, and when it has been seen enough.", ("dispatch",)),
    "machine": Tab("Machine", "A model may score everything as it arrives, for the steps to use.", ("machine",)),
    "map": Tab("Map", "Add a map if the work is at sites, and people lose time in travel.", ("map", "trouble")),
    "targets": Tab("Targets", "Each target that you set is judged met, missed or unclear.", ("targets", "prices")),
    "guesses": Tab("Guesses", "Give a range for any figure you are unsure of, such as 4..6.", ("unsure",)),
    "general": Tab("General", "Name the scenario, and say how it is simulated."),  # it has every other key too
}

# These are shown even where the file leaves them out. The others wait under "More settings".
_COMMON = {
    "": "name domain currency duration warmup replications machine map trouble prices unsure",
    "tasks": "prevalence backlog classes",
    "classes": "share arrivals prevalence service backlog on_time",
    "predictors": "accuracy service absence at_least shifts cost contract",
    "arrivals": "per_day by_hour by_day growth",
    "map": "streets",
    "shifts": "days",
    "cost": "per_hour",
    "contract": "hours leave weekends",
    "dispatch": "policies labels_per_task confidence max_labels steps",
    "steps": "by labels when",
    "machine": "auc flags cost",
    "targets": "error missed cost on_time",
    "prices": "missed false_alarms late",
}
_REPLACED_BY = {  # unless the file has a key that takes their place
    "accuracy": ("sensitivity", "confusion"),
    "shifts": ("staff", "arrivals"),
    "prevalence": ("classes", "answers"),
    "share": ("arrivals", "count", "every"),
    "arrivals": ("share", "count", "every"),
    "backlog": ("classes", "count", "every"),
    "per_day": ("per_hour", "file"),
    **dict.fromkeys(("by_hour", "by_day"), ("by_week", "file")),
    **dict.fromkeys(("absence", "at_least", "contract"), ("staff", "arrivals")),
    "labels_per_task": ("steps",),
    "max_labels": ("steps",),
}
_CALLED_FOR_BY: dict[str, KeyPath] = {  # these are shown once the file has the key that gives them a use
    "takes": ("tasks", "classes"),
    "speed": ("map",),
    "base": ("map",),
    "every": ("map",),
    "started_on_time": ("map",),
    "found": ("trouble",),
}


def tab_of(path: KeyPath) -> str:
    return next((name for name, tab in TABS.items() if path[:1] and path[0] in tab.keys), "general")


def is_common(draft: Draft, path: KeyPath, block: str) -> bool:
    """Tell whether a key is shown though the file leaves it out. `block` is what holds it, such as `shifts`."""
    key = str(path[-1])
    if key in _CALLED_FOR_BY:
        return draft.get(_CALLED_FOR_BY[key]) is not None
    is_replaced = any(draft.get((*path[:-1], other)) is not None for other in _REPLACED_BY.get(key, ()))
    return key in _COMMON.get(block, "").split() and not is_replaced
