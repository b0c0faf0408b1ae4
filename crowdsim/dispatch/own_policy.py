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
    chances: dict[str, float] | None = None
    """With named answers, the chance of each. `yes` then counts the most equal labels, and `log_odds` is the gap
    between the two likeliest answers."""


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

        A more urgent class still goes first, and ties go to the lowest task number. None means that the task is not
        for this predictor, who is asked about again whenever a task comes or a label lands.
        """

    def on_label(self, task: TaskView, predictor: PredictorView, label: Any) -> None:  # noqa: B027, as it is optional
        """Hear of a label that has landed and been counted. It is 1 or 0, or the name of an answer."""

    def weight(self, task: TaskView, predictor: PredictorView, label: Any) -> float | None:
        """Return how far this label moves the log-odds toward its own answer, or None for the usual weight."""
        return None

    def should_close(self, task: TaskView) -> bool | None:
        """Say whether a task closes, once all its labels so far have landed. None leaves it to the stopping rule.

        It is not asked under `steps`, so that no sign-off is bypassed.
        """
        return None


def policy_name(policy: str | Policy) -> str:
    return policy if isinstance(policy, str) else policy.name
