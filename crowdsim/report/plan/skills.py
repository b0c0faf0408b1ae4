"""Which classes have too few who can take them, in sentences."""

from collections.abc import Iterator

from crowdsim.report.common.wording import counted, listed, number
from crowdsim.studies.planning.explaining.skills import Takers, short_of_takers, takers_of
from crowdsim.studies.planning.study import PlanStudy


def too_few_takers(study: PlanStudy) -> Iterator[str]:
    """Speak of today's service if the plan mends it with more posts, or of the nearest plan if there is none."""
    if study.best is None:
        for takers in short_of_takers(study.nearest.tested):
            yield f"Too few people may take the class {takers.task_class}: {_who(takers)}{_closed(takers)}."
            yield "Give them more posts or hours, or add the class to another group's `takes`."
    elif study.margins and study.margins.today:
        for takers in short_of_takers(study.margins.today):
            posts = takers_of(study.best.tested.scenario, takers.task_class).posts
            if posts > takers.posts:
                yield f"Today too few people may take the class {takers.task_class}: {_who(takers)}."
                yield f"The plan gives them {posts:,}."


def _who(takers: Takers) -> str:
    return f"only {listed(takers.groups)}, with {counted(takers.posts, 'post')}"


def _closed(takers: Takers) -> str:
    hours = number(round(takers.closed_hours))
    return f", and none on the rota for {hours} hours a week" if takers.closed_hours and takers.posts else ""
