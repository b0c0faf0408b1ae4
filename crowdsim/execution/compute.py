"""How runs are computed. None of it changes a result."""

from dataclasses import dataclass, field

from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.progress import Progress, current_progress

ENGINES = ("auto", "simpy", "compiled")


@dataclass
class Compute:
    """Use one for all the runs of a study: it remembers how much work came before, to judge what is worth starting."""

    engine: str = "auto"
    jobs: int | None = None  # None: all cores, when that pays
    cluster: str | None = None
    limits: bool = True
    progress: Progress = field(default_factory=current_progress)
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
