"""A close look at one run, for the figures that averages over runs cannot give."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdsim.analysis.detail.graph import bipartite_graph
from crowdsim.analysis.detail.network import Network, study_network
from crowdsim.analysis.detail.timelines import backlog, present
from crowdsim.engines.records import Records
from crowdsim.scenario.values.units import DAY, WEEK

_STEPS = 168


@dataclass(frozen=True)
class RunDetail:
    """`backlog` and `present` cover a batch, or else the first measured week. Each is by seconds from time zero."""

    backlog: pd.Series
    present: pd.DataFrame
    daily_backlog: pd.Series | None  # over the whole of a run that is longer than that week
    network: Network | None


def run_detail(records: Records) -> RunDetail:
    scenario = records.scenario
    duration = max(records.end, 1) / 1000 if scenario.is_batch else scenario.duration or 0
    until = duration if scenario.is_batch else min(duration, scenario.warmup + WEEK)
    edges = np.linspace(scenario.warmup, until, _STEPS + 1)
    days = np.arange(0, duration + 1, DAY * math.ceil(duration / DAY / _STEPS))
    return RunDetail(
        backlog(records, edges),
        present(records, edges),
        backlog(records, days) if duration > until else None,
        study_network(bipartite_graph(records)) if scenario.has_accuracy else None,
    )
