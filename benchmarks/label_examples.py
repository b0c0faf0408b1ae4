"""Write the example reports of `fit` and `replay`, from a simulated export.

python -m benchmarks.label_examples [FOLDER]
"""

import sys
import tempfile
from pathlib import Path

import crowdsim
from benchmarks.simulated_export import simulate_job, with_times


def write(folder: Path) -> None:
    rows = with_times(simulate_job(0, tasks=600, people=40, labels=9).rows, 0)
    answers = {0: "no", 1: "yes"}
    rows = rows.assign(
        worker=rows.worker.map("w{}".format), label=rows.label.map(answers), truth=rows.truth.map(answers)
    )
    with tempfile.TemporaryDirectory() as scratch:
        export = Path(scratch, "illustrative-simulated-export.csv")
        rows.to_csv(export, index=False)
        crowdsim.fit(export).report(folder / "fit.html")
        crowdsim.replay(export).report(folder / "replay.html")


if __name__ == "__main__":
    write(Path(sys.argv[1] if len(sys.argv) > 1 else "reports/examples"))
