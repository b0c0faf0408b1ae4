"""What a fit comes to, for any front end."""

from pathlib import Path

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.fit import Fitted
from crowdsim.report.common import labels_words
from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.wording import Unit, duration, interval, mean, number, share
from crowdsim.report.fit import forecast, machine, people
from crowdsim.tables import listed as quoted


def fit_answer(fitted: Fitted) -> Answer:
    """Give the estimates, say whether their forecast holds, and say how the file was read.

    A guess in the reading comes right after the verdict, since every figure rests on it.
    """
    tone, verdict = forecast.verdict(fitted)
    figures = _estimates(fitted)
    estimates = [" ".join([f"{each.name}: {each.value}", *each.note.splitlines()[1:]]) for each in figures]
    concerns, model, rules = people.concerns(fitted), machine.sentences(fitted), machine.rules_grid(fitted)
    return Answer(
        headline=forecast.headline(fitted),
        tone="unclear" if tone == "met" and fitted.export.warnings else tone,
        sentences=[verdict, *fitted.guesses, *people.main_concern(fitted)],
        key_figures=figures,
        details=[
            labels_words.reading_topic(reading(fitted)),
            Topic("Estimates", estimates),
            *([Topic("People who stand out", concerns)] if concerns else []),
            *([Topic("The machine", model)] if model else []),
            *([rules] if rules else []),
        ],
    )


def reading(fitted: Fitted) -> list[tuple[str, str]]:
    """How the files were understood, for the user to check."""
    facts, demand = labels_words.reading(fitted.export), fitted.demand
    if demand:
        rate = f"{number(24 * demand.weekly.per_hour)} tasks a day"
        facts.append(("Demand", f"{rate}, from {Path(demand.file).name} (columns {quoted(demand.columns, 4)})"))
    return facts


def _estimates(fitted: Fitted) -> list[KeyFigure]:
    accuracy, service = fitted.accuracy, fitted.pace.service if fitted.pace else None
    together = "0: people err independently; 1: all together"
    if accuracy.parameters.shared is not None:
        together = f"over everyone; {accuracy.parameters.correlation:.2f} among careful people"
    figures = [
        _figure("Prevalence", accuracy.prevalence, share, "of tasks are truly positive"),
        _figure("Sensitivity", accuracy.sensitivity, share, "of labels on positive tasks are right"),
        _figure("Specificity", accuracy.specificity, share, "of labels on negative tasks are right"),
        _figure("Correlation of errors", accuracy.correlation, "{:.2f}".format, together),
        _figure(
            "Time per label", service.elapsed if service else None, duration, "on average, from start to submission"
        ),
        _figure(
            "The machine's AUC",
            fitted.machine.auc if fitted.machine else None,
            "{:.2f}".format,
            "0.5: chance; 1: never wrong",
        ),
    ]
    return [figure for figure in figures if figure]


def _figure(name: str, value: Estimate | None, unit: Unit, meaning: str) -> KeyFigure | None:
    if value is None:
        return None
    ends = interval(value, unit)
    return KeyFigure(name, mean(value, unit), f"{meaning}\n({ends})" if ends else meaning)
