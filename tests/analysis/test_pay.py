"""Extra pay, against sums worked by hand."""

import pytest

import crowdsim
from crowdsim.analysis.measuring.pay_rates import mean_rate

NIGHTS, WEEKENDS = {"start": "22:00", "end": "06:00", "times": 1.3}, {"days": "weekends", "times": 1.5}
NIGHT_SHIFT = {"start": "23:00", "end": "07:00", "staff": 1}


def service(presence, extra, tasks=None, **span):
    group = {"accuracy": 0.9, "cost": {"per_hour": 100, "extra": extra}} | presence
    span = span or {"duration": "9d", "warmup": "2d"}
    keys = {"tasks": tasks or {"arrivals": {"per_day": 2}}, "predictors": {"all": group}}
    return crowdsim.load(keys | span | {"dispatch": {"labels_per_task": 1}})


def cost(scenario):
    return crowdsim.simulate(scenario, "uni", engine="simpy").measures["cost"]


@pytest.mark.parametrize(
    ("presence", "extra", "hours"),
    [
        # 48 weekend hours at 1.5, and the 40 night hours of five weekdays at 1.3: the highest applies.
        ({"staff": 1}, [NIGHTS, WEEKENDS], 48 * 1.5 + 40 * 1.3 + 80),
        ({"staff": 1}, [WEEKENDS, NIGHTS | {"times": 2}], 56 * 2 + 32 * 1.5 + 80),
        # Hours that begin on Sunday run into Monday.
        ({"staff": 1}, [NIGHTS | {"days": "sun"}], 8 * 1.3 + 160),
        # Of the shift's 56 hours, 16 fall at the weekend; on each other day 7 are night hours.
        ({"shifts": {"night": NIGHT_SHIFT}}, [NIGHTS, WEEKENDS], 16 * 1.5 + 35 * 1.3 + 5),
        ({"shifts": {"night": NIGHT_SHIFT | {"per_hour": 110}}}, [NIGHTS, WEEKENDS], 56 * 1.1),
    ],
)
def test_a_week_of_pay(presence, extra, hours):
    scenario = service(presence, extra)
    (team,) = scenario.teams
    assert cost(scenario) == pytest.approx(100 * hours)
    assert mean_rate(team) * (56 if team.shift else 168) == pytest.approx(100 * hours)


def test_overtime_is_paid_at_the_rate_of_its_hour():
    """From Friday 21:00, four hours on one task: one plain, two at the night rate and one at the weekend's."""
    presence = {"service": "4h", "shifts": {"late": {"start": "21:00", "end": "22:00", "staff": 1}}}
    scenario = service(presence, [NIGHTS, WEEKENDS], {"count": 1}, starts="fri 21:00")
    assert cost(scenario) == pytest.approx(100 * (1 + 2 * 1.3 + 1.5))


def test_walk_ins_get_extra_too():
    presence = {"arrivals": {"per_hour": 1}, "service": "10min", "patience": "20min"}
    plain, doubled = (cost(service(presence, [{"times": times}])) for times in (1, 2))
    assert doubled == pytest.approx(2 * plain) and plain > 0
