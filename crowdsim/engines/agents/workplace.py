"""What all the predictors of a run share, and what they write down. See records.py for the columns."""

from dataclasses import dataclass, field

from crowdsim.dispatch.dispatcher import part_with
from crowdsim.dispatch.state import NONE
from crowdsim.engines.agents.dispatcher import Dispatcher
from crowdsim.engines.agents.sources import LabelSource
from crowdsim.engines.parameters import Parameters
from crowdsim.engines.trouble import Scene
from crowdsim.world.world import World


@dataclass(slots=True)
class Work:
    """What a predictor knows of a label from its start. The dispatcher has the rest of the assignment."""

    end: int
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
    team_keys: list[int]
    spare_seats: list[int] = field(default_factory=list)

    work: list[Work] = field(default_factory=list)
    duties: list[tuple[int, int, int, int]] = field(default_factory=list)
    left: list[int] = field(default_factory=list)
    learnt: dict[int, tuple[float, float]] = field(default_factory=dict)

    def note_belief(self, seat: int) -> None:
        """Write down what is believed of the person in this seat, if anyone, before that is lost."""
        job = self.dispatcher.job
        if job.beliefs_change and job.workers[seat].number != NONE:
            belief = job.beliefs[seat * job.profiles]
            self.learnt[job.workers[seat].number] = belief.sensitivity, belief.specificity

    def free_seat(self, seat: int) -> None:
        self.note_belief(seat)
        part_with(self.dispatcher.job, seat)
        self.spare_seats.append(seat)
