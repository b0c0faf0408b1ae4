from typing import Annotated

from typer import Context, Option

from crowdsim.cli import label_files, options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.terminal import tell

Arrivals = Annotated[
    str | None,
    Option("--arrivals", metavar="FILE", help="When tasks arrive: timestamps, or counts by weekday and hour."),
]
ArrivalTime = Annotated[str | None, Option("--arrival-time", metavar="COLUMN", help="That file's column of times.")]
ArrivalCount = Annotated[str | None, Option("--arrival-count", metavar="COLUMN", help="Its column of counts, or none.")]
ArrivalId = Annotated[
    str | None,
    Option("--arrival-id", metavar="COLUMN", help="Its column that names the task, or none."),
]
ArrivalSheet = Annotated[str | None, Option("--arrival-sheet", metavar="NAME", help="Its sheet, in a workbook.")]
Score = Annotated[str | None, Option("--score", metavar="COLUMN", help="The column with a model's scores, or none.")]
Plain = Annotated[bool, Option("--plain", help="Dawid and Skene's estimate: no shrinkage and no correlation.")]


def command(
    context: Context,
    labels: label_files.LabelFile,
    arrivals: Arrivals = None,
    arrival_time: ArrivalTime = None,
    arrival_count: ArrivalCount = None,
    arrival_id: ArrivalId = None,
    arrival_sheet: ArrivalSheet = None,
    score: Score = None,
    plain: Plain = False,
    task: label_files.Task = None,
    worker: label_files.Worker = None,
    label: label_files.Label = None,
    truth: label_files.Truth = None,
    truth_file: label_files.TruthFile = None,
    positive: label_files.Positive = None,
    ignore: label_files.Ignore = None,
    sheet: label_files.Sheet = None,
    dates: label_files.Dates = None,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Turn a real label export into a scenario, and test its forecast."""
    from crowdsim import fit

    reading, folder = label_files.reading(context), results_folder(out, no_report, labels, "-fit")
    demand = {name: value for name, value in context.params.items() if name.startswith("arrival")}
    deliver(lambda: fit(labels, score=score, plain=plain, **demand, **reading), show, folder, as_json)
    if folder:
        tell(f"Scenario: {folder / 'scenario.yaml'} (check its assumed values, then give it to crowdsim run)")
