"""Every command speaks of named answers by their names, and never of positives."""

import io
import re
from pathlib import Path

import networkx as nx
import pytest

import crowdsim
from crowdsim.estimate.needs import class_needs
from crowdsim.estimate.scenario_warnings import scenario_warnings
from crowdsim.studies.planning.judging.guards import _unlimited_misses
from crowdsim.studies.planning.searching.rules import rule_values

SAMPLE = crowdsim.load(Path(__file__).parents[1] / "formats" / "scenario-1-answers.yaml", {"replications": 3})
QUICK = {"jobs": 1}
OF_YES_AND_NO = re.compile(r"positive|negative|prevalence|sensitivity|specificity|said yes|no estimate", re.IGNORECASE)
STREAM = {
    "replications": 3,
    "duration": "7d",
    "tasks": {"arrivals": {"per_hour": 2}, "answers": {"ok": 0.7, "spam": 0.2, "<b>{x}.y": 0.1}, "lure": 0.4},
    "predictors": {"all": {"accuracy": 0.9, "staff": 4, "service": "10min", "cost": {"per_hour": 10}}},
    "dispatch": {"policies": "us", "confidence": 0.95, "max_labels": 4},
    "targets": {"error": 0.08, "missed": {"<b>{x}.y": 0.3}, "on_time": {"share": 0.8, "within": "2h"}},
}


def words_of(result):
    page = re.sub(r"<(style|script)>.*?</\1>", "", result.to_html(), flags=re.DOTALL)
    assert "<b>{x}" not in page
    return page


def one_group(accuracy, answers, **dispatch):
    people = {"all": {"accuracy": accuracy, "staff": 9}}
    tasks = {"arrivals": {"per_hour": 1}, "answers": answers}
    return crowdsim.load({"duration": "7d", "tasks": tasks, "predictors": people, "dispatch": dispatch})


@pytest.mark.parametrize("source", [SAMPLE, STREAM])
def test_run_and_check_do_not_speak_of_yes_and_no(source):
    ran = crowdsim.run(source, **QUICK)
    for page in (words_of(ran), words_of(crowdsim.check(source))):
        assert not OF_YES_AND_NO.findall(page)
    assert "Which answers end up as which" in words_of(ran)
    assert "Missed “spam”" in words_of(ran)


def test_the_scenario_is_said_back():
    page = words_of(crowdsim.check(SAMPLE))
    assert "The true answer is “ok” for 80%, “spam” for 12% and “abuse” for 8%." in page
    assert "99% sure of “ok” or 90% of “spam” or “abuse”" in page
    assert "Missed “abuse”: at most 10%." in page


def test_the_records_name_the_answers(tmp_path):
    crowdsim.run(SAMPLE, "uni", **QUICK).save(tmp_path)
    graph = nx.read_graphml(io.BytesIO(next(tmp_path.rglob("graph.graphml")).read_bytes()))
    assert {label for *_, label in graph.edges(data="label")} == {"ok", "spam", "abuse"}
    assert graph.nodes["t0"]["truth"] in {"ok", "spam", "abuse"}
    assert graph.nodes["p8"]["accuracy"] == pytest.approx((0.97 + 0.92 + 0.9) / 3)
    assert "accuracy,believed_accuracy" in next(tmp_path.rglob("predictors.csv")).read_text()


def test_a_comparison_tells_the_misses_of_each_answer():
    worse = crowdsim.load(STREAM, {"predictors.all.accuracy": 0.6})
    page = words_of(crowdsim.compare([STREAM, worse], **QUICK))
    assert "more misses of “spam” a week" in page
    assert re.search(r"gives [\d.]+ more wrong decisions a week, [\d.]+ more misses", page)
    assert not OF_YES_AND_NO.findall(page)


def test_files_with_different_answers_can_be_compared():
    other = STREAM | {"tasks": {"arrivals": {"per_hour": 2}}, "targets": {"error": 0.08}}
    for pair in ((STREAM, other), (other, STREAM)):
        assert "rong decisions" in words_of(crowdsim.compare(list(pair), **QUICK))


def test_a_sweep_names_the_answer_whose_confidence_it_varies():
    page = words_of(crowdsim.sweep(STREAM, {"dispatch.confidence.spam": [0.9, 0.99]}, **QUICK))
    assert "onfidence in “spam”" in page
    assert not OF_YES_AND_NO.findall(page)


def test_a_plan_searches_one_confidence_or_each_answers():
    assert list(rule_values(crowdsim.load(STREAM), "us", "cost")) == ["dispatch.confidence"]
    keys = [key.removeprefix("dispatch.") for key in rule_values(crowdsim.load(SAMPLE), "us", "error")]
    assert keys == ["labels_per_task", "confidence.ok", "confidence.spam", "confidence.abuse"]


def test_the_guard_covers_each_answer_without_a_target():
    assert [one.name for one in _unlimited_misses(crowdsim.load(SAMPLE))] == ["missed.ok", "missed.spam"]


def test_a_plan_cannot_minimise_the_misses_of_no_answer():
    with pytest.raises(crowdsim.InputError, match="each has its own misses"):
        crowdsim.plan(STREAM, minimise="missed")


def test_the_estimate_of_labels_is_that_worked_by_hand():
    """Two labels agree with the chance 0.7² + 0.3²/2. Otherwise a third is given, which is the last."""
    scenario = one_group(0.7, {"a": 0.5, "b": 0.3, "c": 0.2}, policies="oldest", agree=2, max_labels=3)
    assert class_needs(scenario, "oldest")[0].labels.sum() == pytest.approx(3 - 0.535, abs=4 * (0.25 / 4000) ** 0.5)


def test_the_estimate_of_a_step_is_that_worked_by_hand():
    steps = {"two": {"labels": 2}, "third": {"when": "disagree"}}
    needs = class_needs(one_group(0.7, {"a": 0.5, "b": 0.3, "c": 0.2}, steps=steps), "oldest")[0]
    assert needs.reached == pytest.approx([1, 0.465], abs=4 * (0.25 / 4000) ** 0.5)


@pytest.mark.parametrize(("labels", "is_warned"), [(1, True), (2, False)])
def test_an_answer_too_rare_to_be_decided_is_warned_of(labels, is_warned):
    """A label multiplies the odds by 0.8 / 0.1, and those of c against a start at 1 to 14."""
    scenario = one_group(0.8, {"a": 0.7, "b": 0.25, "c": 0.05}, policies="uni", labels_per_task=labels)
    assert any("is not decided c even if" in one for one in scenario_warnings(scenario)) == is_warned


def test_an_answer_that_is_always_missed_is_in_the_answer_though_the_target_is_met():
    scenario = one_group(0.8, {"a": 0.96, "b": 0.02, "c": 0.02}, policies="uni", labels_per_task=1)
    answer = crowdsim.run(crowdsim.load(scenario, {"targets.error": 0.1, "replications": 3}), **QUICK).answer
    assert any("truly “b”, 100% are decided otherwise" in sentence for sentence in answer.sentences)


def test_a_plan_buys_the_labels_that_its_budget_allows():
    """Each label costs 1, and the error falls with every second label, so 100 tasks get the three that 300 buys."""
    keys = {
        "tasks": {"count": 100, "answers": {"a": 0.34, "b": 0.33, "c": 0.33}},
        "predictors": {"all": {"accuracy": 0.7, "staff": 5, "cost": {"per_label": 1}}},
        "dispatch": {"policies": ["uni", "us"], "labels_per_task": 1},
        "targets": {"cost": 300},
    }
    result = crowdsim.plan(keys, minimise="error", lock=["predictors.all.staff"], **QUICK)
    assert result.to_dict()["plans"]["uni"]["settings"]["dispatch.labels_per_task"] == 3
    assert "Within the budget, “Wrong decisions” is" in words_of(result) and "cheapest plan" not in words_of(result)
    assert not OF_YES_AND_NO.findall(words_of(result))
