import re

import numpy as np
import pandas as pd
import pytest

import crowdsim
from benchmarks.simulated_export import simulate_job, with_times

JOB = simulate_job(0, tasks=600, people=20, known=0.0)
TIMED = with_times(JOB.rows, 0, service=40, visit=25, days=21)
WEEK = "weekday,hour,mean_per_hour\n" + "".join(
    f"{day},{hour},3\n" for day in ("Mon", "Tue", "Wed", "Thu", "Fri") for hour in range(9, 17)
)


def text_of(result):
    return dict(result._more_files())["scenario.yaml"]


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    path = tmp_path_factory.mktemp("timed") / "labels.csv"
    TIMED.to_csv(path, index=False)
    return crowdsim.fit(path)


def test_the_saved_scenario_is_a_batch_like_the_job(timed, tmp_path):
    timed.save(tmp_path)
    run = crowdsim.simulate(tmp_path / "scenario.yaml", "uni")
    given = run.assignments.merge(run.tasks[["task", "truth"]], on="task")
    assert (len(run.tasks), len(given), len(run.predictors)) == (600, 3000, 20)
    assert (given.end - given.start).mean() == pytest.approx(40, abs=4 * 20 * np.sqrt(2 / 3000))
    # 120 visits of geometric length give the end a standard error of 13%.
    assert given.end.max() / 86_400 == pytest.approx(21, rel=0.4)
    assert (given.start / 3600 + timed.scenario.starts / 3600).mod(24).between(8, 20).all()


def test_the_pace_is_that_of_the_export(timed):
    service = timed.summary.loc["service_mean"]
    assert service["mean"] == pytest.approx((TIMED.submitted - TIMED.started).dt.total_seconds().mean())
    assert service.high - service.low == pytest.approx(2 * 1.96 * 20 / np.sqrt(3000), rel=0.1)
    groups = timed.scenario.predictors.values()
    hours = (TIMED.submitted.max() - TIMED.started.min()).total_seconds() / 3600
    supply = sum(group.arrivals.hourly * group.capacity.mean for group in groups)
    assert supply / timed._fitted.calibration.factor == pytest.approx(3000 / hours, rel=1e-3)


def test_a_batch_takes_as_long_as_the_job_even_where_everyone_labels_everything(fit):
    rows = with_times(simulate_job(0, tasks=40, people=8, labels=8, known=0).rows, 0, visit=10, days=1)
    hours = (rows.submitted.max() - rows.started.min()).total_seconds() / 3600
    result = fit(rows)
    assert "# calibrated" in text_of(result) and not any("real job took" in each for each in result.scenario.caveats)
    makespan = crowdsim.run(result.scenario, "uni", jobs=1).summary.loc[("uni", "makespan"), "mean"]
    assert makespan / 3600 == pytest.approx(hours, rel=0.2)


@pytest.mark.usefixtures("without_backtest")
def test_test_questions_are_no_part_of_the_job(fit):
    # Ten people pass with five of six, and label 100 tasks of which a tenth are positive. Four fail with three of six.
    rows = [
        (f"g{n}", who, "true", str(who >= 10).lower(), str(wrong).lower(), (n % 2) ^ wrong, n % 2)
        for who in range(14)
        for n in range(6)
        for wrong in [n == who % 6 if who < 10 else n < 3]
    ]
    rows += [(n, (n + k) % 10, "false", "false", "", int(n % 10 == 0), "") for n in range(100) for k in range(3)]
    names = ["_unit_id", "_worker_id", "_golden", "_tainted", "_missed", "spam", "spam_gold"]
    scenario = fit(pd.DataFrame(rows, columns=names)).scenario
    assert (scenario.tasks.count, scenario.dispatch.labels_per_task) == (100, 3)
    assert scenario.tasks.prevalence == pytest.approx(0.1, abs=0.01)
    failed = scenario.predictors["failed_test"]
    assert (failed.pool, failed.accuracy.mean, scenario.headcount) == (4, 0.5, 14)
    assert {(group.gold.trials, group.gold.pass_mark) for group in scenario.predictors.values()} == {(6, 0.8)}


@pytest.mark.usefixtures("without_backtest")
def test_a_real_job_with_test_questions(public):
    scenario = crowdsim.fit(public / "exports" / "appen_with_gold.csv", positive="yes_direct").scenario
    assert (scenario.tasks.count, scenario.dispatch.labels_per_task) == (649, 5)
    assert (scenario.predictors["failed_test"].pool, scenario.headcount) == (45, 91)


def test_a_visit_ends_with_a_pause_of_half_an_hour(fit):
    starts = ["09:00", "09:03", "09:06", "11:00", "11:03", "13:00"]
    rows = [f"{n},a,{n % 2},{n % 2},2024-05-01 {at},2024-05-01 {at}:30\n" for n, at in enumerate(starts)]
    result = fit("task,worker,label,truth,started,submitted\n" + "".join(rows))
    group = result.scenario.predictors["a"]
    assert (group.capacity.mean, group.service.mean, group.other_work.mean) == pytest.approx((2, 30, 150))
    assert result._fitted.pace.visits.per_hour == pytest.approx(3 / (4 + 30 / 3600), rel=1e-3)


@pytest.mark.parametrize("rows", [JOB.rows, TIMED, TIMED.drop(columns="started")], ids=["untimed", "timed", "ends"])
def test_every_value_is_marked_measured_or_assumed(fit, rows):
    text = re.sub(r'caveats:.*?"\n(?=\w)', "", text_of(fit(rows[rows.task < 80])), flags=re.DOTALL)
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    unmarked = [line for line in lines if not re.search(":$|# (measured|calibrated|assumed)", line)]
    assert unmarked == ["format: 1", "name: labels"]
    assert all(("# measured" in line) == ("submitted" in rows) for line in lines if "capacity:" in line)


@pytest.mark.usefixtures("without_backtest")
def test_the_busy_give_their_share_of_the_simulated_labels(fit):
    # One person gives a third of the labels and is a coin; thirty share the rest and are never wrong.
    rows = [(task, "busy", task // 2 % 2, task % 2) for task in range(0, 300)]
    rows += [(task, f"p{task % 30}", task // 30 % 2, task // 30 % 2) for task in range(300, 900)]
    scenario = fit(pd.DataFrame(rows, columns=["task", "worker", "label", "truth"])).scenario
    run = crowdsim.simulate(crowdsim.load(scenario, {"tasks.count": 8000}), "uni")
    is_busy = run.predictors.set_index("predictor").sensitivity < 0.7
    assert is_busy[run.assignments.predictor].mean() == pytest.approx(1 / 3, abs=4 * np.sqrt(2 / 9 / 400))


def test_arrivals_make_it_a_stream_that_keeps_up(fit, save):
    result = fit(JOB.rows[JOB.rows.task < 100], arrivals=save(WEEK, "week.csv"))
    tasks = crowdsim.simulate(result.scenario, "uni").tasks
    assert len(tasks) == pytest.approx(4 * 120, abs=4 * np.sqrt(480))
    assert (tasks.arrived / 3600).mod(24).between(9, 17).all() and (tasks.arrived // 86_400 % 7 < 5).all()
    assert set(tasks.reason) == {"quota"}


@pytest.mark.parametrize("an_hour", [10, 2000])
def test_a_fitted_stream_measures_whole_weeks_however_busy(save, an_hour):
    rows = "".join(f"{day},{hour},{an_hour}\n" for day in ("Mon", "Tue", "Wed", "Thu", "Fri") for hour in range(24))
    scenario = crowdsim.fit(arrivals=save("weekday,hour,count\n" + rows, "week.csv")).scenario
    assert (scenario.duration - scenario.warmup) / (7 * 86_400) == (3 if an_hour == 10 else 1)


def test_days_with_hours_of_their_own_keep_them(fit, samples):
    scenario = fit(JOB.rows[JOB.rows.task < 40], arrivals=samples / "weekend_nights.csv").scenario
    stated = pd.read_csv(samples / "weekend_nights.csv").mean_per_hour
    assert scenario.tasks.arrivals.week == pytest.approx(stated.tolist(), rel=1e-3)


def test_people_who_cannot_meet_the_demand_are_pointed_out(fit, save):
    warnings = fit(TIMED[TIMED.task < 60], arrivals=save(WEEK, "week.csv")).warnings
    assert any("needs 86 labels a day" in warning for warning in warnings)


def test_a_short_job_says_nothing_of_peoples_hours(fit, save):
    warnings = fit(with_times(JOB.rows[JOB.rows.task < 60], 0, days=1), arrivals=save(WEEK, "week.csv")).warnings
    assert any("around the clock" in warning for warning in warnings)


def test_a_small_panel_has_a_group_each_under_any_name(fit, hostile_names):
    names = [*hostile_names[:6], "no", "Dr. A", "Dr_ A", "a: #b\nc", "007", "group_1"]
    rows = simulate_job(0, tasks=60, people=12, known=0).rows
    result = fit(rows.assign(worker=rows.worker.map(names.__getitem__)))
    assert set(result.people.worker) == set(names)
    for person in result.people.itertuples():
        changed = crowdsim.load(result.scenario, {f"predictors.{person.group}.pool": 2}).predictors[person.group]
        assert changed.sensitivity.mean == pytest.approx(person.sensitivity, abs=1e-3)
    assert len(result.scenario.predictors) == 12


UNSEEN = ["a\tb", "a b", "می\u200cشود", "a\u2028b", "tRUE"]  # the third is Persian, which needs its unseen letter


def test_answers_keep_their_names_whatever_letters_they_hold(fit):
    names = UNSEEN[1:3] + UNSEEN[4:]
    rows = [(task, who, names[task % 3]) for task in range(12) for who in "xyz"]
    result = fit(pd.DataFrame(rows, columns=["task", "worker", "label"]))
    assert set(result.scenario.answers) == set(names) and "می" in text_of(result)


def test_classes_keep_their_names_and_a_files_name_stays_in_its_comment(save):
    minutes = pd.Timestamp("2025-01-06") + pd.to_timedelta(5 * np.arange(200), unit="min")
    rows = {"arrived": minutes, "started": minutes, "ended": minutes + pd.Timedelta("2min")}
    log = save(pd.DataFrame(rows | {"class": np.resize(UNSEEN, 200)}), "a\u2028seed. #5.csv")
    scenario = crowdsim.fit(work=log).scenario
    assert set(scenario.tasks.classes) == set(UNSEEN) and scenario.name == "a\u2028seed. #5"
