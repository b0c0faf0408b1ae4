"""A user's own policy, and what it may see."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.random import Generator


class TaskView(NamedTuple):
    """What the dispatcher knows of a task. Times are in seconds."""

    number: int
    task_class: str | None
    arrived: float
    age: float
    started: int
    """Labels started, those under way included."""
    quota: int
    """The scenario's `min_labels`."""
    yes: int
    no: int
    log_odds: float


class PredictorView(NamedTuple):
    """What the dispatcher knows of a predictor: the rates are those it believes."""

    number: int
    group: str
    sensitivity: float
    specificity: float


class Policy(ABC):
    """Subclass this, and pass the class or an instance wherever a policy's name goes.

    Tasks close by the scenario's stopping rule, as under any adaptive policy. Each run works on its own copy.
    """

    random: "Generator"
    """A NumPy generator for a policy that needs chance. Each run's copy gets one, seeded by the run."""

    @property
    def name(self) -> str:
        """Its name in results. Set `name = "..."` in the class to change it."""
        return type(self).__name__

    @abstractmethod
    def rank(self, task: TaskView, predictor: PredictorView) -> Any:
        """The task's place in line for this predictor: a number or a tuple, lowest first.

        A more urgent class still goes first, and ties go to the lowest task number.
        """


def policy_name(policy: str | Policy) -> str:
    return policy if isinstance(policy, str) else policy.name
