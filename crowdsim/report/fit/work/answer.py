"""What the fit of a work log comes to, for any front end."""

from pathlib import Path

from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.backtest import WaitsBacktest
from crowdsim.fitting.work.forecasting.checks import CLOSE_ENOUGH
from crowdsim.fitting.work.log import date_text
from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.labels_words import reading_topic
from crowdsim.report.common.wording import capital, counted, listed, stated
from crowdsim.report.fit import answer as label_answer, forecast as label_forecast
from crowdsim.report.fit.work import caveats, tables
from crowdsim.report.fit.work.figures import figure_name, unit_of
from crowdsim.tables.arrivals.missing_dates import date_ranges


def work_answer(fitted: FittedWork) -> Answer:
    """Say whether the waits hold, how simpler forecasts did, and what was guessed or set aside in the reading."""
    labels, verdict = fitted.draft.labels, fitted.verdict
    doubted = guesses(fitted) or caveats.other_caveats(fitted)
    return Answer(
        headline=_headline(fitted),
        tone="unclear" if verdict == "met" and doubted else verdict,
        sentences=[
            *(_on_the_backtest(fitted, fitted.backtest) if fitted.backtest else caveats.about_the_backtest(fitted)),
            *([label_forecast.headline(labels)] if labels else []),
            *_set_aside(fitted),
            *guesses(fitted),
        ],
        key_figures=_key_figures(fitted),
        details=[
            tables.overall(fitted),
            tables.shifts(fitted),
            reading_topic(reading(fitted)),
            *([Topic("The label file", [f"{a}: {b}" for a, b in label_answer.reading(labels)])] if labels else []),
        ],
    )


def guesses(fitted: FittedWork) -> list[str]:
    """List what was guessed in reading the work log and the label file."""
    labels = fitted.draft.labels
    return [*fitted.reading.guesses, *(labels.guesses if labels else ())]


def size(fitted: FittedWork) -> str:
    """Say how much work the log records."""
    log = fitted.draft.log
    people = f" by {counted(len(log.workers), 'person', 'people')}" if log.workers else ""
    return (
        f"{counted(len(log), 'task')} on {counted(log.days_with_tasks, 'day')} from {date_text(log.dates[0])} to "
        f"{date_text(log.dates[-1])}, of which {log.served.sum():,} were served{people}."
    )


def reading(fitted: FittedWork) -> list[tuple[str, str]]:
    """List how the log was understood, for the user to check."""
    read, missing = fitted.reading, fitted.draft.log.missing_dates
    facts = {
        "File": Path(read.file).name,
        "Columns": "; ".join(f'{role}: "{name}"' for role, name in read.columns.items()),
        "Outcomes": "; ".join(f'"{value}": {meaning}' for value, meaning in read.outcomes.items()),
        "Used": size(fitted),
        "Left out": _reasons(read.left_out) or "no rows",
        "Counted as demand, without their times": _reasons(read.untimed),
        "Taken to be missing from the log": date_ranges(missing) if len(missing) else "",
        "Demand": f"from {Path(fitted.demand.file).name}, in place of the log's own" if fitted.demand else "",
    }
    return [(name, text) for name, text in facts.items() if text]


def _reasons(rows: dict[str, int]) -> str:
    return "; ".join(f"{reason}: {counted(count, 'row')}" for reason, count in rows.items())


def _set_aside(fitted: FittedWork) -> list[str]:
    left_out, untimed = (sum(rows.values()) for rows in (fitted.reading.left_out, fitted.reading.untimed))
    said = [f"{left_out:,} left out"] if left_out else []
    said += [f"{untimed:,} with missing or impossible times"] if untimed else []
    return (
        [f"Among the {fitted.reading.rows:,} rows, the reading found {listed(said)}. The reasons are below."]
        if said
        else []
    )


def _headline(fitted: FittedWork) -> str:
    if fitted.verdict == "missed":
        return "The forecast of waits does not hold. Do not staff by this scenario alone."
    if fitted.is_overloaded:
        return "In this scenario the people cannot keep up with the demand, so its waits grow without end."
    if fitted.backtest is None:
        return "The scenario is fitted, but the log is too short to test its forecast of waits."
    if fitted.backtest.verdict == "unclear":
        return "The forecast of waits is not confirmed, though chance could explain the gap."
    if fitted.draft.service.is_out_of_turn:
        return "The forecast of waits holds for today's rota, but may not for another."
    if caveats.missed_parts(fitted, hopeful=True) or caveats.missed_parts(fitted, hopeful=False):
        return "The forecast of waits holds overall, but not for every hour and kind of task."
    return "The forecast of waits holds."


def _on_the_backtest(fitted: FittedWork, tested: WaitsBacktest) -> list[str]:
    overall = tested.comparison.overall
    outcome = f"every figure is within {stated(CLOSE_ENOUGH)} times the real one, or too near it to matter"
    if tested.verdict != "met":
        outcome = caveats.gaps(overall, fitted)
    said = [f"Fitted on the days before {date_text(tested.split)} and run for the rest, {outcome}."]
    said += caveats.effect_on_a_rota(overall)
    rivals = [name for name, figures in zip(tables.RIVALS, tested.rivals, strict=True) if overall.is_close(figures)]
    named = listed(name if name.startswith("Erlang") else f'"{name.lower()}"' for name in rivals)
    if tested.verdict == "met" and rivals:
        said.append(
            f"So is every figure of {named}: this shows that the fit is sound, not that it beats a simpler forecast."
        )
    elif rivals:
        said.append(f"A simpler forecast does better: {named} came close on every figure.")
    else:
        said.append('Neither Erlang A nor "the same as before" comes close on every figure.')
    if tested.verdict != "met" and overall.is_close(tested.hindsight):
        # A gap within chance shows no change, and nor does one that the earlier days' own figures do not share.
        has_changed = tested.verdict == "missed" and not overall.is_close(tested.rivals.same_as_before)
        why = ": those had changed" if has_changed else ""
        said.append(f"Given the later days' real demand and shifts, the scenario does come close{why}.")
    return [" ".join(said)]


def _key_figures(fitted: FittedWork) -> list[KeyFigure]:
    return [
        KeyFigure(
            capital(figure_name(check.measure, fitted.draft.within)),
            unit_of(check.measure)(check.forecast),
            f"{'forecast' if fitted.backtest else 'in the scenario'}; really {unit_of(check.measure)(check.real.mean)}",
            check.verdict if fitted.backtest else None,
        )
        for check in tables.shown(fitted, fitted.comparison.overall)
    ]
