"""The names of tasks and people: which are one, which are blank, and their order."""

import re

import numpy as np
from numpy.typing import NDArray

from crowdsim.fitting.recorded import Indices
from crowdsim.tables import Column, a_few, is_missing

_DIGITS = re.compile(r"\d+")


def without_blank_names(names: Column, other: Column) -> Column:
    """`NA` may be somebody's initials. It is a blank if the other names are numbered, or if it stands for several."""
    real = [name for name in names.values if not is_missing(name)]
    are_numbered = bool(real) and all(map(_DIGITS.search, real))
    blanks = set()
    for code, name in enumerate(names.values):
        if name and is_missing(name):
            partners = other.codes[names.codes == code]
            if are_numbered or len(np.unique(partners)) < 0.9 * len(partners):
                blanks.add(name)
    return names.map(lambda name: "" if name in blanks else name) if blanks else names


def one_case(names: Column, other: Column, subject: str, warnings: list[str]) -> Column:
    """`Ann` and `ann` are one person, unless both label the same task: then case tells names apart. Tasks likewise."""
    usual: dict[str, str] = {}
    for code in np.argsort(-np.bincount(names.codes, minlength=len(names.values)), kind="stable"):
        usual.setdefault(names.values[code].casefold(), names.values[code])
    if len(usual) == len(names.values):
        return names
    merged = names.map(lambda name: usual[name.casefold()])
    if len(np.unique(pairs(merged, other))) < len(np.unique(pairs(names, other))):
        return names
    variants = [name for name in names.values if usual[name.casefold()] != name]
    warnings.append(f"{subject} whose names differ only in capitals were taken to be the same: {a_few(variants, 3)}.")
    return merged


def pairs(first: Column, second: Column) -> NDArray[np.int64]:
    """A number for each row, which two rows share only if they are alike in both columns."""
    return first.codes.astype(np.int64) * len(second.values) + second.codes


def numbered(column: Column) -> tuple[list[str], Indices]:
    """The names in the order of a person's list, where w2 comes before w10, and each row's place in it."""
    names = sorted(column.values, key=lambda name: (_DIGITS.sub(lambda run: run[0].zfill(20), name.casefold()), name))
    number = {name: place for place, name in enumerate(names)}
    return names, np.array([number[name] for name in column.values], np.intp)[column.codes]
