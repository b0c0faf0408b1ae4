from typing import TYPE_CHECKING

from typer import Context

from crowdsim.cli import label_files, options
from crowdsim.cli.delivery import deliver, results_folder

if TYPE_CHECKING:
    from crowdsim.api.replay import ReplayResult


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
    replications: options.Replications = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
) -> None:
    """Run the policies on real labels, to see how many of them were needed."""
    from crowdsim.api.replay import replay

    reading = label_files.reading(context)
    deliver(
        lambda: replay(labels, policies, replications=replications, seed=seed, jobs=jobs, **reading),
        show,
        results_folder(out, no_report, labels, "-replay"),
        as_json,
    )


def show(result: "ReplayResult") -> None:
    from crowdsim.report.common import labels_words as words
    from crowdsim.report.common.wording import share

    replayed = result._replayed
    label_files.print_facts(words.reading(replayed.export))
    print(words.error_name(replayed))
    rows = [("Labels per task", "".join(f"{policy.upper():>8}" for policy in replayed.curves))]
    for points in zip(*replayed.curves.values(), strict=True):
        rows.append((f"{points[0].labels_per_task:.1f}", "".join(f"{share(point.error.mean):>8}" for point in points)))
    label_files.print_facts(rows)
    print(words.replay_headline(replayed))
