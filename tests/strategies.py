"""Small random scenarios that use every key that reaches an engine.

Round times and fixed rates are common, so that ties are too. A failure shrinks to the first of each choice.
"""

from hypothesis import HealthCheck, reject, settings, strategies as st
from hypothesis.strategies import integers, just, one_of, sampled_from

import crowdsim


def repeatably(examples):
    """Return the settings of a test that draws so many scenarios, and the same ones every time."""
    unchecked = list(HealthCheck)
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=unchecked)


def keys(**required):
    return st.fixed_dictionaries({key: _strategy(value) for key, value in required.items()})


def some(one_in=3, **optional):
    """Each key is there once in so many times."""
    entries = [
        sampled_from([False] * (one_in - 1) + [True]).flatmap(
            lambda there, k=key: keys(**{k: optional[k]} if there else {})
        )
        for key in optional
    ]
    return merged(*entries)


def merged(*parts):
    return st.tuples(*parts).map(lambda dicts: {key: value for one in dicts for key, value in one.items()})


def _strategy(value):
    return value if isinstance(value, st.SearchStrategy) else just(value)


def durations(minutes):
    low, mean, high = (f"{minutes * factor}min" for factor in (0.5, 1, 2))
    smooth = [
        {"uniform": [low, high]},
        {"exponential": mean},
        {"lognormal": {"mean": mean, "sd": low}},
        {"gamma": {"mean": mean, "sd": low}},
        {"gamma": {"mean": mean, "sd": high}},
        {"triangular": [low, mean, high]},
        {"mixture": [[0.3, 0], [0.7, {"mixture": [[0.5, mean], [0.5, {"exponential": high}]]}]]},
    ]
    return sampled_from([mean, 0, {"fixed": high}, {"empirical": [0, mean, high]}] * 4 + smooth)


def arrivals(per_hour):
    rate = sampled_from([{"per_hour": per_hour}, {"per_day": 24 * per_hour}])
    hours = sampled_from([[3, 1, 0] * 8, [0] * 6 + [1] * 12 + [3] * 6])
    return merged(rate, some(by_hour=hours, by_day=[2, 1, 1, 1, 1, 0, 2]))


RATES = sampled_from([0.8, 0.8, 0.7, 0.95, 0.5, 0.3, 1, {"beta": [4, 2]}, {"uniform": [0.4, 1]}])
ACCURACY = keys(accuracy=RATES) | keys(sensitivity=RATES, specificity=RATES)


@st.composite
def shifts(draw):
    start, hours = draw(integers(0, 23)), draw(sampled_from([24, 12, 8, 4, 1]))
    clock = [f"{(start + hour) % 24:02}:{minute:02}" for hour, minute in [(0, 0), (0, 20), (0, 30), (0, 40), (1, 0)]]
    breaks = sampled_from([[clock[:2]], [clock[1:3], clock[3:]], [clock[1:3], clock[2:4]]])
    times = keys(start=clock[0], end=f"{(start + hours) % 24:02}:00", staff=sampled_from([1, 2, 3, 0]))
    return draw(merged(times, some(days=["sun", "mon", "wed"], per_hour=30, breaks=breaks)))


def named(word, entries, most=3):
    return st.lists(entries, min_size=1, max_size=most).map(lambda all: {f"{word} {n}": e for n, e in enumerate(all)})


PRESENCE = one_of(
    keys(staff=integers(1, 4)),
    merged(keys(shifts=named("shift", shifts())), some(absence=0.3, lateness=durations(30))),
    merged(keys(arrivals=arrivals(1) | arrivals(4)), some(2, pool=integers(1, 6), patience=durations(20))),
)
GOLD = merged(keys(trials=integers(1, 6)), some(2, prior=[3, 2], pass_mark=0.6))
BELIEF = one_of(keys(), keys(gold=GOLD), some(2, assumed_accuracy=0.75))
PACE = merged(keys(service=durations(10) | durations(40)), some(other_work=durations(10)))
CAPACITY = some(capacity=sampled_from([12, 3, 1, {"geometric": 3}, {"uniform": [0, 8]}]))
POSITIONS = sampled_from([{}] * 8 + [{"from_label": 2}, {"from_label": 3}, {"to_label": 1}, {"to_label": 2}])
PAY = some(2, cost={"per_label": 2, "per_hour": 10})
SHARING = some(shared_errors=sampled_from([0, 0.3]))
GROUPS = named("group", merged(ACCURACY, SHARING, BELIEF, PACE, CAPACITY, POSITIONS, PAY, PRESENCE))

ON_TIME = {"share": 0.8, "within": "1h"}
CLASSES = keys(
    urgent=merged(keys(share=0.3), some(prevalence=0.6, decide_by="40min", on_time=ON_TIME)),
    routine=merged(keys(share=0.7), some(prevalence=0.25, decide_by="5h")),
)
TASKS = some(prevalence=0.3, correlation=0.4, decide_by="2h", classes=CLASSES)
SPAN = merged(keys(duration=sampled_from(["6h", "26h"])), some(warmup="2h"))
DEMAND = one_of(
    keys(tasks=merged(keys(count=sampled_from([1, 4, 9, 16, 25])), TASKS), duration=sampled_from(["2d", "3h"])),
    merged(keys(tasks=merged(keys(count=integers(1, 5), every=sampled_from(["2h", "5h"])), TASKS)), SPAN),
    merged(keys(tasks=merged(keys(arrivals=arrivals(1) | arrivals(2)), TASKS)), SPAN),
)

CONFIDENCE = sampled_from([0.9, 0.99, {"positive": 0.8, "negative": 0.97}])
STOPPING = merged(
    some(2, labels_per_task=sampled_from([2, 1, 0.5, 2.3, 3, 5]), confidence=CONFIDENCE),
    some(min_labels=integers(1, 3), max_labels=integers(3, 6), agree=2, positive_above=0.35),
)


@st.composite
def scenarios(draw):
    scenario = draw(merged(DEMAND, keys(predictors=GROUPS, seed=integers(0, 999)), some(starts="sun 22:00")))
    dispatch = draw(STOPPING)
    if not {"confidence", "max_labels", "agree"} & dispatch.keys():
        dispatch["max_labels"] = 3
    dispatch["policies"] = [draw(sampled_from(["us", "oldest"])), "ig"] + ["uni"] * ("labels_per_task" in dispatch)
    try:
        return crowdsim.load(scenario | {"dispatch": dispatch})
    except crowdsim.InputError:
        reject()
