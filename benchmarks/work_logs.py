"""Do the waits of a fitted scenario hold? The tables on work logs in docs/validation.md.

python -m benchmarks.work_logs          logs that crowdsim simulated itself
python -m benchmarks.work_logs FILE     a real log: its backtest, and each month from the one before
"""

import sys
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

import crowdsim
from benchmarks.simulated_log import SERVICES, mean_wait, simulate_log, with_one_more
from crowdsim.execution.compute import Compute
from crowdsim.fitting.work.draft import WorkDraft
from crowdsim.fitting.work.forecasting.backtest import erlang_forecast
from crowdsim.fitting.work.forecasting.calibration import calibrate
from crowdsim.fitting.work.forecasting.waits import Figures, Waits, simulated_waits
from crowdsim.fitting.work.log import WorkLog
from crowdsim.fitting.work.measuring.service import measure_service
from crowdsim.fitting.work.reading import LogHints, read_log

SEEDS = range(3)


def next_month(earlier: WorkLog, later: WorkLog, within: float) -> dict[str, Figures]:
    """Return the later month's real figures, and each way of forecasting them from the earlier."""
    compute, before = Compute(jobs=1), Waits.of_log(earlier)
    draft, forecast = calibrate(WorkDraft(earlier, measure_service(earlier), within), before, compute)
    staffed = draft.service.with_people_of(later)
    told = {"real staffing": staffed, "real staffing and demand": staffed.with_demand_of(later)}
    return {
        "real": Waits.of_log(later).figures(within),
        "scenario": forecast.figures(within),
        "Erlang A": erlang_forecast(draft.service, before).figures(within),
        "same as before": before.figures(within),
    } | {
        name: simulated_waits(replace(draft, service=service).scenario(), compute).figures(within)
        for name, service in told.items()
    }


def month_by_month(file: Path, within: float) -> pd.DataFrame:
    """Return the figures by month and forecast."""
    log, _ = read_log(file, LogHints())
    month = log.arrived.astype("datetime64[s]").astype("datetime64[M]")
    found = {
        (str(later), name): figures
        for earlier, later in pairwise(np.unique(month))
        for name, figures in next_month(log.take(month == earlier), log.take(month == later), within).items()
    }
    return pd.DataFrame(found.values(), pd.MultiIndex.from_tuples(found, names=["month", "forecast"]))


def one_more_person(name: str, folder: Path) -> dict[str, list[float]]:
    """Return the fitted wait with one more person over the true one, for several logs, with and without names."""
    truth = mean_wait(with_one_more(crowdsim.load(SERVICES[name])))
    ratios: dict[str, list[float]] = {"with names": [], "without": []}
    for seed in SEEDS:
        simulate_log(crowdsim.load(SERVICES[name], {"seed": 100 + seed})).to_csv(folder / "log.csv", index=False)
        for kind, columns in zip(ratios, ({}, {"worker": "none"}), strict=True):
            fitted = crowdsim.fit(work=folder / "log.csv", work_columns=columns)
            ratios[kind].append(round(mean_wait(with_one_more(fitted.scenario)) / truth, 2))
    return ratios


def report_on(file: Path) -> None:
    """Print the backtest, the mean wait of each month, and each figure's mean miss as a share of the real one."""
    fitted = crowdsim.fit(work=file)
    print(fitted.answer.headline, fitted.summary.to_string(), sep="\n\n", end="\n\n")
    months = month_by_month(file, fitted.to_dict()["waits"]["within"])
    print(months["wait_mean"].unstack().round().to_string(), end="\n\n")
    misses = months.div(months.xs("real", level="forecast"), level="month").sub(1).abs()
    print(misses.groupby("forecast").mean().drop("real").round(2).to_string())


if __name__ == "__main__":
    for path in sys.argv[1:]:
        report_on(Path(path))
    for service in () if sys.argv[1:] else SERVICES:
        with tempfile.TemporaryDirectory() as scratch:
            print(service, one_more_person(service, Path(scratch)), flush=True)
