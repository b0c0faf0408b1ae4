"""The tables and keys of a fit that are its own where the labels have several answers."""

from itertools import product
from typing import Any

import pandas as pd

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.answers.fit import NamedFitted


def named_estimates(fitted: NamedFitted) -> dict[str, Estimate | None]:
    """Each answer's share of the tasks is `answers.NAME`."""
    accuracy = fitted.accuracy
    shares = zip(fitted.export.labels.answers, accuracy.shares, strict=True)
    overall = {"accuracy": accuracy.accuracy, "correlation": accuracy.correlation, "lure": accuracy.lure}
    return overall | {f"answers.{answer}": share for answer, share in shares}


def named_keys(fitted: NamedFitted) -> dict[str, Any]:
    """Give `confusion` in summary.json, by true answer and then by label."""
    answers = fitted.export.labels.answers
    rows = (dict(zip(answers, row, strict=True)) for row in fitted.accuracy.confusion.tolist())
    return {"confusion": dict(zip(answers, rows, strict=True))}


def named_people(fitted: NamedFitted) -> pd.DataFrame:
    """Give a row to each person. Their confusion is in the columns `confusion.TRUTH.LABEL`."""
    cells = [f"confusion.{truth}.{label}" for truth, label in product(fitted.export.labels.answers, repeat=2)]
    return pd.DataFrame(
        {
            "worker": person.name,
            "group": person.group,
            "labels": person.labels,
            "accuracy": person.accuracy.mean,
            "accuracy_low": person.accuracy.low,
            "accuracy_high": person.accuracy.high,
            "checked": person.checked,
            "right": person.right,
            "concern": str(person.concern or ""),
        }
        | dict(zip(cells, person.confusion.ravel().tolist(), strict=True))
        for person in fitted.people
    )
