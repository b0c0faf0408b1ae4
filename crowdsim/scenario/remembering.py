"""Work something out once for a scenario. All its replications ask again, and a small run takes less time."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
MOST_KEPT = 16  # a plan holds thousands of scenarios, so they cannot each keep their own answers


def remembered(function: Function) -> Function:
    """Keep the latest results of a function whose first argument is a scenario, or another frozen block of keys.

    That goes by its identity, since comparing two would take longer than the work that is saved.
    """
    kept: dict[tuple[Any, ...], tuple[object, Any]] = {}

    @wraps(function)
    def recall(keys: object, *others: Any) -> Any:
        question = (id(keys), *others)
        if (entry := kept.get(question)) is None:
            if len(kept) >= MOST_KEPT:
                kept.clear()
            entry = kept[question] = keys, function(keys, *others)  # holding `keys` stops its id from being reused
        result = entry[1]
        return result.copy() if type(result) is list else result  # so that no caller can change the next one's

    return cast(Function, recall)
