"""Where absence or a break leaves too few people on duty. Nobody is called in to cover either."""

import numpy as np

from crowdsim.estimate.capacity import on_duty, working_minutes
from crowdsim.scenario.model import Team
from crowdsim.scenario.values.units import DAY, WEEK
from crowdsim.studies.rostering.duties import Posts

_WEEKS = 20_000  # drawn; a share of 5% then has a standard error of about 0.05 points


def short_shifts(posts: Posts, at_least: int, absence: float) -> float:
    """The share of a week's shifts during which, at some moment, fewer than `at_least` people are on duty.

    People on overlapping shifts stand in for each other, which leaves no closed form. So weeks are drawn at random.
    """
    shifts = [(day * DAY + duty.start, duty.length, count) for day in range(7) for duty, count in posts[day].items()]
    starts, lengths, counts = map(np.array, zip(*shifts, strict=True))
    handovers = np.unique(np.concatenate((starts, starts + lengths)) % WEEK)
    is_on = ((handovers - starts[:, None]) % WEEK < lengths[:, None]).astype(np.float32)  # by shift and handover
    attending = np.random.default_rng(0).binomial(counts, 1 - absence, (_WEEKS if absence else 1, len(counts)))
    too_few = attending.astype(np.float32) @ is_on < at_least
    return float((too_few.astype(np.float32) @ is_on.T > 0).mean())


def fewest_during_breaks(teams: list[Team]) -> int | None:
    """Count the fewest posts at work while some shift is on its break. It is None if there are no breaks."""
    shifts = [(team, working_minutes(team.shift) > 0.5) for team in teams if team.shift and team.headcount]
    at_work = np.sum([team.headcount * is_working for team, is_working in shifts], axis=0)
    is_break = np.any([on_duty(team) & ~is_working for team, is_working in shifts], axis=0)
    return int(at_work[is_break].min()) if is_break.any() else None
