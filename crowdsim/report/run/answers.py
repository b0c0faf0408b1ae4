"""Which true answers end up as which decisions."""

from crowdsim.analysis.amounts import confusion_amounts
from crowdsim.report.common.description import period, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import UNDEFINED, capital, number, share
from crowdsim.studies.run import RunStudy

_FAR_ABOVE = 2  # times the overall error


def on_the_most_missed(study: RunStudy) -> list[str]:
    """Name the answer that a low overall error hides most, unless it has a target and so is shown anyway."""
    sample = study.samples[study.featured]
    missed = {answer: sample.mean(f"missed.{answer}") for answer in study.scenario.answers}
    hidden = [answer for answer, part in missed.items() if part > _FAR_ABOVE * sample.mean("error")]
    untargeted = [answer for answer in hidden if f"missed.{answer}" not in study.judgements[study.featured]]
    if not untargeted:
        return []
    worst = max(untargeted, key=lambda answer: missed[answer])
    return [
        f"Of the {study.scenario.nouns.tasks} that are truly “{worst}”, {share(missed[worst])} are decided otherwise. "
        "If that matters, give it a target under `missed`."
    ]


def confusion_grid(study: RunStudy, policy: str) -> Grid:
    """Give a row to each true answer, and a column to each decision."""
    scenario, nouns = study.scenario, study.scenario.nouns
    counts = confusion_amounts(scenario, study.samples[policy])
    rows = [
        [Cell(f"Truly “{truth}”")]
        + [Cell(share(count / sum(row)), number(count, 2)) if any(row) else Cell(UNDEFINED) for count in row]
        for truth, row in zip(scenario.answers, counts, strict=True)
    ]
    head = [Cell(capital(nouns.tasks)), *(Cell(f"Decided “{answer}”") for answer in scenario.answers)]
    note = f"Each row sums to 100%. Below each share is the number of those {nouns.tasks} {period(scenario)}."
    return Grid(f"Which answers end up as which{under(scenario, policy)}", head, rows, note)
