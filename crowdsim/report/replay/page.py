"""The page of `crowdsim replay`."""

from pathlib import Path

from crowdsim.fitting.replay import Replayed
from crowdsim.report.common import labels_words
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import NOUNS, policy_meaning, policy_title
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import counted, number, share
from crowdsim.report.replay.answer import errors_grid, replay_answer
from crowdsim.report.replay.charts import curves_chart


def replay_page(replayed: Replayed, command: str | None) -> str:
    """Return the page as HTML."""
    return render(
        "replay/page.html.jinja",
        title=Path(replayed.export.file).name,
        command=command,
        lead=labels_words.size(replayed.export),
        answer=replay_answer(replayed),
        warnings=replayed.warnings,
        curves=curves_chart(replayed),
        errors=errors_grid(replayed),
        savings=_savings_grid(replayed),
        method=_method(replayed),
        reading=labels_words.reading(replayed.export),
    )


def _savings_grid(replayed: Replayed) -> Grid:
    fault = "wrong" if replayed.against_truth else "unlike"
    rows = [
        [f"{share(saving.error)} {fault}", f"{saving.uni:.1f}", f"{saving.us:.1f}", f"{saving.share:.0%}"]
        for saving in replayed.savings or ()
    ]
    return Grid(
        caption="Labels per task needed",
        head=[Cell(labels_words.error_name(replayed)), Cell.policy("uni"), Cell.policy("us"), Cell("Saved")],
        rows=[list(map(Cell, row)) for row in rows],
        note="Read between the points of the curves, and listed only where most uncertain first is clearly ahead "
        "over the shuffles.",
        marked=[0],
    )


def _method(replayed: Replayed) -> list[tuple[str, str]]:
    yardstick = "their truth" if replayed.against_truth else "the full vote of their labels"
    facts = {
        "Shuffles": f"{number(replayed.replications)}. In each, people come in a new random order, once for each "
        "label that they really gave.",
        "Gold tasks": f"{number(replayed.gold_tasks)}, drawn afresh for each shuffle. Each person's accuracy is "
        "learnt on them, and they are left out of the score.",
        "Scored": f"{counted(replayed.scored_tasks, 'other task')}, against {yardstick}.",
    }
    facts |= {policy_title(policy): policy_meaning(policy, NOUNS["crowd"]) for policy in replayed.curves}
    return list(facts.items())
