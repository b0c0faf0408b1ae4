"""What the player's script is given. Times are whole seconds from the start of the span, and rows name each other by
their places.
"""

from typing import Any

import numpy as np

from crowdsim.analysis.detail.day import Day
from crowdsim.dispatch.evidence import sigmoid
from crowdsim.dispatch.rules import REASONS
from crowdsim.report.common.description import under
from crowdsim.report.common.names import week_time
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import duration
from crowdsim.report.player.places import map_data

_MOST_ROWS = 12_000  # a span cannot be cut below what is open at one moment


def player_page(day: Day) -> str:
    """Return a page with nothing but the player."""
    return render("player/page.html.jinja", title=day.records.scenario.name, command=None, player=player_values(day))


def player_values(day: Day) -> dict[str, Any]:
    """Gather the values of player.html.jinja."""
    scenario = day.records.scenario
    nouns, since_monday = scenario.nouns, scenario.starts + day.start // 1000
    start = week_time(since_monday // 60 * 60)
    lead = f"This is the first run{under(day.records.scenario, day.records.policy)}, from {start}."
    if day.is_cut_short:
        lead += (
            f" There is too much in the day to show all, so this is its first {duration((day.end - day.start) / 1000)}."
        )
    return {
        "lead": f"{lead} One day shows how the service works, not how well.",
        "nouns": nouns,
        "has_accuracy": scenario.has_accuracy and not scenario.answers,
        "has_map": scenario.map is not None,
        "data": _data(day) | {"sinceMonday": since_monday, "nouns": vars(nouns)} if day.rows <= _MOST_ROWS else None,
    }


def _data(day: Day) -> dict[str, Any]:
    records, scenario, people = day.records, day.records.scenario, day.people
    tasks, outcomes = records.tasks[day.tasks], records.outcomes[day.tasks]
    labels = records.assignments[day.assignments]
    labels = labels[np.argsort(labels["end"], kind="stable")]
    visits, duties = records.visits[day.visits], records.duties[day.duties]
    duties = duties[np.isin(duties["predictor"], people)]
    log_odds, earlier_labels = day.before()
    label_tasks = np.searchsorted(day.tasks, labels["task"])

    def seconds(times: np.ndarray) -> list[int]:
        return ((times - day.start) // 1000).tolist()

    def chance(own: float) -> int:
        """In thousandths, that the task is positive."""
        return round(1000 * sigmoid(own)) if scenario.has_accuracy else 500

    at_first, after_label = list(map(chance, log_odds)), []
    for task, step, used in zip(label_tasks, labels["step"], labels["used"], strict=True):
        log_odds[task] += step * used
        after_label.append(chance(log_odds[task]) if used else -1)
    is_unfinished = outcomes["reason"] == REASONS.index("unfinished")
    return {
        "length": max(1, (day.end - day.start) // 1000),
        "hasAccuracy": scenario.has_accuracy,
        "answers": scenario.answers,
        "classes": [one.name if scenario.tasks.classes else "" for one in scenario.task_classes],
        "isCheck": [one.checks_sites for one in scenario.task_classes],
        "isJudged": [not one.is_plain for one in scenario.task_classes],
        "map": map_data(day, labels),
        "untouched": day.untouched.tolist(),
        "groups": list(scenario.predictors),
        "people": {"group": [list(scenario.predictors).index(scenario.teams[team].group_name) for team in day.teams]},
        "tasks": {
            "number": day.tasks.tolist(),
            "kind": tasks["task_class"].tolist(),
            "start": seconds(tasks["arrived"]),
            "end": seconds(np.where(is_unfinished, day.end + 1000, outcomes["closed"])),
            "chance": at_first,
            "labels": earlier_labels.tolist(),
            "decision": outcomes["decision"].tolist(),
            "truth": tasks["truth"].astype(int).tolist(),
        },
        "labels": {
            "task": label_tasks.tolist(),
            "person": np.searchsorted(people, labels["predictor"]).tolist(),
            "start": seconds(labels["start"]),
            "end": seconds(labels["end"]),
            "chance": after_label,
            "collision": labels["collision"].astype(int).tolist(),
        },
        "visits": {
            "person": np.searchsorted(people, visits["person"]).tolist(),
            "start": seconds(visits["start"]),
            "end": seconds(records.departures[day.visits]),
        },
        "duties": {
            "person": np.searchsorted(people, duties["predictor"]).tolist(),
            "start": seconds(duties["start"]),
            "end": seconds(duties["end"]),
        },
    }
