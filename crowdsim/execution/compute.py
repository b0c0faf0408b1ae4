"""How runs are computed. None of it changes a result."""

import sys
from dataclasses import dataclass, field

from crowdsim.errors import InputError, Problem, shown, suggest

ENGINES = ("auto", "simpy", "compiled")


class Progress:
    """Hears how long work is going. This one shows no bar."""

    def expect(self, runs: int) -> None:
        """So many more runs are coming. A run is one replication under one policy."""

    def advance(self, runs: int) -> None:
        """So many more are done."""

    def say(self, message: str) -> None:
        print(message, file=sys.stderr)


@dataclass
class Compute:
    """Use one for all the runs of a study: it remembers how much work came before, to judge what is worth starting."""

    engine: str = "auto"
    jobs: int | None = None  # None: all cores, when that pays
    cluster: str | None = None
    limits: bool = True
    progress: Progress = field(default_factory=Progress)
    seconds_so_far: float = 0.0
    seconds_foreseen: dict[str, float] = field(default_factory=dict)  # of a study that orders its runs bit by bit

    def __post_init__(self) -> None:
        self.engine = str(self.engine).lower()
        if self.engine not in ENGINES:
            raise InputError(
                Problem(f"{shown(self.engine)} is not an engine.", suggest(self.engine, ENGINES), key="engine")
            )
        if self.jobs is not None and (not isinstance(self.jobs, int) or self.jobs < 1):
            raise InputError(Problem(f"There cannot be {shown(self.jobs)} jobs.", "Ask for 1 or more.", key="jobs"))
