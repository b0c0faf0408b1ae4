"""The speed of five named answers against that of yes and no, and their time for ten times the tasks.

python -m benchmarks.several_answers
"""

from benchmarks.workloads import fastest, paper, paper_keys, replications
from crowdsim import load
from crowdsim.scenario.model import POLICIES, Scenario


def five_answers(tasks: int) -> Scenario:
    """It is the paper's setting otherwise."""
    return load(paper_keys(tasks), {"tasks.answers": dict.fromkeys("abcde", 0.2)})


def measure() -> dict[str, float]:
    two, five = fastest(*(replications(setting(1000), "us", "compiled", 10) for setting in (paper, five_answers)))
    figures = {"compiled, US: the speed of five answers over that of two (at least 0.33)": two / five}
    tasks = 500
    for policy in POLICIES:
        timings = (replications(five_answers(count), policy, "compiled") for count in (tasks, 10 * tasks))
        few, many = fastest(*timings, rounds=2)
        figures[f"compiled, `{policy}`: {10 * tasks:,} tasks over {tasks:,} (at most 16)"] = many / few
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
