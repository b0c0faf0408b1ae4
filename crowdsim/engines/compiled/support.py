"""The scenario keys that the twin knows. One that is not listed here keeps a scenario on SimPy."""

from collections.abc import Iterator, Mapping

from crowdsim.scenario.fields import Section

SUPPORTED = {
    "Scenario": "format name description domain starts duration warmup replications seed tasks predictors dispatch "
    "targets currency prices",
    "Prices": "missed false_alarms late",
    "Tasks": "count every arrivals prevalence correlation decide_by classes",
    "ClassKeys": "share prevalence decide_by on_time",
    "Arrivals": "per_hour per_day by_hour by_day",
    "Group": "accuracy sensitivity specificity gold assumed_accuracy service other_work capacity staff shifts absence "
    "lateness arrivals pool patience cost from_label to_label shift_choices at_least contract",
    "Gold": "trials prior pass_mark",
    "Shift": "start end staff days per_hour breaks",
    "Cost": "per_label per_hour extra",
    "Extra": "start end days times",
    "ShiftChoices": "lengths start_every starts most",
    "Contract": "hours leave rest days_running nights_running weekends",
    "Dispatch": "policies labels_per_task confidence min_labels max_labels agree positive_above",
    "Confidence": "positive negative",
    "Targets": "error missed false_alarms utilisation makespan cost on_time started_on_time",
    "TimeTarget": "share within each",
}
SIMPY_ONLY: dict[str, str] = {}  # in the same form: keys that the agents have, and the twin has not yet


def unsupported_keys(part: object, path: str = "") -> Iterator[str]:
    """The dotted keys of a scenario that the twin would ignore."""
    if isinstance(part, Section):
        known = SUPPORTED.get(type(part).__name__, "").split()
        for key in sorted(part.model_fields_set):
            if key in known:
                yield from unsupported_keys(getattr(part, key), f"{path}{key}.")
            else:
                yield path + key
    elif isinstance(part, Mapping):
        for name, inner in part.items():
            yield from unsupported_keys(inner, f"{path}{name}.")
