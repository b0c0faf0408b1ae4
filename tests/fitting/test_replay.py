import numpy as np
import pandas as pd
import pytest

import crowdsim
from benchmarks.simulated_export import simulate_job
from crowdsim.analysis.estimates import student
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.reading import Hints, read_export
from crowdsim.fitting.replaying import study as replay
from crowdsim.fitting.replaying.playback import YesOrNoPlayback
from crowdsim.world.streams import Stream

COLUMNS = ["task", "worker", "label", "truth"]
ROWS = simulate_job(0, tasks=60, people=12, labels=5, correlation=0.1).rows


@pytest.fixture
def playback(read):
    believed = Parameters(np.linspace(0.7, 0.9, 24).reshape(12, 2), 0.3, 0.0)
    return YesOrNoPlayback(read(ROWS).labels, believed, Stream((0,)))


@pytest.mark.parametrize("policy", ["uni", "us", "ig", "oldest"])
def test_each_recorded_label_is_given_once_and_no_other(playback, policy):
    given = pd.DataFrame(playback.run(policy, 5).assignments)

    def by_task(rows, person):  # a replay numbers the tasks afresh
        return sorted(sorted(zip(task[person], task.label, strict=True)) for _, task in rows.groupby("task"))

    assert by_task(given, "predictor") == by_task(ROWS, "worker")


@pytest.mark.parametrize("policy", ["us", "ig"])
def test_a_long_run_cut_short_is_a_short_run(playback, policy):
    short = playback.run(policy, 2)
    wrong = np.mean(short.outcomes["decision"] != playback.truth)
    assert playback.error_after(playback.run(policy, 5), 120) == wrong > 0


def test_accuracy_is_learnt_on_tasks_that_are_not_scored(read, monkeypatch):
    # Task n has n + 2 labels, which tells the tasks apart wherever they go.
    labels = read(pd.DataFrame([(n, w, n % 2, n % 2) for n in range(10) for w in range(n + 2)], columns=COLUMNS)).labels
    sizes = []
    for name in ("best_guess", "YesOrNoPlayback"):
        real = getattr(replay, name)
        monkeypatch.setattr(
            replay, name, lambda part, *more, real=real: sizes.append(part.per_task) or real(part, *more)
        )
    replay._shuffle(labels, ["uni"], [1], Stream((0,)))
    assert list(map(len, sizes)) == [2, 8] and sorted(np.concatenate(sizes)) == list(range(2, 12))


def test_us_saves_labels_where_errors_are_independent(save):
    rows = simulate_job(1, tasks=250, people=12, labels=5, correlation=0).rows
    found = crowdsim.replay(save(rows), ["uni", "us"], replications=5).to_dict()
    uni, us = ({point["labels_per_task"]: point["error"] for point in found["curves"][name]} for name in ("uni", "us"))
    single = (rows.label != rows.truth).mean()
    assert uni[1]["mean"] == pytest.approx(single, abs=4 * np.sqrt(single * (1 - single) / 1000))
    assert us[2.5]["high"] < uni[2.5]["low"] and us[5] == uni[5]
    assert found["savings"][0]["us"] < found["savings"][0]["uni"] and found["scored_against"] == "truth"


def test_nothing_is_saved_where_everyone_errs_together(save):
    rows = [(task, who, task % 2 ^ (task % 5 == 0), task % 2) for task in range(60) for who in range(4)]
    result = crowdsim.replay(save(pd.DataFrame(rows, columns=COLUMNS)), replications=3)
    assert result.to_dict()["savings"] == [] and "would have saved no labels" in result._page()


def test_one_shuffle_cannot_show_that_nothing_is_saved(save):
    rows = simulate_job(1, tasks=100, people=12, labels=5, correlation=0).rows
    result = crowdsim.replay(save(rows), ["uni", "us"], replications=1)
    assert "With only 1 shuffle, no saving is clear" in result.answer.headline


@pytest.mark.parametrize(("wrong_every", "warned"), [(2, True), (1000, False)])
def test_an_error_that_a_blind_guess_would_match_is_pointed_out(save, wrong_every, warned):
    # A tenth of the tasks are positive. People say yes to every other task, or else only to the right ones.
    rows = [
        (n, who, int(n % 10 == 0 or n % wrong_every == 0), int(n % 10 == 0)) for n in range(100) for who in range(2)
    ]
    warnings = crowdsim.replay(save(pd.DataFrame(rows, columns=COLUMNS)), "uni", replications=2).warnings
    assert (
        any("every task negative, with no label at all, would be wrong for 10.0%" in each for each in warnings)
        == warned
    )


def test_a_saving_is_read_between_the_points():
    noise = np.array([-0.001, 0, 0.001])
    uni, us = np.array([[0.3], [0.18], [0.1]]) + noise, np.array([[0.3], [0.1], [0.1]]) - noise
    found = replay.find_savings(np.array([1.0, 2, 3]), uni, us)
    assert [(each.error, each.uni, each.us) for each in found] == [
        pytest.approx(s) for s in [(0.1, 3, 2), (0.18, 2, 1.6)]
    ]
    assert replay.find_savings(np.array([1.0, 2, 3]), uni + 100 * noise, us) == []


def test_labels_that_do_harm_are_explained():
    rising = np.array([[0.16, 0.17, 0.165], [0.24, 0.24, 0.24]])
    assert "16.5% are wrong with 1.0" in next(replay._about_more_labels(np.array([1, 9]), {"uni": rising}))
    assert not list(replay._about_more_labels(np.array([1, 9]), {"uni": rising[::-1]}))


def test_without_truth_the_score_is_against_the_full_vote(save):
    result = crowdsim.replay(save(ROWS.drop(columns="truth")), "uni", replications=2)
    assert result.to_dict()["scored_against"] == "vote" and "against the full vote" in result.warnings[0]


def test_the_seed_changes_the_result_and_the_jobs_do_not(save):
    one, two, other = (
        crowdsim.replay(save(ROWS), "us", replications=2, seed=seed, jobs=jobs).to_dict()
        for seed, jobs in [(0, 1), (0, 2), (1, 1)]
    )
    assert one == two != other


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS.groupby("task").head(1), {}, "nothing to choose"),
        (ROWS[ROWS.task < 5], {}, "Only 5 tasks"),
        (ROWS.assign(truth=1), {}, "one class only"),
        (ROWS, {"policies": "ux"}, "not a policy"),
        (ROWS, {"replications": 0}, "1 to 10,000"),
        (ROWS, {"replications": 2.5}, "1 to 10,000"),
        (ROWS, {"seed": -1}, "whole number"),
    ],
)
def test_what_cannot_be_replayed_is_refused(save, rows, options, message):
    with pytest.raises(crowdsim.InputError, match=message):
        crowdsim.replay(save(rows), **options)


def test_us_beats_uni_on_two_fifths_of_the_real_entailment_labels(public):
    labels = read_export(public / "labels" / "rte.csv", Hints()).labels
    uni, us = np.hstack([replay._shuffle(labels, ["uni", "us"], [4], Stream((n,))).errors for n in range(5)])
    # An independent trial gave 0.12 and 0.09. A shuffle's error has a standard deviation of about 0.01.
    assert (uni.mean(), us.mean()) == pytest.approx((0.12, 0.09), abs=0.005 + 3 * 0.01 / np.sqrt(5))
    assert student(us - uni).high < 0


class MostUncertain(crowdsim.Policy):
    def rank(self, task, predictor):
        return abs(task.log_odds)


class Contrary(MostUncertain):
    def weight(self, task, predictor, label):
        return -10.0

    def should_close(self, task):
        return True


def test_a_policy_of_your_own_is_replayed_with_its_weights_and_closings():
    rows = pd.DataFrame([(task, who, task % 2, task % 2) for task in range(40) for who in range(3)], columns=COLUMNS)
    result = crowdsim.replay(rows, [MostUncertain, Contrary()], replications=2)
    assert result.summary["mean"]["MostUncertain"].iloc[-1] == 0
    assert result.summary["mean"]["Contrary"].iloc[-1] == 1
    assert "Contrary asks for only about 1.0 labels a task" in " ".join(result.warnings)
    assert "Contrary" in result.to_html()


def test_learning_finds_the_guessers_that_the_gold_tasks_never_met():
    random = np.random.default_rng(0)
    right = random.random((600, 7)) < [0.9, 0.9, 0.9, 0.5, 0.5, 0.5, 0.5]
    rows = pd.DataFrame([(n, w, n % 2 ^ (not right[n, w]), n % 2) for n, w in np.ndindex(right.shape)], columns=COLUMNS)
    labels = read_export(rows, Hints()).labels
    playback = YesOrNoPlayback(labels, Parameters(np.full((7, 2), 0.7), 0.5, 0.0), Stream((0,)))
    majority, of_the_good = np.mean(right.sum(axis=1) < 4), np.mean(right[:, :3].sum(axis=1) < 2)
    assert playback.error_after(playback.run("uni", 7), right.size) == pytest.approx(majority)
    assert playback.error_with_learning(7) < (majority + of_the_good) / 2


def test_fit_reads_the_labels_of_a_live_job():
    people = {"team": {"accuracy": 0.8, "staff": 3}}
    scenario = {"tasks": {"count": 40}, "predictors": people, "dispatch": {"labels_per_task": 3}}
    job = crowdsim.Dispatcher(scenario, policy="uni")
    for task in range(40):
        job.add(task, now=0)
    for minute in range(40):
        for who in ("ann", "bob", "cy"):
            task = job.next(who, now=60 * minute)
            job.submit(task, who, "yes" if task % 4 == 0 else "no", now=60 * minute + 45)
    found = crowdsim.fit(job.labels()).to_dict()
    assert [found["data"][key] for key in ("tasks", "workers", "labels", "positive")] == [40, 3, 120, 30]
    assert found["estimates"]["service_mean"]["mean"] == pytest.approx(45)
