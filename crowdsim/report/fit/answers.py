"""The parts of a fit's report that are its own where the labels have several answers."""

from crowdsim.fitting.answers.fit import NamedFitted
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import number, share
from crowdsim.report.fit.people import counted_name, first_cells


def confusion_grid(fitted: NamedFitted) -> Grid:
    """Give a row to each true answer, and a column to each label."""
    answers, accuracy = fitted.export.labels.answers, fitted.accuracy
    rows = [
        [Cell(f"Truly “{truth}”"), Cell.of(common, share), *(Cell(share(part)) for part in row)]
        for truth, common, row in zip(answers, accuracy.shares, accuracy.confusion.tolist(), strict=True)
    ]
    head = ["Tasks", "Share of tasks", *(f"Labelled “{answer}”" for answer in answers)]
    note = "The labels of each row sum to 100%. A busy person counts for more."
    return Grid("Which answers are taken for which", list(map(Cell, head)), rows, note)


def people_grid(fitted: NamedFitted) -> Grid:
    """Everyone, the busiest first."""
    is_grouped = len(fitted.groups) < len(fitted.people)
    rows = [[*first_cells(person, is_grouped), Cell.of(person.accuracy, share)] for person in fitted.people]
    head = ("Person", "Labels", counted_name(fitted), "Estimated right")
    note = "With 95% intervals. Each person's whole confusion is in people.csv."
    return Grid("", list(map(Cell, head)), rows, note)


def groups_grid(fitted: NamedFitted) -> Grid:
    """It is empty if everyone is a group of their own."""
    rows = [
        list(map(Cell, (group.name, number(len(group.people)), number(group.labels), share(group.sensitivity))))
        for group in fitted.groups
        if len(fitted.groups) < len(fitted.people)
    ]
    return Grid("Its groups of similar people", list(map(Cell, ("Group", "People", "Labels", "Right"))), rows)
