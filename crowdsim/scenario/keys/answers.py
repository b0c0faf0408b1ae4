"""The keys of tasks that have several named answers, in place of yes and no."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from crowdsim.errors import BadValue
from crowdsim.scenario import limits
from crowdsim.scenario.values.fields import Share, must

ROUNDING = 0.0101  # three answers of 33% each will do


def _sums_to_one(shares: Mapping[str, float]) -> Mapping[str, float]:
    total = math.fsum(shares.values())
    if abs(total - 1) > ROUNDING:
        raise BadValue(f"These shares sum to {total * 100:g}%, not 100%.", "Change one, or add the missing answer.")
    return shares


Shares = Annotated[dict[str, Share], AfterValidator(_sums_to_one)]
Answers = Annotated[
    Shares,
    must(lambda shares: len(shares) >= 2, "A question has two answers or more.", "List each, with its share."),
    must(
        lambda shares: len(shares) <= limits.ANSWERS,
        f"This is over the limit of {limits.ANSWERS} answers.",
        "Join the rare ones into one.",
    ),
]


def named_answers(values: Any) -> list[str]:
    """Find the answers among a scenario's keys before they are checked, since `confidence` is read by them."""
    tasks = values.get("tasks") if isinstance(values, dict) else None
    answers = tasks.get("answers") if isinstance(tasks, dict) else None
    return list(answers) if isinstance(answers, dict) else []


def answers_in(info: ValidationInfo) -> list[str]:
    return named_answers(info.context)
