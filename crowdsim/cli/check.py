from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.delivery import deliver
from crowdsim.cli.tables import print_table, print_text, print_topic

if TYPE_CHECKING:
    from crowdsim.api.check import CheckResult

Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Also write it as a page here. By default, no files.")]


def command(
    scenario: options.ScenarioFile,
    out: Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    policies: options.Policies = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Say a scenario back in plain words, with demand against capacity."""
    from crowdsim.api.check import check
    from crowdsim.scenario.loading import load

    loaded = load(scenario, options.overrides(settings, policies, replications, seed))
    deliver(lambda: check(loaded, limits=not no_limits), show, None if no_report else out, as_json)


def show(result: "CheckResult") -> None:
    """The verdict comes last, where it stays on the screen."""
    from crowdsim.report.check import words
    from crowdsim.report.common.description import FLATTERING, describe, flattering_defaults

    scenario, outlook = result._scenario, result._outlook
    print_text(scenario.name, bold=True)
    if scenario.description:
        print_text(scenario.description)
    for topic, sentences in describe(scenario):
        print_topic(topic, sentences)
    if flattering := flattering_defaults(scenario):
        print_topic(FLATTERING, flattering)
    if votes := words.vote_tables(scenario, outlook):
        print_topic(words.VOTES_HEADING, [words.VOTES_NOTE])
    for table in (*votes, *words.capacity_tables(scenario, outlook)):
        print_table(table)
    print_topic(words.headline(scenario, outlook)[0], [*words.verdicts(scenario, outlook), words.ESTIMATE_NOTE])
