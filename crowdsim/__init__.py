"""Simulate people who label tasks, and the dispatcher who hands them out. Only the names here are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crowdsim.version import VERSION as __version__

if TYPE_CHECKING:
    from crowdsim.api.bounds import bounds
    from crowdsim.api.buy import buy
    from crowdsim.api.check import check
    from crowdsim.api.compare import compare
    from crowdsim.api.fit import fit
    from crowdsim.api.new import new
    from crowdsim.api.paper import paper
    from crowdsim.api.plan import plan
    from crowdsim.api.replay import replay
    from crowdsim.api.run import run
    from crowdsim.api.schema import schema
    from crowdsim.api.simulate import simulate
    from crowdsim.api.sweep import sweep
    from crowdsim.dispatch.own_policy import Policy
    from crowdsim.errors import InputError
    from crowdsim.scenario.loading import load

__all__ = [
    "InputError",
    "Policy",
    "__version__",
    "bounds",
    "buy",
    "check",
    "compare",
    "fit",
    "load",
    "new",
    "paper",
    "plan",
    "replay",
    "run",
    "schema",
    "simulate",
    "sweep",
]
_HOMES = {"InputError": "errors", "Policy": "dispatch.own_policy", "load": "scenario.loading"}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that a command loads only the libraries that it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'crowdsim' has no attribute {name!r}")
    return getattr(import_module(f"crowdsim.{_HOMES.get(name, f'api.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
