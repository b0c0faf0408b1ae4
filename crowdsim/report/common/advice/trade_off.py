"""What a plan gives up, as a table and in sentences."""

from collections.abc import Iterator

from crowdsim.report.common.description import block_tasks, cohort_tasks, period
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import measure_name
from crowdsim.report.common.wording import counted, listed, mean, number, quoted, share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.explaining.trade_off import BlockShare, Change, Hours, Share, ShortHanded, TradeOff


def trade_off_grid(scenario: Scenario, found: TradeOff, what: str = "plan") -> Grid:
    nouns = scenario.nouns
    rows = [
        [Cell(measure_name(one.measure, nouns)), _share(scenario, one.today), _share(scenario, one.plan)]
        for one in found.changes
    ]
    rows += [_hours_row(scenario, hours) for hours in found.worst_hours]
    head = [Cell("Measure"), Cell("Today"), Cell(f"With the {what}")]
    hours = f"Hours are those in which {nouns.tasks} arrive, in blocks of four." if found.worst_hours else ""
    if not found.has_today:
        return Grid(f"The {what}'s weak points", head[::2], [row[::2] for row in rows], hours)
    policy = ", under the same policy" if scenario.has_choice_of_policy else ""
    note = f"Today is the scenario as it stands{policy}. {hours}".strip()
    return Grid(f"What the {what} gives up", head, rows, note)


def trade_off_sentences(scenario: Scenario, found: TradeOff) -> Iterator[str]:
    """Say what is clearly worse than today."""
    losses = [_rise(scenario, one) for one in found.changes if one.is_worse]
    if (fall := found.steepest_fall) and fall.today:
        before, after = (share(one.on_time.mean) for one in (fall.today, fall.plan))
        losses.append(f"the share on time falls from {before} to {after} for {block_tasks(scenario, fall.plan.block)}")
    if losses:
        yield f"It gives something up: {listed(losses)}."
    if found.short_handed:
        yield _short_handed(scenario, found.short_handed)


def _rise(scenario: Scenario, change: Change) -> str:
    before, after = (mean(one.of_tasks, share) for one in (change.today, change.plan))
    counts = f"{_count(change.today)} to {_count(change.plan)} {period(scenario)}"
    return f"{quoted(measure_name(change.measure, scenario.nouns))} rises from {before} to {after} ({counts})"


def _count(found: Share) -> str:
    return mean(found.a_period, lambda value: number(value, 2))


def _short_handed(scenario: Scenario, found: ShortHanded) -> str:
    nouns, positives = scenario.nouns, found.positives
    where = listed(dict.fromkeys(team.shift_name or team.group_name for team in found.teams))
    wanted = f"a second {nouns.label}" if found.posts == 1 else counted(found.needed, nouns.label)
    return (
        f"Only {share(positives.on_time.mean)} of the {block_tasks(scenario, positives.block)} are decided on time: "
        f"with {counted(found.posts, 'post')} on {where}, there are too few people for {wanted}."
    )


def _share(scenario: Scenario, found: Share) -> Cell:
    count = f"{_count(found)} {period(scenario)}" if found.of_tasks else ""
    return Cell(mean(found.of_tasks, share), count)


def _hours_row(scenario: Scenario, hours: Hours) -> list[Cell]:
    cohort = hours.plan.block.cohort
    name = f"{measure_name(cohort.target.measure, scenario.nouns)} in the worst hours"
    return [Cell(name + (", of positives" if cohort.positive else "")), *(_block(scenario, one) for one in hours[::-1])]


def _block(scenario: Scenario, found: BlockShare | None) -> Cell:
    if found is None:
        return Cell(mean(None))
    cohort = found.block.cohort
    whose = f"{cohort_tasks(scenario, cohort)}, " if cohort.target.task_class else ""
    return Cell(share(found.on_time.mean), whose + found.block.part.name)
