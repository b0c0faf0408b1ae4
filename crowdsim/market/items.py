"""The items that a purchase is tried on: the user's table, or a made-up one with as many candidate rules."""

import math
import re

import numpy as np

from crowdsim.market.guarantee import Floats
from crowdsim.market.learner import Flags, Learner
from crowdsim.scenario.market import Goal, Market
from crowdsim.scenario.problems import InputError, shown
from crowdsim.tables import Column, Table, listed, numbers, read_table

MADE_UP_VALUES = 10_000  # a finer scale changes the failure rate too little to see
_NUMBER_LIKE = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)? ?%?")
_NO_AND_YES = {"0": "1", "-1": "1", "no": "yes", "n": "y", "false": "true", "negative": "positive"}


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


def table_items(market: Market) -> tuple[Learner, list[str]]:
    """The learner for the goal's table, and the names of the columns of text that it leaves out."""
    goal = market.goal
    assert goal.truth and goal.rules
    table = read_table(market.table_path(), expected=(goal.truth, *(goal.columns or ())))
    truth = table.column(goal.truth)
    if goal.columns:
        chosen, text = list(dict.fromkeys(map(table.column, goal.columns))), []
        if truth in chosen:
            cause = "A rule cannot use the right answers themselves."
            raise InputError(market.problem(("goal", "columns"), cause, f"Take {shown(truth.name)} out of `columns`."))
    else:
        others = [table.column(column.name) for column in table.columns if column is not truth]
        chosen = [column for column in others if _holds_numbers(column)]
        text = [column.name for column in others if column not in chosen]
    if not chosen:
        raise table.error("There is no column of numbers beside the right answers.", "Add one for the rules to use.")
    if len(chosen) > 1 and goal.rules != "stumps":
        cause = f"`{goal.rules}` use one column, but there are {len(chosen)}: {listed(each.name for each in chosen)}."
        remedy = "Name one with `columns`, or let `rules: stumps` choose."
        raise InputError(market.problem(("goal", "columns"), cause, remedy))
    cells = {column.name: _cells(table, column) for column in chosen}
    return Learner(goal.rules, cells, _answers(table, truth, goal)), text


def _holds_numbers(column: Column) -> bool:
    """By the majority, so that a slip in a column of numbers is reported and does not drop the column."""
    return bool(2 * column.where(_NUMBER_LIKE.fullmatch).sum() > column.where(bool).sum())


def _refuse_blanks(table: Table, column: Column) -> None:
    if (blank := column.where("".__eq__)).any():
        remedy = "Fill it in or delete the row; or name the columns to use with `columns`."
        raise table.error(f'Column "{column.name}" is blank here.', remedy, int(blank.argmax()))


def _cells(table: Table, column: Column) -> Floats:
    _refuse_blanks(table, column)
    return numbers(table, column)


def _spelling(answer: str) -> str:
    whole, _, decimals = answer.casefold().removeprefix("+").replace("\u2212", "-").replace(",", ".").partition(".")
    return whole if not decimals.strip("0") else f"{whole}.{decimals}"


def _answers(table: Table, column: Column, goal: Goal) -> Flags:
    _refuse_blanks(table, column)
    spelt = column.map(_spelling)
    found = f'Column "{column.name}" holds {listed(spelt.values)}'
    if len(spelt.values) != 2:
        counts = np.bincount(spelt.codes)
        rarest = int(np.argmax(spelt.codes == counts.argmin())) if len(counts) > 2 else None
        remedy = "Give every row one of two answers, such as yes and no, and include rows of both."
        raise table.error(f"{found}, but rules need two classes.", remedy, rarest)
    if goal.positive is not None:
        positive = _spelling(goal.positive.strip())
        if positive not in spelt.values:
            raise table.error(f"{found}, and not {shown(goal.positive)}.", "Set `positive` to one of the two.")
    else:
        plain = [yes for no, yes in _NO_AND_YES.items() if {no, yes} == set(spelt.values)]
        if not plain and goal.rules != "stumps":  # stumps face both ways, so either answer will do as the yes
            raise table.error(f"{found}: not a plain yes or no.", "Under `goal`, say which is `positive`.")
        positive = plain[0] if plain else max(spelt.values)
    return spelt.where(positive.__eq__)
