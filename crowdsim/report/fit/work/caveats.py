"""The doubts that travel with the scenario of a work log, and open every later report on it."""

from collections.abc import Iterator

from crowdsim.fitting.work import joining
from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.backtest import FEWEST_DAYS, FEWEST_IN_A_HALF
from crowdsim.fitting.work.forecasting.checks import CLOSE_ENOUGH_IN_A_PART, Part
from crowdsim.fitting.work.measuring.work import FEW_UNNAMED
from crowdsim.report.common.wording import counted, duration, listed, share, stated
from crowdsim.report.fit.work.figures import against_real, hours_text

_MANY = 0.05  # of the tasks
_LARGE_CORRECTION = 0.2  # of the time for which a task occupies someone
_LARGE_CHANGE = 0.1


def all_caveats(fitted: FittedWork) -> list[str]:
    """List them for the scenario, the gravest first."""
    return [*about_the_backtest(fitted), *other_caveats(fitted)]


def about_the_backtest(fitted: FittedWork) -> Iterator[str]:
    """Say so unless it was met. The fit's own page has this in its headline."""
    tested = fitted.backtest
    if tested is None:
        yield (
            f"The waits were not tested on later days, since that takes a log of {FEWEST_DAYS} days with "
            f"{FEWEST_IN_A_HALF} served tasks in each half."
        )
    elif tested.verdict == "missed":
        overall = tested.comparison.overall
        found = f"Fitted on the earlier half of the log and run for the later, {gaps(overall, fitted)}."
        advice = [*effect_on_a_rota(overall), "Do not staff by this scenario alone."]
        yield " ".join(["The forecast of waits does not hold.", found, *advice])
    elif tested.verdict == "unclear":
        yield (
            "The forecast of waits is not confirmed. Fitted on the earlier half of the log and run for the later, "
            f"{gaps(tested.comparison.overall, fitted)}. That may be chance."
        )


def other_caveats(fitted: FittedWork) -> list[str]:
    """List the rest."""
    labels = fitted.draft.labels
    return [
        *_about_the_model(fitted),
        *_about_parts(fitted),
        *_about_the_log(fitted),
        *(fitted.demand.warnings if fitted.demand else ()),
        *(joining.caveats(labels) if labels else ()),
    ]


def gaps(part: Part, fitted: FittedWork) -> str:
    """Set each figure that is not close beside the real one."""
    return listed(against_real(check, fitted.draft.within) for check in part.checks if check.verdict != "met")


def effect_on_a_rota(part: Part) -> Iterator[str]:
    """Say which way a plan would be wrong, if all the missed figures point the same way."""
    sides = {check.is_hopeful for check in part.checks if check.verdict == "missed"}
    if sides == {True}:
        yield "That is too hopeful, so a rota planned by it may have too few people."
    elif sides == {False}:
        yield "That is too gloomy, so a rota planned by it may have more people than it needs."


def _about_the_model(fitted: FittedWork) -> Iterator[str]:
    draft, service = fitted.draft, fitted.draft.service
    if fitted.is_overloaded:
        yield "In the scenario work piles up without end, so its waits depend on how long it is run."
    if fitted.reproduction.overall.verdict == "missed":
        yield (
            f"The scenario misses even on the days that it was fitted to: {gaps(fitted.reproduction.overall, fitted)}. "
            "Tasks may wait for something other than a free person, or people may move between queues."
        )
    if service.is_out_of_turn:
        yield (
            f"{share(service.out_of_turn)} of the tasks were begun while an older one of their class was waiting, and "
            "the scenario takes them in order. If they wait for an appointment or a reply, more people will not "
            "shorten their waits as it says."
        )
    correction = abs(draft.mean_away - service.mean_away) / (service.mean_service + service.mean_away)
    if correction > _LARGE_CORRECTION and any(group.away for group in service.groups):
        yield (
            f"To match the log's mean wait, the time away after a task had to be set to {duration(draft.mean_away)}, "
            f"though {duration(service.mean_away)} was measured. So large a correction may not hold for another rota."
        )


def _about_parts(fitted: FittedWork) -> Iterator[str]:
    """An average that holds can hide hours and classes that do not."""
    if fitted.comparison.overall.verdict == "missed":
        return
    factor = stated(CLOSE_ENOUGH_IN_A_PART)
    if parts := missed_parts(fitted, hopeful=True):
        yield f"The scenario is too hopeful, by a factor of over {factor}, for {parts}. Leave a margin there."
    if parts := missed_parts(fitted, hopeful=False):
        yield f"The scenario is too gloomy, by a factor of over {factor}, for {parts}."


def missed_parts(fitted: FittedWork, *, hopeful: bool) -> str:
    """Name the hours and classes whose forecast misses on one side.

    A few days can mislead the backtest's scenario about one hour, so the scenario of the whole log must miss too.
    """
    tested, whole = fitted.comparison, fitted.reproduction

    def misses(part: Part, of_whole_log: Part) -> bool:
        shared = part.misses_shared_with(of_whole_log.forecast)
        return bool(shared) and shared[0].is_hopeful == hopeful

    hours = [hour for hour, part in tested.by_hour.items() if misses(part, whole.by_hour[hour])]
    classes = [name for name, part in tested.by_class.items() if misses(part, whole.by_class[name])]
    said = [f"tasks that arrive from {hours_text(hours)}"] if hours else []
    if classes:
        said.append(f"the {'class' if len(classes) == 1 else 'classes'} {listed(classes)}")
    return ", and for ".join(said)


def _about_the_log(fitted: FittedWork) -> Iterator[str]:
    log, service = fitted.draft.log, fitted.draft.service
    if not log.workers:
        yield (
            "The log names no workers, so the shifts were inferred from how many tasks were served at once. That "
            "misses people who were idle, above all in quiet hours. Compare them with your real rota."
        )
        if len(log.classes) > 1:
            yield (
                "Without the workers' names, everyone was taken to do every class. If you have separate teams, the "
                "scenario overrates what one more person would do."
            )
    elif service.unnamed > FEW_UNNAMED:
        yield f"{share(service.unnamed)} of the served tasks name no worker, so who was present is partly inferred."
    if service.overlapping > _MANY:
        yield (
            f"{share(service.overlapping)} of the tasks were still open when their worker began another. Each was "
            "taken to end there, so the service times may not be the real time of work."
        )
    if (untimed := sum(fitted.reading.untimed.values())) > _MANY * len(log):
        yield (
            f"{share(untimed / len(log))} of the tasks have missing or impossible times. If they are unlike the rest, "
            "as those still waiting are, the measured times are wrong."
        )
    if log.span < 7:
        yield f"The log covers only {counted(log.span, 'day')}. The rest of the week was taken to be like that."
    elif not (fitted.demand or service.demand.by_day or service.demand.by_week):
        yield "The log is too short to tell one weekday's demand from another's, so they are alike in the scenario."
    if fitted.demand is None and abs(change := fitted.recent_change or 0) > _LARGE_CHANGE:
        yield (
            f"Demand in the log's last four weeks was {share(abs(change))} {'above' if change > 0 else 'below'} its "
            "average. The scenario has the average, so change `per_day` if you expect that to last."
        )
