from typing import Annotated

from typer import Argument, Context, Option

from crowdsim.cli import label_files, options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.terminal import tell

LabelFile = Annotated[str | None, Argument(metavar="[LABELS]", help=label_files.LABEL_FILE_HELP)]
Work = Annotated[
    str | None,
    Option("--work", metavar="LOG", help="A log of when each task arrived, began and ended, and who did it."),
]
WorkColumns = Annotated[
    list[str] | None,
    Option(
        "--work-column",
        metavar="ROLE=COLUMN",
        help="Its column for arrived, started, ended, wait, service, worker, class, outcome or task. Repeatable.",
    ),
]
WorkSheet = Annotated[str | None, Option("--work-sheet", metavar="NAME", help="Its sheet, in a workbook.")]
WorkIgnore = Annotated[
    list[str] | None, Option("--work-ignore", metavar="VALUE", help="An outcome or class to leave out. Repeatable.")
]
Abandoned = Annotated[
    list[str] | None, Option("--abandoned", metavar="VALUE", help="An outcome of tasks that left unserved. Repeatable.")
]
Within = Annotated[str | None, Option("--within", metavar="TIME", help="The time allowed for a start, such as 20s.")]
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
    labels: LabelFile = None,
    work: Work = None,
    work_columns: WorkColumns = None,
    work_sheet: WorkSheet = None,
    work_ignore: WorkIgnore = None,
    abandoned: Abandoned = None,
    within: Within = None,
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
    """Turn real labels, a work log or arrivals into a scenario, and test its forecast."""
    from crowdsim import fit

    reading, folder = (
        label_files.reading(context),
        results_folder(out, no_report, work or labels or arrivals or "", "-fit"),
    )
    on_times = ("arrival", "work_", "abandoned", "within")
    others = {name: value for name, value in context.params.items() if name.startswith(on_times)}
    deliver(lambda: fit(labels, work=work, score=score, plain=plain, **others, **reading), show, folder, as_json)
    if folder:
        tell(f"Scenario: {folder / 'scenario.yaml'} (check its assumed values, then give it to crowdsim run)")
