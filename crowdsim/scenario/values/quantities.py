"""How a distribution of shares, durations or counts is written in a file, and read from one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from typing import Any

from crowdsim.errors import BadValue, shown, suggest
from crowdsim.scenario.limits import MIXTURE_DEPTH
from crowdsim.scenario.values import units
from crowdsim.scenario.values.distributions import (
    Beta,
    Distribution,
    Empirical,
    Exponential,
    Fixed,
    Gamma,
    Geometric,
    Lognormal,
    Mixture,
    Triangular,
    Uniform,
)

FORMS = {
    "fixed": "{fixed: x}",
    "uniform": "{uniform: [low, high]}",
    "beta": "{beta: [a, b]}",
    "exponential": "{exponential: mean}",
    "lognormal": "{lognormal: {mean: x, sd: y}}",
    "gamma": "{gamma: {mean: x, sd: y}}",
    "triangular": "{triangular: [low, mode, high]}",
    "geometric": "{geometric: mean}",
    "empirical": "{empirical: [x, y, ...]}",
    "mixture": "{mixture: [[weight, distribution], ...]}",
}
_WIDEST = 1e6  # how far sd and mean may lie apart before shape parameters overflow


@dataclass(frozen=True)
class Quantity:
    """A kind of value, and the distributions that make no sense for it."""

    noun: str
    parse: Callable[[object], float]
    write: Callable[[float], object]
    unfit: tuple[str, ...]

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in FORMS if kind not in self.unfit]

    def read(self, value: object, depth: int = 0) -> Distribution:
        if isinstance(value, list | tuple):
            raise BadValue(f"{shown(value)} names no distribution.", f"Write one value, or {FORMS['uniform']}, say.")
        if not isinstance(value, Mapping):
            return Fixed(self.parse(value))
        if len(value) != 1:
            raise BadValue(
                f"Expected one distribution, but found {shown(list(value))}.",
                f"Write one value, or one form such as {FORMS['lognormal']}.",
            )
        ((name, given),) = value.items()
        kind = units.typed(str(name))
        if kind in self.unfit:
            raise BadValue(f"`{kind}` cannot describe {self.noun}.", f"Use one of: {', '.join(self.kinds)}.")
        if kind not in FORMS:
            raise BadValue(f"`{name}` is not a distribution.", suggest(kind, self.kinds))
        return self._mixture(given, depth) if kind == "mixture" else self._simple(kind, given)

    def _simple(self, kind: str, given: Any) -> Distribution:
        def need(holds: bool, what: str) -> None:
            if not holds:
                raise BadValue(f"`{kind}` needs {what}, but found {shown(given)}.", f"Write {FORMS[kind]}.")

        listed = isinstance(given, list | tuple)
        match kind:
            case "fixed":
                return Fixed(self.parse(given))
            case "uniform" | "triangular":
                size = 2 if kind == "uniform" else 3
                need(listed and len(given) == size, f"{size} values")
                points = [self.parse(point) for point in given]
                need(points == sorted(points), "its values in rising order")
                return Fixed(points[0]) if points[0] == points[-1] else (Uniform if size == 2 else Triangular)(*points)
            case "beta":
                need(listed and len(given) == 2, "2 numbers")
                a, b = map(units.parse_number, given)
                need(min(a, b) > 0, "numbers above 0")
                return Beta(a, b)
            case "exponential" | "geometric":
                mean = self.parse(given["mean"] if isinstance(given, Mapping) and set(given) == {"mean"} else given)
                if kind == "geometric":
                    need(mean >= 1, "a mean of at least 1")
                    return Geometric(mean)
                return Exponential(mean) if mean else Fixed(0.0)
            case "lognormal" | "gamma":
                need(isinstance(given, Mapping) and set(given) == {"mean", "sd"}, "`mean` and `sd`")
                mean, sd = self.parse(given["mean"]), self.parse(given["sd"])
                need(mean > 0, "a mean above 0")
                need(sd <= mean * _WIDEST, "an sd nearer to its mean")
                return Fixed(mean) if sd * _WIDEST < mean else (Gamma if kind == "gamma" else Lognormal)(mean, sd)
        need(listed and len(given) > 0, "a list of values")
        return Empirical(tuple(map(self.parse, given)))

    def _mixture(self, given: Any, depth: int) -> Mixture:
        if depth >= MIXTURE_DEPTH:
            raise BadValue(f"Mixtures are nested more than {MIXTURE_DEPTH} deep.", "List the parts in one mixture.")
        pairs = isinstance(given, list | tuple) and all(isinstance(p, list | tuple) and len(p) == 2 for p in given)
        if not pairs or not given:
            raise BadValue(f"`mixture` needs pairs, but found {shown(given)}.", f"Write {FORMS['mixture']}.")
        weights = [parse_weight(weight) for weight, _ in given]
        total = math.fsum(weights)
        if total == 0:
            raise BadValue("The weights of the mixture are all 0.", "Give at least one part a weight above 0.")
        if abs(total - 1) > 1e-12:  # weights that were scaled once must read back unchanged
            weights = [weight / total for weight in weights]
        return Mixture(tuple(weights), tuple(self.read(part, depth + 1) for _, part in given))

    def dump(self, distribution: Distribution) -> object:
        """The form that `read` reads back."""
        kind = type(distribution).__name__.lower()
        match distribution:
            case Fixed(value):
                return self.write(value)
            case Beta(a, b):
                return {kind: [a, b]}
            case Exponential(mean) | Geometric(mean):
                return {kind: self.write(mean)}
            case Lognormal(mean, sd) | Gamma(mean, sd):
                return {kind: {"mean": self.write(mean), "sd": self.write(sd)}}
            case Empirical(values):
                return {kind: [self.write(value) for value in values]}
            case Mixture(weights, parts):
                return {kind: [[weight, self.dump(part)] for weight, part in zip(weights, parts, strict=True)]}
        return {kind: [self.write(point) for point in astuple(distribution)]}

    def schema(self) -> dict[str, Any]:
        value = {"type": ["number", "string"]}

        def values(least: int, most: int | None = None) -> dict[str, Any]:
            return {"type": "array", "items": value, "minItems": least} | ({"maxItems": most} if most else {})

        moments = {"type": "object", "properties": {"mean": value, "sd": value}, "required": ["mean", "sd"]}
        pairs = {"type": "array", "items": {"type": "array", "minItems": 2, "maxItems": 2}}
        shapes = {"uniform": values(2, 2), "beta": values(2, 2), "triangular": values(3, 3), "empirical": values(1)}
        mean = {"anyOf": [value, {"type": "object", "properties": {"mean": value}, "required": ["mean"]}]}
        shapes |= {"lognormal": moments, "gamma": moments, "mixture": pairs, "exponential": mean, "geometric": mean}
        forms = {kind: shapes.get(kind, value) | {"description": FORMS[kind]} for kind in self.kinds}
        one_form = {"minProperties": 1, "maxProperties": 1, "additionalProperties": False}
        return {"anyOf": [value, {"type": "object", "properties": forms} | one_form]}


def parse_amount(value: object) -> float:
    units.refuse_pointed_thousands(value)
    return _not_negative(value)


def _not_negative(value: object) -> float:
    number = units.parse_number(value)
    if number < 0:
        raise BadValue(f"{shown(value)} is negative.", "Write 0 or more.")
    return number


def parse_weight(value: object) -> float:
    return units.parse_share(value) if isinstance(value, str) and "%" in value else _not_negative(value)


SHARE = Quantity("a share", units.parse_share, float, unfit=("geometric",))
DURATION = Quantity("a duration", units.parse_duration, units.format_duration, unfit=("beta", "geometric"))
COUNT = Quantity("a number of labels", parse_amount, float, unfit=("beta",))
