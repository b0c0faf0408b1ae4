"""The scenario behind each simulated point of `crowdsim paper`. Figures are those of Manino et al. (2019)."""

from collections.abc import Iterator
from functools import cache
from math import exp
from typing import Any, NamedTuple

from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.values.distributions import Beta
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.curves import Curves, curves
from crowdsim.theory.population import known, tested

Keys = dict[str, Any]

CROWD = (4, 3)  # accuracies are Beta(4, 3) throughout
USUAL_LABELS = 20  # per task, in Figure 2 and the open study
FEW_TASKS, MANY_TASKS = 100, 1000
SMALLEST_ERROR = 1e-4
TRIALS = {"1a": None, "1b": None, "4a": 10, "4b": 100}  # the gold test in each panel of error against labels
NEW_PEOPLE = "new people"

_LABELS = {"uni": (1, 2, 5, 10, 20, 30, 40, 60, 80, 100), "us": (1, 2, 5, 10, 15, 20, 25, 30, 35, 40)}
_ONE_LABEL_EACH: Keys = {"arrivals": {"per_hour": 60}, "capacity": 1}
_PEAKED = [1] * 8 + [4] * 8 + [1] * 8


class Setup(NamedTuple):
    figure: str
    series: str
    x: float | None
    policy: str
    tasks: int  # measured in one run
    exact: float  # the policy's error with endless tasks and a new person for each label
    keys: Keys


@cache
def crowd_curves(trials: int | None) -> Curves:
    """With known accuracies, or with a gold test under the matched prior."""
    accuracies = tabulate(Beta(*CROWD))
    population = tested(accuracies, trials, CROWD) if trials else known(accuracies)
    return curves(population, 100, [*_LABELS["uni"], *_LABELS["us"]])


def exact_error(policy: str, labels: float, trials: int | None = None) -> float:
    """At one of the labels per task that are simulated."""
    drawn = crowd_curves(trials)
    return exp(drawn.exact[policy][drawn.index(labels)])


def setups() -> list[Setup]:
    """In all of them `claimed_error` is unbiased: accuracies are known, or the prior matches and nobody returns."""
    return [*_against_labels(), *_figure_2(), *_collisions(), *_at_once(), *_arrivals()]


def _against_labels() -> Iterator[Setup]:
    for figure, policies in {"1a": ["uni"], "1b": ["us", "ig"], "4a": ["uni", "us"], "4b": ["uni", "us"]}.items():
        trials = TRIALS[figure]
        people = _ONE_LABEL_EACH | ({"gold": {"trials": trials, "prior": CROWD}} if trials else {})
        for policy in policies:
            # Under UNI tasks are independent, and more runs of fewer give a steadier interval.
            curve, tasks = ("uni", 2 * FEW_TASKS) if is_uniform(policy) else ("us", MANY_TASKS)
            for labels in _LABELS[curve]:
                if (exact := exact_error(curve, labels, trials)) >= SMALLEST_ERROR:
                    yield Setup(figure, policy, labels, policy, tasks, exact, _batch(people, tasks, labels))


def _figure_2() -> Iterator[Setup]:
    for each in (100, 80, 50, 40, 20, 10):
        # Random pauses shuffle the workers' turns.
        staff = {"staff": FEW_TASKS * USUAL_LABELS // each, "capacity": each, "other_work": {"exponential": "1h"}}
        yield _under_us("2a", "us", each, _batch(staff))
    yield _under_us("2a", "us", 1, _batch(_ONE_LABEL_EACH))  # as staff they would all start at once
    for tasks in (1, 2, 5, 10, 20, 50, 100):
        yield _under_us("2b", "us", tasks, _batch(_ONE_LABEL_EACH, tasks), tasks)


def _collisions() -> Iterator[Setup]:
    for pool in (None, 200, 50):
        for visit in (1, 5, 20, 50, 100):
            people = _ONE_LABEL_EACH | {"capacity": visit, "pool": pool}
            yield _under_us("collisions", f"pool of {pool}" if pool else NEW_PEOPLE, visit, _batch(people))


def _at_once() -> Iterator[Setup]:
    for working in (1, 10, 25, 50, 75):
        people = _ONE_LABEL_EACH | {"arrivals": {"per_hour": working}, "service": "1h"}  # Little's law
        yield _under_us("at_once", "us", working, _batch(people))


def _arrivals() -> Iterator[Setup]:
    """The same steady supply of labels, which only a deadline keeps from going on with a task."""
    days, warmup = 21, 2
    supply = _ONE_LABEL_EACH | {"arrivals": {"per_day": FEW_TASKS * USUAL_LABELS}}
    yield _under_us("arrivals", "batch", None, _batch(supply))
    for hours in (24, 6):
        kinds: dict[str, Keys] = {
            "rounds": {"count": FEW_TASKS * hours // 24, "every": f"{hours}h"},
            "steady stream": {"arrivals": {"per_day": FEW_TASKS}},
            "peaked stream": {"arrivals": {"per_day": FEW_TASKS, "by_hour": _PEAKED}},
        }
        for series, tasks in kinds.items():
            keys = _batch(supply) | {"duration": f"{days + warmup}d", "warmup": f"{warmup}d", "dispatch": {}}
            keys["tasks"] = tasks | {"decide_by": f"{hours}h"}
            yield _under_us("arrivals", series, hours, keys, FEW_TASKS * days)


def _batch(people: Keys, tasks: int = FEW_TASKS, labels: int = USUAL_LABELS) -> Keys:
    return {
        "tasks": {"count": tasks},
        "predictors": {"crowd": {"accuracy": {"beta": CROWD}} | people},
        "dispatch": {"labels_per_task": labels},
    }


def _under_us(figure: str, series: str, x: float | None, keys: Keys, tasks: int = FEW_TASKS) -> Setup:
    return Setup(figure, series, x, "us", tasks, exact_error("us", USUAL_LABELS), keys)
