"""The key that says how many runs to make."""

from typing import Annotated, Any

from pydantic import PlainSerializer, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator

from crowdsim.scenario.values.fields import PositiveCount
from crowdsim.scenario.values.units import typed

AUTO_LOOKS = (20, 50, 100)
"""Under `auto`, the verdicts are looked at after so many runs. Each look is one more chance of a false verdict."""


class Auto(int):
    """`replications: auto`. As a number it is the fewest runs that will be made."""


def _read(value: Any, as_number: ValidatorFunctionWrapHandler) -> int:
    is_auto = isinstance(value, Auto) or (isinstance(value, str) and typed(value) == "auto")
    return Auto(AUTO_LOOKS[0]) if is_auto else as_number(value)


Replications = Annotated[
    PositiveCount,
    WrapValidator(_read),
    PlainSerializer(lambda runs: "auto" if isinstance(runs, Auto) else runs),
    WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 1}, {"enum": ["auto"]}]}),
]
