"""A scenario said back in plain words, so that a planner can see whether the file means what they meant."""

from collections.abc import Iterator, Sequence

from crowdsim.analysis.targets import Target, targets_of
from crowdsim.report.common.names import DAYS, NOUNS, Nouns, measure_name, policy_meaning, policy_title, week_time
from crowdsim.report.common.wording import (
    Unit,
    capital,
    counted,
    duration,
    listed,
    money_in,
    number,
    share,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.scenario import distributions as dist
from crowdsim.scenario.guesses import Guess
from crowdsim.scenario.keys.employment import Contract
from crowdsim.scenario.model import Arrivals, Group, Prices, Scenario, Shift, TaskClass
from crowdsim.scenario.units import HOUR, format_clock

FLATTERING = "Assumptions that make the results look better than real life"


def describe(scenario: Scenario, policies: Sequence[str] = ()) -> list[tuple[str, list[str]]]:
    """Topics, each with its sentences. The policies are the scenario's, unless others are given."""
    nouns, policies = NOUNS[scenario.domain], policies or scenario.policies
    pay = money_in(scenario.currency, stated)
    topics = [(capital(nouns.tasks), _tasks(scenario, nouns))]
    topics += [(f"Class: {load.name}", _class(load, nouns)) for load in scenario.task_classes if load.name is not None]
    topics += [(f"Group: {name}", _group(group, nouns, pay)) for name, group in scenario.predictors.items()]
    topics += [(policy_title(policy), iter([policy_meaning(policy, nouns)])) for policy in policies]
    topics += [("Rules", _rules(scenario, policies, nouns))]
    topics += [("Targets", _targets(scenario))]
    topics += [("Prices", _prices(scenario.prices, nouns, pay))] if scenario.prices else []
    topics += [("Guesses", _guesses(scenario))] if scenario.unsure else []
    topics += [("Runs", _runs(scenario))]
    return [(topic, list(sentences)) for topic, sentences in topics]


def flattering_defaults(scenario: Scenario) -> list[str]:
    """What the scenario takes for granted that makes its results better than real life."""
    nouns = NOUNS[scenario.domain]
    groups = scenario.predictors.items()
    known = [name for name, group in groups if group.gold is None and group.assumed_accuracy is None]
    instant = [name for name, group in groups if not group.service.mean]
    reliable = [name for name, group in groups if group.shifts and not group.absence]
    unpaid = [
        team.group_name if team.shift_name is None else f"{team.group_name} on {team.shift_name}"
        for team in scenario.teams
        if team.can_come and not team.is_paid
    ]
    found = []
    if not scenario.tasks.correlation:
        found.append(
            f"Errors are independent. In real work some {nouns.tasks} are hard for everyone, so more {nouns.labels} "
            "help less than they do here. Set tasks.correlation, or measure it with crowdsim fit."
        )
    if known:
        found.append(
            f"The dispatcher knows exactly how accurate each person is ({listed(known)}). "
            "A real one has a test score at best. Set gold or assumed_accuracy."
        )
    if instant:
        found.append(f"{capital(nouns.a_label)} takes no time ({listed(instant)}). Set service.")
    if reliable:
        found.append(f"Nobody ever misses a shift ({listed(reliable)}). Set absence.")
    if unpaid and any(team.is_paid for team in scenario.teams):
        found.append(f"Some people work for nothing, so the cost leaves them out ({listed(unpaid)}). Set cost.")
    if scenario.tasks.arrivals and not scenario.warmup:
        found.append(f"The first {nouns.tasks} meet an empty queue, and are measured with the rest. Set warmup.")
    return found


def target_name(scenario: Scenario, target: Target) -> str:
    """'Wrong decisions', 'Decided on time, routine'."""
    name = measure_name(target.measure, NOUNS[scenario.domain])
    return name if target.task_class is None else f"{name}, {target.task_class}"


def target_limit(scenario: Scenario, target: Target) -> str:
    """As the user set it: 'at most 5%', 'at least 90% within 2 h'."""
    each = f", in each {target.each}" if target.each else ""
    if target.name == "on_time" and any(
        one.on_time and one.on_time.within != target.within for one in scenario.task_classes
    ):
        return f"at least {stated_share(target.limit)} within their own class's time{each}"
    if target.within is not None:
        return f"at least {stated_share(target.limit)} within {stated_duration(target.within)}{each}"
    if target.measure == "cost":
        return f"at most {money_in(scenario.currency, stated)(target.limit)} {period(scenario)}"
    return "at most " + (stated_duration if target.measure == "makespan" else stated_share)(target.limit)


def period(scenario: Scenario) -> str:
    """What costs and counts are given for."""
    return "for the batch" if scenario.is_batch else "a week"


def _tasks(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    tasks = scenario.tasks
    size = counted(tasks.count or 0, nouns.task)
    if tasks.arrivals:
        yield f"{capital(nouns.tasks)} arrive at random, {_arrivals(tasks.arrivals)}."
    elif tasks.every:
        yield f"A round of {size} comes every {stated_duration(tasks.every)}, from {week_time(scenario.starts)}."
    else:
        yield f"One batch of {size} is ready on {week_time(scenario.starts)}."
    if tasks.classes:
        yield f"In all, {share(scenario.prevalence)} are truly positive."
        yield f"Classes are served in this order: {', '.join(tasks.classes)}."
    else:
        yield f"{stated_share(tasks.prevalence)} are truly positive."
        yield from _deadline(tasks.decide_by, nouns)
    if tasks.correlation:
        yield f"Some are hard for everyone: errors on the same one have a correlation of {stated(tasks.correlation)}."
    else:
        yield "People err independently of each other."


def _class(load: TaskClass, nouns: Nouns) -> Iterator[str]:
    yield f"{stated_share(load.share)} of {nouns.tasks}, of which {stated_share(load.prevalence)} are truly positive."
    yield from _deadline(load.decide_by, nouns)


def _deadline(decide_by: float | None, nouns: Nouns) -> Iterator[str]:
    if decide_by:
        yield f"One still open after {stated_duration(decide_by)} is decided on the {nouns.labels} it has."


def _arrivals(arrivals: Arrivals) -> str:
    rate = f"{stated(arrivals.per_day)} a day" if arrivals.per_day else f"{stated(arrivals.hourly)} an hour"
    week = arrivals.week
    text = f"on average {rate} over all seven days, or {number(168.0 * arrivals.hourly)} a week"
    days = [sum(week[24 * day : 24 * day + 24]) for day in range(7)]
    if max(days) > min(days) * (1 + 1e-9):
        text += f", which is {number(max(days))} on the busiest day"
    if max(week) > min(week) * (1 + 1e-9):
        fewest = number(min(week), 2) if min(week) else "none"
        text += f"; the busiest hour brings {number(max(week), 2)} and the quietest {fewest}"
    return text


def _group(group: Group, nouns: Nouns, pay: Unit) -> Iterator[str]:
    yield from _presence(group)
    yield from _accuracy(group, nouns)
    if group.service.mean:
        yield f"{capital(nouns.a_label)} takes {_spread(group.service, duration, stated_duration)}."
    else:
        yield f"{capital(nouns.a_label)} takes no time."
    if group.other_work.mean:
        yield f"Other duties after each take {_spread(group.other_work, duration, stated_duration)}."
    if group.capacity:
        visit = "a shift" if group.shifts else "a visit" if group.arrivals else "in the whole run"
        yield f"The most {nouns.labels} that one person gives {visit}: {_spread(group.capacity, number, stated)}."
    if group.from_label > 1 or group.to_label:
        yield f"They give only {positions(group.from_label, group.to_label, nouns)} of {nouns.a_task}."
    yield from _pay(group, nouns, pay)
    yield from _employment(group)


def positions(first: int, last: int | None, nouns: Nouns) -> str:
    """'opinion 3', 'opinions 1 and 2', 'opinions 3 and later'."""
    if last == first:
        return f"{nouns.label} {first}"
    return f"{nouns.labels} {first} {'and' if last in (None, first + 1) else 'to'} {last or 'later'}"


def _presence(group: Group) -> Iterator[str]:
    if group.arrivals:
        who = f"People from a pool of {group.pool:,}" if group.pool else "New people"
        yield f"{who} drop in at random, {_arrivals(group.arrivals)}."
        if group.patience.mean:
            yield f"With nothing to do, they wait {_spread(group.patience, duration, stated_duration)} and leave."
        else:
            yield "With nothing to do, they leave at once."
    elif group.shifts or group.shift_choices:
        yield from (f"Shift {name}: {_shift(shift)}." for name, shift in (group.shifts or {}).items())
        if group.awaits_shifts:
            yield "They have no shifts yet."
        if group.absence:
            yield f"Each misses {stated_share(group.absence)} of shifts."
        if group.lateness.mean:
            yield f"They come late by {_spread(group.lateness, duration, stated_duration)}."
    else:
        yield f"{counted(group.staff or 0, 'person', 'people')}, present day and night."


def _shift(shift: Shift) -> str:
    hours = f"{format_clock(shift.start)} to {format_clock(shift.end)} ({stated_duration(shift.length)})"
    text = f"{counted(shift.staff, 'person', 'people')}, {hours}, {days_text(shift.days)}"
    if shift.breaks:
        text += f", with {'a break' if len(shift.breaks) == 1 else 'breaks'} " + listed(
            f"from {format_clock(a)} to {format_clock(b)}" for a, b in shift.breaks
        )
        text += " for all at once" if shift.staff > 1 else ""
    return text


def shift_hours(shift: Shift) -> str:
    """'08:00 to 20:00, Monday to Friday'."""
    return f"{format_clock(shift.start)} to {format_clock(shift.end)}, {days_text(shift.days)}"


def days_text(days: Sequence[int]) -> str:
    days = sorted(days)
    if len(days) == 7:
        return "every day"
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{DAYS[days[0]]} to {DAYS[days[-1]]}"
    return "on " + listed(DAYS[day] for day in days)


def _accuracy(group: Group, nouns: Nouns) -> Iterator[str]:
    for rate, tasks in (
        (group.accuracy, f"Chance of a right {nouns.label}"),
        (group.sensitivity, f"Chance of finding a positive {nouns.task}"),
        (group.specificity, f"Chance of clearing a negative {nouns.task}"),
    ):
        if rate:
            yield f"{tasks}: {_spread(rate, share, stated_share)}."
    if group.shared_errors is not None:
        yield f"Only {stated_share(group.shared_errors)} of the correlation of errors applies to them."
    if group.gold:
        yield f"The dispatcher knows only their score on a test of {counted(group.gold.trials, nouns.task)}."
        if group.gold.pass_mark:
            yield f"Those who score below {stated_share(group.gold.pass_mark)} never work."
    elif group.assumed_accuracy is not None:
        yield f"The dispatcher treats them all as {stated_share(group.assumed_accuracy)} accurate."


def _pay(group: Group, nouns: Nouns, pay: Unit) -> Iterator[str]:
    rates = [f"{pay(group.cost.per_hour)} an hour"] if group.cost.per_hour else []
    own = {name: shift.per_hour for name, shift in (group.shifts or {}).items() if shift.per_hour is not None}
    rates += [f"{pay(rate)} an hour on shift {name}" for name, rate in own.items()]
    if group.cost.per_label:
        rates.append(f"{pay(group.cost.per_label)} for each {nouns.label}" + (" or test" if group.gold else ""))
    yield f"Pay: {listed(rates)}." if rates else "No pay is set."
    for extra in group.cost.extra or ():
        hours = (
            "All day" if extra.start is None else f"From {format_clock(extra.start)} to {format_clock(extra.end or 0)}"
        )
        yield f"{hours}, {days_text(extra.days)}, the group's hourly rate is multiplied by {stated(extra.times)}."
    if len(group.cost.extra or ()) > 1:
        yield "Where several of these apply, the highest does."


def _employment(group: Group) -> Iterator[str]:
    if choices := group.shift_choices:
        starts = f"every {stated_duration(choices.start_every or HOUR)} from midnight"
        if choices.starts:
            starts = "at " + listed(map(format_clock, choices.starts), "or")
        most = f", with at most {counted(choices.most, 'different shift')} a day" if choices.most else ""
        lengths = listed(map(stated_duration, choices.lengths), "or")
        yield f"A plan may choose shifts of {lengths} that start {starts}{most}."
    if group.at_least:
        hours = "every hour that they cover today" if group.shifts else "every hour"
        yield f"A plan keeps at least {counted(group.at_least, 'post')} at {hours}."
    if group.contract:
        yield f"Their roster keeps to {listed(contract_rules(group.contract).values())}."
        if group.contract.leave:
            yield f"Leave takes {stated_share(group.contract.leave)} of their paid time, and others cover it."


def contract_rules(contract: Contract) -> dict[str, str]:
    """Each rule in words, by its key."""
    return {
        "hours": f"at most {counted(contract.hours, 'hour')} a week on average",
        "rest": f"at least {stated_duration(contract.rest)} between shifts",
        "days_running": f"at most {counted(contract.days_running, 'working day')} in a row",
        "nights_running": f"at most {counted(contract.nights_running, 'night')} in a row",
        "weekends": f"work on at most {stated_share(contract.weekends)} of weekends",
    }


def _spread(value: dist.Distribution, rounded: Unit, exact: Unit) -> str:
    match value:
        case dist.Fixed(only):
            return exact(only)
        case dist.Uniform(low, high):
            return f"anything from {exact(low)} to {exact(high)}"
        case dist.Triangular(low, mode, high):
            return f"{exact(low)} to {exact(high)}, most often {exact(mode)}"
        case dist.Lognormal(mean, sd) | dist.Gamma(mean, sd):
            return f"{exact(mean)} on average, give or take {exact(sd)}"
        case dist.Exponential(mean) | dist.Geometric(mean):
            return f"{exact(mean)} on average (varying widely)"
        case dist.Empirical(values):
            return f"{rounded(value.mean)} on average (from {exact(min(values))} to {exact(max(values))})"
        case dist.Mixture(weights, parts):
            kinds = (
                f"{_spread(part, rounded, exact)} for {share(weight)}"
                for weight, part in zip(weights, parts, strict=True)
            )
            return f"{rounded(value.mean)} on average ({'; '.join(kinds)})"
    return f"{rounded(value.mean)} on average, differing from person to person"


def stopping_rule(scenario: Scenario, policy: str) -> str:
    """Say when a task has had enough labels under this policy, so that the advice to use it can be acted on."""
    nouns, rules = NOUNS[scenario.domain], scenario.dispatch
    if policy == "uni":
        return f"Each {nouns.task} gets {counted(rules.labels_per_task or 0, nouns.label)}."
    stops = _stops(scenario, nouns)
    if scenario.has_budget:
        stops.append(f"the budget of {counted(rules.labels_per_task or 0, nouns.label)} for each {nouns.task} is spent")
    if any(task_class.decide_by for task_class in scenario.task_classes):
        stops.append("its deadline comes")
    least = f" It first gets at least {counted(rules.min_labels, nouns.label)}." if rules.min_labels > 1 else ""
    return capital(f"{nouns.a_task} is settled once {', or once '.join(stops)}.{least}")


def _stops(scenario: Scenario, nouns: Nouns) -> list[str]:
    rules = scenario.dispatch
    stops = []
    if rules.agree:
        stops.append(
            f"{counted(rules.agree, nouns.label)} say the same" if rules.agree > 1 else f"it has {nouns.a_label}"
        )
    if sure := rules.confidence:
        stops.append(
            f"the dispatcher is {stated_share(sure.positive)} sure"
            + (
                ""
                if sure.negative == sure.positive
                else f" of a positive or {stated_share(sure.negative)} of a negative"
            )
        )
    if rules.max_labels:
        stops.append(f"it has {counted(rules.max_labels, nouns.label)}")
    return stops


def _rules(scenario: Scenario, policies: Sequence[str], nouns: Nouns) -> Iterator[str]:
    rules = scenario.dispatch
    adaptive = any(policy != "uni" for policy in policies)
    yield f"A dispatcher hands out the {nouns.tasks}, and weighs each {nouns.label} by its giver's accuracy."
    if rules.labels_per_task and "uni" in policies:
        yield f"The fixed quota is {counted(rules.labels_per_task, nouns.label)} for each {nouns.task}."
    if adaptive and scenario.has_budget:
        yield f"No policy may use more than {stated(rules.labels_per_task or 0)} for each {nouns.task} on average."
    stops = _stops(scenario, nouns)
    if adaptive and stops:
        scope = "Under any other policy, " if "uni" in policies else ""
        yield capital(f"{scope}{nouns.a_task} is settled once {', or once '.join(stops)}.")
    if adaptive and rules.min_labels:
        yield f"It first gets at least {counted(rules.min_labels, nouns.label)}."
    otherwise = "Without agreement, the" if adaptive and rules.agree else "The"
    yield f"{otherwise} decision is positive when that is over {stated_share(rules.positive_above)} likely."
    yield f"Nobody sees the same {nouns.task} twice."


def _targets(scenario: Scenario) -> Iterator[str]:
    targets = targets_of(scenario)
    yield from (f"{target_name(scenario, target)}: {target_limit(scenario, target)}." for target in targets)
    if not targets:
        yield "None are set."


def _prices(prices: Prices, nouns: Nouns, pay: Unit) -> Iterator[str]:
    yield (
        f"A miss costs {pay(prices.missed)}, a false alarm {pay(prices.false_alarms)}, "
        f"and a late {nouns.task} {pay(prices.late)}."
    )


def guess_unit(guess: Guess) -> Unit:
    """How to write the values that a guess takes."""
    if guess.kind == "number":
        return lambda value: number(int(value) if value.is_integer() else value)
    return share if guess.kind == "share" else duration


def _guesses(scenario: Scenario) -> Iterator[str]:
    exact: dict[str, Unit] = {"share": stated_share, "duration": stated_duration, "number": stated}
    for key, guess in (scenario.unsure or {}).items():
        text = _spread(guess.law, guess_unit(guess), exact[guess.kind]).replace("from person to person", "by chance")
        yield f"{key} may be {text}."
    yield f"The targets should hold in {stated_share(scenario.targets.share_of_futures)} of such futures."


def _runs(scenario: Scenario) -> Iterator[str]:
    runs = counted(scenario.replications, "run")
    if scenario.is_batch:
        stop = f", stopping after {stated_duration(scenario.duration)} at the latest" if scenario.duration else ""
        yield f"{runs} of the batch{stop}, with seed {scenario.seed}."
    else:
        span = stated_duration(scenario.duration or 0)
        yield f"{runs} of {span} from {week_time(scenario.starts)}, with seed {scenario.seed}."
    if scenario.warmup:
        yield f"A warm-up of {stated_duration(scenario.warmup)} at the start is not measured."
