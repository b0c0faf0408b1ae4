"""The values under `unsure`: what a planner believes of a figure that they do not know."""

import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, WithJsonSchema

from crowdsim.errors import BadValue, shown
from crowdsim.scenario.keys.places import format_speed, is_speed, parse_speed
from crowdsim.scenario.values.distributions import Beta, Distribution, Empirical, Fixed, Mixture, Triangular, Uniform
from crowdsim.scenario.values.fields import Section
from crowdsim.scenario.values.quantities import COUNT, DURATION, FORMS, SHARE, Quantity
from crowdsim.week import typed

_FORMS = "Write a range such as 4..6, 5%..15% or 5min..20min, or a distribution such as {triangular: [4, 5, 8]}."
# A share is written back with its sign, since that is how it is told from a plain number.
_PERCENT = replace(SHARE, write=lambda share: f"{100 * share:.12g}%")
_SPEED = replace(DURATION, noun="a speed", parse=parse_speed, write=format_speed)
_NUMBER = replace(COUNT, noun="a number")


@dataclass(frozen=True)
class Guess:
    """How likely each value of one key is."""

    law: Distribution
    kind: str  # share, duration, speed or number

    @property
    def quantity(self) -> Quantity:
        return _QUANTITIES[self.kind]


_QUANTITIES = {"share": _PERCENT, "duration": DURATION, "speed": _SPEED, "number": _NUMBER}


def read_guess(value: object) -> Guess:
    """Read a range, which is uniform, or a distribution. Its units tell what kind of value it is."""
    if isinstance(value, str) and len(ends := re.split(r" ?(?:\.{2,3}|…|–| to ) ?", typed(value))) == 2:
        if re.search(":| (by|step) ", ends[1]):
            raise BadValue(f"{shown(value)} has a step, but a guess may lie anywhere in its range.", _FORMS)
        if len({end.endswith("%") for end in ends if end != "0"}) > 1:
            raise BadValue(f"Only one end of {shown(value)} is a percentage.", "Give each end its sign: 5%..15%.")
        value = {"uniform": ends}
    if not isinstance(value, Mapping):
        raise BadValue(f"{shown(value)} is not a range or a distribution.", _FORMS)
    kind = _kind(value)
    law = _QUANTITIES[kind].read(value)
    if isinstance(law, Fixed):
        raise BadValue("This guess has only one value.", "Widen it, or state the value at its own key.")
    return Guess(law, kind)


def _kind(value: Any) -> str:
    """Tell the kind of a distribution from how its values are written. A mixture's weights say nothing of it."""
    if isinstance(value, Mapping):
        if "beta" in map(typed, value):
            return "share"
        if isinstance(pairs := value.get("mixture"), list | tuple):
            return _kind([pair[1:] for pair in pairs if isinstance(pair, list | tuple)])
        return _kind(list(value.values()))
    if isinstance(value, list | tuple):
        return next((kind for kind in map(_kind, value) if kind != "number"), "number")
    if is_speed(value):
        return "speed"
    last = typed(value)[-1:] if isinstance(value, str) else ""
    return "share" if last == "%" else "duration" if last.isalpha() else "number"


def _by_dotted_key(value: Any) -> Any:
    """Keys may also be nested, as they are in the rest of the file."""
    if not isinstance(value, Mapping):
        return value
    flat: dict[str, object] = {}
    for key, inner in value.items():
        if _is_nested(inner):
            flat |= {f"{key}.{rest}": guess for rest, guess in _by_dotted_key(inner).items()}
        else:
            flat[key.strip()] = inner
    return flat


def _is_nested(value: object) -> bool:
    if not isinstance(value, Mapping) or not value:
        return False
    return not any(typed(key) in FORMS or isinstance(inner, list | tuple) for key, inner in value.items())


def extremes(law: Distribution) -> list[float]:
    """List values at which to try a guess: its ends, or its mean if it has none."""
    match law:
        case Uniform(low, high) | Triangular(low, _, high):
            return [low, high]
        case Empirical(values):
            return [min(values), max(values)]
        case Mixture(_, parts):
            return [value for part in parts for value in extremes(part)]
    return [law.mean]


def setting(scenario: Section, key: str, guess: Guess, value: float) -> object:
    """Write one value of a guess as `--set` would take it. Of a key that varies, the guess is the mean."""
    stated, _ = _at(scenario, key)
    if isinstance(stated, Distribution):
        return guess.quantity.dump(_with_mean(stated, value))
    return guess.quantity.write(round(value) if is_whole(scenario, key) else value)


def is_whole(scenario: Section, key: str) -> bool:
    """Tell whether a key takes only whole numbers."""

    def holds_int(kind: Any) -> bool:
        return kind is int or any(map(holds_int, get_args(kind)))

    return holds_int(_at(scenario, key)[1])


def _at(part: Any, key: str) -> tuple[Any, Any]:
    """Find the value and the type of a dotted key, or None for both. A name in the file may itself hold dots."""
    entries = dict(part) if isinstance(part, Section | Mapping) else {}
    name = max((name for name in entries if f"{key}.".startswith(f"{name}.")), key=len, default=None)
    if name is None:
        return None, None
    if name != key:
        return _at(entries[name], key[len(name) + 1 :])
    return entries[name], type(part).model_fields[name].annotation if isinstance(part, Section) else None


def _with_mean(law: Distribution, mean: float) -> Distribution:
    """Move a distribution to another mean, and keep its shape."""
    if isinstance(law, Beta):
        return Beta(mean * (law.a + law.b), (1 - mean) * (law.a + law.b))
    if isinstance(law, Fixed) or not law.mean:
        return Fixed(mean)
    factor = mean / law.mean
    if isinstance(law, Mixture):
        return Mixture(law.weights, tuple(_with_mean(part, factor * part.mean) for part in law.parts))
    if isinstance(law, Empirical):
        return Empirical(tuple(factor * value for value in law.values))
    return type(law)(*(factor * parameter for parameter in astuple(law)))


_Guess = Annotated[
    Guess,
    PlainValidator(read_guess),
    PlainSerializer(lambda guess: guess.quantity.dump(guess.law)),
    WithJsonSchema({"type": ["string", "object"], "examples": ["4..6", {"triangular": [4, 5, 8]}]}),
]
Guesses = Annotated[dict[str, _Guess], BeforeValidator(_by_dotted_key)]
