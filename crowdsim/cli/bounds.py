from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder


def command(
    scenario: options.ScenarioFile,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
) -> None:
    """What the theory says of these people, without simulating."""
    from crowdsim import bounds, load

    loaded = load(scenario, options.overrides(settings))
    deliver(lambda: bounds(loaded), show, results_folder(out, no_report, scenario, "-bounds"), as_json)
