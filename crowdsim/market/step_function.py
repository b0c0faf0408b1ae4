"""Evaluate a costly step function that never turns back, without visiting the inside of its steps."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def along_steps(count: int, value_at: Callable[[int], Value], level: Callable[[Value], object]) -> list[Value]:
    """The values at 0 to count - 1, where two values of the same `level` also serve for all between them."""

    def between(first: int, low: Value, last: int, high: Value) -> list[Value]:
        if level(low) == level(high) or last - first == 1:
            return [low] * (last - first)
        middle = (first + last) // 2
        value = value_at(middle)
        return between(first, low, middle, value) + between(middle, value, last, high)

    end = value_at(count - 1)
    return [*between(0, value_at(0), count - 1, end), end] if count > 1 else [end]
