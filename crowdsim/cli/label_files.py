"""What `fit` and `replay` share: the options on how to read a label file, and the lines on how it was read."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from crowdsim import Reading

LABEL_FILE_HELP = "A CSV, TSV or Excel table of labels, or an MTurk, Appen, Toloka or Label Studio export."
LabelFile = Annotated[str, Argument(metavar="LABELS", help=LABEL_FILE_HELP)]
Task = Annotated[str | None, Option("--task", metavar="COLUMN", help="The column that names the task.")]
Worker = Annotated[
    str | None,
    Option(
        "--worker", metavar="COLUMN", help='The column that names the person. In a wide sheet, the readers: "A,B,C".'
    ),
]
Label = Annotated[str | None, Option("--label", metavar="COLUMN", help="The column, or question, with the answers.")]
Truth = Annotated[str | None, Option("--truth", metavar="COLUMN", help="The column with the true answers.")]
TruthFile = Annotated[str | None, Option("--truth-file", metavar="FILE", help="A table of tasks and true answers.")]
Positive = Annotated[
    list[str] | None,
    Option("--positive", metavar="VALUE", help="An answer that counts as positive; the rest are negative. Repeatable."),
]
Ignore = Annotated[list[str] | None, Option("--ignore", metavar="VALUE", help="An answer to leave out. Repeatable.")]
Sheet = Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet of a workbook that has the labels.")]
Dates = Annotated[str | None, Option("--dates", metavar="day-first|month-first", help="How to read 03/04/2024.")]


def reading(context: Context) -> "Reading":
    """The options above, which a command declares under the names that the call takes."""
    from crowdsim import Reading

    return cast("Reading", {name: context.params[name] for name in Reading.__annotations__})
