from typing import TYPE_CHECKING, Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.tables import print_table, print_text

if TYPE_CHECKING:
    from crowdsim.api.run import RunResult

Explain = Annotated[
    bool, Option("--explain", help="Also simulate the steps from the theory's ideal to this scenario. Slower.")
]


def command(
    scenario: options.ScenarioFile,
    explain: Explain = False,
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
    """Simulate each policy, and write the report."""
    from crowdsim.api.run import run
    from crowdsim.scenario.loading import load

    loaded = load(scenario, options.overrides(settings, policies, replications, seed))
    how = options.how(engine, jobs, cluster, no_limits)
    deliver(lambda: run(loaded, explain=explain, **how), show, results_folder(out, no_report, scenario), as_json)


def show(result: "RunResult") -> None:
    from crowdsim.report.common.results import results_grid
    from crowdsim.report.run import words

    study, policy = result._study, words.featured(result._study)
    print_text(words.headline(study), bold=True)
    if sentences := words.follow_up(study):
        print_text(" ".join(sentences))
    if study.samples[policy].estimate("error"):
        print_table(results_grid(study.scenario, study.samples, study.scenario.name).plain())
    if result._explained:
        from crowdsim.report.common.names import NOUNS
        from crowdsim.report.run.explain_words import walk_tables

        for table in walk_tables(result._explained, NOUNS[study.scenario.domain]):
            print_table(table)
