"""The keys that a sweep or a plan varies, each with its values, checked before anything is simulated."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice, permutations
from typing import Any

from crowdsim.errors import InputError, Problem, shown
from crowdsim.scenario import limits
from crowdsim.scenario.text.document import plain
from crowdsim.scenario.values.ranges import magnitude, parse_values

Vary = Mapping[str, str | Iterable[Any]]  # text is read as `--vary` reads it
Settings = dict[str, Any]  # as `--set` takes them

_MOST_WITHOUT_LIMITS = 1_000_000  # values of one key; more would not fit in memory as scenarios


def read_variations(vary: Vary, limited: bool) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping):
        remedy = 'Give a dict, such as {"dispatch.labels_per_task": "2..5"}.'
        raise InputError(Problem(f"{shown(vary)} does not map keys to their values.", remedy, key="vary"))
    keys = [str(key).strip() for key in vary]
    for key, other in permutations(keys, 2):
        if is_within(key, other):
            raise InputError(Problem(f"It is varied twice, here and as {other}.", "Keep one.", key=f"--vary {key}"))
    return {key: _values(key, given, limited) for key, given in zip(keys, vary.values(), strict=True)}


def is_within(key: str, block: str) -> bool:
    """Whether the key is that one, or one below it."""
    return key == block or key.startswith(block + ".")


def describe_settings(settings: Settings) -> str:
    """For a message: `a=1, b=2`."""
    return ", ".join(f"{key}={as_typed(value)}" for key, value in settings.items())


def as_typed(value: Any) -> str:
    """What gives this value after the = of `--set`."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _values(key: str, given: Any, limited: bool) -> list[Any]:
    def refusal(cause: str, remedy: str) -> InputError:
        return InputError(Problem(cause, remedy, key=f"--vary {key}"))

    if isinstance(given, str):
        given = parse_values(given, key)
    elif isinstance(given, Mapping) or not isinstance(given, Iterable):
        given = [given]
    most = limits.SWEEP_POINTS if limited else _MOST_WITHOUT_LIMITS
    values = [plain(value) for value in islice(given, most + 1)]
    if not values:
        raise refusal("There are no values to try.", "Give a range such as 2..8, or a list such as 2,4,8.")
    if len(values) > most:
        way_out = ", or pass --no-limits." if limited else "."
        raise refusal(f"Its values are over the limit of {most:,}.", "Take larger steps, as in 0..1000:50" + way_out)
    seen = set()
    for value in values:
        size = magnitude(value)
        if (mark := as_typed(value) if size is None else size) in seen:
            raise refusal(f"{shown(value)} is listed twice.", "List each value once, and write decimals with a point.")
        seen.add(mark)
    return values
