"""What all the predictors of a run share, and what they write down. See records.py for the columns."""

from dataclasses import dataclass, field
from typing import NamedTuple

from crowdsim.engines.agents.dispatcher import Dispatcher
from crowdsim.engines.agents.sources import LabelSource
from crowdsim.engines.parameters import Parameters
from crowdsim.engines.trouble import Scene
from crowdsim.world.world import World


class Work(NamedTuple):
    """What a predictor knows of a label from its start. The dispatcher has the rest of the assignment."""

    end: int
    step: float
    visit: int
    label: int


@dataclass(slots=True)
class Workplace:
    world: World
    parameters: Parameters
    dispatcher: Dispatcher
    source: LabelSource
    scene: Scene
    task_keys: list[int]
    spare_seats: list[int] = field(default_factory=list)

    work: list[Work] = field(default_factory=list)
    duties: list[tuple[int, int, int]] = field(default_factory=list)
    left: list[int] = field(default_factory=list)
