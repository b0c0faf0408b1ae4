"""Small random scenarios that use every key. Round times and fixed rates are common, so that ties are too."""

import random

import crowdsim


def random_scenario(seed):
    draw = random.Random(seed)
    while True:
        try:
            return crowdsim.load(_scenario(draw))
        except crowdsim.InputError:
            continue


def _some(draw, chance=0.35, **keys):
    return {key: value for key, value in keys.items() if draw.random() < chance}


def _duration(draw, minutes):
    low, mean, high = (f"{minutes * factor}min" for factor in (0.5, 1, 2))
    smooth = [
        {"uniform": [low, high]},
        {"exponential": mean},
        {"lognormal": {"mean": mean, "sd": low}},
        {"gamma": {"mean": mean, "sd": draw.choice([low, high])}},
        {"triangular": [low, mean, high]},
        {"mixture": [[0.3, 0], [0.7, {"mixture": [[0.5, mean], [0.5, {"exponential": high}]]}]]},
    ]
    return draw.choice([0, mean, {"fixed": high}, {"empirical": [0, mean, high]}, draw.choice(smooth)])


def _rate(draw):
    return draw.choice([0.8, 0.8, 0.7, 0.95, 0.5, 0.3, 1, {"beta": [4, 2]}, {"uniform": [0.4, 1]}])


def _arrivals(draw, per_hour):
    rate = draw.choice([{"per_hour": per_hour}, {"per_day": 24 * per_hour}])
    hours, days = [draw.choice([0, 1, 3]) for _ in range(24)], [draw.choice([1, 2]) for _ in range(7)]
    return rate | _some(draw, by_hour=hours, by_day=days)


def _shift(draw):
    start, hours = draw.randrange(24), draw.choice([1, 4, 8, 12, 24])
    clock = [f"{(start + hour) % 24:02}:{minute:02}" for hour, minute in [(0, 0), (0, 20), (0, 30), (0, 40), (1, 0)]]
    breaks = draw.choice([[clock[:2]], [clock[1:3], clock[3:]], [clock[1:3], clock[2:4]]])
    shift = {"start": clock[0], "end": f"{(start + hours) % 24:02}:00", "staff": draw.randrange(4)}
    return shift | _some(draw, days=["sun", "mon", "wed"], per_hour=30, breaks=breaks)


def _presence(draw):
    shifts = {"shifts": {f"shift {number}": _shift(draw) for number in range(draw.randint(1, 3))}}
    walk_ins = {"arrivals": _arrivals(draw, draw.choice([1, 4]))}
    return draw.choice(
        [
            {"staff": draw.randint(1, 4)},
            shifts | _some(draw, absence=0.3, lateness=_duration(draw, 30)),
            walk_ins | _some(draw, 0.5, pool=draw.randint(1, 6), patience=_duration(draw, 20)),
        ]
    )


def _employment(draw, group):
    """Keys that change no event, only pay and plans."""
    if "cost" in group:
        group["cost"] |= _some(draw, extra=[{"start": "22:00", "end": "06:00", "days": "sun-tue", "times": 1.5}])
    if "shifts" not in group:
        return group
    choices = {"lengths": ["8h"], "most": 3} | draw.choice([{"start_every": "4h"}, {"starts": ["07:00"]}])
    contract = {"hours": 38, "leave": 0.1, "rest": "9h", "days_running": 5, "nights_running": 3, "weekends": 0.5}
    return group | _some(draw, shift_choices=choices, at_least=1, contract=contract)


def _group(draw):
    rates = draw.choice([{"accuracy": _rate(draw)}, {"sensitivity": _rate(draw), "specificity": _rate(draw)}])
    gold = {"trials": draw.randint(1, 6)} | _some(draw, 0.5, prior=[3, 2], pass_mark=0.6)
    belief = draw.choice([{}, {}, {"gold": gold}, {"assumed_accuracy": 0.75}])
    pace = _some(draw, 0.8, service=_duration(draw, draw.choice([10, 40]))) | _some(
        draw, other_work=_duration(draw, 10)
    )
    capacity = _some(draw, capacity=draw.choice([1, 3, 12, {"geometric": 3}, {"uniform": [0, 8]}]))
    positions = _some(draw, 0.25, from_label=draw.randint(2, 3), to_label=draw.randint(1, 3))
    cost = _some(draw, 0.7, cost={"per_label": 2, "per_hour": 10})
    return rates | belief | pace | capacity | positions | cost | _presence(draw)


def _scenario(draw):
    batch = {"tasks": {"count": draw.randint(1, 25)}, "duration": draw.choice(["3h", "2d"])}
    span = {"duration": draw.choice(["6h", "26h"])} | _some(draw, warmup="2h")
    rounds = {"tasks": {"count": draw.randint(1, 5), "every": draw.choice(["2h", "5h"])}} | span
    scenario = draw.choice([batch, rounds, {"tasks": {"arrivals": _arrivals(draw, draw.choice([1, 2]))}} | span])
    on_time = {"share": 0.8, "within": "1h"}
    classes = {
        "urgent": {"share": 0.3} | _some(draw, prevalence=0.6, decide_by="40min", on_time=on_time),
        "routine": {"share": 0.7} | _some(draw, prevalence=0.2, decide_by="5h"),
    }
    scenario["tasks"] |= _some(draw, prevalence=0.3, correlation=0.4, decide_by="2h", classes=classes)
    scenario["predictors"] = {f"group {number}": _group(draw) for number in range(draw.randint(1, 3))}
    sure = draw.choice([0.9, 0.99, {"positive": 0.8, "negative": 0.97}])
    scenario["dispatch"] = (
        {"policies": [draw.choice(["us", "oldest"]), "ig"]}
        | _some(draw, 0.6, labels_per_task=draw.choice([0.5, 1, 2, 2.3, 3, 5]), confidence=sure)
        | _some(draw, min_labels=draw.randint(1, 3), max_labels=draw.randint(2, 6), agree=2, positive_above=0.35)
    )
    if "labels_per_task" in scenario["dispatch"]:
        scenario["dispatch"]["policies"].append("uni")
    limits = {"error": 0.1, "missed": 0.1, "false_alarms": 0.1, "utilisation": 0.9, "makespan": "1d", "cost": 900}
    scenario["targets"] = _some(draw, **limits, on_time=on_time, started_on_time=on_time)
    told = _some(draw, format=1, name="Random", description="Illustrative", domain="patrol", replications=2)
    keys = scenario | told | _some(draw, starts="sun 22:00") | {"seed": draw.randrange(1000)}
    terms = random.Random(keys["seed"])
    return keys | {"predictors": {name: _employment(terms, group) for name, group in keys["predictors"].items()}}
