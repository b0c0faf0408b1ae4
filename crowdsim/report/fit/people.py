"""The people of a fit, by name."""

from crowdsim.fitting.accuracy.people import Concern, Person
from crowdsim.fitting.answers.fit import NamedFitted
from crowdsim.fitting.answers.people import NamedPerson
from crowdsim.fitting.fit import Fitted, FittedJob
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import counted, number, share
from crowdsim.tables import a_few

_MOST_NAMED = 10
_WHO = {
    Concern.ALWAYS_POSITIVE: "who always answered positive",
    Concern.ALWAYS_NEGATIVE: "who always answered negative",
    Concern.WORSE_THAN_CHANCE: "worse than chance, who may have misread the question,",
    Concern.AT_CHANCE: "at chance",
    Concern.WEAK: "clearly weaker than most",
}


def concerns(fitted: Fitted | NamedFitted) -> list[str]:
    """A sentence for each kind of person who stands out, starting with the kind that did the most work."""
    kinds = {concern: [each for each in fitted.people if each.concern == concern] for concern in Concern}
    work = {concern: sum(each.labels for each in people) for concern, people in kinds.items() if people}
    return [
        f"{counted(len(kinds[concern]), 'person', 'people')} {_WHO[concern]} gave "
        f"{_of_all(labels / len(fitted.export.labels))} of the labels: "
        f"{a_few((each.name for each in kinds[concern]), _MOST_NAMED)}."
        for concern, labels in sorted(work.items(), key=lambda item: -item[1])
    ]


def _of_all(fraction: float) -> str:
    return f"{fraction:.0%}" if fraction >= 0.01 else "under 1%"


def why_they_differ(fitted: FittedJob) -> str:
    counts = "agreed with the majority of the others"
    if len(fitted.export.labels.known):
        counts = "were right, on the tasks whose truth is known"
    return (
        f"The counted share is how many of a person's labels {counts}. The estimate is what to expect of them on more "
        "tasks like this job's. It differs because it allows for "
        + ("" if fitted.export.labels.answers else "easy or hard tasks and for ")
        + "their mix of answers, "
        "and because a record of few labels is partly luck, and is drawn toward the other people's."
    )


def people_grid(fitted: Fitted) -> Grid:
    """Everyone who was measured, the busiest first."""
    everyone, is_grouped = fitted.export.labels.workers, len(fitted.groups) < fitted.export.labels.workers
    head = ("Person", "Labels", counted_name(fitted), "Estimated right", "Sensitivity", "Specificity")
    note = "With 95% intervals. Where two people's intervals overlap, the labels may not show which is better."
    if len(fitted.people) < everyone:
        note += f" The other {everyone - len(fitted.people):,} people gave too few labels to be measured one by one."
    return Grid("", list(map(Cell, head)), [_row(person, is_grouped) for person in fitted.people], note)


def counted_name(fitted: FittedJob) -> str:
    return "Counted right" if len(fitted.export.labels.known) else "Counted as agreeing"


def first_cells(person: Person | NamedPerson, is_grouped: bool) -> list[Cell]:
    """Say who this is, and what they were counted to do."""
    about = [*([person.group] if is_grouped else []), *([person.concern] if person.concern else [])]
    tally = Cell("–")
    if person.checked:
        tally = Cell(share(person.right / person.checked), f"{person.right:,} of {person.checked:,}")
    return [Cell(person.name, ", ".join(about)), Cell(number(person.labels)), tally]


def _row(person: Person, is_grouped: bool) -> list[Cell]:
    return [
        *first_cells(person, is_grouped),
        Cell(share(person.accuracy)),
        Cell.of(person.sensitivity, share),
        Cell.of(person.specificity, share),
    ]
