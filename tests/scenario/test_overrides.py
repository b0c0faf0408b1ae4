"""`--set`, and the overrides of `load`."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

import crowdsim
from crowdsim.cli.options import overrides
from crowdsim.scenario.layout import all_keys
from crowdsim.scenario.model import Scenario

GROUP = "predictors.doctors"
NIGHT = '      night: {start: "19:00", end: "07:00", staff: 1}\n'


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        (f"{GROUP}.shifts.night.staff=7", "staff: 1", "staff: 7"),
        (f" {GROUP}.shifts.day.end = 22:00 ", 'end: "19:00"', 'end: "22:00"'),
        (f"{GROUP}.service={{exponential: 5min}}", "10min", "{exponential: 5min}"),
        (f"{GROUP}.cost.per_hour=2,5", "10min", "10min\n    cost: {per_hour: 2.5}"),
        (f"{GROUP}.shifts.night=null", NIGHT, ""),
        (f"{GROUP}.shifts.late={{start: 1:00, end: 2:00, staff: 1}}", NIGHT, NIGHT + "      late: {start: 1:00, end: 2:00, staff: 1}\n"),  # noqa: E501
        ("tasks.classes.all.share=1", "30%", "30%\n  classes: {all: {share: 1}}"),
        ("tasks.prevalence=null", "30%", "50%"),
        (f"{GROUP}.gold.pass_mark=null", "Ward", "Ward"),
        ("dispatch.confidence.positive=99%", "97%", "{positive: 99%, negative: 97%}"),
        ("dispatch.policies=us,IG", "97%", "97%\n  policies: [us, ig]"),
        ("name=Plan #2: a=b", "Ward", '"Plan #2: a=b"'),
        ("name=007", "Ward", '"007"'),
        ("name=null", "name: Ward", ""),
    ],
)  # fmt: skip
def test_a_setting_does_what_the_edit_would(ward, edited, setting, old, new):
    assert ward(setting).resolved() == edited(old, new).resolved()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("seed", "not a key and a value"),
        ("seed=", "the value null removes a key"),
        ("seed=#1", "not a key and a value"),
        ("=3", "not a key and a value"),
        ("seed=[1", "--set seed: This cannot be read as YAML"),
        ("seed=x", "ward.yaml: seed (as overridden): Expected a number"),
        ("tasks..count=1", "not a key that can be set"),
        (".".join("a" * 2000) + "=1", "not a key that can be set"),
        ("dispatch.confidnce=null", "Did you mean `confidence`?"),
        (f"{GROUP}.shifts.nihgt=null", "The file has no `nihgt` here. Did you mean `night`?"),
        (f"{GROUP}.shifts.nihgt.staff=7", "Did you mean `night`?"),
        ("predictors.Doctors.capacity=null", "Did you mean `doctors`?"),
        ("predictors.doctors=null", "There are no people"),
        ("duration=null", "need a `duration`"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_setting_is_never_ignored(ward, refused, setting, words):
    assert words in str(refused(ward, setting)[0])


def test_all_bad_settings_come_at_once(ward, refused):
    assert len(refused(ward, "seed", "duration=[")) == 2
    assert len(refused(ward, "seed=x", "duration=5")) == 2


def test_a_list_is_set_as_a_whole(refused):
    (problem,) = refused(crowdsim.load, "medical", {"tasks.arrivals.by_day.1": 0})
    assert "set a list as a whole" in problem.remedy


def test_the_last_setting_counts(ward):
    assert ward("tasks.count=1", "tasks={count: 2}", "tasks.count=3").tasks.count == 3
    chosen = overrides(["dispatch.policies=ig", "dispatch={max_labels: 2}", "seed=5"], ["us"], replications=3, seed=0)
    scenario = crowdsim.load("medical", chosen)
    assert (scenario.policies, scenario.replications, scenario.seed) == (("us",), 3, 0)


def test_a_setting_mends_a_bad_or_blank_value(read, ward_text):
    scenario = read(ward_text.replace("30%", "").replace("2d", "2"), "tasks.prevalence=0.4", "duration=1h")
    assert (scenario.tasks.prevalence, scenario.duration) == (0.4, 3600)


def test_names_with_dots_and_digits(read, ward_text):
    text = ward_text.replace("doctors", "St. Mary").replace("day:", "7:").replace("night:", "7.30:")
    scenario = read(text, "predictors.St. Mary.shifts.7.staff=5", "predictors.St. Mary.shifts.7.30.staff=6")
    assert [team.headcount for team in scenario.teams] == [5, 6]


def test_overriding_leaves_its_source_alone_and_derives_policies_anew(ward):
    scenario = ward()
    keys = scenario.resolved()
    changed = crowdsim.load(scenario, {"dispatch.confidence": None, "seed": np.int64(4)})
    assert (changed.policies, changed.seed, changed.name, changed.file) == (("uni",), 4, "Ward", "ward.yaml")
    assert crowdsim.load(keys, {f"{GROUP}.shifts.day.staff": 8}).teams[0].headcount == 8
    assert keys == scenario.resolved() == ward().resolved()


NAMES = {"unsure": "tasks.prevalence", "predictors": "doctors", "shifts": "day", "classes": "urgent"}
NAMES = defaultdict(lambda: "new", NAMES)
KEYS = [
    ".".join(NAMES[path[at - 1]] if part == "NAME" else part for at, part in enumerate(path))
    for path in all_keys(Scenario)
]
VALUES = [
    "null",
    "0",
    "1",
    "3",
    "-1",
    "0.5",
    "1e999",
    "99%",
    "2h",
    "8:00",
    "mon",
    "us",
    "true",
    "x",
    "[]",
    "{}",
    "[[]]",
]
VALUES += ["[1, 2]", "[null]", "{a: null}", "{fixed: 1}", "{share: 1}", "{mixture: [[1, {}]]}", "[9:00, 10:00]"]


@settings(derandomize=True, database=None, deadline=None, max_examples=400, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(
            st.sampled_from(KEYS),
            st.sampled_from(["", "", "", "", ".x", ".0", "."]),
            st.sampled_from(VALUES) | st.text("01.,:%[]{}'\"#&*! -hs", max_size=5),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_settings_load_or_are_refused_with_a_remedy(ward, chosen):
    try:
        keys = ward(*(f"{key}{more}={value}" for key, more, value in chosen)).resolved()
    except crowdsim.InputError as error:
        assert error.problems
        assert all(problem.remedy not in ("", "Change the value.") for problem in error.problems)
    else:
        assert crowdsim.load(keys).resolved() == keys
