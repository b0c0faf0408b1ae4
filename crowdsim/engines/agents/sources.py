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
        """Return their label: 0 or 1, or the place of a named answer."""


class DrawnLabels:
    has_label_for = None

    def __init__(self, world: World, scene: Scene, mistakes: labels.Mistakes) -> None:
        self.mistakes, self.answers = mistakes, len(world.scenario.answers)
        self.keys = world.tasks["key"].tolist() if self.answers else []
        self.correlation = world.scenario.tasks.correlation
        self.truth = scene.truth
        self.hardness = world.tasks["hardness"].tolist()

    def answer(self, predictor: int, person: Person, task: int, key: int) -> int:
        truth, hardness = self.truth[task], self.hardness[task]
        if self.answers:
            return labels.named_answer(
                self.mistakes, self.answers, key, self.keys[task], person, truth, hardness, self.correlation
            )
        return labels.answer(key, person, truth, hardness, self.correlation)
