"""Which keys a scenario really uses, and which parts of crowdsim understand each of them.

The compiled engine, the estimators and the theory are each a further copy of the model. One that met a key it did
not know would give a plausible wrong number, so it must decline instead. A key that is missing from KEYS is
understood by none of them, and fails a test.
"""

from collections.abc import Iterator, Mapping
from enum import Flag, auto
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import TypeAdapter

from crowdsim.errors import InputError, Problem, listed
from crowdsim.scenario.keys.dispatch import ConfidenceByAnswer
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.remembering import remembered
from crowdsim.scenario.text.document import KeyPath
from crowdsim.scenario.values.fields import Section


class Reader(Flag):
    """A part that understands a key either takes it into account, or is right to ignore it."""

    COMPILED = auto()  # the compiled engine; without it, a scenario runs on SimPy
    CAPACITY = auto()  # estimate/capacity.py
    VOTES = auto()  # estimate/votes.py
    DEMAND = auto()  # estimate/demand.py, and the modules that it draws on
    SIZE = auto()  # estimate/size.py, and the pace in execution/engine_choice.py
    SPAN = auto()  # estimate/span.py
    WARNINGS = auto()  # estimate/scenario_warnings.py
    LOAD = auto()  # analysis/measuring/load.py, with estimate/workload.py
    THEORY = auto()  # theory/ideal.py, with the departures from it


ALL = ~Reader(0)
BEYOND_THEORY = ALL & ~Reader.THEORY
WITH_TRAVEL = BEYOND_THEORY & ~(Reader.CAPACITY | Reader.VOTES | Reader.DEMAND)  # only runs tell how far people go


class Keys(NamedTuple):
    """Some keys of one section of the model."""

    section: str
    names: str
    understood_by: Reader  # such as ALL & ~Reader.THEORY
    reach_an_engine: bool = True  # False for keys that only say how to run, judge or show a scenario


KEYS = [
    Keys("Scenario", "starts duration warmup seed tasks predictors dispatch", ALL),
    Keys("Scenario", "format name description caveats domain replications targets", ALL, reach_an_engine=False),
    Keys("Scenario", "currency prices unsure", ALL, reach_an_engine=False),
    Keys("Tasks", "count every arrivals prevalence correlation decide_by classes", ALL),
    Keys("ClassKeys", "share prevalence decide_by", ALL),
    Keys("ClassKeys", "on_time", ALL, reach_an_engine=False),
    Keys("Arrivals", "per_hour per_day by_hour by_day", ALL),
    Keys("Group", "accuracy sensitivity specificity shared_errors gold assumed_accuracy from_label to_label", ALL),
    Keys("Group", "service other_work capacity staff shifts absence lateness arrivals pool patience", ALL),
    Keys("Group", "cost shift_choices at_least contract", ALL, reach_an_engine=False),
    Keys("Tasks", "backlog patience", ALL),
    Keys("ClassKeys", "count every arrivals service priority backlog patience dispatch", ALL),
    Keys(
        "ClassKeys", "started_on_time error missed false_alarms abandoned backlog_cleared", ALL, reach_an_engine=False
    ),
    Keys("ClassDispatch", "labels_per_task confidence min_labels max_labels agree positive_above steps", BEYOND_THEORY),
    Keys("Arrivals", "by_week", ALL),
    Keys("Arrivals", "file", ALL, reach_an_engine=False),  # loading replaces it with numbers
    Keys("Arrivals", "day_to_day growth", ALL),
    Keys("Group", "takes", ALL),
    Keys("Skill", "service after", ALL),
    Keys("Skill", "accuracy sensitivity specificity assumed_accuracy", BEYOND_THEORY),
    Keys("Skill", "per_label", ALL, reach_an_engine=False),
    Keys("Targets", "abandoned backlog_cleared", ALL, reach_an_engine=False),
    Keys("TimeTarget", "counting", ALL, reach_an_engine=False),
    Keys("Hours", "start end days", ALL, reach_an_engine=False),
    Keys("Scenario", "machine", BEYOND_THEORY),
    Keys("Machine", "auc sensitivity specificity spread correlation flags first_above", ALL),
    Keys("Machine", "cost", ALL, reach_an_engine=False),
    Keys("MachineCost", "per_label", ALL, reach_an_engine=False),
    Keys("Dispatch", "steps", BEYOND_THEORY),
    Keys("Step", "by labels when final service", ALL),
    Keys("Step", "on_time", ALL, reach_an_engine=False),
    Keys("Conditions", "disagree any_positive all_negative unsure score_above score_below sample", ALL),
    Keys("Scenario", "map trouble", WITH_TRAVEL),
    Keys("Map", "sites", WITH_TRAVEL),
    Keys("Map", "streets", ALL, reach_an_engine=False),
    Keys("Site", "x y weight every", WITH_TRAVEL),
    Keys("Site", "lon lat", ALL, reach_an_engine=False),  # an engine gets only the distances
    Keys("Streets", "two_way one_way", ALL, reach_an_engine=False),
    Keys("Trouble", "per_day lasts", WITH_TRAVEL),
    Keys("Group", "base speed", ALL),
    Keys("Targets", "found", ALL, reach_an_engine=False),
    Keys("Tasks", "answers lure", BEYOND_THEORY),
    Keys("ClassKeys", "answers", BEYOND_THEORY),
    Keys("Group", "confusion", BEYOND_THEORY),
    Keys("Skill", "confusion", BEYOND_THEORY),
    Keys("Gold", "hidden", BEYOND_THEORY),
    Keys("Dispatch", "learn", BEYOND_THEORY),
    Keys("Gold", "trials prior pass_mark", ALL),
    Keys("Shift", "start end staff days breaks", ALL),
    Keys("Shift", "per_hour", ALL, reach_an_engine=False),
    Keys("Cost", "per_label per_hour extra", ALL, reach_an_engine=False),
    Keys("Extra", "start end days times", ALL, reach_an_engine=False),
    Keys("ShiftChoices", "lengths start_every starts most", ALL, reach_an_engine=False),
    Keys("Contract", "hours leave rest days_running nights_running weekends", ALL, reach_an_engine=False),
    Keys("Dispatch", "policies labels_per_task confidence min_labels max_labels agree positive_above", ALL),
    Keys("Confidence", "positive negative", ALL),
    Keys("Targets", "error missed false_alarms utilisation makespan cost", ALL, reach_an_engine=False),
    Keys("Targets", "on_time started_on_time holds_in", ALL, reach_an_engine=False),
    Keys("TimeTarget", "share within each", ALL, reach_an_engine=False),
    Keys("Prices", "missed false_alarms late", ALL, reach_an_engine=False),
]
UNDERSTOOD_BY = {(keys.section, name): keys.understood_by for keys in KEYS for name in keys.names.split()}


class UsedKey(NamedTuple):
    section: str
    name: str
    place: KeyPath
    value: Any

    @property
    def path(self) -> str:
        """Dotted, as in `--set`."""
        return ".".join(map(str, self.place))


class NoEstimateError(InputError):
    """An estimator was asked about a scenario that uses a key which it does not understand."""


def used_keys(part: object, prefix: KeyPath = ()) -> Iterator[UsedKey]:
    """Go through the keys that differ from their defaults, the outer before the inner."""
    if isinstance(part, ConfidenceByAnswer):
        return  # its entries are the names of answers
    if isinstance(part, Section):
        for name in sorted(part.model_fields_set):
            value = getattr(part, name)
            if value != _default(type(part), name):
                yield UsedKey(type(part).__name__, name, (*prefix, name), value)
                yield from used_keys(value, (*prefix, name))
    elif isinstance(part, Mapping):
        for name, inner in part.items():
            yield from used_keys(inner, (*prefix, name))
    elif isinstance(part, tuple | list) and any(isinstance(inner, Section | Mapping) for inner in part):
        yield from used_keys(dict(enumerate(part, 1)), prefix)


def declined_keys(scenario: Scenario, readers: Reader) -> list[str]:
    """List the outermost paths of the keys in use that any of these readers does not understand."""
    paths: list[str] = []
    for key in _all_used_keys(scenario):
        is_understood = readers in UNDERSTOOD_BY.get((key.section, key.name), Reader(0))
        if not is_understood and not any(key.path.startswith(f"{outer}.") for outer in paths):
            paths.append(key.path)
    return paths


@remembered
def _all_used_keys(scenario: Scenario) -> list[UsedKey]:
    return list(used_keys(scenario))


def no_estimate(scenario: Scenario, readers: Reader, of: str) -> str | None:
    """Say in a sentence why these readers give no estimate `of` something. Return None if they can give one."""
    if Reader.THEORY in readers and not scenario.has_accuracy:
        return "The theory is about wrong answers, and no group in this scenario has an accuracy."
    if Reader.THEORY in readers and scenario.answers:
        return "The theory is about questions of yes or no, and these tasks have named `answers`."
    waiting = [name for name, group in scenario.predictors.items() if group.awaits_shifts]
    if waiting and readers & (Reader.CAPACITY | Reader.DEMAND | Reader.THEORY):
        return f"There is no estimate of {of} until crowdsim plan has chosen shifts for {listed(waiting)}."
    if scenario.beliefs_change and (unknown := _unknown_until_learnt(scenario, readers)):
        return f"There is no estimate of {of}, since only a run can tell {unknown}."
    paths = declined_keys(scenario, readers)
    if not paths:
        return None
    return f"There is no estimate of {of} for a scenario that uses {listed(f'`{path}`' for path in paths[:3])}."


def _unknown_until_learnt(scenario: Scenario, readers: Reader) -> str | None:
    """Averages can allow for the time that hidden tests take, but not for what comes of learning."""
    if Reader.DEMAND in readers and any(group.removes_people for group in scenario.predictors.values()):
        return "how many people the hidden tests remove"
    is_adaptive = scenario.has_steps or not all(map(is_uniform, scenario.policies))
    if Reader.VOTES in readers and is_adaptive and any(one.dispatch.confidence for one in scenario.task_classes):
        return "how soon a dispatcher that is still learning reaches its `confidence`"
    return None


def require(scenario: Scenario, readers: Reader, of: str) -> None:
    """Raise NoEstimateError unless these readers understand the scenario."""
    if cause := no_estimate(scenario, readers, of):
        can_run = not any(group.awaits_shifts for group in scenario.predictors.values())
        raise NoEstimateError(Problem(cause, "To simulate it, use crowdsim run." if can_run else ""))


@cache
def _default(section: type[Section], name: str) -> object:
    """Read a key's default as a file's value would be read. A required key's equals nothing."""
    field = section.model_fields[name]
    if field.is_required():
        return object()
    kind: Any = Annotated[field.annotation, field]
    return TypeAdapter(kind).validate_python(field.get_default(call_default_factory=True))
