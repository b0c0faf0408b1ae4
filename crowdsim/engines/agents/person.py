"""Rows of the roster, with names."""

from typing import NamedTuple


class Person(NamedTuple):
    """A row of PERSON."""

    sensitivity: float
    specificity: float
    believed_sensitivity: float
    believed_specificity: float
    sensitivity_probit: float
    specificity_probit: float
    shared_errors: float
    team: int
    confusion: int
    knows_confusion: bool
    passed: bool
