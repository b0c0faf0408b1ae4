"""What a replay comes to, for any front end."""

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.replaying.study import Replayed
from crowdsim.report.common import labels_words
from crowdsim.report.common.answer import Answer
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_name
from crowdsim.report.common.wording import counted, share

_ENOUGH_SHUFFLES = 5
_SOURCE = (
    "Every label comes from the file: each policy could ask a person only about the tasks that they really labelled."
)


def replay_answer(replayed: Replayed) -> Answer:
    """Say how many labels would have been saved, and how the file was read."""
    reading = labels_words.reading_topic(labels_words.reading(replayed.export))
    sentences = [_SOURCE, *replayed.export.warnings, *labels_words.hidden_by_folding(replayed.export)]
    grids = [errors_grid(replayed), *([learning_grid(replayed)] if replayed.learning else [])]
    return Answer(_headline(replayed), sentences=sentences, details=[reading, *grids])


def errors_grid(replayed: Replayed) -> Grid:
    """Return each policy's error at each number of labels per task."""
    rows = [
        [Cell(f"{points[0].labels_per_task:.1f} labels"), *(Cell.of(point.error, share) for point in points)]
        for points in zip(*replayed.curves.values(), strict=True)
    ]
    note = (
        "The intervals show how much the order of arrival and the choice of gold tasks matter. "
        "Another set of tasks could differ by more."
    )
    head = [Cell("Labels per task"), *map(Cell.policy, replayed.curves)]
    return Grid(error_name(replayed), head, rows, note)


def learning_grid(replayed: Replayed) -> Grid:
    """Return a fixed quota's error with and without `learn`."""
    rows = [
        [
            Cell(f"{one.labels_per_task:.1f} labels"),
            Cell.of(one.gold_alone, share),
            Cell.of(one.learning, share),
            Cell(_learning_verdict(one.change)),
        ]
        for one in replayed.learning
    ]
    note = "Both start from the gold tasks and get the same labels. Learning goes on from the tasks that close."
    if not replayed.against_truth:
        note += " Without a truth, a change for the better may show here as one for the worse."
    head = ["Labels per task", "Gold alone", "With learning", "Learning is"]
    caption = f"{error_name(replayed)} under a fixed quota, with and without learning"
    return Grid(caption, list(map(Cell, head)), rows, note)


def _learning_verdict(change: Estimate) -> str:
    if not change.excludes_zero:
        return "not clearly different"
    return "better" if change.mean < 0 else "worse"


def _headline(replayed: Replayed) -> str:
    if replayed.savings is None:
        return "Replay both uni and us to see how many labels would have been saved."
    if not replayed.savings and replayed.replications < _ENOUGH_SHUFFLES and _us_is_ever_ahead(replayed):
        shuffles = counted(replayed.replications, "shuffle")
        return f"With only {shuffles}, no saving is clear. Ask for more --replications to see if there is one."
    if not replayed.savings:
        return f"{policy_name('us')} would have saved no labels on this job: it never clearly beats a fixed quota."
    saving = replayed.savings[0]
    return (
        f"{policy_name('us')} would have saved about {saving.share:.0%} of the labels: {saving.us:.1f} a task in place "
        f"of {saving.uni:.1f}, for the same {share(saving.error)} "
        f"{'of wrong decisions' if replayed.against_truth else 'disagreement with the full vote'}."
    )


def _us_is_ever_ahead(replayed: Replayed) -> bool:
    return any(
        us.error.mean < uni.error.mean for uni, us in zip(replayed.curves["uni"], replayed.curves["us"], strict=True)
    )


def error_name(replayed: Replayed) -> str:
    return "Wrong decisions" if replayed.against_truth else "Decisions unlike the full vote"
