"""How classes, skills, steps and the machine are read, and what is refused."""

from pathlib import Path

import pytest

import crowdsim

FORMATS = Path(__file__).parents[1] / "formats"
WORK, STEPS = FORMATS / "scenario-1-kinds-of-work.yaml", FORMATS / "scenario-1-steps.yaml"
CT = "tasks.classes.ct"


@pytest.mark.parametrize(
    ("file", "overrides", "key", "terms"),
    [
        (WORK, {"predictors.neuro.takes.mr": None}, "tasks.classes.mr", "Nobody takes"),
        (WORK, {"predictors.general.takes": ["stat", "cts"]}, "predictors.general.takes.cts", "`ct`?"),
        (WORK, {f"{CT}.share": 0.3}, f"{CT}.share", "own `arrivals`"),
        (WORK, {"tasks.arrivals.per_hour": 3}, "tasks.arrivals", "twice"),
        (WORK, {f"{CT}.arrivals": {"file": "gone.csv"}}, f"{CT}.arrivals.file", "gone.csv"),
        (WORK, {f"{CT}.arrivals.by_day": [1] * 7}, f"{CT}.arrivals.by_week", "twice"),
        (WORK, {f"{CT}.arrivals.by_week": [[1] * 24] * 6 + [[1] * 23]}, f"{CT}.arrivals.by_week", "Sunday"),
        (WORK, {f"{CT}.arrivals.growth": 8}, f"{CT}.arrivals.growth", "8%"),
        (WORK, {"tasks.patience": None, f"{CT}.abandoned": 0.1}, f"{CT}.abandoned", "`patience`"),
        (WORK, {"predictors.general.accuracy": None}, "predictors.general", "accuracy is missing"),
        (WORK, {"dispatch.max_labels": None}, "dispatch", "class ct or mr"),
        (STEPS, {"dispatch.max_labels": 3}, "dispatch.max_labels", "`steps`"),
        (STEPS, {"predictors.seniors.from_label": 2}, "predictors.seniors.from_label", "`steps`"),
        (STEPS, {"dispatch.policies": ["uni"]}, "dispatch.policies", "`steps`"),
        (STEPS, {"dispatch.steps.first.by": "reader"}, "dispatch.steps.first.by", "`readers`?"),
        (STEPS, {"predictors.seniors.takes": ["recall"]}, "dispatch.steps.panel.by", "Nobody can do"),
        (STEPS, {"predictors.seniors.staff": 0}, "dispatch.steps.panel.by", "Nobody can do"),
        (STEPS, {"machine": None}, "dispatch.steps.second.when", "no `machine`"),
        (STEPS, {"machine.flags": None}, "dispatch.steps.ai.by", "`flags`"),
        (STEPS, {"machine.sensitivity": 0.9}, "machine", "twice"),
        (STEPS, {"dispatch.confidence": None}, "dispatch.steps.second.when", "`confidence`"),
        (STEPS, {"dispatch.steps.third.when": "disagrees"}, "dispatch.steps.third.when", "`disagree`?"),
        (STEPS, {"dispatch.steps.third.when": ["disagree", "all_negative"]}, "dispatch.steps.third.when", "never"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(file, overrides, key, terms):
    with pytest.raises(crowdsim.InputError) as raised:
        crowdsim.load(file, overrides)
    assert any(one.key.split(" ")[0] == key and terms in str(one) for one in raised.value.problems), raised.value


@pytest.mark.parametrize("file", [WORK, STEPS])
def test_a_saved_scenario_loads_again(file):
    saved = crowdsim.load(file).resolved()
    assert crowdsim.load(saved).resolved() == saved
    assert ("min_labels" in saved["dispatch"]) == (file == WORK)


def test_growth_beyond_double_survives_a_change():
    scenario = crowdsim.load(crowdsim.load(WORK, {f"{CT}.arrivals.growth": "250%"}), {"seed": 1})
    assert scenario.tasks.classes["ct"].arrivals.growth == 2.5


def test_a_threshold_in_a_list_of_conditions_has_a_dotted_key():
    scenario = crowdsim.load(crowdsim.load(STEPS), {"dispatch.steps.second.when.score_above": "80%"})
    when = scenario.dispatch.steps["second"].when
    assert (when.score_above, when.unsure) == (0.8, True)


def test_a_forgotten_accuracy_is_not_taken_for_a_question_of_capacity():
    keys = {"tasks": {"count": 3}, "predictors": {"one": {"staff": 1}}}
    assert crowdsim.load(keys).policies == ("oldest",)
    with pytest.raises(crowdsim.InputError, match="accuracy is missing, and `error` needs it"):
        crowdsim.load(keys | {"targets": {"error": 0.1}})


@pytest.mark.parametrize(("level", "at_nine"), [("", 2), (", per_day: 6", 4)])
def test_a_file_of_arrivals_gives_numbers_that_stand_without_it(tmp_path, level, at_nine):
    times = [f"2026-03-{day:02} {clock}" for day in range(2, 30) for clock in ("09:10", "09:40", "14:05")]
    (tmp_path / "calls.csv").write_text("\n".join(["arrived", *times]))
    text = f"duration: 1w\ntasks: {{arrivals: {{file: calls.csv{level}}}}}\npredictors: {{one: {{staff: 1}}}}"
    (tmp_path / "desk.yaml").write_text(text)
    saved = crowdsim.load(tmp_path / "desk.yaml").resolved()
    (tmp_path / "calls.csv").unlink()
    week = crowdsim.load(saved).tasks.arrivals.week
    assert [week[24 + hour] for hour in (8, 9, 14)] == pytest.approx([0, at_nine, at_nine / 2], rel=0.02)
