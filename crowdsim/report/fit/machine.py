"""What a fit says of a model's scores."""

from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.machine.rules import RULE_NAMES, SECOND_READER, TRIAGE, thresholds_for
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import estimate, share, stated_share
from crowdsim.report.fit.forecast import judged


def sentences(fitted: Fitted) -> list[str]:
    """How well the model ranks tasks, and how far it shares people's errors. Without a model there are none."""
    if not (machine := fitted.machine):
        return []
    auc, correlation = (estimate(each, "{:.2f}".format) for each in (machine.auc, machine.correlation))
    return [
        f"The machine's AUC is {auc}: that is the chance that a positive task scores higher than a negative one.",
        f"The correlation of its errors is {correlation}. At 0 it would err independently of people, and near 1 it "
        "would fail on just the tasks that they find hard.",
    ]


def rules_grid(fitted: Fitted) -> Grid | None:
    """The backtest of each rule."""
    if not (fitted.backtest and fitted.backtest.rules):
        return None
    rows = [
        [
            Cell(RULE_NAMES[rule].capitalize()),
            Cell(f"{vote.labels:.2f}"),
            judged(vote),
            Cell(share(vote.if_independent)),
            Cell.of(vote.real, share),
        ]
        for rule, vote in fitted.backtest.rules.items()
    ]
    thresholds = thresholds_for(fitted.export.labels)
    meanings = {
        TRIAGE: f"In triage, the lowest {stated_share(thresholds.cleared)} of scores are called negative unread, and "
        "one person decides the rest.",
        SECOND_READER: f"As a second reader, the machine votes yes on the top {stated_share(thresholds.flags)}, and a "
        "second person decides where it and the first disagree.",
    }
    note = " ".join([*map(meanings.__getitem__, fitted.backtest.rules), "scenario.yaml ends with both rules as steps."])
    head = ("Rule", "Labels a task", "Forecast", "If independent", "Real error")
    return Grid("Wrong decisions with the machine, on tasks that were not fitted", list(map(Cell, head)), rows, note)
