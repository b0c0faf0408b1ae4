"""Where labels come from."""

from collections.abc import Callable
from typing import Protocol

from crowdsim.engines.agents.person import Person
from crowdsim.engines.trouble import Scene
from crowdsim.world import labels
from crowdsim.world.world import World


class LabelSource(Protocol):
    @property
    def has_label_for(self) -> Callable[[int, int], bool] | None:
        """Whether a predictor has a label to give for a task, both by number. None means that all have."""

    def answer(self, predictor: int, person: Person, task: int, key: int) -> int:
        """Return their label, 0 or 1."""


class DrawnLabels:
    has_label_for = None

    def __init__(self, world: World, scene: Scene) -> None:
        self.correlation = world.scenario.tasks.correlation
        self.truth = scene.truth
        self.hardness = world.tasks["hardness"].tolist()

    def answer(self, predictor: int, person: Person, task: int, key: int) -> int:
        return labels.answer(key, person, self.truth[task], self.hardness[task], self.correlation)
