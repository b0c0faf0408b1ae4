from typing import TYPE_CHECKING

from crowdsim.cli import options
from crowdsim.cli.answers import print_table, print_text, print_topic
from crowdsim.cli.delivery import deliver, results_folder

if TYPE_CHECKING:
    from crowdsim.api.bounds import BoundsResult


def command(
    scenario: options.ScenarioFile,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
) -> None:
    """What the theory says of these people, without simulating."""
    from crowdsim.api.bounds import bounds
    from crowdsim.scenario.loading import load

    loaded = load(scenario, options.overrides(settings))
    deliver(lambda: bounds(loaded), show, results_folder(out, no_report, scenario, "-bounds"), as_json)


def show(result: "BoundsResult") -> None:
    from crowdsim.report.common import theory_words as words
    from crowdsim.report.common.names import NOUNS

    study = result._study
    nouns = NOUNS[study.scenario.domain]
    print_text(words.headline(study), bold=True)
    if study.curves is None:
        return
    print_text(words.caveat(study.departures, nouns))
    for table in words.terminal_tables(study):
        print_table(table)
    twin = [words.mix_sentence(study.curves, study.shares, nouns), words.belief_sentence(study.curves)]
    print_topic("The idealised twin", twin + words.departure_sentences(study.departures, nouns))
