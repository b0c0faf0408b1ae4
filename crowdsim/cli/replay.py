from typing import Annotated

from typer import Context, Option

from crowdsim.cli import label_files, options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.policy_files import read_policies

Shuffles = Annotated[int | None, Option("--replications", metavar="N", help="How many shuffles of the labels.")]


def command(
    context: Context,
    labels: label_files.LabelFile,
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
    policies: options.Policies = None,
    replications: Shuffles = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
) -> None:
    """Run the policies on real labels, to see how many of them were needed."""
    from crowdsim import replay

    chosen = read_policies(policies or [])
    reading = label_files.reading(context)
    deliver(
        lambda: replay(labels, chosen, replications=replications, seed=seed, jobs=jobs, **reading),
        show,
        results_folder(out, no_report, labels, "-replay"),
        as_json,
    )
