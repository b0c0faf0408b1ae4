"""The keys of a protocol in steps."""

from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from crowdsim.errors import BadValue, shown, suggest
from crowdsim.scenario import limits
from crowdsim.scenario.keys.targets import TimeTarget
from crowdsim.scenario.values import units
from crowdsim.scenario.values.fields import (
    NOT_EMPTY,
    ONCE_EACH,
    DurationDistribution,
    InnerShare,
    PositiveCount,
    Section,
    Share,
    Text,
    as_list,
    must,
    or_text,
)

MACHINE = "machine"
_WORDS = ("disagree", "any_positive", "all_negative", "unsure")
_WITH_SHARES = ("score_above", "score_below", "sample")


def _parse_switch(value: object) -> bool:
    word = units.typed(str(value))
    if word not in ("true", "yes", "false", "no"):
        raise BadValue(f"Expected true or false, but found {shown(value)}.", "Write true, or leave the key out.")
    return word in ("true", "yes")


Switch = Annotated[bool, PlainValidator(_parse_switch), WithJsonSchema({"type": "boolean"})]


class Conditions(Section):
    """All of these must hold, or the step is skipped."""

    disagree: Switch = False
    """The labels so far include a yes and a no."""
    any_positive: Switch = False
    """The labels so far include a yes."""
    all_negative: Switch = False
    """The labels so far include no yes."""
    unsure: Switch = False
    """The confidence is not reached. This is asked before each of the step's labels."""
    score_above: InnerShare | None = None
    """The machine's score is above this percentile of all tasks."""
    score_below: InnerShare | None = None
    """The machine's score is below this percentile of all tasks."""
    sample: Share | None = None
    """The task is among this random share."""


def as_conditions(value: object) -> object:
    """A word, a mapping, or a list of either, are all held as one mapping. So each threshold has a dotted key."""
    listed = as_list(value)
    merged: dict[str, Any] = {}
    for entry in listed if isinstance(listed, list | tuple) else [listed]:
        conditions = entry if isinstance(entry, dict) else {_word(entry): True}
        if twice := merged.keys() & conditions.keys():
            raise BadValue(f"`{min(twice)}` is listed twice.", "Keep one.")
        merged |= conditions
    return merged


def _word(entry: object) -> str:
    word = units.typed(str(entry)).replace(" ", "_").replace("-", "_")
    if word in _WITH_SHARES:
        raise BadValue(f"`{word}` needs a share.", f"Write {{{word}: 10%}}, say.")
    if word not in _WORDS:
        raise BadValue(f"{shown(entry)} is not a condition.", suggest(word, (*_WORDS, *_WITH_SHARES)))
    return word


def as_names(value: object) -> object:
    """`a`, `a, b` and `[a, b]` are all lists of names."""
    if isinstance(value, str):
        return [name.strip() for name in value.split(",") if name.strip()]
    return [value] if isinstance(value, int | float) else value


_CONDITION = [{"enum": list(_WORDS)}, Conditions.model_json_schema()]
_WHEN = WithJsonSchema({"anyOf": [*_CONDITION, {"type": "array", "items": {"anyOf": _CONDITION}}]})
_Names = Annotated[tuple[Text, ...], BeforeValidator(as_names), NOT_EMPTY, ONCE_EACH, or_text({"type": "string"})]


class Step(Section):
    """One step of a protocol. It begins once the one before has landed."""

    by: _Names | None = None
    """A group, a list of groups, or machine. By default it is anyone."""
    labels: PositiveCount = 1
    """How many labels the step takes, which may be given at the same time."""
    when: Annotated[Conditions, BeforeValidator(as_conditions), _WHEN] | None = None
    """One condition, or a list that must all hold."""
    final: Switch = False
    """This step's majority is the decision."""
    service: DurationDistribution | None = None
    """The time that one of its labels takes."""
    on_time: TimeTarget | None = None
    """The share of the tasks that reach it to be through it within some time of their arrival."""

    @property
    def conditions(self) -> Conditions:
        return self.when or Conditions()


Steps = Annotated[
    dict[str, Annotated[Step, BeforeValidator(lambda keys: {} if keys is None else keys)]],
    NOT_EMPTY,
    must(lambda steps: len(steps) <= limits.STEPS, f"This is over the limit of {limits.STEPS} steps.", "Join some."),
]
