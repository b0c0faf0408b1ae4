"""A plan's cost against the cheapest point of its grid that clearly meets the targets in a long run.

The guards are off, since the grid is judged by its targets alone.

python -m benchmarks.plan_optimality
"""

from benchmarks.plan_cases import CASES, LONG_RUN, cheapest_clearly_met
from crowdsim import load, plan, sweep

SEEDS = 5


def measure() -> dict[str, float]:
    figures = {}
    for name, (keys, vary) in CASES.items():
        scenario = load(keys)
        _, least = cheapest_clearly_met(scenario, vary)
        ratios = []
        for seed in range(SEEDS):
            (settings,) = plan(load(scenario, {"seed": seed}), vary, guards=False).settings.values()
            point = {key: [value] for key, value in settings.items()}
            again = sweep(load(scenario, LONG_RUN | {"replications": 400}), point, guards=False)
            ratios.append(again.points["cost_per_period"][0] / least)
        figures[f"{name}: plan's cost over the grid's cheapest, worst of {SEEDS} seeds (at most 1.03)"] = max(ratios)
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.3f}")
