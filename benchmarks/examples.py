"""Write reports/examples/ afresh, by the commands that a user would type.

python -m benchmarks.examples
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import crowdsim
from benchmarks.simulated_export import simulate_job, with_times

EXAMPLES = Path(__file__).parent.parent / "reports" / "examples"
EXPORT = "illustrative-simulated-export.csv"
COMMANDS = {
    "medical": "run medical --explain",
    "patrol": "run patrol",
    "rounds": "run rounds",
    "crowd": "run crowd",
    "screening": "run screening",
    "radiology": "run radiology",
    "ai_triage": "run ai_triage",
    "compare": "compare screening fourth-reader.yaml",
    "sweep": "sweep medical --policy us --policy oldest"
    " --vary predictors.physicians.shifts.late.staff=3..7 --vary dispatch.confidence=90%,95%,97%,99%",
    "plan": "plan medical",
    "fit": f"fit {EXPORT}",
    "replay": f"replay {EXPORT}",
    "bounds": "bounds crowd",
    "paper": "paper",
    "market": "buy market",
    "auction": "buy auction",
}


def _write_inputs(folder: Path) -> None:
    proposal = crowdsim.new("screening", folder / "fourth-reader.yaml")
    proposal.write_text(proposal.read_text(encoding="utf-8").replace("staff: 3,", "staff: 4,"), encoding="utf-8")
    rows, answers = with_times(simulate_job(0, tasks=600, people=40, labels=9).rows, 0), {0: "no", 1: "yes"}
    rows = rows.assign(
        worker=rows.worker.map("w{}".format), label=rows.label.map(answers), truth=rows.truth.map(answers)
    )
    rows.to_csv(folder / EXPORT, index=False)


if __name__ == "__main__":
    EXAMPLES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        _write_inputs(Path(scratch))
        for name in sys.argv[1:] or COMMANDS:
            command = [sys.executable, "-m", "crowdsim", *shlex.split(COMMANDS[name]), "--out", name]
            subprocess.run(command, cwd=scratch, check=True)
            shutil.copyfile(Path(scratch, name, "report.html"), EXAMPLES / f"{name}.html")
