"""The distributions that a scenario may give for a value. Mean and sd are those of the value itself."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Fixed:
    value: float

    @property
    def mean(self) -> float:
        return self.value


@dataclass(frozen=True)
class Uniform:
    low: float
    high: float

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Beta:
    a: float
    b: float

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)


@dataclass(frozen=True)
class Exponential:
    mean: float


@dataclass(frozen=True)
class Lognormal:
    mean: float
    sd: float

    @property
    def log_sd(self) -> float:
        return math.sqrt(math.log1p((self.sd / self.mean) ** 2))

    @property
    def log_mean(self) -> float:
        return math.log(self.mean) - self.log_sd**2 / 2


@dataclass(frozen=True)
class Gamma:
    mean: float
    sd: float

    @property
    def shape(self) -> float:
        return (self.mean / self.sd) ** 2

    @property
    def scale(self) -> float:
        return self.sd**2 / self.mean


@dataclass(frozen=True)
class Triangular:
    low: float
    mode: float
    high: float

    @property
    def mean(self) -> float:
        return (self.low + self.mode + self.high) / 3


@dataclass(frozen=True)
class Geometric:
    """On 1, 2, 3..."""

    mean: float


@dataclass(frozen=True)
class Empirical:
    values: tuple[float, ...]

    @property
    def mean(self) -> float:
        return math.fsum(self.values) / len(self.values)


@dataclass(frozen=True)
class Mixture:
    """The weights sum to 1."""

    weights: tuple[float, ...]
    parts: tuple["Distribution", ...]

    @property
    def mean(self) -> float:
        return math.fsum(weight * part.mean for weight, part in zip(self.weights, self.parts, strict=True))


Distribution = Fixed | Uniform | Beta | Exponential | Lognormal | Gamma | Triangular | Geometric | Empirical | Mixture
