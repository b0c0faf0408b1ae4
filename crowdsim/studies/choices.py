"""Which keys of a scenario somebody chooses, and which describe the world or the question."""

from crowdsim.scenario.model import Scenario
from crowdsim.studies.variations import is_within

_OF_TASKS = ("decide_by", "every", "priority", "dispatch")
_OF_A_GROUP = (
    *("staff", "shifts", "shift_choices", "at_least", "contract", "arrivals", "pool", "capacity"),
    *("gold", "assumed_accuracy", "from_label", "to_label", "takes"),
)
_OF_THE_MACHINE = ("flags", "first_above")
# These are facts or targets even inside a block that is chosen, such as a shift, a step or `takes`.
_NEVER = ("service", "accuracy", "sensitivity", "specificity", "per_label", "on_time")


def is_choice(scenario: Scenario, key: str) -> bool:
    """Tell whether a planner can set this key at will. Demand, absence, accuracy, pay and targets are not choices."""
    for name in sorted(scenario.predictors, key=len, reverse=True):
        if is_within(key, block := f"predictors.{name}"):
            is_pay = key.startswith(f"{block}.shifts.") and key.endswith(".per_hour")
            return key == block or (_is_among(key, block, _OF_A_GROUP) and not is_pay)
    if any(_is_among(key, f"tasks.classes.{name}", _OF_TASKS) for name in scenario.tasks.classes or ()):
        return True
    if is_within(key, "dispatch"):
        return not _is_never_chosen(key)
    return key == "machine" or _is_among(key, "tasks", _OF_TASKS) or _is_among(key, "machine", _OF_THE_MACHINE)


def _is_among(key: str, block: str, chosen: tuple[str, ...]) -> bool:
    is_listed = any(is_within(key, f"{block}.{name}") for name in chosen)
    return is_listed and not _is_never_chosen(key.removeprefix(block))


def _is_never_chosen(key: str) -> bool:
    return any(part in _NEVER for part in key.split("."))
