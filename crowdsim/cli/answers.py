"""An answer on standard output. A user's text in it stays text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box, table as rich_table

from crowdsim import Answer, Grid, Table, Topic
from crowdsim.cli.terminal import console
from crowdsim.printable import printable

if TYPE_CHECKING:
    from crowdsim import Result


def show(result: "Result") -> None:
    """Print the headline and its sentences, and then the details."""
    answer = result.answer
    print_text(answer.headline, bold=True)
    for sentence in answer.sentences:
        print_text(sentence)
    print_details(answer)


def print_details(answer: Answer) -> None:
    """Print each topic and table after a blank line, starting with the scenario's caveats."""
    if answer.caveats:
        print_topic("This scenario comes with caveats", answer.caveats)
    for detail in answer.details:
        if isinstance(detail, Topic):
            print_topic(detail.heading, detail.sentences)
        else:
            print_table(detail.plain() if isinstance(detail, Grid) else detail)


def print_text(text: str, bold: bool = False) -> None:
    """Wrapped on a terminal, and one line in a file or a pipe, where it may be searched."""
    screen = console()
    screen.print(printable(text), style="bold" if bold else None, soft_wrap=not screen.is_terminal)


def print_table(table: Table) -> None:
    """After a blank line. Nothing is cut off: what does not fit goes on to the next line."""
    columns = (
        rich_table.Column(printable(name), justify="left" if place < table.words else "right", overflow="fold")
        for place, name in enumerate(table.head)
    )
    drawn = rich_table.Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in table.rows:
        drawn.add_row(*map(printable, row))
    print()
    if table.caption:
        print_text(table.caption, bold=True)
    console().print(drawn)
    if table.note:
        print_text(table.note)


def print_topic(heading: str, paragraphs: Iterable[str]) -> None:
    print()
    print_text(heading, bold=True)
    for paragraph in paragraphs:
        print_text(paragraph)
