"""Rolling rosters of random rotas, small and large, each held against the checker that shares no code with the solver.

python -m benchmarks.roster_speed
"""

import time
from typing import NamedTuple

from crowdsim import load
from crowdsim.studies.rostering.study import rosters_for
from tests.roster_checker import as_group, broken_rules, random_case

_SMALL, _LARGE = 30, 6  # rotas


class Solved(NamedTuple):
    lines: int
    is_proven: bool
    is_sound: bool
    seconds: float


def _solve(seed: int, shifts: int, most_posts: int) -> Solved:
    rota, contract = random_case(seed, shifts, most_posts)
    group = as_group(rota, contract)
    scenario = load({"tasks": {"count": 1}, "predictors": {"all": group}, "dispatch": {"labels_per_task": 1}})
    began = time.process_time()
    roster = rosters_for(scenario, ["all"]).found["all"]
    seconds = time.process_time() - began
    lines = [[duty and duty.name for duty in line] for line in roster.lines]
    return Solved(len(lines), roster.is_proven, not broken_rules(lines, rota, contract), seconds)


def measure() -> dict[str, float]:
    small = [_solve(seed, shifts=4, most_posts=4) for seed in range(_SMALL)]
    large = [_solve(seed, shifts=10, most_posts=14) for seed in range(_LARGE)]
    every = small + large
    return {
        "rosters of random rotas": len(every),
        "that pass the checker (all)": sum(one.is_sound for one in every),
        "that are proven the smallest": sum(one.is_proven for one in every),
        "longest CPU seconds, with 4 shifts": max(one.seconds for one in small),
        "fewest lines, with 10 shifts": min(one.lines for one in large),
        "most lines, with 10 shifts": max(one.lines for one in large),
        "longest CPU seconds, with 10 shifts (below 60)": max(one.seconds for one in large),
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:,.3g}")
