"""A rota below its own `at_least` never passes for a sound one."""

import pytest

import crowdsim

SHIFTS = {"day": {"start": "08:00", "end": "20:00", "staff": 3}, "late": {"start": "18:00", "end": "23:00", "staff": 1}}
WARD = {
    "duration": "1w",
    "replications": 3,
    "tasks": {"arrivals": {"per_hour": 1}},
    "predictors": {"nurses": {"service": "5min", "shifts": SHIFTS, "cost": {"per_hour": 10}}},
    "targets": {"on_time": {"share": 0.5, "within": "1d"}},
}
# The late shift is alone from 20:00 to 23:00. The night is closed, so `at_least` asks for nobody then.
BROKEN = (
    "The rota of nurses falls below its minimum of 2 on duty for 21 of the week's 168 hours. "
    "On Monday at 20:00 it has 1."
)


@pytest.mark.parametrize(("at_least", "said", "tone"), [(2, [BROKEN], "missed"), (1, [], "met")])
def test_each_command_says_so(at_least, said, tone):
    ward = crowdsim.load(WARD, {"predictors.nurses.at_least": at_least})
    assert crowdsim.check(ward).warnings == said
    answer = crowdsim.run(ward).answer
    assert answer.headline == " ".join(["The service meets its target.", *said]) and answer.tone == tone
    assert (BROKEN in " ".join(crowdsim.compare([WARD, ward]).answer.sentences)) == bool(said)


def test_the_cost_names_those_whom_it_leaves_out():
    ward = crowdsim.load(WARD, {"predictors.students": {"service": "5min", "staff": 1}})
    assert "the cost leaves them out (students)" in " ".join(crowdsim.run(ward).answer.sentences)
