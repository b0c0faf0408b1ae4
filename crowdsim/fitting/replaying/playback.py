"""One replay: the SimPy dispatcher hands out recorded labels, as their people arrive in a shuffled order."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdsim.dispatch import evidence, rules
from crowdsim.dispatch.own_policy import Policy
from crowdsim.dispatch.setup import stopping_rule
from crowdsim.engines.agents.engine import simulate
from crowdsim.engines.agents.person import Person
from crowdsim.engines.records import Records
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.answers.groups import grouped
from crowdsim.fitting.answers.likelihood import TINY, Confusions
from crowdsim.fitting.answers.plurality import wrongness
from crowdsim.fitting.recorded import UNKNOWN, Labels
from crowdsim.scenario.loading import load
from crowdsim.world.people import PERSON
from crowdsim.world.roster import Roster
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import draw_tasks
from crowdsim.world.visits import VISIT
from crowdsim.world.world import World


@dataclass(frozen=True)
class RecordedLabels:
    """A source of labels where a person may take only the tasks that they really labelled."""

    given: list[dict[int, int]]  # for each person, their label on each task

    def has_label_for(self, predictor: int, task: int) -> bool:
        return task in self.given[predictor]

    def answer(self, predictor: int, person: Person, task: int, key: int) -> int:
        return self.given[predictor][task]


class Playback(ABC):
    """Each person comes once for each label that they gave, and takes one task. So at any point of the replay the
    labels are shared among people as they were in the real job."""

    def __init__(self, labels: Labels, stream: Stream) -> None:
        self.stream = stream
        # Ties go to the lowest task number, and files are often sorted by something that matters.
        number = (stream / "order").generator.permutation(labels.tasks)
        self.truth = labels.truth[np.argsort(number)]
        self.source = RecordedLabels([{} for _ in range(labels.workers)])
        for row in zip(labels.worker.tolist(), number[labels.task].tolist(), labels.label.tolist(), strict=True):
            self.source.given[row[0]][row[1]] = row[2]

        people, visits = np.zeros(labels.workers, PERSON), np.zeros(len(labels), VISIT)
        people["passed"] = True
        visits["start"], visits["capacity"] = np.arange(len(labels)), 1
        visits["person"] = (stream / "arrivals").generator.permutation(labels.worker)
        self.roster = Roster(people, visits)

    def run(self, policy: str | Policy, labels_per_task: float, more_keys: dict[str, Any] | None = None) -> Records:
        # The scenario gives the dispatcher its rules. Its people are placeholders for those of the roster.
        everyone = {"accuracy": 0.75, "arrivals": {"per_hour": 1}, "pool": len(self.roster.people)}
        keys = {
            "tasks": {"count": len(self.truth)},
            "predictors": {"all": everyone},
            "dispatch": {"labels_per_task": labels_per_task},
        }
        scenario = load(keys, self._beliefs() | (more_keys or {}))
        world = World(scenario, self.stream, draw_tasks(scenario, self.stream / "tasks"), self.roster)
        return simulate(world, policy, self.source)

    def error_after(self, records: Records, labels: int) -> float:
        """The share of wrong decisions had the run stopped at so many labels.

        An adaptive policy never looks at its budget, so one long run stands for every shorter one.
        """
        return float(np.mean(self._wrongness(records, records.assignments[:labels])[self.truth != UNKNOWN]))

    @abstractmethod
    def _beliefs(self) -> dict[str, Any]:
        """Give the keys that tell the dispatcher what was learnt from the gold tasks."""

    @abstractmethod
    def _wrongness(self, records: Records, given: np.ndarray) -> np.ndarray:
        """Say how wrong each task's decision is on these assignments."""


class YesOrNoPlayback(Playback):
    def __init__(self, labels: Labels, believed: Parameters, stream: Stream) -> None:
        super().__init__(labels, stream)
        self.believed, people = believed, self.roster.people
        people["believed_specificity"], people["believed_sensitivity"] = believed.rates.T

    def error_with_learning(self, labels_per_task: float) -> float:
        """Run UNI with a dispatcher that starts from the gold tasks, and goes on learning from those that close."""
        # Each person has two rates, and a first belief about each weighs as an assumed accuracy does.
        person = {"accuracy": None, "sensitivity": 0.75, "specificity": 0.75, "assumed_accuracy": 0.75}
        keys = {f"predictors.all.{key}": value for key, value in person.items()}
        decisions = self.run("uni", labels_per_task, keys | {"dispatch.learn": True}).outcomes["decision"]
        return float(np.mean((decisions != self.truth)[self.truth != UNKNOWN]))

    def _beliefs(self) -> dict[str, Any]:
        return {"tasks.prevalence": self.believed.prevalence}

    def _wrongness(self, records: Records, given: np.ndarray) -> np.ndarray:
        rule = stopping_rule(records.scenario, records.policy)
        log_odds = evidence.logit(self.believed.prevalence) + np.bincount(given["task"], given["step"], len(self.truth))
        decisions = [
            rules.decision(rule, rules.BUDGET, 0, 0, z, coin)
            for z, coin in zip(log_odds.tolist(), records.tasks["coin"].tolist(), strict=True)
        ]
        return np.array(decisions) != self.truth


class NamedPlayback(Playback):
    """The dispatcher takes each person to have the confusion of their group, as in the fitted scenario."""

    def __init__(self, labels: Labels, believed: Confusions, stream: Stream) -> None:
        super().__init__(labels, stream)
        self.parts, self.believed = grouped(believed, labels.per_worker)
        people = self.roster.people
        people["believed_sensitivity"] = people["believed_specificity"] = self.believed.right.mean(axis=1)
        people["knows_confusion"] = True
        for place, part in enumerate(self.parts):
            people["confusion"][part] = place

    def _beliefs(self) -> dict[str, Any]:
        def by_answer(values: Any) -> dict[str, Any]:
            return {f"answer {place}": value for place, value in enumerate(values)}

        keys: dict[str, Any] = {"tasks.answers": by_answer(self.believed.shares.tolist())}
        for place, part in enumerate(self.parts):  # groups with nobody in them, which only hold a confusion
            rows = self.believed.matrices[part[0]].tolist()
            keys[f"predictors.group {place}"] = {"staff": 0, "confusion": by_answer(map(by_answer, rows))}
        return keys

    def _wrongness(self, records: Records, given: np.ndarray) -> np.ndarray:
        support = np.tile(np.log(self.believed.shares), (len(self.truth), 1))
        chances = self.believed.matrices[given["predictor"], :, given["label"]]
        np.add.at(support, given["task"], np.log(np.maximum(chances, TINY)))
        return wrongness(support, self.truth)
