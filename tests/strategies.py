"""Small random scenarios that use every key that reaches an engine.

Round times and fixed rates are common, so that ties are too. A failure shrinks to the first of each choice.
"""

from copy import deepcopy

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
    pattern = some(by_hour=hours, by_day=[2, 1, 1, 1, 1, 0, 2]) | some(
        by_week=[[1, 2] * 12, [0, 3] * 12] * 3 + [[1] * 24]
    )
    return merged(rate, pattern, some(5, day_to_day=0.5, growth="900%"))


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


SKILL = merged(
    ACCURACY | keys() | some(2, sensitivity=0.6, assumed_accuracy=0.9),
    some(service=durations(20), per_label=5, after=sampled_from(["10min", "1h"])),
)
TAKES = keys(takes=keys(urgent=SKILL) | keys(routine=SKILL) | keys(urgent=SKILL, routine=SKILL))
WAITING = some(backlog=integers(1, 6), patience=durations(30))
OWN_KEYS = merged(WAITING, some(service=durations(20), priority=integers(1, 2)))
ROUNDS = keys(count=integers(1, 4), every=sampled_from(["2h", "5h"]))
MACHINE = merged(
    keys(auc=0.9, flags=0.3) | keys(sensitivity=0.8, specificity=0.7),
    some(spread=sampled_from([1.5, 0.6]), correlation=0.5, first_above=0.7),
)
ON_LABELS = [[], [], ["disagree"], ["any_positive"], ["all_negative"], [{"sample": 0.5}]]


@st.composite
def protocols(draw, groups, has_machine):
    """Return the keys of a `dispatch` with steps."""
    dispatch = draw(some(2, confidence=CONFIDENCE))
    when = sampled_from(ON_LABELS + [[{"score_above": 0.5}], [{"score_below": 0.6}]] * 2 * has_machine)
    if "confidence" in dispatch:
        when = when | when.map(lambda conditions: [*conditions, "unsure"])
    by = st.lists(sampled_from(groups), min_size=1, max_size=2, unique=True)
    step = merged(keys(when=when), some(by=by, labels=integers(2, 3), final=True, service=durations(10)))
    steps = draw(st.lists(step, min_size=1, max_size=3))
    if has_machine and draw(st.booleans()):
        steps.insert(draw(integers(0, len(steps))), draw(merged(keys(by="machine", when=when), some(final=True))))
    return dispatch | {"steps": {f"step {number}": step for number, step in enumerate(steps)}}


# Left to itself, Hypothesis seldom draws several features together. So tests take each of these in turn.
MIXES = [
    *("plain", "kinds", "machine", "kinds machine", "steps machine", "kinds steps"),
    *("map", "map trouble", "kinds map trouble", "steps map", "answers", "answers kinds map", "answers steps"),
    *("learning", "learning kinds answers"),
]


@st.composite
def scenarios(draw, mix=None):
    features = (mix or draw(sampled_from(MIXES))).split()
    scenario = deepcopy(draw(merged(DEMAND, keys(predictors=GROUPS, seed=integers(0, 999)), some(starts="sun 22:00"))))
    if "machine" in features:
        scenario["machine"] = draw(MACHINE)
    if "kinds" in features:
        scenario["tasks"] |= draw(WAITING)
        _add_kinds_of_work(draw, scenario)
    (_add_steps if "steps" in features else _add_stopping_rule)(draw, scenario)
    if "map" in features:
        _add_map(draw, scenario, has_trouble="trouble" in features)
    if "answers" in features:
        _add_answers(draw, scenario)
    if "learning" in features:
        _add_learning(draw, scenario)
    try:
        return crowdsim.load(scenario)
    except crowdsim.InputError:
        reject()


def _add_kinds_of_work(draw, scenario):
    tasks = scenario["tasks"]
    classes = tasks["classes"] = {name: own | draw(OWN_KEYS) for name, own in draw(CLASSES).items()}
    if draw(st.booleans()):
        demand = {key: tasks.pop(key) for key in ("count", "every", "arrivals") if key in tasks}
        classes["urgent"] |= demand
        classes["routine"] |= demand if demand.keys() == {"count"} else draw(ROUNDS | keys(arrivals=arrivals(1)))
        for own in classes.values():
            del own["share"]
    for group in scenario["predictors"].values():
        group |= draw(keys() | TAKES)


def _add_steps(draw, scenario):
    protocol = protocols(list(scenario["predictors"]), "machine" in scenario)
    scenario["dispatch"] = draw(protocol) | {"policies": [draw(sampled_from(["oldest", "us"])), "ig"]}
    for group in scenario["predictors"].values():
        for key in ("from_label", "to_label"):
            group.pop(key, None)
    for own in scenario["tasks"].get("classes", {}).values():
        own |= draw(some(dispatch=protocol))


def _add_stopping_rule(draw, scenario):
    dispatch = scenario["dispatch"] = draw(STOPPING)
    if not {"confidence", "max_labels", "agree"} & dispatch.keys():
        dispatch["max_labels"] = 3
    dispatch["policies"] = [draw(sampled_from(["us", "oldest"])), "ig"] + ["uni"] * ("labels_per_task" in dispatch)
    for own in scenario["tasks"].get("classes", {}).values():
        own |= draw(some(dispatch=STOPPING))


def _add_map(draw, scenario, has_trouble):
    place = keys(x=sampled_from([0, 1000, 2000, 3500]), y=sampled_from([0, 1000]))
    sites = draw(named("site", merged(place, some(weight=sampled_from([3, 0.5]), every="90min")), most=5))
    scenario["map"] = {"sites": sites | {"depot": {"x": 0, "y": 2000, "weight": 0}}}
    for group in scenario["predictors"].values():
        group |= draw(merged(keys(speed=sampled_from(["6km/h", "30km/h"])), some(2, base="depot")))
    tasks = scenario["tasks"]
    classes = list(tasks.get("classes", {}).values())
    checks = classes[-1] if classes and "share" not in classes[-1] else tasks
    if has_trouble or draw(st.booleans()):
        for key in ("count", "arrivals"):
            checks.pop(key, None)
        checks["every"] = "3h"
        for section in (tasks, *classes):
            section.pop("backlog", None)
        if has_trouble:
            scenario["trouble"] = draw(merged(keys(per_day=sampled_from([1, 3])), some(lasts=durations(120))))
            for section in (tasks, *classes):
                section.pop("prevalence", None)


CONFUSION = {"a": {"a": 0.9, "b": 0.1}, "b": {"a": 0.2, "b": 0.7, "c": 0.1}, "c": {"a": 0.3, "b": 0.1, "c": 0.6}}


def _add_answers(draw, scenario):
    """Keys that have a meaning only for yes and no make way."""
    tasks = scenario["tasks"]
    tasks |= draw(merged(keys(answers={"a": 0.5, "b": 0.25, "c": 0.25}), some(2, lure=0.5)))
    classes = list(tasks.get("classes", {}).values())
    for own in classes:
        own |= draw(some(answers={"a": 0.4, "c": 0.6}))
    for section in (tasks, *classes):
        section.pop("prevalence", None)
    for group in scenario["predictors"].values():
        for rates in (group, *group.get("takes", {}).values()):
            if [rates.pop(key) for key in ("sensitivity", "specificity") if key in rates]:
                rates["confusion"] = CONFUSION
    for dispatch in (scenario["dispatch"], *(own.get("dispatch", {}) for own in classes)):
        dispatch.pop("positive_above", None)
        if isinstance(dispatch.get("confidence"), dict):
            dispatch["confidence"] = {"a": 0.97, "b": 0.8, "c": 0.9}
        for step in dispatch.get("steps", {}).values():
            step["when"] = [one for one in step["when"] if one not in ("any_positive", "all_negative")]


def _add_learning(draw, scenario):
    gold = merged(keys(trials=integers(0, 3), hidden=sampled_from([0.5, 0.2])), some(2, pass_mark=0.9, prior=[3, 2]))
    for group in scenario["predictors"].values():
        group.pop("gold", None)
        group.pop("assumed_accuracy", None)
        group |= draw(keys(gold=gold) | keys(assumed_accuracy=0.75))
    scenario["dispatch"]["learn"] = draw(sampled_from([True, True, False]))
