"""Named random streams, for what is drawn before it is needed: tasks, people and visits."""

from functools import cached_property
from hashlib import blake2b

import numpy as np

from crowdsim.scenario.values import distributions as laws
from crowdsim.scenario.values.units import LONGEST


class Stream:
    """A stream depends on its name alone, such as (seed, replication, group, shift, "absence")."""

    def __init__(self, name: tuple[int | str | None, ...]) -> None:
        self.name = name

    def __truediv__(self, part: int | str | None) -> "Stream":
        return Stream((*self.name, part))

    def _digest(self, size: int) -> int:
        return int.from_bytes(blake2b(ascii(self.name).encode(), digest_size=size).digest())

    @property
    def key(self) -> int:
        """For world/draws.py."""
        return self._digest(8) >> 1

    @cached_property
    def generator(self) -> np.random.Generator:
        return np.random.Generator(np.random.PCG64(self._digest(16)))


class Sampler:
    """Successive values of a distribution. The n-th is the same however many are drawn, and in whatever lots."""

    def __init__(self, law: laws.Distribution, stream: Stream) -> None:
        self.law, self.stream = law, stream
        parts = law.parts if isinstance(law, laws.Mixture) else ()
        self.parts = [Sampler(part, stream / number) for number, part in enumerate(parts)]

    def draw(self, size: int) -> np.ndarray:
        law = self.law
        if isinstance(law, laws.Fixed):
            return np.full(size, law.value)
        random = self.stream.generator
        match law:
            case laws.Uniform(low, high):
                return random.uniform(low, high, size)
            case laws.Beta(a, b):
                return random.beta(a, b, size)
            case laws.Exponential(mean):
                return random.exponential(mean, size)
            case laws.Lognormal():
                return random.lognormal(law.log_mean, law.log_sd, size)
            case laws.Gamma():
                return random.gamma(law.shape, law.scale, size)
            case laws.Triangular(low, mode, high):
                return random.triangular(low, mode, high, size)
            case laws.Geometric(mean):
                return random.geometric(1 / mean, size).astype(float)
            case laws.Empirical(values):
                return np.array(values)[pick(random, len(values), size)]
        chosen, drawn = pick_weighted(random, law.weights, size), np.empty(size)
        for number, part in enumerate(self.parts):
            np.copyto(drawn, part.draw(size), where=chosen == number)
        return drawn


def durations(law: laws.Distribution, count: int, stream: Stream) -> np.ndarray:
    """Draw so many, in milliseconds."""
    seconds = np.minimum(Sampler(law, stream).draw(count), LONGEST)
    return np.floor(seconds * 1000 + 0.5).astype(np.int64)


def pick(random: np.random.Generator, among: int, size: int) -> np.ndarray:
    return (random.random(size) * among).astype(np.int64)


def pick_weighted(random: np.random.Generator, weights: tuple[float, ...], size: int) -> np.ndarray:
    return np.searchsorted(np.cumsum(weights)[:-1], random.random(size), side="right")
