"""One run over time: the tasks open and the people present. Times are in seconds."""

import numpy as np
import pandas as pd

from crowdsim.analysis.measuring.pay import team_of
from crowdsim.engines.records import Records


def backlog(records: Records, edges: np.ndarray) -> pd.Series:
    """The mean number of open tasks between each edge and the next, by the middle of that time."""
    return _mean_count(records.tasks["arrived"], records.outcomes["closed"], edges)


def present(records: Records, edges: np.ndarray) -> pd.DataFrame:
    """Likewise the people present, whether busy or not, with a column for each group."""
    names = list(records.scenario.predictors)
    group_of_team = np.array([names.index(team.group_name) for team in records.scenario.teams])
    groups = group_of_team[team_of(records, records.visits["person"])]
    came, left = records.visits["start"], records.departures
    return pd.DataFrame(
        {name: _mean_count(came[groups == n], left[groups == n], edges) for n, name in enumerate(names)}
    )


def _mean_count(starts: np.ndarray, ends: np.ndarray, edges: np.ndarray) -> pd.Series:
    """Of spells in milliseconds. Averaging, unlike sampling, cannot fall into step with a daily rhythm."""

    def time_since(moments: np.ndarray) -> np.ndarray:
        seconds = np.sort(moments) / 1000
        past = np.searchsorted(seconds, edges)
        return past * edges - np.concatenate([[0], seconds.cumsum()])[past]

    means = np.diff(time_since(starts) - time_since(ends)) / np.diff(edges)
    return pd.Series(np.maximum(means, 0).round(6), (edges[:-1] + edges[1:]) / 2)
