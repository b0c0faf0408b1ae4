"""One replay: the SimPy dispatcher hands out recorded labels, as their people arrive in a shuffled order."""

from dataclasses import dataclass

import numpy as np

from crowdsim.dispatch import evidence, rules
from crowdsim.dispatch.setup import stopping_rule
from crowdsim.engines.agents.engine import simulate
from crowdsim.engines.agents.person import Person
from crowdsim.engines.records import Records
from crowdsim.fitting.accuracy.dawid_skene import Parameters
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


class Playback:
    """Each person comes once for each label that they gave, and takes one task. So at any point of the replay the
    labels are shared among people as they were in the real job."""

    def __init__(self, labels: Labels, believed: Parameters, stream: Stream) -> None:
        self.believed, self.stream = believed, stream
        # Ties go to the lowest task number, and files are often sorted by something that matters.
        number = (stream / "order").generator.permutation(labels.tasks)
        self.truth = labels.truth[np.argsort(number)]
        self.source = RecordedLabels([{} for _ in range(labels.workers)])
        for row in zip(labels.worker.tolist(), number[labels.task].tolist(), labels.label.tolist(), strict=True):
            self.source.given[row[0]][row[1]] = row[2]

        people, visits = np.zeros(labels.workers, PERSON), np.zeros(len(labels), VISIT)
        people["believed_specificity"], people["believed_sensitivity"] = believed.rates.T
        people["passed"] = True
        visits["start"], visits["capacity"] = np.arange(len(labels)), 1
        visits["person"] = (stream / "arrivals").generator.permutation(labels.worker)
        self.roster = Roster(people, visits)

    def run(self, policy: str, labels_per_task: float) -> Records:
        # The scenario gives the dispatcher its rules. Its people are placeholders for those of the roster.
        scenario = load(
            {
                "tasks": {"count": len(self.truth), "prevalence": self.believed.prevalence},
                "predictors": {"all": {"accuracy": 0.75, "arrivals": {"per_hour": 1}, "pool": len(self.roster.people)}},
                "dispatch": {"labels_per_task": labels_per_task},
            }
        )
        world = World(scenario, self.stream, draw_tasks(scenario, self.stream / "tasks"), self.roster)
        return simulate(world, policy, self.source)

    def error_after(self, records: Records, labels: int) -> float:
        """The share of wrong decisions had the run stopped at so many labels.

        An adaptive policy never looks at its budget, so one long run stands for every shorter one.
        """
        given, rule = records.assignments[:labels], stopping_rule(records.scenario, records.policy)
        log_odds = evidence.logit(self.believed.prevalence) + np.bincount(given["task"], given["step"], len(self.truth))
        decisions = np.array(
            [
                rules.decision(rule, rules.BUDGET, 0, 0, z, coin)
                for z, coin in zip(log_odds.tolist(), records.tasks["coin"].tolist(), strict=True)
            ]
        )
        return float(np.mean((decisions != self.truth)[self.truth != UNKNOWN]))
