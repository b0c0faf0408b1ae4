"""The types of a file's keys: each knows how it is read, written back and described in the JSON Schema."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from crowdsim.errors import BadValue, shown, suggest
from crowdsim.scenario.frozen import frozen
from crowdsim.scenario.values import units
from crowdsim.scenario.values.distributions import Distribution
from crowdsim.scenario.values.quantities import COUNT, DURATION, SHARE, parse_amount, parse_weight


class Section(BaseModel):
    """A block of keys in a file."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, validate_default=True)

    def model_post_init(self, context: Any, /) -> None:
        """Freeze the dicts too, which pydantic leaves open to change."""
        vars(self).update({key: frozen(value) for key, value in vars(self).items() if isinstance(value, dict)})


def written(default: object) -> Any:
    """A default as a file would give it, which is then read like any other value."""
    return Field(default=default)


def _parse_text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise BadValue(f"Expected text, but found {shown(value)}.", "Put the text in quotes.")
    return str(value)


def one_of(*choices: str) -> PlainValidator:
    """A word from a list, in any letter case."""

    def parse(value: object) -> str:
        word = units.typed(str(value)).removesuffix(".")
        if word not in choices:
            raise BadValue(f"{shown(value)} is not a choice here.", suggest(word, choices))
        return word

    return PlainValidator(parse, json_schema_input_type=str)


def must(holds: Callable[[Any], bool], cause: str, remedy: str) -> AfterValidator:
    """A condition on a value that has been read. `{}` in the cause stands for the value."""

    def check(value: Any) -> Any:
        if not holds(value):
            raise BadValue(cause.format(f"{value:g}" if isinstance(value, float) else shown(value)), remedy)
        return value

    return AfterValidator(check)


def or_text(entry: dict[str, Any]) -> WithJsonSchema:
    """The schema of a list that may also be typed as one piece of text."""
    return WithJsonSchema({"anyOf": [{"type": "array", "items": entry}, {"type": "string"}]})


def as_list(value: object) -> object:
    """`us` and `uni, us` mean what `[us]` and `[uni, us]` do."""
    return [word for word in value.split(",") if word.strip()] if isinstance(value, str) else value


def _as_sentences(value: object) -> object:
    """One sentence needs no list. YAML takes a sentence with a colon in it for a key and its value."""
    entries = value if isinstance(value, list | tuple) else [value]
    return [
        ", ".join(f"{key}: {text}" for key, text in entry.items()) if isinstance(entry, dict) else entry
        for entry in entries
    ]


def _ends(span: object) -> list[str]:
    """Of `mon-fri` or `12:00 to 13:00`."""
    return re.split(" to |[-–]", units.typed(span), maxsplit=1) if isinstance(span, str) else []


_NAMED_DAYS = {"weekdays": "mon-fri", "weekend": "sat-sun", "weekends": "sat-sun", "daily": "mon-sun"}


def _spell_out_days(value: object) -> object:
    """`mon-fri` and `weekdays` stand for five days."""
    listed = as_list(value)
    if not isinstance(listed, list | tuple):
        return listed
    days: list[object] = []
    for entry in listed:
        named = isinstance(entry, str) and _NAMED_DAYS.get(units.typed(entry))
        if len(ends := _ends(named or entry)) == 2:
            first, last = map(units.parse_weekday, ends)
            days += [units.WEEKDAYS[(first + step) % 7] for step in range((last - first) % 7 + 1)]
        else:
            days.append(entry)
    return days


def _as_pairs(value: object) -> object:
    """`12:00-13:00`, and a lone `[12:00, 13:00]`, mean what `[[12:00, 13:00]]` does."""
    listed = as_list(value)
    if not isinstance(listed, list | tuple):
        return listed
    if [len(_ends(entry)) for entry in listed] == [1, 1]:
        return [listed]
    pairs = [_ends(entry) or entry for entry in listed]
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise BadValue(f"Each break needs a start and an end, but found {shown(value)}.", "Write [[12:30, 13:30]].")
    return pairs


_AS_IS = PlainSerializer(lambda value: value)
_NUMBER = WithJsonSchema({"type": "number", "minimum": 0})
_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})
_TEXT = WithJsonSchema({"type": "string"})
# A `format` tells a form which unit to suggest.
_SHARE, _TIME_SPAN = {"format": "share"}, {"format": "time-span"}
_A_SHARE = WithJsonSchema({"type": ["number", "string"]} | _SHARE)
_A_TIME_SPAN = WithJsonSchema({"type": ["number", "string"]} | _TIME_SPAN)

Text = Annotated[str, PlainValidator(_parse_text), _AS_IS, _TEXT]
Sentences = Annotated[tuple[Text, ...], BeforeValidator(_as_sentences), or_text({"type": "string"})]
Amount = Annotated[float, PlainValidator(parse_amount), _AS_IS, _NUMBER]
PositiveAmount = Annotated[Amount, must(lambda x: x > 0, "This cannot be {}.", "Write a number above 0.")]
Weight = Annotated[float, PlainValidator(parse_weight), _AS_IS, _NUMBER_OR_TEXT]
Whole = Annotated[
    int,
    PlainValidator(units.parse_whole),
    must(lambda n: n >= 0, "{} is negative.", "Write 0 or more."),
    _AS_IS,
    WithJsonSchema({"type": "integer", "minimum": 0}),
]
Count = Annotated[Whole, must(lambda n: n <= units.LARGEST, "{} is too large.", "Write a smaller number.")]
PositiveCount = Annotated[
    Count,
    must(lambda n: n > 0, "This cannot be {}.", "Write 1 or more."),
    WithJsonSchema({"type": "integer", "minimum": 1}),
]
Share = Annotated[float, PlainValidator(units.parse_share), _AS_IS, _A_SHARE]
InnerShare = Annotated[
    Share, must(lambda p: 0 < p < 1, "This cannot be exactly 0% or 100%.", "Write a share between them, such as 95%.")
]
Duration = Annotated[float, PlainValidator(units.parse_duration), PlainSerializer(units.format_duration), _A_TIME_SPAN]
_SOME_TIME = must(lambda s: s >= 0.001, "This cannot take no time.", "Write a duration of at least 1ms, such as 8h.")
PositiveDuration = Annotated[Duration, _SOME_TIME]
Span = Annotated[float, PlainValidator(units.parse_span), PlainSerializer(units.format_duration), _A_TIME_SPAN]
PositiveSpan = Annotated[Span, _SOME_TIME]
Clock = Annotated[int, PlainValidator(units.parse_clock), PlainSerializer(units.format_clock), _TEXT]
WeekTime = Annotated[int, PlainValidator(units.parse_week_time), PlainSerializer(units.format_week_time), _TEXT]
Days = Annotated[
    tuple[Annotated[int, PlainValidator(units.parse_weekday), PlainSerializer(lambda day: units.WEEKDAYS[day])], ...],
    BeforeValidator(_spell_out_days),
    or_text({"type": "string", "examples": list(units.WEEKDAYS)}),
]
Breaks = Annotated[
    tuple[tuple[Clock, Clock], ...],
    BeforeValidator(_as_pairs),
    or_text({"type": ["array", "string"], "items": {"type": "string"}, "minItems": 2, "maxItems": 2}),
]
ShareDistribution = Annotated[
    Distribution,
    PlainValidator(lambda v: SHARE.read(v)),
    PlainSerializer(SHARE.dump),
    WithJsonSchema(SHARE.schema() | _SHARE),
]
DurationDistribution = Annotated[
    Distribution,
    PlainValidator(lambda v: DURATION.read(v)),
    PlainSerializer(DURATION.dump),
    WithJsonSchema(DURATION.schema() | _TIME_SPAN),
]
CountDistribution = Annotated[
    Distribution,
    PlainValidator(lambda v: COUNT.read(v)),
    must(lambda law: law.mean > 0, "A visit gives at least one label.", "Write 1 or more; for no limit, leave it out."),
    PlainSerializer(COUNT.dump),
    WithJsonSchema(COUNT.schema()),
]
NOT_EMPTY = must(bool, "This is empty.", "List at least one, or leave the key out.")
ONCE_EACH = AfterValidator(lambda values: tuple(dict.fromkeys(values)))
