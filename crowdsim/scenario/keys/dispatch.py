"""The keys that say who gets which task, and when a task has had enough labels."""

from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapSerializer,
    WrapValidator,
)

from crowdsim.errors import BadValue
from crowdsim.scenario.keys.answers import answers_in
from crowdsim.scenario.keys.steps import Steps, Switch
from crowdsim.scenario.policies import BUILT_IN
from crowdsim.scenario.values.fields import (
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
from crowdsim.scenario.values.units import parse_share

POLICIES = tuple(BUILT_IN)
REPLACED_BY_STEPS = ("labels_per_task", "agree", "min_labels", "max_labels")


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
    """How sure to be before closing a task as positive."""
    negative: InnerShare
    """How sure to be before closing a task as negative."""


class ConfidenceByAnswer(Confidence):
    """A share for each named answer. `positive` is the highest of them, and `negative` the lowest."""

    by_answer: dict[str, InnerShare]


def _read_confidence(value: object, read_two_sides: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Confidence:
    answers = answers_in(info)
    if not answers:
        return read_two_sides(_both_ways(value))
    given = value if isinstance(value, dict) and value else dict.fromkeys(answers, value)
    shares = {answer: _one_confidence(share) for answer, share in given.items()}
    return ConfidenceByAnswer(positive=max(shares.values()), negative=min(shares.values()), by_answer=shares)


def _write_confidence(confidence: Confidence, write_two_sides: SerializerFunctionWrapHandler) -> Any:
    return dict(confidence.by_answer) if isinstance(confidence, ConfidenceByAnswer) else write_two_sides(confidence)


_SHARE = {"type": ["number", "string"]}
_Confidence = Annotated[
    Confidence,
    WrapValidator(_read_confidence),
    WrapSerializer(_write_confidence),
    WithJsonSchema(
        {"anyOf": [_SHARE, Confidence.model_json_schema(), {"type": "object", "additionalProperties": _SHARE}]}
    ),
]


class Dispatch(Section):
    """How tasks are handed out, and when each is closed."""

    policies: Annotated[Policies, NOT_EMPTY, ONCE_EACH] | None = None
    """The fixed quota gives every task the same number of labels. The others are adaptive, and stop when sure."""
    labels_per_task: PositiveAmount | None = None
    """What every task gets under the fixed quota. In a batch it is also every policy's budget."""
    confidence: _Confidence | None = None
    """Adaptive policies close a task when this sure."""
    min_labels: Count = 0
    """Adaptive policies give every task at least this many labels."""
    max_labels: PositiveCount | None = None
    """Adaptive policies close a task once it has this many labels."""
    agree: PositiveCount | None = None
    """Adaptive policies close a task once this many labels say the same."""
    positive_above: InnerShare = 0.5
    """A task is decided positive when its chance of being so is above this. Lower it to miss fewer."""
    learn: Switch | None = None
    """Learn how accurate each person is from the tasks that close, without knowing the truth."""
    steps: Steps | None = None
    """A protocol, in order. It takes the place of the keys that count labels."""


class ClassDispatch(Section):
    """The keys of `dispatch` that differ for one class."""

    labels_per_task: PositiveAmount | None = None
    """What each of its tasks gets under the fixed quota."""
    confidence: _Confidence | None = None
    """Adaptive policies close such a task when this sure."""
    min_labels: Count | None = None
    """Adaptive policies give such a task at least this many labels."""
    max_labels: PositiveCount | None = None
    """Adaptive policies close such a task once it has this many labels."""
    agree: PositiveCount | None = None
    """Adaptive policies close such a task once this many labels say the same."""
    positive_above: InnerShare | None = None
    """Such a task is decided positive when its chance of being so is above this."""
    steps: Steps | None = None
    """Its own protocol, in order."""
