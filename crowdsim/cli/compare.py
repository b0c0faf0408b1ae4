from typing import TYPE_CHECKING, Annotated

from typer import Argument

from crowdsim.cli import options
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.tables import print_table, print_text, print_topic

if TYPE_CHECKING:
    from crowdsim.api.compare import CompareResult

Scenarios = Annotated[
    list[str],
    Argument(metavar="SCENARIO SCENARIO...", help="Today's service, then each proposal. --set applies to all."),
]


def command(
    scenarios: Scenarios,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    policies: options.Policies = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    engine: options.Engine = "auto",
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Hold today's service against proposals, on the same tasks and people."""
    from crowdsim.api.compare import compare

    overrides = options.overrides(settings, policies, replications, seed)
    how, folder = (
        options.how(engine, jobs, cluster, no_limits),
        results_folder(out, no_report, scenarios[0], "-compare"),
    )
    deliver(lambda: compare(scenarios, overrides, **how), show, folder, as_json)


def show(result: "CompareResult") -> None:
    from crowdsim.report.common.results import results_grid
    from crowdsim.report.compare import words

    comparison = result._comparison
    print_text(words.headline(comparison), bold=True)
    for stem, study in comparison.studies.items():
        print_table(results_grid(study.scenario, study.samples, stem).plain())
    for stem in comparison.proposals:
        edits = words.edits_table(comparison, stem)
        print_topic(edits.caption, [f"{key}: from {old} to {new}" for key, old, new in edits.rows] or [edits.note])
        pair = words.featured_pair(comparison, stem)
        print_topic(words.pair_title(comparison, stem, pair), words.changes(comparison, stem))
