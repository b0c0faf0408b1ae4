"""Draws made during a run. Each is a hash of a key, so it does not depend on what was drawn before it.

Plain Python and numba both run these, bit for bit: keep to scalars, and to exp, log, log1p, sqrt and erf.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple
from itertools import accumulate

from crowdsim.scenario.values import distributions as laws
from crowdsim.scenario.values.units import LONGEST

FIXED, UNIFORM, EXPONENTIAL, LOGNORMAL, GAMMA, TRIANGULAR, EMPIRICAL, MIXTURE = range(8)
GOLDEN, FIRST_MIXER, SECOND_MIXER = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_MASK = 2**64 - 1


def mix(key: int, slot: int) -> int:
    """A new 63-bit key: SplitMix64 (Steele et al. 2014). Its compiled body is in engines/compiled/jit.py."""
    x = (key + (slot + 1) * GOLDEN) & _MASK
    x = ((x ^ (x >> 30)) * FIRST_MIXER) & _MASK
    x = ((x ^ (x >> 27)) * SECOND_MIXER) & _MASK
    return (x ^ (x >> 31)) >> 1


def uniform(key: int, slot: int) -> float:
    """Strictly between 0 and 1."""
    return ((mix(key, slot) >> 11) + 0.5) / 4503599627370496.0


def normal(key: int) -> float:
    """Marsaglia's polar method."""
    slot = 0
    while True:
        x, y = 2 * uniform(key, slot) - 1, 2 * uniform(key, slot + 1) - 1
        square = x * x + y * y
        if square < 1:
            return x * math.sqrt(-2 * math.log(square) / square)
        slot += 2


def gamma(key: int, shape: float) -> float:
    """Marsaglia and Tsang (2000), with their boost for a shape below 1."""
    boost = math.exp(math.log(uniform(key, 0)) / shape) if shape < 1 else 1.0
    d = (shape + 1 if shape < 1 else shape) - 1 / 3
    slot = 1
    while True:
        x = normal(mix(key, slot))
        root = 1 + x / math.sqrt(9 * d)
        cube = root * root * root
        if cube > 0 and math.log(uniform(key, slot + 1)) < x * x / 2 + d - d * cube + d * math.log(cube):
            return d * cube * boost
        slot += 2


def duration(table: Sequence[float], at: int, key: int, slot: int) -> int:
    """Milliseconds, from the distribution that `tabulate` wrote at this place in the table."""
    while table[at] == MIXTURE:
        key = mix(key, slot)
        chance = uniform(key, 0)
        at += 1
        while chance > table[at]:
            at += 2
        at, slot = int(table[at + 1]), 1
    return int(table[at + 1]) if table[at] == FIXED else _milliseconds(_seconds(table, at, mix(key, slot)))


def _milliseconds(seconds: float) -> int:
    return math.floor(min(seconds, LONGEST) * 1000 + 0.5)


def _seconds(table: Sequence[float], at: int, key: int) -> float:
    kind, first = table[at], table[at + 1]
    if kind == LOGNORMAL:
        return math.exp(first + table[at + 2] * normal(key))
    if kind == GAMMA:
        return gamma(key, first) * table[at + 2]
    chance = uniform(key, 0)
    if kind == EXPONENTIAL:
        return -first * math.log(chance)
    if kind == UNIFORM:
        return first + (table[at + 2] - first) * chance
    if kind == EMPIRICAL:
        return table[at + 2 + int(chance * first)]
    low, mode, high = first, table[at + 2], table[at + 3]
    if chance * (high - low) < mode - low:
        return low + math.sqrt(chance * (high - low) * (mode - low))
    return high - math.sqrt((1 - chance) * (high - low) * (high - mode))


def tabulate(law: laws.Distribution, table: list[float]) -> int:
    """Append a distribution of durations to a flat table, as its kind and then its parameters. Returns its place."""
    row: tuple[float, ...]
    match law:
        case laws.Mixture(weights, parts):
            limits = [*list(accumulate(weights))[:-1], 1.0]
            places = [tabulate(part, table) for part in parts]
            row = (MIXTURE, *(cell for pair in zip(limits, places, strict=True) for cell in pair))
        case laws.Fixed(seconds):
            row = (FIXED, _milliseconds(seconds))
        case laws.Empirical(values):
            row = (EMPIRICAL, len(values), *values)
        case laws.Lognormal():
            row = (LOGNORMAL, law.log_mean, law.log_sd)
        case laws.Gamma():
            row = (GAMMA, law.shape, law.scale)
        case _:
            kinds = {laws.Uniform: UNIFORM, laws.Exponential: EXPONENTIAL, laws.Triangular: TRIANGULAR}
            row = (kinds[type(law)], *astuple(law))
    table.extend(map(float, row))
    return len(table) - len(row)
