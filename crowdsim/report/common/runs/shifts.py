"""When it is late and who is short, in sentences and tables."""

import math
from collections.abc import Iterator

from crowdsim.analysis.targets import Judgement
from crowdsim.report.common.description import block_tasks, done_on_time, period, shift_hours, target_name, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import measure_name, measure_unit
from crowdsim.report.common.runs.results import judged
from crowdsim.report.common.wording import capital, counted, listed, mean, money_in, number, quoted, share
from crowdsim.scenario.model import Scenario, Team
from crowdsim.studies.findings.by_hour import ShiftRow, Week
from crowdsim.studies.findings.one_more_post import ExtraPost, Shortage


def team_name(scenario: Scenario, team: Team) -> str:
    """'day', or with several groups 'day (doctors)'. A group with no shifts goes by its own name."""
    if team.shift_name is None:
        return team.group_name
    return f"{team.shift_name} ({team.group_name})" if len(scenario.predictors) > 1 else team.shift_name


def _place(scenario: Scenario, team: Team) -> str:
    """'the day shift', 'the day shift of doctors', 'the group doctors'."""
    if team.shift_name is None:
        return f"the group {team.group_name}"
    whose = f" of {team.group_name}" if len(scenario.predictors) > 1 else ""
    return f"the {team.shift_name} shift{whose}"


def on_weakest_hours(scenario: Scenario, week: Week) -> Iterator[str]:
    """Name the hours that an average hides, if there are any."""
    if week.weakest is None:
        return
    block, found = week.weakest
    yield (
        f"The average hides worse hours: of the {block_tasks(scenario, block)}, "
        f"{share(found.mean)} are {done_on_time(block)}."
    )


def on_shortage(scenario: Scenario, shortage: Shortage) -> Iterator[str]:
    """Say where one more post helps most, what it brings and what it costs."""
    best, today = shortage.best, shortage.today
    name = quoted(target_name(scenario, today.target))
    is_short = today.verdict == "missed" or today.excess > 0
    yield from _on_unhelped(scenario, shortage.unhelped)
    if best is None:
        return
    place = _place(scenario, best.team)
    hours = f" ({shift_hours(best.team.shift)})" if best.team.shift else ""
    pay = ""
    if best.cost and best.cost.mean > 0:
        pay = f", for {money_in(scenario.currency)(best.cost.mean)} more {period(scenario)}"
    if best.overloaded:
        then = f"lowers the load to {best.load:.0%}" if 0.995 <= best.load < math.inf else "helps"
        yield f"One more post for {place}{hours} {then}{pay}, but work still piles up."
        return
    opening = f"{capital(place)}{hours} is {'short' if is_short else 'the tightest'}"
    before = "an overload" if today.is_overruled else _figure(today)
    yield f"{opening}: one more post there takes {name} from {before} to {_figure(shortage.outcome(best))}{pay}."
    if not is_short:
        return
    beyond_help = {one.target.name for one in shortage.unhelped}
    verdicts = {one.verdict for name, one in best.judgements.items() if name not in beyond_help}
    if "missed" in verdicts:
        yield "That is not enough by itself."
    elif "unclear" in verdicts:
        yield "That may be just enough."
    for other in shortage.posts[1:2]:
        found = "an overload still" if other.overloaded else _figure(shortage.outcome(other))
        yield f"One more {'on' if other.team.shift else 'in'} {_place(scenario, other.team)} gives {found}."


def _on_unhelped(scenario: Scenario, unhelped: list[Judgement]) -> Iterator[str]:
    """Name the worst target that one more post does not help, who takes its work, and what may help instead."""
    if not unhelped:
        return
    target = unhelped[0].target
    takers = [name for name, group in scenario.predictors.items() if group.skill(target.task_class)]
    is_specialist = target.task_class is not None and len(takers) < len(scenario.predictors)
    if is_specialist:
        yield f"Only {listed(takers)} may take the class {target.task_class}."
    where = " for them" if is_specialist else ", wherever it is added,"
    yield f"One more post{where} makes no clear difference to {quoted(target_name(scenario, target))}."
    if target.measure == "found":
        yield "Trouble waits for the next check, so check more often: shorten `every`."
    else:
        yield "It may take several posts, or cover for other hours. Check too that the work fits in the time allowed."


def _figure(judgement: Judgement) -> str:
    text = mean(judgement.estimate, measure_unit(judgement.target.measure))
    return f"{text} in the worst {judgement.target.each}" if judgement.part else text


def posts_grid(scenario: Scenario, shortage: Shortage) -> Grid:
    """Give a row to each team on which one more post was tried, after today's."""
    pay = money_in(scenario.currency)
    is_paid = any(post.cost and post.cost.mean for post in shortage.posts)

    def row(post: ExtraPost) -> list[Cell]:
        posts = post.team.headcount
        heading = Cell(f"One more: {team_name(scenario, post.team)}", f"from {posts} to {posts + 1}")
        return [heading, judged(shortage.outcome(post)), Cell(mean(post.cost, pay))]

    head = ["Posts", target_name(scenario, shortage.today.target), f"More pay {period(scenario)}"]
    rows = [[Cell("As today"), judged(shortage.today), Cell(pay(0))], *map(row, shortage.posts)]
    note = f"Each is simulated with the same {scenario.nouns.tasks}{under(scenario, shortage.policy)}."
    if len(shortage.posts) < shortage.teams_tried:
        note += " The others helped less in their first runs."
    columns = 3 if is_paid else 2
    return Grid("Where one more post helps", list(map(Cell, head[:columns])), [one[:columns] for one in rows], note)


def shifts_grid(scenario: Scenario, policy: str, week: Week) -> Grid:
    """Give a row to each shift, and one to the hours that none covers."""
    nouns = scenario.nouns

    def cells(row: ShiftRow) -> list[Cell]:
        heading = Cell("No shift", "the hours that none covers")
        if row.team and row.team.shift:
            posts = f"{counted(row.team.headcount, 'post')}, {shift_hours(row.team.shift)}"
            heading = Cell(team_name(scenario, row.team), posts)
        shares = [Cell.of(found, share) for found in row.on_time.values()]
        return [heading, Cell(number(row.tasks)), *shares, Cell(share(row.utilisation)), Cell(number(row.backlog, 2))]

    head = ["Shift", f"{capital(nouns.tasks)} that arrive, a week", *(measure_name(one, nouns) for one in week.on_time)]
    head += ["Time in use", f"Open {nouns.tasks} at its end"]
    note = nouns.fill(
        "These figures are from all runs together. {Tasks} count by when they arrive, in every shift that is on then. "
        "A shift can look late because the one before it leaves a backlog."
    )
    return Grid(f"Each shift{under(scenario, policy)}", list(map(Cell, head)), list(map(cells, week.shifts)), note)
