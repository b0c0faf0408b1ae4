"""Every key, distribution and default, and the frozen samples of format 1."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

import crowdsim
from crowdsim.scenario import limits
from crowdsim.scenario.layout import all_keys
from crowdsim.scenario.loading import shipped
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values import distributions as laws
from crowdsim.scenario.values.quantities import FORMS

ROOT = Path(__file__).parents[2]
STREAM, ROUNDS = (ROOT / "tests" / "formats" / name for name in ("scenario-1.yaml", "scenario-1-rounds.yaml"))
SAMPLES = sorted(STREAM.parent.glob("scenario-*.yaml"))
EXAMPLES = ("medical", "patrol", "rounds", "crowd", "screening", "radiology", "ai_triage")
FILES = [*SAMPLES, *(shipped()[name] for name in EXAMPLES)]
HOUR, DAY = 3600, 86_400


def yaml_of(file):
    return YAML(typ="safe", pure=True).load(file)


def test_the_frozen_sample_means_what_it_always_did():
    scenario = crowdsim.load(STREAM)
    assert (scenario.format, scenario.name, scenario.domain) == (1, "Every key", "medical")
    assert scenario.description == "A stream, with each kind of predictor."
    assert (scenario.starts, scenario.duration, scenario.warmup) == (DAY + 6.5 * HOUR, 14 * DAY, 36 * HOUR)
    assert (scenario.replications, scenario.seed, scenario.tasks.correlation) == (3, 7, 0.1)
    assert [(c.name, c.share, c.prevalence, c.decide_by, c.on_time.within) for c in scenario.task_classes] == [
        ("urgent", 0.25, 0.4, 12 * HOUR, 1.5 * HOUR),
        ("routine", 0.75, 0.2, 3 * DAY, DAY),
    ]
    # 252 a week; Monday has 2 of the days' 11 parts, and 08:00 has 3 of the hours' 30.
    week = scenario.tasks.arrivals.week
    assert (sum(week), week[8], week[0], week[6 * 24 + 8]) == pytest.approx((252, 252 * 2 / 11 / 10, 0, 0))

    readers, seniors, visitors = scenario.predictors.values()
    assert (readers.sensitivity, readers.specificity) == (laws.Beta(40, 10), laws.Uniform(0.85, 0.95))
    assert (readers.gold.trials, readers.gold.prior, readers.gold.pass_mark) == (20, (4, 1), 0.6)
    assert (readers.service, readers.other_work) == (laws.Lognormal(360, 150), laws.Exponential(120))
    assert (readers.capacity, readers.absence, readers.to_label) == (laws.Triangular(10, 20, 40), 0.04, 2)
    assert readers.lateness == laws.Mixture((0.75, 0.25), (laws.Fixed(0), laws.Uniform(60, 900)))
    day, night = readers.shifts.values()
    assert (day.start, day.length, day.days, day.pauses) == (8 * HOUR, 8 * HOUR, (0, 1, 2, 3, 4), [(14_400, 16_200)])
    assert (night.start, night.length, len(night.days), readers.cost.per_label) == (22 * HOUR, 8 * HOUR, 7, 1)
    assert [(team.headcount, team.per_hour) for team in scenario.teams] == [(2, 70), (1, 95.5), (1, 0), (8, 0)]
    assert (seniors.accuracy, seniors.assumed_accuracy, seniors.from_label) == (laws.Fixed(0.93), 0.9, 3)
    assert (seniors.service, visitors.accuracy) == (laws.Gamma(600, 240), laws.Empirical((0.7, 0.8, 0.85)))
    assert (visitors.service.mean, visitors.capacity, visitors.patience.mean) == (45, laws.Geometric(3), 300)
    assert visitors.arrivals.week[0] == pytest.approx(0.25 * 7 / 5)

    keys = scenario.resolved()
    assert keys["dispatch"] == {
        "policies": ["uni", "us", "ig", "oldest"],
        "labels_per_task": 2.5,
        "confidence": {"positive": 0.95, "negative": 0.98},
        "min_labels": 1,
        "max_labels": 4,
        "agree": 3,
        "positive_above": 0.4,
    }
    assert keys["targets"] == {
        "error": 0.08,
        "missed": 0.2,
        "false_alarms": 0.05,
        "utilisation": 0.85,
        "makespan": "21d",
        "cost": 20_000,
        "on_time": {"share": 0.9, "within": "1d"},
        "started_on_time": {"share": 0.75, "within": "8h"},
    }


def test_the_frozen_rounds_mean_what_they_always_did():
    scenario = crowdsim.load(ROUNDS)
    assert (scenario.tasks.count, scenario.tasks.every, scenario.is_batch) == (12, DAY, False)
    week = scenario.predictors["passing"].arrivals.week
    assert (week[0], week[12]) == pytest.approx((1, 3))
    assert (scenario.dispatch.confidence.positive, scenario.dispatch.confidence.negative) == (0.9, 0.9)


def test_the_samples_use_every_key_and_distribution():
    """For a new key, add a new sample here. The old ones stay as they are."""
    text = "".join(file.read_text(encoding="utf-8") for file in SAMPLES)
    assert {path[-1] for path in all_keys(Scenario)} - {"NAME"} | set(FORMS) <= set(re.findall(r"(\w+):", text))


def test_the_manual_names_every_key_distribution_and_limit():
    manual = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    assert {path[-1] for path in all_keys(Scenario)} | set(FORMS) <= named
    figures = [f"{limits.FILE_BYTES / 1e6:g} MB", f"{limits.NESTING} deep", f"{limits.MIXTURE_DEPTH} deep"]
    counts = {"values": "NODES", "tasks": "TASKS", "people": "RECURRING_PEOPLE", "labels": "LABELS"}
    counts |= {"visits": "VISITS", "runs": "REPLICATIONS"}
    figures += [f" {getattr(limits, name):,} {things}" for things, name in counts.items()]
    assert [figure for figure in figures if figure not in manual] == []


def test_defaults(read):
    scenario = read(
        "tasks: {count: 5}\ndispatch: {labels_per_task: 1}\n"
        "predictors: {all: {accuracy: 0.8, gold: {trials: 4}, shifts: {day: {start: 8:00, end: 9:00, staff: 1}}}}"
    )
    days = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    assert scenario.resolved() == {
        "format": 1,
        "name": "ward",
        "domain": "crowd",
        "starts": "mon 00:00",
        "warmup": "0s",
        "replications": 20,
        "seed": 0,
        "tasks": {"count": 5, "prevalence": 0.5, "correlation": 0},
        "predictors": {
            "all": {
                "accuracy": 0.8,
                "gold": {"trials": 4, "prior": [1, 1]},
                "service": "0s",
                "other_work": "0s",
                "shifts": {"day": {"start": "08:00", "end": "09:00", "staff": 1, "days": days, "breaks": []}},
                "absence": 0,
                "lateness": "0s",
                "patience": "0s",
                "cost": {"per_label": 0, "per_hour": 0},
                "from_label": 1,
            }
        },
        "dispatch": {"policies": ["uni", "us", "ig"], "labels_per_task": 1, "min_labels": 0, "positive_above": 0.5},
        "targets": {},
    }


@pytest.mark.parametrize(
    ("settings", "policies"),
    [
        ([], "uni us ig"),
        (["dispatch.confidence=null"], "uni"),
        (["dispatch.labels_per_task=null"], "us ig"),
        (["dispatch={max_labels: 3}"], "us ig"),
        (["dispatch={agree: 2}"], "us ig"),
        (["dispatch=null", "tasks.decide_by=1h"], "us ig"),
        (["dispatch.confidence=null", "tasks={count: 9}"], "uni us ig"),
        (["dispatch.confidence=null", "tasks={count: 9, every: 1h}"], "uni"),
    ],
)
def test_the_default_policies_are_those_that_the_other_keys_allow(ward, settings, policies):
    assert ward(*settings).policies == tuple(policies.split())


@pytest.mark.parametrize(
    ("typed", "mean"),
    [
        ("{fixed: 2min}", 120),
        ("{uniform: [1min, 3min]}", 120),
        ("{uniform: [2min, 2min]}", 120),
        ("{Exponential: {mean: 2min}}", 120),
        ("{exponential: 0}", 0),
        ("{lognormal: {mean: 2min, sd: 0}}", 120),
        ("{triangular: [0, 1min, 5min]}", 120),
        ("{empirical: [1min, 1min, 4min]}", 120),
        ("{mixture: [[25%, 5min], [75%, {exponential: 1min}]]}", 120),
    ],
)
def test_the_means_of_distributions(edited, typed, mean):
    assert edited("10min", typed).predictors["doctors"].service.mean == mean


def test_mean_and_sd_are_those_of_the_value_itself():
    from math import exp

    from scipy import stats

    lognormal, gamma = laws.Lognormal(360, 150), laws.Gamma(360, 150)
    for law in (
        stats.lognorm(lognormal.log_sd, scale=exp(lognormal.log_mean)),
        stats.gamma(gamma.shape, 0, gamma.scale),
    ):
        assert (law.mean(), law.std()) == pytest.approx((360, 150))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_resolved_scenario_loads_back_the_same(file, read):
    scenario = crowdsim.load(file)
    expected = dict(scenario) | {"dispatch": scenario.dispatch.model_copy(update={"policies": scenario.policies})}
    for again in (crowdsim.load(scenario.resolved()), read(json.dumps(scenario.resolved()))):
        assert repr(dict(again)) == repr(expected)
        assert again.resolved() == scenario.resolved()


@pytest.fixture(scope="module")
def editor():
    jsonschema.Draft202012Validator.check_schema(crowdsim.schema())
    return jsonschema.Draft202012Validator(crowdsim.schema())


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_schema_accepts_a_file_as_typed_and_as_resolved(editor, file):
    editor.validate(yaml_of(file))
    editor.validate(crowdsim.load(file).resolved())


@pytest.mark.parametrize(
    ("old", "new", "is_valid"),
    [
        ("staff: 3", "staff: 3, days: mon-fri, breaks: [12:00-13:00]", True),
        ("labels_per_task: 3", "policies: us", True),
        ("10min", "{exponential: {mean: 1min}}", True),
        ("prevalence", "prevalance", False),
        ("staff: 3", "staff: many", False),
        ("10min", "{beta: [1, 2]}", False),
        ("labels_per_task: 3", "policies: [best]", False),
    ],
)
def test_the_schema_tells_right_from_wrong(editor, ward_text, old, new, is_valid):
    assert editor.is_valid(yaml_of(ward_text.replace(old, new))) == is_valid
