"""`Dispatcher`: a scenario's rule, run with real workers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from crowdsim.api.inputs import PolicyLike, ScenarioLike, with_policies
from crowdsim.dispatch.own_policy import policy_name
from crowdsim.errors import InputError, Problem, listed, shown
from crowdsim.live import reading, views
from crowdsim.live.job import LiveJob, Name
from crowdsim.live.reading import refusal
from crowdsim.live.store import Event, Store
from crowdsim.live.views import TaskStatus
from crowdsim.scenario import limits
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario

if TYPE_CHECKING:
    import pandas as pd

Time = float | datetime | None
Record = Callable[..., None]


class Dispatcher:
    """Hand out real tasks by a scenario's rule, and take in the answers.

    `policy` defaults to the scenario's first. `store` is a SQLite file in which the job is kept, and from which it goes
    on if the file exists. A task that is not answered within `lease` is handed out again. Every method takes `now`, a
    datetime or seconds, in place of the computer's clock. Threads and processes may share a job.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        policy: PolicyLike | None = None,
        store: str | Path | None = None,
        lease: str | float | timedelta = "30min",
    ) -> None:
        self._scenario, (self._policy, *_) = with_policies(scenario, None if policy is None else [policy])
        _refuse_what_cannot_be_live(self._scenario)
        self._lease = reading.read_lease(lease)
        self._lock = threading.RLock()
        settings = {"policy": policy_name(self._policy), "scenario": self._scenario.resolved()}
        self._store = Store(store, settings)
        self._live, self._is_in_doubt = LiveJob(self._scenario, self._policy), False
        try:
            _refuse_other_settings(self._store, policy_name(self._policy), self._scenario)
            self._catch_up()
        except BaseException:
            self.close()
            raise

    def add(
        self,
        task: Name,
        *,
        task_class: str | None = None,
        truth: object = None,
        score: float | str | None = None,
        now: Time = None,
    ) -> None:
        """Add a task, or with `truth` a test question. `score` is the machine's, as a percentile from 0 to 1.

        Adding the same one again changes nothing.
        """
        scenario, name = self._scenario, reading.read_name(task, "task")
        details: tuple[int, int | None, float | None]
        if truth is None:
            number = reading.read_choice(task_class, list(scenario.tasks.classes or ()), "task_class", "classes")
            details = (number, None, reading.read_score(scenario, score))
        else:
            details = (0, reading.read_answer(scenario, truth, "truth"), None)
        with self._turn(now) as record:
            if name not in self._live.items:
                reading.refuse_if_full(len(self._live.items), limits.LIVE_TASKS, "task")
                record("add", name, *details)
            elif self._live.items[name][:3] != details:
                cause = f"{shown(name)} was added before, with another class, truth or score."
                raise refusal("task", cause, "Give each task an id of its own.")

    def next(self, worker: Name, *, group: str | None = None, now: Time = None) -> Name | None:
        """Return the id of this worker's task, or None if there is nothing for them at the moment.

        Whoever has one in hand gets that again. Where there are several groups, a newcomer needs `group`.
        """
        name, groups = reading.read_name(worker, "worker"), list(self._scenario.predictors)
        with self._turn(now) as record:
            member = self._live.members.get(name)
            if member is None:
                reading.refuse_if_full(len(self._live.members), limits.LIVE_WORKERS, "worker")
                record("join", name, groups[reading.read_choice(group, groups, "group", "groups")])
            elif group is not None and str(group) != member.group:
                raise refusal("group", f"{shown(name)} is in the group {member.group}.", "Leave `group` out.")
            elif member.loan:
                return member.loan.item
            chosen = self._live.choose(name)
            if chosen is not None:
                record("hand", name, chosen, self._lease)
            return chosen

    def submit(self, task: Name, worker: Name, answer: object, *, now: Time = None) -> None:
        """Take in an answer. One that comes after its lease is kept, and is used if the task still needs it."""
        label = reading.read_answer(self._scenario, answer, "answer")
        with self._turn(now) as record:
            name, who = self._handed(task, worker)
            earlier = self._live.answers[name].get(who)
            if earlier is None:
                record("submit", who, name, label)
            elif earlier.label != label:
                cause = f"{shown(who)} has already given another answer to {shown(name)}."
                raise refusal("answer", cause, "An answer cannot be changed. The first one stands.")

    def abandon(self, task: Name, worker: Name, *, now: Time = None) -> None:
        """Take a task back unanswered. Others may have it at once, and this worker is not offered it again."""
        with self._turn(now) as record:
            name, who = self._handed(task, worker)
            loan = self._live.members[who].loan
            if who in self._live.answers[name]:
                raise refusal("task", f"{shown(who)} has already answered {shown(name)}.", "The answer stands.")
            if loan and loan.item == name:
                record("abandon", who)

    def status(self, task: Name, *, now: Time = None) -> TaskStatus:
        with self._turn(now):
            return views.status_of(self._live, self._known(task))

    def labels(self, *, now: Time = None) -> "pd.DataFrame":
        """Return a row for each answer, those to test questions included. `fit` reads it."""
        with self._turn(now):
            return views.labels_table(self._live)

    def decisions(self, *, now: Time = None) -> "pd.DataFrame":
        """Return a row for each task, open or closed, with the fields of its status."""
        with self._turn(now):
            return views.decisions_table(self._live)

    def workers(self, *, now: Time = None) -> "pd.DataFrame":
        """Return a row for each worker: the rates that they are believed to have, and whether tests removed them."""
        with self._turn(now):
            return views.workers_table(self._live)

    def close(self) -> None:
        """Let go of the store. Nothing is lost without this."""
        with self._lock:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _turn(self, now: Time) -> Iterator[Record]:
        """Hold the job alone, up to date, with the time passed. What is then recorded is stored, or else undone."""
        told = None if now is None else reading.read_time(now)
        with self._lock:
            self._catch_up()
            wall = round(1000 * time.time())
            moment = wall + self._live.ahead if told is None else told

            def record(kind: str, *details: Any) -> None:
                event = Event(kind, moment, moment - wall, list(details))
                self._is_in_doubt = True
                self._live.apply(event)
                self._store.append(event)

            # The time that has passed is stored by itself, so that a refusal leaves nothing to undo.
            if self._live.has_alarms_by(moment):
                with self._transaction():
                    record("wait")
            with self._transaction():
                if self._live.has_alarms_by(moment):  # another process has just set one
                    record("wait")
                self._live.now = moment
                yield record

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._store.transaction():
            self._catch_up()
            yield
        self._is_in_doubt = False

    def _catch_up(self) -> None:
        """Play the events that are new here. After a call that failed half way, play them all again."""
        if self._is_in_doubt:
            self._live = LiveJob(self._scenario, self._policy)
        self._is_in_doubt = True
        for event in self._store.events_after(self._live.events):
            self._live.apply(event)
        self._is_in_doubt = False

    def _known(self, task: Name) -> Name:
        name = reading.read_name(task, "task")
        if name not in self._live.items:
            raise refusal("task", f"There is no task {shown(name)} in this job.", "Use the id that `next` gave.")
        return name

    def _handed(self, task: Name, worker: Name) -> tuple[Name, Name]:
        name, who = self._known(task), reading.read_name(worker, "worker")
        if who not in self._live.members or name not in self._live.members[who].handed:
            raise refusal("worker", f"{shown(name)} was never handed to {shown(who)}.", "Ask `next` for their task.")
        return name, who


def _refuse_what_cannot_be_live(scenario: Scenario) -> None:
    if scenario.map:
        cause = "A live job does not know where its workers are, so it cannot follow a `map`."
        raise InputError(Problem(cause, "Remove `map`, and the keys that need it.", scenario.file, key="map"))


def _refuse_other_settings(store: Store, policy: str, scenario: Scenario) -> None:
    """The log holds what happened, and under other rules it would no longer add up."""
    before, now = _rules_of(load(store.settings["scenario"])), _rules_of(scenario)
    changed = [f"`{key}`" for key in now if now[key] != before[key]]
    if policy != store.settings["policy"]:
        changed.insert(0, f"the policy, which was {store.settings['policy']}")
    if changed:
        cause = f"This job was begun with other settings: {listed(changed)}."
        raise InputError(Problem(cause, "Open it as it was begun, or name a new store.", store.file, key="store"))


def _rules_of(scenario: Scenario) -> dict[str, Any]:
    keys = scenario.resolved()
    del keys["dispatch"]["policies"]
    return {key: keys.get(key) for key in ("seed", "tasks", "predictors", "machine", "dispatch")}
