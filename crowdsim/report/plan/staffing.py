"""What an employer must know of a plan: the people that it takes, for how long, and how hard they work."""

import math
from collections.abc import Iterator

from crowdsim.analysis.warnings import on_needed_overrun
from crowdsim.estimate.workload import BUSY
from crowdsim.report.common.advice.outcomes import amount_text
from crowdsim.report.common.rosters.words import head_count, on_payroll, people, whom_to_employ
from crowdsim.report.common.settings import setting_name
from crowdsim.report.common.wording import counted, duration, listed
from crowdsim.studies.planning.explaining.people import People
from crowdsim.studies.planning.study import PlanStudy


def rostered(found: People | None) -> People | None:
    """Return the people only if they have a head count, which takes a roster for every group with a contract."""
    return found if found and found.rosters.found and not found.rosters.impossible else None


def on_employing(study: PlanStudy) -> Iterator[str]:
    """Give the head count, for the headline."""
    if found := rostered(study.people):
        yield f"Employ {whom_to_employ(found.rosters)}."
        if temporary := _temporary(study):
            yield f"Of these, {counted(temporary, 'is', 'are')} needed only until the opening backlog is gone."


def _temporary(study: PlanStudy) -> int:
    """Count the people who are not needed once the opening backlog is gone."""
    planned, lasting = rostered(study.people), study.after_backlog and rostered(study.after_backlog.people)
    return max(head_count(planned.rosters) - head_count(lasting.rosters), 0) if planned and lasting else 0


def on_todays_people(study: PlanStudy) -> Iterator[str]:
    """A plan minimises the pay for posts, and the payroll need not follow that. So both are said."""
    if found := rostered(study.people):
        if found.today:
            yield f"Today's posts take {people(head_count(found.today))}."
        if payroll := on_payroll(found.rosters, found.today):
            yield payroll


def on_temporary_posts(study: PlanStudy) -> Iterator[str]:
    """Say which posts would be idle once the opening backlog is gone."""
    after = study.after_backlog
    if after is None or study.best is None:
        return
    workload = study.best.tested.sample.workload
    seconds = workload.catch_up.seconds if workload and workload.catch_up else math.inf
    when = f", which is worked off in about {duration(seconds)}" if seconds < math.inf else ""
    yield f"Some of these posts are needed only for the opening backlog{when}."
    scenario = after.tested.scenario
    posts = (f"{counted(n, 'post')} for {setting_name(scenario, key)}" for key, n in after.tested.settings.items())
    saving = f", for {amount_text(scenario, study.spending, -after.change.mean)} less" if after.change else ""
    yield f"Without the backlog, {listed(posts)} would meet every target{saving}."
    if _temporary(study):
        yield f"That takes {whom_to_employ(after.people.rosters)}."
    yield "Consider temporary cover for the difference."


def on_workload(study: PlanStudy) -> Iterator[str]:
    """Name the busiest groups, if they have little time to spare."""
    assert study.best
    sample = study.best.tested.sample
    busiest = max(sample.loads, key=lambda one: one.ratio, default=None)
    if busiest and BUSY <= busiest.ratio < math.inf:
        yield (
            f"The work for {listed(sample.at_work(busiest.groups))} is {busiest.ratio:.0%} of what they can do, which "
            "leaves little time for any duty that the scenario does not include."
        )
    yield from on_needed_overrun(sample)
