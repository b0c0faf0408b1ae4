"""A stored job survives kills, threads, other processes and later releases."""

import multiprocessing
import random
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import crowdsim

PLAN = {
    "tasks": {"count": 10},
    "predictors": {"crowd": {"staff": 5, "accuracy": 0.8}},
    "dispatch": {"policies": ["uni"], "labels_per_task": 3},
}
FROZEN = Path(__file__).parents[1] / "formats" / "store-1.db"
needs_fork = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:This process.*multi-threaded:DeprecationWarning")


def label_all(job, worker):
    while (task := job.next(worker)) is not None:
        job.submit(task, worker, "yes")


def with_tasks(store, tasks):
    job = crowdsim.Dispatcher(PLAN, store=store)
    for task in range(tasks):
        job.add(task)
    return job


def assert_each_has_three_labels(job, tasks):
    assert job.decisions()["labels"].tolist() == [3] * tasks
    assert len(job.labels().drop_duplicates(["task", "worker"])) == len(job.labels()) == 3 * tasks


def label_for_ever(store, life, acknowledged):
    job = crowdsim.Dispatcher(PLAN, store=store)
    for turn in count():
        job.add(f"{life}-{turn}")
        for worker in "abc":
            task = job.next(worker)
            job.submit(task, worker, "yes")
            acknowledged.send((task, worker))


@needs_fork
def test_fifty_kills_lose_no_acknowledged_label_and_count_none_twice(tmp_path):
    store, context, chance, acknowledged = (
        tmp_path / "job.db",
        multiprocessing.get_context("fork"),
        random.Random(0),
        [],
    )
    with_tasks(store, 0).close()
    for life in range(50):
        reader, writer = context.Pipe(duplex=False)
        process = context.Process(target=label_for_ever, args=(store, life, writer))
        process.start()
        writer.close()
        acknowledged.append(reader.recv())
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        process.join()
        with pytest.raises(EOFError):
            while True:
                acknowledged.append(reader.recv())
    with crowdsim.Dispatcher(PLAN, store=store) as job:
        stored = list(job.labels()[["task", "worker"]].itertuples(index=False, name=None))
        assert job.decisions()["labels"].sum() == len(stored) == len(set(stored))
    assert len(set(acknowledged)) == len(acknowledged)
    assert set(acknowledged) <= set(stored)


def test_threads_share_a_job(tmp_path):
    with with_tasks(tmp_path / "job.db", 100) as job, ThreadPoolExecutor(6) as threads:
        list(threads.map(label_all, [job] * 6, "abcdef"))
        for worker in "xyz":  # someone may have left while a task was in other hands
            label_all(job, worker)
        assert_each_has_three_labels(job, 100)


@needs_fork
def test_processes_share_a_job(tmp_path):
    store, context = tmp_path / "job.db", multiprocessing.get_context("fork")
    with_tasks(store, 100).close()
    work = [
        context.Process(target=lambda who=who: label_all(crowdsim.Dispatcher(PLAN, store=store), who)) for who in "abcd"
    ]
    for process in work:
        process.start()
    for process in work:
        process.join()
    assert [process.exitcode for process in work] == [0] * 4
    with crowdsim.Dispatcher(PLAN, store=store) as job:
        for worker in "xyz":
            label_all(job, worker)
        assert_each_has_three_labels(job, 100)


def test_a_store_of_format_1_goes_on(tmp_path):
    """In it, ann and bo said yes to a and cy said no. Ann abandoned b, and bo has it in hand."""
    with crowdsim.Dispatcher(PLAN, store=shutil.copy(FROZEN, tmp_path)) as job:
        assert job.status("a", now=60)[:4] == (False, "yes", pytest.approx(0.8), 3)
        assert [job.next(worker, now=60) for worker in ("ann", "bo", "cy")] == [None, "b", "b"]


def test_a_store_with_named_answers_and_steps_gives_the_decisions_that_it_gave(tmp_path):
    """The log holds no coin, sample or first belief, so each must be worked out as it was when this was stored."""
    folder = shutil.copytree(FROZEN.with_name("store-1-answers"), tmp_path / "copy")
    with crowdsim.Dispatcher(folder / "scenario.yaml", store=folder / "job.db") as job:
        now = job.decisions(now=121).to_csv(index=False, float_format="%.6f")
    assert now.splitlines() == (folder / "decisions.csv").read_text().splitlines()


def test_other_rules_are_refused(tmp_path):
    with_tasks(tmp_path / "job.db", 1).close()
    with pytest.raises(crowdsim.InputError, match="begun with other settings: `dispatch`"):
        crowdsim.Dispatcher(crowdsim.load(PLAN, {"dispatch.labels_per_task": 2}), store=tmp_path / "job.db")


@pytest.mark.parametrize("is_database", [False, True])
def test_another_file_is_refused_and_left_as_it_is(tmp_path, is_database):
    other = tmp_path / "other"
    if is_database:
        with closing(sqlite3.connect(other)) as database:
            database.execute("CREATE TABLE patients (name)")
    else:
        other.write_text("task,worker,label\n" * 100)
    before = other.read_bytes()
    with pytest.raises(crowdsim.InputError, match="other"):
        crowdsim.Dispatcher(PLAN, store=other)
    assert other.read_bytes() == before
