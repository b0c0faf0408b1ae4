"""How a label file was read, as `fit` and `replay` both say it."""

from pathlib import Path

from crowdsim.fitting.recorded import Export
from crowdsim.report.common.answer import Topic
from crowdsim.report.common.wording import counted, share
from crowdsim.tables import a_few

_ROLES = {
    "task": "tasks",
    "worker": "people",
    "label": "answers",
    "truth": "truth",
    "score": "the machine's score",
    "started": "start",
    "submitted": "submission",
    "taken": "time taken",
}


def size(export: Export) -> str:
    """How much work the file records."""
    labels, job = export.labels, export.labels.job
    with_truth = counted(len(job.known), "task") if len(job.known) else "none"
    said = (
        f"{counted(len(job), 'label')} on {counted(job.tasks, 'task')} by {counted(job.workers, 'person', 'people')}; "
        f"the truth is known for {'all' if len(job.known) == job.tasks else with_truth}."
    )
    if job.tasks < labels.tasks:
        tests = counted(labels.tasks - job.tasks, "test question")
        said += f" Besides, they gave {counted(len(labels) - len(job), 'answer')} to {tests}."
    if test := export.entry_test:
        said += f" {test.failed:,} of the {test.failed + test.passed:,} people who came failed the test."
    return said


def reading(export: Export) -> list[tuple[str, str]]:
    """How the file was understood, for the user to check."""
    columns = export.columns
    if columns["worker"] == columns["label"]:
        columns = {role: names for role, names in columns.items() if role != "label"}
    dropped = ", ".join(f"{count:,} {reason}" for reason, count in export.dropped.items())
    answers = [
        ("Positive", a_few(export.positive) or "no label"),
        ("Negative", a_few(export.negative, 6) or "no label"),
    ]
    return [
        ("File", f"{Path(export.file).name}, read as {export.layout}"),
        ("Columns", "; ".join(f"{_ROLES[role]}: {a_few(names, 40)}" for role, names in columns.items())),
        *([("Answers", a_few(export.labels.answers, 20))] if export.labels.answers else answers),
        ("Used", size(export)),
        ("Dropped", dropped or "no rows"),
    ]


def hidden_by_folding(export: Export) -> list[str]:
    """Say how much disagreement is lost where several answers became yes and no, if any is."""
    found = export.folding
    if found is None or share(found.before) == share(found.after):
        return []
    return [
        f"Folding {found.answers} answers into two hides some disagreement: {share(found.before)} of the pairs of "
        f"labels on one task differ, but only {share(found.after)} once folded. If the other differences matter too, "
        "leave out --positive."
    ]


def reading_topic(facts: list[tuple[str, str]]) -> Topic:
    """Put the facts on a file's reading under their heading."""
    return Topic("How the file was read", [f"{name}: {text}" for name, text in facts])
