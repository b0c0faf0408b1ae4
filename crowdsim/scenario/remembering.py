"""Work something out once for a scenario. All its replications ask again, and a small run takes less time."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_KEPT = 16  # a plan holds thousands of scenarios, so they cannot each keep their own answers


class _ByIdentity:
    """A scenario has no hash, and comparing two would take longer than the work that is saved."""

    __slots__ = ("keys",)

    def __init__(self, keys: object) -> None:
        self.keys = keys

    def __hash__(self) -> int:
        return id(self.keys)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.keys is self.keys


def remembered(function: Function) -> Function:
    """Keep the latest results of a function whose first argument is a scenario, or another frozen block of keys."""

    @lru_cache(maxsize=MOST_KEPT)
    def by_identity(first: _ByIdentity, *others: Any) -> Any:
        return function(first.keys, *others)

    @wraps(function)
    def recall(keys: object, *others: Any) -> Any:
        result = by_identity(_ByIdentity(keys), *others)
        return result.copy() if isinstance(result, list) else result  # so that no caller can change the next one's

    return cast(Function, recall)
