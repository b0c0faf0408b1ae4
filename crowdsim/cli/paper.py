from typing import TYPE_CHECKING, Annotated

import typer

from crowdsim.cli import options
from crowdsim.cli.answers import print_text, print_topic
from crowdsim.cli.delivery import deliver, results_folder

if TYPE_CHECKING:
    from crowdsim.api.paper import PaperResult


def command(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer runs, and so wider intervals.")] = False,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    seed: options.Seed = None,
    engine: options.Engine = "auto",
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Reproduce the figures of Manino et al. (2019)."""
    from crowdsim.api.paper import paper

    how = options.how(engine, jobs, cluster)
    deliver(lambda: paper(quick=quick, seed=seed or 0, **how), show, results_folder(out, no_report, "paper"), as_json)


def show(result: "PaperResult") -> None:
    from crowdsim.report.paper import words

    print_text(words.headline(result._study), bold=True)
    for figure, (claim, found) in words.claims(result._study).items():
        print_topic(f"Figure {figure}", [f"The paper: {claim}", f"We find: {found}"])
    for question, found in words.open_questions(result._study).values():
        print_topic(question, [found])
