"""The week's charts."""

import json
import re

import crowdsim
from crowdsim.app import week

# Work comes from 09:00 to 10:00, and is all done by about 10:10. An urgent task takes longer than its target allows.
NINE_TO_TEN = [0] * 9 + [1] + [0] * 14
CLINIC = {
    "duration": "1w",
    "replications": 2,
    "tasks": {
        "classes": {
            "urgent": {
                "arrivals": {"per_day": 2, "by_hour": NINE_TO_TEN},
                "on_time": {"share": "90%", "within": "30s"},
            },
            "routine": {
                "arrivals": {"per_day": 40, "by_hour": NINE_TO_TEN},
                "on_time": {"share": "80%", "within": "3h"},
            },
        }
    },
    "predictors": {"nurses": {"service": "1min", "shifts": {"day": {"start": "10:00", "end": "12:00", "staff": 9}}}},
}


def test_late_urgent_work_does_not_hide_behind_routine_work():
    """All urgent work is late, and no routine work. Together that is about 5%, which either target would allow."""
    *_, forecast = crowdsim.Forecaster(engine="simpy", jobs=1).forecasts(CLINIC)
    chart = week.chart(forecast.hours)
    urgent, routine = chart.lanes
    assert (urgent.title, urgent.promise) == ("Percentage decided late, urgent", "at least 90% within 30 s")
    assert {(bar.clock, bar.late, bar.is_too_late) for bar in urgent.bars if bar.late is not None} == {
        ("09:00", 1, True)
    }
    assert {(bar.late, bar.is_too_late) for bar in routine.bars} == {(0, False), (None, False)}
    assert (urgent.allowed, routine.allowed) == (10, 20)
    assert [bar.is_too_late for bar in chart.worst] == [bar.is_too_late for bar in urgent.bars]


def test_the_screen_has_a_chart_for_each_class(app, ward):
    ward.write_text(json.dumps(CLINIC))
    page = app.once_it_shows('data-figures="settled"', "week", ward.name)
    assert re.findall(r"<h3>Percentage decided late, (\w+)", page) == ["urgent", "routine"]
