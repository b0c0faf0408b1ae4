"""What a replay comes to, for any front end."""

from crowdsim.fitting.replay import Replayed
from crowdsim.report.common import labels_words
from crowdsim.report.common.answer import Answer
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import share

_SOURCE = (
    "Every label comes from the file: each policy could ask a person only about the tasks that they really labelled."
)


def replay_answer(replayed: Replayed) -> Answer:
    """Say how many labels would have been saved, and how the file was read."""
    reading = labels_words.reading_topic(labels_words.reading(replayed.export))
    return Answer(labels_words.replay_headline(replayed), sentences=[_SOURCE], details=[errors_grid(replayed), reading])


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
    return Grid(labels_words.error_name(replayed), head, rows, note)
