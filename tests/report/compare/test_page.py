import json
import re

import pytest

import crowdsim
from crowdsim.report.compare.charts import changes_chart

HOW = {"engine": "simpy", "jobs": 1}
SHORT = ("--replications", 2, "--set", "duration=3d", "--set", "warmup=1d", "--engine", "compiled")


def against(today, *proposals):
    others = [crowdsim.load(today, {"name": f"plan {n}"} | keys) for n, keys in enumerate(proposals, 1)]
    return crowdsim.compare([today, *others], **HOW)


@pytest.mark.parametrize("name", ["medical", "screening"])
def test_a_file_against_its_copy_differs_by_exactly_0(command, tmp_path, name):
    (tmp_path / "copy").mkdir()
    crowdsim.new(name, tmp_path / "copy" / f"{name}.yaml")
    summary = json.loads(command("compare", name, f"copy/{name}.yaml", *SHORT, "--json", "--no-report").stdout)
    assert list(summary["scenarios"]) == [name, f"{name}-2"]
    assert list(summary["differences"]) == [f"{name}-2.{policy}" for policy in crowdsim.load(name).policies]
    changes = [change for own in summary["differences"].values() for change in own.values() if change]
    assert len(changes) >= 18
    assert all(change == {"mean": 0, "low": 0, "high": 0} for change in changes)
    assert summary["edits"] == {f"{name}-2": []}


def test_twice_the_readers(clinic, read, open_page):
    # Four readers decide 2, 4 and 4 cases after 30, 40 and 50 minutes: 42 on average, in place of 80.
    result = against(clinic, {"predictors.readers.shifts.day.staff": 4})
    assert result.summary.loc[("plan 1", "oldest", "turnaround_mean")].tolist() == [-38 * 60] * 3
    page = read(result)
    for gain in ("80.0 points more", "38 min less", "5,600 more"):
        assert gain in result.answer.headline and gain in page.text
    assert re.search(r"Clinic misses[^;]+“Decided on time”[^;]+; plan 1 meets", page.text)
    assert page.row("predictors.readers.shifts.day.staff") == ["2", "4"]
    assert page.row("Cost a week") == ["5,600", "11,200", "5,600 more in every run"]
    open_page(page.html)


@pytest.mark.usefixtures("blank_figures")
def test_a_class_that_loses_is_named_where_the_whole_does_not_change(clinic, read):
    classes = {"urgent": {"share": "50%"}, "routine": {"share": "50%"}}
    today = crowdsim.load(clinic, {"tasks.classes": classes})
    text = read(against(today, {"tasks.classes": dict(reversed(classes.items()))})).text
    assert "No change in the average turnaround." in text
    assert re.search(r"Class urgent: no change in misses; [^;]+ less decided on time[^;]+; \d+ min more in", text)


def test_a_dearer_proposal_with_no_gain_says_so(clinic):
    headline = against(clinic, {"predictors.readers.cost.per_hour": 60}).answer.headline
    assert "1,120 more" in headline and "no clear change" in headline


@pytest.mark.usefixtures("blank_figures")
def test_several_proposals_in_the_terminal(clinic, command, tmp_path):
    for name, staff in (("today", 2), ("three", 3), ("four", 4)):
        keys = crowdsim.load(clinic, {"predictors.readers.shifts.day.staff": staff}).resolved()
        (tmp_path / f"{name}.json").write_text(json.dumps(keys))
    said = command("compare", "today.json", "three.json", "four.json", "--engine", "simpy").stdout
    assert said.startswith("Only four meets every target.")  # three readers decide 9 in 10 within the hour, at best
    assert "predictors.readers.shifts.day.staff: from 2 to 3" in said
    assert "2,800 more in pay a week, in every run." in said
    assert (tmp_path / "reports" / "today-compare" / "report.html").exists()


def test_the_first_files_seed_and_replications_apply(clinic):
    today = crowdsim.load(clinic, {"predictors.readers.accuracy": 0.7, "seed": 5})
    result = against(today, {"seed": 6, "replications": 9})
    assert result.to_dict()["scenarios"]["Clinic"]["policies"]["oldest"]["labels_per_task"]["mean"] > 2
    assert (result.summary.dropna() == 0).all(axis=None)


def test_a_new_policy_is_held_against_todays_first(clinic):
    today = crowdsim.load(clinic, {"dispatch.policies": "uni, oldest", "dispatch.labels_per_task": 3})
    summary = against(today, {"dispatch.policies": "oldest, us"}).to_dict()
    assert summary["paired_with"] == {"plan 1.oldest": "Clinic.oldest", "plan 1.us": "Clinic.uni"}
    assert [own["labels_per_task"]["mean"] for own in summary["differences"].values()] == [0, -1]


def test_a_looser_time_limit_is_not_an_improvement(clinic):
    result = against(clinic, {"targets.on_time.within": "3h"})
    assert result.to_dict()["differences"]["plan 1.oldest"]["on_time"] is None
    assert "other time limits" in result.warnings[0]


def test_pay_left_out_is_not_a_saving(clinic):
    assert "only one sets pay" in against(clinic, {"predictors.readers.cost": None}).warnings[0]


def test_edits_name_whole_blocks_distributions_and_order(clinic):
    first, second = {"share": 0.5}, {"share": 0.5, "prevalence": 0.1}
    today = crowdsim.load(clinic, {"tasks.classes": {"a": first, "b": second}, "replications": 1})
    keys = {
        "tasks.classes": {"b": second, "a": first},
        "predictors.readers.service": {"exponential": "10min"},
        "predictors.extra": {"accuracy": 0.75, "staff": 1},
    }
    assert [tuple(edit.values()) for edit in against(today, keys).to_dict()["edits"]["plan 1"]] == [
        ("tasks.classes", ["a", "b"], ["b", "a"]),
        ("predictors.readers.service", "10min", {"exponential": "10min"}),
        ("predictors.extra", None, {"accuracy": 0.75, "staff": 1}),
    ]


@pytest.mark.parametrize(
    ("keys", "refused"),
    [({"duration": "3w", "warmup": "1d"}, ["duration", "warmup"]), ({"tasks.every": None}, ["tasks"])],
)
def test_another_span_is_refused(clinic, keys, refused):
    with pytest.raises(crowdsim.InputError) as error:
        against(clinic, keys)
    assert [(problem.file, problem.key) for problem in error.value.problems] == [("plan 1", key) for key in refused]


def test_every_files_problems_come_at_once(command):
    done = command("compare", "nowhere.yaml", "medical", "missing.yaml")
    assert done.exit_code == 2
    assert "nowhere.yaml" in done.stderr
    assert "missing.yaml" in done.stderr
    assert "two or more" in command("compare", "medical").stderr


def test_an_unclear_verdict_is_explained_and_more_runs_are_offered():
    """The error is 10%, and 400 decisions cannot confirm that it is under 12%."""
    desk = {"accuracy": 0.9, "staff": 1, "cost": {"per_label": 0.1}}
    today = {"name": "today", "replications": 4, "tasks": {"count": 100}, "predictors": {"desk": desk}}
    today |= {"dispatch": {"labels_per_task": 1}, "targets": {"error": "12%"}}
    files = [today, crowdsim.load(today, {"name": "more", "predictors.desk.staff": 3})]
    said = " ".join(crowdsim.compare(files, engine="simpy", jobs=1).answer.sentences)
    assert "on both sides of its target" in said
    assert min(map(int, re.findall(r"--replications (\d+)", said))) > 4


def test_the_same_pay_added_up_in_another_order_is_no_change():
    def service(*posts):
        groups = {f"g{n}": {"accuracy": 0.9, "staff": 1, "cost": {"per_hour": pay}} for n, pay in enumerate(posts)}
        keys = {"duration": "1h", "replications": 2, "tasks": {"count": 1, "every": "1h"}, "predictors": groups}
        return keys | {"dispatch": {"labels_per_task": 1}}

    changes = crowdsim.compare([service(0.1, 0.2, 0.3), service(0.3, 0.2, 0.1)], engine="simpy", jobs=1).summary
    assert changes.xs("cost", level="measure").iloc[0].tolist() == [0, 0, 0]


def test_two_currencies_are_not_compared(clinic):
    with pytest.raises(crowdsim.InputError, match="one currency"):
        crowdsim.compare([clinic | {"currency": "EUR"}, clinic | {"currency": "USD"}])


def test_more_false_alarms_are_in_the_headline_of_a_triage():
    """Of two readers and an arbiter who are right 80% of the time, 10.4% of votes are wrong. One alone errs in 20%."""
    steps = {"first": {}, "second": {}, "third": {"when": "disagree"}}
    today = crowdsim.load(
        {
            "duration": "1d",
            "replications": 4,
            "tasks": {"arrivals": {"per_hour": 20}, "prevalence": 0.1},
            "predictors": {"readers": {"accuracy": 0.8, "service": "1min", "staff": 3}},
            "dispatch": {"steps": steps},
            "targets": {"on_time": {"share": 0.5, "within": "1h"}},
        }
    )
    answer = against(today, {"dispatch.steps": {"first": {}}}).answer
    assert re.search(r"It also brings \d+ more false alarms a week", answer.headline)
    assert "No target limits mistakes" in " ".join(answer.sentences)


def test_more_trouble_found_is_drawn_as_better():
    today = crowdsim.load("rounds", {"duration": "3d", "warmup": 0, "replications": 2})
    blind = {f"predictors.{name}.sensitivity": 0.5 for name in today.predictors}
    assert changes_chart(against(today, blind)._comparison, "found").caption.startswith("Right of the dashed line")


def test_side_by_side_gives_todays_figure_for_all_that_triage_brings_up():
    scenarios = [crowdsim.load(name, {"replications": 2, "duration": "3w"}) for name in ("screening", "ai_triage")]
    rows = {name.text: today.text for name, today, _ in crowdsim.compare(scenarios).side_by_side.rows}
    assert "n/a" not in (rows["Hours of work a week"], rows["Recall rate"], rows["Cases found per 1,000"])
