"""The keys `shift_choices`, `at_least`, `contract` and `cost.extra`."""

from pathlib import Path

import pytest

import crowdsim

SAMPLE = Path(__file__).parents[1] / "formats" / "scenario-1-employment.yaml"
HOUR, DAY = 3600, 86_400
DOCTORS = "predictors.doctors."
PAID = DOCTORS + "cost.per_hour=100"


def test_the_frozen_sample_means_what_it_always_did():
    physicians, locums = crowdsim.load(SAMPLE).predictors.values()
    assert physicians.shift_choices.times == [(2 * n * HOUR, hours * HOUR) for n in range(12) for hours in (8, 10)]
    assert (physicians.shift_choices.most, physicians.at_least) == (6, 2)
    rules = {"hours": 37.5, "leave": 0.12, "rest": 11 * HOUR, "days_running": 5, "nights_running": 3, "weekends": 0.5}
    assert dict(physicians.contract) == rules
    nights, weekends = physicians.cost.extra
    assert (nights.times, nights.spells) == (1.3, [(day * DAY + 22 * HOUR, 8 * HOUR) for day in range(7)])
    assert (weekends.times, weekends.spells) == (1.5, [(5 * DAY, DAY), (6 * DAY, DAY)])
    assert locums.shift_choices.times == [(9 * HOUR, 4 * HOUR), (17.5 * HOUR, 4 * HOUR)]
    assert (physicians.awaits_shifts, locums.awaits_shifts) == (False, True)


def test_it_loads_back_the_same():
    scenario = crowdsim.load(SAMPLE)
    assert crowdsim.load(scenario.resolved()).predictors == scenario.predictors


def test_the_defaults(ward):
    doctors = ward(DOCTORS + "contract={}", DOCTORS + "shift_choices.lengths=8h").predictors["doctors"]
    rules = {"hours": 40, "leave": 0, "rest": 11 * HOUR, "days_running": 6, "nights_running": 4, "weekends": 1}
    assert dict(doctors.contract) == rules
    assert doctors.shift_choices.times == [(hour * HOUR, 8 * HOUR) for hour in range(24)]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("contract.hours=37h 30min", "contract.hours=37.5"),
        ("contract.hours=37,5 hours", "contract.hours=37.5"),
        ("shift_choices.lengths=10 hours, 8h, 480min", "shift_choices.lengths=[8h, 10h]"),
        ("shift_choices={lengths: 8h, starts: [7pm, 24:00]}", "shift_choices={lengths: [8h], starts: [0:00, 19:00]}"),
        ("cost.extra={days: Weekend, times: 2}", "cost.extra=[{days: [sat, sun], times: 2}]"),
    ],
)
def test_values_as_people_type_them(ward, typed, clean):
    assert ward(PAID, DOCTORS + typed).predictors == ward(PAID, DOCTORS + clean).predictors


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("contract.hours=0", "from 1 to 168"),
        ("contract.hours=1800", "from 1 to 168"),
        ("contract.leave=100%", "Nobody would ever work"),
        ("contract.rest=11", "no unit"),
        ("contract.rest=6d", "limit of 5 days"),
        ("contract.days_running=22", "limit of 21"),
        ("contract.weekend=50%", "Did you mean `weekends`"),
        ("shift_choices.lengths=[8]", "no unit"),
        ("shift_choices.lengths=[25h]", "from 1h to 24h"),
        ("shift_choices.lengths=[]", "empty"),
        ("shift_choices.lengths=[7h 24min]", "quarter of an hour"),
        ("shift_choices={lengths: 8h, starts: [7:00], start_every: 2h}", "given twice"),
        ("shift_choices={lengths: [4h, 6h, 8h], start_every: 15min}", "288 shifts"),
        ("cost.extra=[{days: sat, times: 0.3}]", "For 30% more, write 1.3"),
        ("cost.extra=[{days: sat, times: 30}]", "For 30% more, write 1.3"),
        ("cost.extra=[{days: sat, tims: 2}]", "Did you mean `times`"),
        ("cost.extra=[{start: 22:00, times: 2}]", "both a `start` and an `end`"),
        ("cost.extra=[1.5]", "Its keys are: start, end, days, times"),
        ("cost={per_label: 5, extra: [{times: 2}]}", "`per_hour`, which is 0"),
    ],
)
def test_refusals(ward, refused, setting, words):
    (problem,) = refused(ward, PAID, DOCTORS + setting)
    assert words in str(problem)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["staff=3", "contract={}"], "applies only to a group with `shifts`"),
        (["staff=3", "shift_choices.lengths=8h"], "works no shifts"),
        (["arrivals.per_hour=3", "at_least=1"], "have no posts"),
    ],
)
def test_keys_that_need_shifts(ward, refused, keys, words):
    (problem,) = refused(ward, DOCTORS + "shifts=null", *(DOCTORS + key for key in keys))
    assert words in str(problem)


@pytest.mark.parametrize("call", [crowdsim.run, lambda scenario: crowdsim.simulate(scenario, "uni")])
def test_a_group_without_shifts_yet_cannot_be_simulated(ward, refused, call):
    (problem,) = refused(call, ward(DOCTORS + "shifts=null", DOCTORS + "shift_choices.lengths=8h"))
    assert (problem.key, "crowdsim plan" in problem.remedy) == ("predictors.doctors", True)
