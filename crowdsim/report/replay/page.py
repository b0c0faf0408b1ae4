"""The page of `crowdsim replay`."""

from pathlib import Path

from crowdsim.fitting.replaying.study import Replayed
from crowdsim.report.common import labels_words
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import NOUNS, policy_meaning
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import counted, number, share
from crowdsim.report.replay.answer import error_name, errors_grid, learning_grid, replay_answer
from crowdsim.report.replay.charts import curves_chart


def replay_page(replayed: Replayed, command: str | None) -> str:
    """Return the page as HTML."""
    answer = replay_answer(replayed)
    return render(
        "replay/page.html.jinja",
        title=Path(replayed.export.file).name,
        command=command,
        lead=labels_words.size(replayed.export),
        answer=answer,
        warnings=[warning for warning in replayed.warnings if warning not in answer.sentences],
        curves=curves_chart(replayed),
        errors=errors_grid(replayed),
        savings=_savings(replayed),
        learning=learning_grid(replayed),
        method=_method(replayed),
        policies={policy: policy_meaning(policy, NOUNS["crowd"]) for policy in replayed.curves},
        reading=labels_words.reading(replayed.export),
    )


def _savings(replayed: Replayed) -> Grid:
    wrong = "wrong" if replayed.against_truth else "unlike"
    rows = [
        [f"{share(saving.error)} {wrong}", f"{saving.uni:.1f}", f"{saving.us:.1f}", f"{saving.share:.0%}"]
        for saving in replayed.savings or []
    ]
    note = (
        "Read between the points of the curves, and listed only where most uncertain first is clearly ahead over the "
        "shuffles."
    )
    head = [Cell(error_name(replayed)), Cell.policy("uni"), Cell.policy("us"), Cell("Saved")]
    return Grid("Labels per task needed", head, [list(map(Cell, row)) for row in rows], note, marked=[0])


def _method(replayed: Replayed) -> list[tuple[str, str]]:
    against = "their truth" if replayed.against_truth else "the full vote of their labels"
    shuffles = "In each, people come in a new random order, once for each label that they really gave."
    gold = "Each person's accuracy is learnt on them, and they are left out of the score."
    return [
        ("Shuffles", f"{number(replayed.replications)}. {shuffles}"),
        ("Gold tasks", f"{number(replayed.gold_tasks)}, drawn afresh for each shuffle. {gold}"),
        ("Scored", f"{counted(replayed.scored_tasks, 'other task')}, against {against}."),
    ]
