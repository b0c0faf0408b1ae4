"""What each call of a live job does, on cases worked by hand."""

import pytest

import crowdsim
from crowdsim.scenario import limits

PLAN = {
    "tasks": {"count": 10},
    "predictors": {"crowd": {"staff": 5, "accuracy": 0.8}},
    "dispatch": {"policies": ["oldest"], "confidence": 0.9},
}


@pytest.fixture
def job():
    with crowdsim.Dispatcher(PLAN) as job:
        job.add("img", now=0)
        yield job


def label(job, worker, answer):
    job.submit(job.next(worker), worker, answer)


def test_two_people_who_agree_close_a_task(job):
    label(job, "ann", "yes")
    assert job.status("img") == (True, None, pytest.approx(0.8), 1, None)
    assert job.next("ann") is None
    label(job, "bo", True)
    assert job.status("img")[:4] == (False, "yes", pytest.approx(16 / 17), 2)
    assert job.labels()[["task", "worker", "label"]].to_numpy().tolist() == [
        ["img", "ann", "yes"],
        ["img", "bo", "yes"],
    ]
    assert job.decisions()[["task", "decision"]].to_numpy().tolist() == [["img", "yes"]]


def test_a_task_comes_back_when_its_lease_runs_out(job):
    assert job.next("ann", now=0) == "img"
    assert job.next("bo", now=1799) is None
    assert job.next("bo", now=1800) == "img"


def test_a_late_answer_is_kept_and_its_giver_is_not_asked_again(job):
    job.next("ann", now=0)
    job.submit("img", "ann", "no", now=4000)
    assert (job.status("img").labels, job.next("ann")) == (1, None)


def test_an_abandoned_task_goes_to_someone_else_at_once(job):
    job.abandon(job.next("ann"), "ann")
    assert (job.next("ann"), job.next("bo")) == (None, "img")


def test_a_repeated_call_changes_nothing(job):
    assert job.next("ann") == job.next("ann") == "img"
    for _ in range(2):
        job.add("img")
        job.submit("img", "ann", "yes")
    assert (len(job.labels()), len(job.decisions()), job.status("img").labels) == (1, 1, 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda job: job.submit("img", "ann", "no"), "already given another answer"),
        (lambda job: job.submit("other", "ann", "yes"), "no task"),
        (lambda job: job.submit("img", "bo", "yes"), "never handed"),
        (lambda job: job.submit("img", "ann", "maybe"), "not one of the answers"),
        (lambda job: job.add("img", truth="yes"), "added before"),
        (lambda job: job.add("new", score=0.5), "no `machine`"),
        (lambda job: job.next("cy", group="experts"), "not one of the scenario's groups"),
        (lambda job: job.next(None), "cannot be an id"),
        (lambda job: job.status("img", now="noon"), "not a time"),
    ],
)
def test_a_mistake_is_refused_and_leaves_no_trace(job, call, words):
    label(job, "ann", "yes")
    with pytest.raises(crowdsim.InputError, match=words):
        call(job)
    assert (len(job.labels()), len(job.decisions()), len(job.workers())) == (1, 1, 1)


def test_test_questions_remove_someone_who_is_always_wrong():
    """With none right, Wilson's upper end is 2.576² / (n + 2.576²), which is below 70% from n = 3."""
    job = crowdsim.Dispatcher(crowdsim.load(PLAN, {"predictors.crowd.gold": {"hidden": 0.5, "pass_mark": 0.7}}))
    for number in range(20):
        job.add(f"task {number}")
        job.add(f"test {number}", truth="yes")
    while (task := job.next("ann")) is not None:
        job.submit(task, "ann", "no")
    assert job.workers()[["tests", "removed"]].to_numpy().tolist() == [[3, True]]


def test_a_policy_of_ones_own_runs_live():
    class Newest(crowdsim.Policy):
        def rank(self, task, predictor):
            return -task.number

    job = crowdsim.Dispatcher(PLAN, Newest)
    for task in "abc":
        job.add(task)
    assert [job.next(worker) for worker in ("ann", "bo")] == ["c", "b"]


def test_without_accuracies_there_is_no_confidence():
    job = crowdsim.Dispatcher({"tasks": {"count": 1}, "predictors": {"desk": {"staff": 1}}})
    job.add("call")
    label(job, "ann", "yes")
    assert job.status("call")[:3] == (False, "yes", None)


def test_a_full_job_refuses_newcomers_and_goes_on_with_what_it_has(job, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_TASKS", 1)
    monkeypatch.setattr(limits, "LIVE_WORKERS", 1)
    job.add("img")
    label(job, "ann", "yes")
    with pytest.raises(crowdsim.InputError, match="limit of 1 tasks"):
        job.add("another")
    with pytest.raises(crowdsim.InputError, match="limit of 1 workers"):
        job.next("bo")
    with pytest.raises(crowdsim.InputError, match="limit of 2,000 characters"):
        job.add("x" * 2001)
    assert job.decisions()["labels"].tolist() == [1]
