"""One run's records as tables for people: times in seconds, and names for codes."""

import numpy as np
import pandas as pd

from crowdsim.analysis.measuring.measures import first_measured
from crowdsim.dispatch.rules import REASONS
from crowdsim.engines.records import NO_DECISION, Records
from crowdsim.world.clock import NEVER
from crowdsim.world.visits import UNLIMITED

_RATES = ("sensitivity", "specificity", "believed_sensitivity", "believed_specificity")


def assignments_table(records: Records) -> pd.DataFrame:
    rows = records.assignments
    times = {name: rows[name] / 1000 for name in ("start", "end")}
    numbers = {name: rows[name].astype(np.int64) for name in ("task", "predictor", "label")}
    flags = {name: rows[name].astype(np.int64) for name in ("collision", "used")}
    table = pd.DataFrame(times | numbers | {"step": rows["step"]} | flags)
    if records.scenario.has_steps:
        table["step_name"] = np.array([stage.step_name for stage in records.scenario.stages], object)[rows["stage"]]
    if not records.scenario.has_accuracy:
        table[["label", "step"]] = np.nan
    if records.scenario.answers:
        table["label"] = answer_names(records, rows["label"])
    if records.scenario.map:
        table["start"], table["travel"] = (rows["start"] + rows["travel"]) / 1000, rows["travel"] / 1000
    table["wanted"] = pd.Series(rows["wanted"], dtype="Int64").mask(~rows["collision"])
    return table


def visits_table(records: Records) -> pd.DataFrame:
    visits = records.visits
    return pd.DataFrame(
        {
            "visit": np.arange(len(visits)),
            "predictor": visits["person"].astype(np.int64),
            "start": visits["start"] / 1000,
            "end": records.departures / 1000,
            "capacity": pd.Series(visits["capacity"], dtype="Int64").mask(visits["capacity"] == UNLIMITED),
            "labels": np.bincount(records.assignments["visit"], minlength=len(visits)),
        }
    )


def tasks_table(records: Records) -> pd.DataFrame:
    tasks, outcomes = records.tasks, records.outcomes
    numbers = np.arange(len(tasks))
    table = pd.DataFrame(
        {
            "task": numbers,
            "class": np.array([load.name for load in records.scenario.task_classes], object)[tasks["task_class"]],
            "arrived": tasks["arrived"] / 1000,
            "closed": outcomes["closed"] / 1000,
            "reason": np.array(REASONS, object)[outcomes["reason"]],
            "truth": tasks["truth"].astype(np.int64),
            "decision": outcomes["decision"].astype(np.int64),
            "labels": outcomes["labels"].astype(np.int64),
            "log_odds": outcomes["log_odds"],
            "measured": (numbers >= first_measured(records)).astype(np.int64),
        }
    )
    if records.world.readings:
        table["score"] = records.world.readings.percentile
    if records.scenario.map:
        table["site"] = np.array(list(records.scenario.map.sites), object)[tasks["site"]]
    is_plain = np.array([one.is_plain for one in records.scenario.task_classes])[tasks["task_class"]]
    undecided = is_plain | (outcomes["decision"] == NO_DECISION)
    if records.scenario.answers:
        table["truth"] = answer_names(records, tasks["truth"])
        table["decision"] = answer_names(records, outcomes["decision"])
    elif undecided.any():
        table["truth"] = table["truth"].astype("Int64").mask(is_plain)
        table["decision"] = table["decision"].astype("Int64").mask(undecided)
        table["log_odds"] = table["log_odds"].mask(is_plain)
    return table


def predictors_table(records: Records) -> pd.DataFrame:
    people, teams = records.people, records.scenario.teams
    rates = {rate: people[rate] for rate in _RATES}
    if records.scenario.answers:
        rates = {"accuracy": people["sensitivity"], "believed_accuracy": people["believed_sensitivity"]}
    table = pd.DataFrame(
        {
            "predictor": np.arange(len(people)),
            "group": np.array([team.group_name for team in teams], object)[people["team"]],
            "shift": np.array([team.shift_name for team in teams], object)[people["team"]],
            **{rate: own if records.scenario.has_accuracy else np.nan for rate, own in rates.items()},
            "labels": np.bincount(records.assignments["predictor"], minlength=len(people)),
        }
    )
    if any(team.group.test_share for team in teams):
        removed = records.removed_at[: len(people)]
        table["tests"] = np.bincount(records.tests["predictor"], minlength=len(people))
        table["removed"] = np.where(removed < NEVER, removed / 1000, np.nan)
    return table


def answer_names(records: Records, answers: np.ndarray) -> np.ndarray:
    """NO_DECISION, being -1, is given no name."""
    return np.array([*records.scenario.answers, None], object)[answers]
