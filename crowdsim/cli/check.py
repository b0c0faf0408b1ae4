from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.answers import print_details, print_topic
from crowdsim.cli.delivery import deliver

if TYPE_CHECKING:
    from crowdsim import CheckResult

Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Also write it as a page here. By default, no files.")]


def command(
    scenario: options.ScenarioFile,
    out: Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    policies: options.BuiltInPolicies = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Say a scenario back in plain words, with demand against capacity."""
    from crowdsim import check, load

    loaded = load(scenario, options.overrides(settings, policies, replications, seed))
    deliver(lambda: check(loaded, limits=not no_limits), show, None if no_report else out, as_json)


def show(result: "CheckResult") -> None:
    """The verdict comes last, where it stays on the screen."""
    print_details(result.answer)
    print_topic(result.answer.headline, result.answer.sentences)
