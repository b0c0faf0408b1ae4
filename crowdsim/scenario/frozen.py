"""The blocks of named groups, shifts and classes in a loaded file, which cannot be changed in place."""

from typing import Any, NoReturn


class FrozenDict(dict):
    """A dict that refuses every change. Unlike a MappingProxyType, it can be pickled and pydantic can write it."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A loaded scenario cannot be changed in place. Make another with load(scenario, overrides).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict]]:
        return FrozenDict, (dict(self),)


def frozen(value: Any) -> Any:
    """Return the value with every dict in it frozen."""
    if isinstance(value, dict):
        return FrozenDict({key: frozen(inner) for key, inner in value.items()})
    return value
