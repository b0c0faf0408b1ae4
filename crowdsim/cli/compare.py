from dataclasses import dataclass
from typing import Annotated

from typer import Argument

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver

Scenarios = Annotated[
    list[str],
    Argument(metavar="SCENARIO SCENARIO...", help="Today's service, then each proposal. --set applies to all."),
]


@dataclass(frozen=True)
class Shared(options.Shared):
    policies: options.BuiltInPolicies = None


@options.with_shared
def command(scenarios: Scenarios, *, shared: Shared) -> None:
    """Hold today's service against proposals, on the same tasks and people."""
    from crowdsim import compare

    overrides = options.overrides(shared.settings, shared.policies, shared.replications, shared.seed)
    folder = shared.folder(scenarios[0], "-compare")
    deliver(lambda: compare(scenarios, overrides, **shared.how), show, folder, shared.as_json)
