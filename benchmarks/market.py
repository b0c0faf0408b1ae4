"""How `crowdsim buy` grows with its suppliers and with its table.

python -m benchmarks.market
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from crowdsim import buy
from crowdsim.market.guarantee import Guarantee

GOAL = {"candidates": 1000, "error": 0.02, "risk": 0.05}
COLUMNS = 10


def many_suppliers(mechanism: str, count: int) -> dict[str, Any]:
    """At prices within 10% of equal value, which makes the search hard. About a quarter of them are needed."""
    rng, guarantee = np.random.default_rng(0), Guarantee(**GOAL)
    noise = rng.uniform(0.1, 0.2, count).round(4)
    capacity = np.ceil(guarantee.labels_for(noise) * rng.uniform(2, 6, count) / count)
    price = (guarantee.worth(noise) / guarantee.worth(0.1) * rng.uniform(0.9, 1.1, count)).round(2)
    bids = [{"prior": {"uniform": [0.1, 0.2]}} if mechanism == "auction" else {"price": each} for each in price]
    suppliers = {f"s{i}": {"noise": noise[i], "capacity": capacity[i]} | bids[i] for i in range(count)}
    return {"goal": GOAL, "mechanism": mechanism, "cost": {"linear": [1, 4]}, "suppliers": suppliers}


def stumps_on_a_table(rows: int, folder: Path) -> dict[str, Any]:
    cells = np.random.default_rng(0).random((rows, COLUMNS)).round(6)
    file, head = folder / f"{rows}.csv", ",".join([*(f"x{place}" for place in range(COLUMNS)), "truth"])
    np.savetxt(file, np.column_stack([cells, cells[:, 3] >= 0.4]), "%.6f", ",", header=head, comments="")
    suppliers = {"a": {"noise": 0.15, "price": 0.47, "capacity": 200}, "b": {"noise": 0.05, "price": 1}}
    return {"goal": {"table": str(file), "truth": "truth", "rules": "stumps"}, "suppliers": suppliers}


def _seconds(market: dict[str, Any]) -> float:
    """The whole call: the order, every quote, the bidders, and 1,000 trials at each share of the order."""
    start = time.process_time()
    buy(market).to_dict()
    return time.process_time() - start


def measure() -> dict[str, float]:
    buy("market", {"replications": 1})  # imports would flatter the first ratio
    figures = {}
    for mechanism in ("posted", "auction", "vcg"):
        few, many = (_seconds(many_suppliers(mechanism, count)) for count in (20, 200))
        figures[f"{mechanism}: time for 200 suppliers over time for 20 (at most 10)"] = many / few
        figures[f"{mechanism}: seconds for 200 suppliers"] = many
    with tempfile.TemporaryDirectory() as folder:
        short, long = (_seconds(stumps_on_a_table(rows, Path(folder))) for rows in (1_000, 10_000))
    figures["stumps: time for 10,000 rows over time for 1,000 (at most 3)"] = long / short
    figures["stumps: seconds for 10,000 rows"] = long
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
