"""The keys that say who gets which task, and when a task has had enough labels."""

from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from crowdsim.errors import BadValue
from crowdsim.scenario.fields import (
    NOT_EMPTY,
    ONCE_EACH,
    Count,
    InnerShare,
    PositiveAmount,
    PositiveCount,
    Section,
    as_list,
    one_of,
    or_text,
)
from crowdsim.scenario.policies import BUILT_IN
from crowdsim.scenario.units import parse_share

POLICIES = tuple(BUILT_IN)


def _both_ways(value: object) -> object:
    return value if isinstance(value, dict) else dict.fromkeys(("positive", "negative"), _one_confidence(value))


def _one_confidence(value: object) -> float:
    share = parse_share(value)
    if not 0 < share < 1:
        raise BadValue("No number of labels gives a confidence of exactly 0% or 100%.", "Write one such as 99%.")
    return share


Policies = Annotated[
    tuple[Annotated[str, one_of(*POLICIES)], ...], BeforeValidator(as_list), or_text({"enum": list(POLICIES)})
]


class Confidence(Section):
    positive: InnerShare
    negative: InnerShare


class Dispatch(Section):
    policies: Annotated[Policies, NOT_EMPTY, ONCE_EACH] | None = None
    """By default those of uni, us and ig that the other keys allow."""
    labels_per_task: PositiveAmount | None = None
    """The quota of uni; in a batch, also every policy's budget per task."""
    confidence: (
        Annotated[
            Confidence,
            BeforeValidator(_both_ways),
            WithJsonSchema({"anyOf": [{"type": ["number", "string"]}, Confidence.model_json_schema()]}),
        ]
        | None
    ) = None
    """Adaptive policies close a task when this sure."""
    min_labels: Count = 0
    max_labels: PositiveCount | None = None
    agree: PositiveCount | None = None
    """Adaptive policies close a task once this many labels say the same."""
    positive_above: InnerShare = 0.5
    """The decision is positive above this posterior."""
