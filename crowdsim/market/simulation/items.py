"""The items that a purchase is tried on: the user's table, or a made-up one with as many candidate rules."""

import math
import os
import re
from dataclasses import dataclass, field, replace

import numpy as np

from crowdsim.errors import InputError, shown
from crowdsim.market.guarantee import Floats
from crowdsim.market.simulation.learner import Flags, Learner
from crowdsim.scenario.market import Goal, Market
from crowdsim.tables import Column, Table, a_few, numbers, read_table

MADE_UP_VALUES = 10_000  # a finer scale changes the failure rate too little to see
# The look-ahead keeps out dates such as 1.3.2024.
_NUMBER_LIKE = re.compile(r"(?!\d+\.\d\d?\.\d+$)[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)? ?%?")
_ROW_NAME = re.compile(r"(?i:#|id|row|index|n[or]\.?|column 1|unnamed: 0|.*[\W_]id)|.*[a-z]I[dD]")
_NO_AND_YES = {"0": "1", "-1": "1", "no": "yes", "n": "y", "false": "true", "f": "t", "negative": "positive"}
_OR_CHOOSE = "Or name the columns to use, with `columns` under `goal`."


@dataclass(frozen=True)
class Items:
    """The learner, and what was decided for the user in reading a table."""

    learner: Learner
    text_columns: list[str] = field(default_factory=list)  # left out
    numbering_columns: list[str] = field(default_factory=list)  # left out
    positive: str | None = None  # the right answer that was taken for a yes
    negatives: list[str] = field(default_factory=list)  # the right answers that were taken for a no


def items_for(market: Market) -> Items:
    goal = market.goal
    return Items(made_up_items(goal.rules or "thresholds", goal.candidates)) if goal.candidates else _read_items(market)


def made_up_items(rules: str, candidates: int) -> Learner:
    """One evenly spread column, with as many rules as fit in `candidates` and the true one in the middle."""
    fitting = {
        "thresholds": candidates - 1,
        "intervals": (math.isqrt(8 * candidates - 7) - 1) // 2,
        "stumps": candidates // 2,
    }
    size = min(fitting[rules], MADE_UP_VALUES)
    values = np.arange(size, dtype=float)
    truth = (size // 4 <= values) & (values < size - size // 4) if rules == "intervals" else values >= size // 2
    return Learner(rules, {"x": values}, truth)


def _read_items(market: Market) -> Items:
    goal, path = market.goal, market.table_path()
    assert goal.truth and goal.rules
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it never raises
        remedy = "Check its name. In a market file, a path starts from that file's folder."
        raise InputError(market.problem(("goal", "table"), f"There is no file {path}.", remedy))
    table = read_table(path, expected=(goal.truth, *(goal.columns or ())))
    truth = table.column(goal.truth)
    if goal.columns:
        chosen, text, numbering = list(dict.fromkeys(map(table.column, goal.columns))), [], []
        if truth in chosen:
            cause = "A rule cannot use the right answers themselves."
            raise InputError(market.problem(("goal", "columns"), cause, f"Take {shown(truth.name)} out of `columns`."))
    else:
        others = [table.column(column.name) for column in table.columns if column is not truth]
        usable = [each for each in others if _holds_numbers(each) or (goal.rules == "stumps" and _plain_yes(each))]
        chosen = [column for column in usable if not _numbers_the_rows(column)] or usable
        text = [column.name for column in others if column not in usable]
        numbering = [column.name for column in usable if column not in chosen]
    if not chosen:
        raise table.error("There is no column of numbers beside the right answers.", "Add one for the rules to use.")
    if len(chosen) > 1 and goal.rules != "stumps":
        cause = f"`{goal.rules}` use one column, but there are {len(chosen)}: {a_few(each.name for each in chosen)}."
        remedy = "Name one with `columns`, or let `rules: stumps` choose."
        raise InputError(market.problem(("goal", "columns"), cause, remedy))
    answers = _answers(table, truth, goal)
    learner = Learner(goal.rules, {column.name: _cells(table, column) for column in chosen}, answers)
    (positive,), negatives = (truth.take(rows).map(_spelling).values for rows in (answers, ~answers))
    return Items(learner, text, numbering, positive, negatives)


def _holds_numbers(column: Column) -> bool:
    """By the majority, so that a slip in a column of numbers is reported and does not drop the column."""
    return bool(2 * column.where(_NUMBER_LIKE.fullmatch).sum() > column.where(bool).sum())


def _numbers_the_rows(column: Column) -> bool:
    """Such a column would raise the price, and in a sorted table would even seem to predict the answer."""
    return bool(_ROW_NAME.fullmatch(column.name)) and len(column.values) == len(column.codes)


def _refuse_blanks(table: Table, column: Column, other_remedy: str = "") -> None:
    if (blank := column.where("".__eq__)).any():
        remedy = f"Fill it in, or delete the row. {other_remedy}"
        raise table.error(f'Column "{column.name}" is blank here.', remedy, int(blank.argmax()))


def _cells(table: Table, column: Column) -> Floats:
    _refuse_blanks(table, column, _OR_CHOOSE)
    if (yes := _plain_yes(column)) and not _holds_numbers(column):
        return column.map(_spelling).where(yes.__eq__).astype(float)
    try:
        return numbers(table, column)
    except InputError as error:
        raise InputError(*(replace(each, remedy=f"{each.remedy} {_OR_CHOOSE}") for each in error.problems)) from None


def _spelling(answer: str) -> str:
    """The same for `Yes` and `yes`, and for `1`, `+1` and `1.0`."""
    word = answer.casefold().removeprefix("+").replace("\u2212", "-")
    return re.sub(r"(?<=\d)[.,]0*$", "", word)


def _plain_yes(column: Column) -> str | None:
    """The word for yes, if the column holds just that and its no."""
    words = set(map(_spelling, column.values)) - {""}
    return next((yes for no, yes in _NO_AND_YES.items() if {no, yes} == words), None)


def _answers(table: Table, column: Column, goal: Goal) -> Flags:
    _refuse_blanks(table, column)
    spelt = column.map(_spelling)
    found = f'Column "{column.name}" holds {a_few(spelt.values)}'
    if len(spelt.values) == 1:
        raise table.error(f"{found} alone, but rules need two classes.", "Include rows of both answers.")
    if goal.positive is not None:
        positive = _spelling(goal.positive.strip())
        if positive not in spelt.values:
            raise table.error(f"{found}, and not {shown(goal.positive)}.", "Set `positive` to one of these.")
    elif len(spelt.values) > 2:
        rarest = int(np.argmax(spelt.codes == np.bincount(spelt.codes).argmin()))
        remedy = "Mend any slip; or, under `goal`, say which is `positive`, and the rest count as no."
        raise table.error(f"{found}, but rules need two classes.", remedy, rarest)
    elif plain := _plain_yes(column):
        positive = plain
    elif goal.rules == "stumps":  # they face both ways, so either answer will do as the yes
        positive = max(spelt.values)
    else:
        raise table.error(f"{found}: not a plain yes or no.", "Under `goal`, say which is `positive`.")
    return spelt.where(positive.__eq__)
