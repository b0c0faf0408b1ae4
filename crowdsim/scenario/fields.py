"""The types of a file's keys: each knows how it is read, written back and described in the JSON Schema."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, PlainSerializer, PlainValidator, WithJsonSchema

from crowdsim.scenario import units
from crowdsim.scenario.distributions import Distribution
from crowdsim.scenario.problems import BadValue, shown, suggest
from crowdsim.scenario.quantities import COUNT, DURATION, SHARE, parse_amount, parse_weight


class Section(BaseModel):
    """A block of keys in a file."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, validate_default=True)


def _parse_text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise BadValue(f"Expected text, but found {shown(value)}.", "Put the text in quotes.")
    return str(value)


def one_of(*choices: str) -> PlainValidator:
    """A word from a list, in any letter case."""

    def parse(value: object) -> str:
        word = units.typed(str(value))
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


def as_list(value: object) -> object:
    """`us` and `uni, us` mean what `[us]` and `[uni, us]` do."""
    return [word for word in value.split(",") if word.strip()] if isinstance(value, str) else value


_AS_IS = PlainSerializer(lambda value: value)
_NUMBER = WithJsonSchema({"type": "number", "minimum": 0})
_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})
_TEXT = WithJsonSchema({"type": "string"})

Text = Annotated[str, PlainValidator(_parse_text), _AS_IS, _TEXT]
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
PositiveCount = Annotated[Count, must(lambda n: n > 0, "This cannot be {}.", "Write 1 or more.")]
Share = Annotated[float, PlainValidator(units.parse_share), _AS_IS, _NUMBER_OR_TEXT]
InnerShare = Annotated[
    Share, must(lambda p: 0 < p < 1, "This cannot be exactly 0% or 100%.", "Write a share between them, such as 95%.")
]
Duration = Annotated[
    float, PlainValidator(units.parse_duration), PlainSerializer(units.format_duration), _NUMBER_OR_TEXT
]
PositiveDuration = Annotated[
    Duration, must(lambda s: s >= 0.001, "This cannot take no time.", "Write a duration of at least 1ms, such as 8h.")
]
Clock = Annotated[int, PlainValidator(units.parse_clock), PlainSerializer(units.format_clock), _TEXT]
WeekTime = Annotated[int, PlainValidator(units.parse_week_time), PlainSerializer(units.format_week_time), _TEXT]
Weekday = Annotated[
    int,
    PlainValidator(units.parse_weekday),
    PlainSerializer(lambda day: units.WEEKDAYS[day]),
    WithJsonSchema({"type": "string", "examples": list(units.WEEKDAYS)}),
]
ShareDistribution = Annotated[
    Distribution, PlainValidator(lambda v: SHARE.read(v)), PlainSerializer(SHARE.dump), WithJsonSchema(SHARE.schema())
]
DurationDistribution = Annotated[
    Distribution,
    PlainValidator(lambda v: DURATION.read(v)),
    PlainSerializer(DURATION.dump),
    WithJsonSchema(DURATION.schema()),
]
CountDistribution = Annotated[
    Distribution, PlainValidator(lambda v: COUNT.read(v)), PlainSerializer(COUNT.dump), WithJsonSchema(COUNT.schema())
]
