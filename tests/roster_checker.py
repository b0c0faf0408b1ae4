"""Whether a rolling roster keeps its rules, by laying it out on a calendar. It imports nothing of crowdsim's.

A rota is {name: {"start": hours, "length": hours, "staff": posts, "days": [0 for Monday, ...]}}, and a contract is
{"hours", "rest" (in hours), "days_running", "nights_running", "weekends"}.
"""

import random
from itertools import groupby, pairwise


def broken_rules(lines, rota, contract):
    """The names of the rules that these lines break, with "posts" if they do not fill exactly the rota's."""
    broken = set()
    if any(len(line) != 7 for line in lines) or {name for line in lines for name in line} - {None, *rota}:
        return {"posts"}
    for name, shift in rota.items():
        for day in range(7):
            if sum(line[day] == name for line in lines) != (shift["staff"] if day in shift["days"] else 0):
                broken.add("posts")
    if sum(rota[name]["length"] for line in lines for name in line if name) > contract["hours"] * len(lines) + 1e-9:
        broken.add("hours")
    if sum(bool(line[5] or line[6]) for line in lines) > contract["weekends"] * len(lines) + 1e-9:
        broken.add("weekends")

    calendar = [name for line in lines for name in line] * 5  # one person, five times round
    worked = [(day, 24 * day + rota[name]["start"], rota[name]["length"]) for day, name in enumerate(calendar) if name]
    if any(
        later - (start + length) < contract["rest"] - 1e-9 for (_, start, length), (_, later, _) in pairwise(worked)
    ):
        broken.add("rest")
    if any(on and len(list(run)) > contract["days_running"] for on, run in groupby(map(bool, calendar))):
        broken.add("days_running")
    run, previous = 0, None
    for day, start, length in worked:
        if not _is_night(start, length):
            run, previous = 0, None
            continue
        evening = (start - 12) // 24  # the day on whose evening, or in whose small hours after, it begins
        run = run + 1 if previous and (day == previous[0] + 1 or evening == previous[1] + 1) else 1
        previous = day, evening
        if run > contract["nights_running"]:
            broken.add("nights_running")
    return broken


def _is_night(start, length):
    quarters = ((start + quarter / 4) % 24 for quarter in range(round(4 * length)))
    return sum(clock >= 23 or clock < 6 for clock in quarters) >= 12


def random_case(seed, shifts=4, most_posts=4):
    """A rota and a contract."""
    draw = random.Random(seed)
    patterns = [range(7), range(7), range(5), [5, 6], [0, 2, 4, 6]]
    rota = {
        f"shift {number}": {
            "start": draw.randrange(48) / 2,
            "length": draw.choice([4, 7.5, 8, 8, 10, 12, 12, 24]),
            "staff": draw.randint(1, most_posts),
            "days": list(draw.choice(patterns)),
        }
        for number in range(shifts)
    }
    contract = {
        "hours": draw.choice([37.5, 40, 48, 60]),
        "rest": draw.choice([8, 11, 11, 16, 36]),
        "days_running": draw.randint(2, 7),
        "nights_running": draw.randint(1, 5),
        "weekends": draw.choice([1, 1, 0.75, 0.5]),
    }
    return rota, contract


def as_group(rota, contract):
    """The keys of a scenario's group."""

    def clock(hours):
        return f"{int(hours % 24):02}:{round(hours % 1 * 60):02}"

    names = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    shifts = {
        name: {
            "start": clock(shift["start"]),
            "end": clock(shift["start"] + shift["length"]),
            "staff": shift["staff"],
            "days": [names[day] for day in shift["days"]],
        }
        for name, shift in rota.items()
    }
    return {"accuracy": 0.9, "shifts": shifts, "contract": contract | {"rest": f"{contract['rest']}h"}}
