"""What a fit comes to, for any front end."""

from pathlib import Path

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.answers.fit import NamedFitted
from crowdsim.fitting.fit import Fitted, FittedJob
from crowdsim.report.common import labels_words
from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.wording import Unit, duration, interval, mean, number, share
from crowdsim.report.fit import answers, forecast, machine, people
from crowdsim.tables import a_few

_TOGETHER = "0: people err independently; 1: all together"


def fit_answer(fitted: Fitted | NamedFitted) -> Answer:
    """Give the estimates, say whether their forecast holds, and say how the file was read.

    A guess in the reading comes right after the verdict, since every figure rests on it.
    """
    table: Grid | None
    if isinstance(fitted, NamedFitted):
        figures, model, table = _named_estimates(fitted), [], answers.confusion_grid(fitted)
    else:
        figures, model, table = _estimates(fitted), machine.sentences(fitted), machine.rules_grid(fitted)
    estimates = [" ".join([f"{each.name}: {each.value}", *each.note.splitlines()[1:]]) for each in figures]
    concerns, folding = people.concerns(fitted), labels_words.hidden_by_folding(fitted.export)
    return Answer(
        headline=forecast.headline(fitted),
        tone="unclear" if fitted.verdict == "met" and fitted.export.warnings else fitted.verdict,
        sentences=[forecast.on_backtest(fitted), *fitted.guesses, *folding, *concerns[:1]],
        key_figures=figures,
        details=[
            labels_words.reading_topic(reading(fitted)),
            Topic("Estimates", estimates),
            *([Topic("People who stand out", concerns)] if concerns else []),
            *([Topic("The machine", model)] if model else []),
            *([table] if table else []),
        ],
    )


def reading(fitted: FittedJob) -> list[tuple[str, str]]:
    """How the files were understood, for the user to check."""
    facts, demand = labels_words.reading(fitted.export), fitted.demand
    if demand:
        rate = f"{number(24 * demand.weekly.per_hour)} tasks a day"
        facts.append(("Demand", f"{rate}, from {Path(demand.file).name} (columns {a_few(demand.columns, 4)})"))
    return facts


def _estimates(fitted: Fitted) -> list[KeyFigure]:
    accuracy, together = fitted.accuracy, _TOGETHER
    if accuracy.parameters.shared is not None:
        together = f"over everyone; {accuracy.parameters.correlation:.2f} among careful people"
    figures = [
        _figure("Prevalence", accuracy.prevalence, share, "of tasks are truly positive"),
        _figure("Sensitivity", accuracy.sensitivity, share, "of labels on positive tasks are right"),
        _figure("Specificity", accuracy.specificity, share, "of labels on negative tasks are right"),
        _figure("Correlation of errors", accuracy.correlation, "{:.2f}".format, together),
        _time_per_label(fitted),
        _figure(
            "The machine's AUC",
            fitted.machine.auc if fitted.machine else None,
            "{:.2f}".format,
            "0.5: chance; 1: never wrong",
        ),
    ]
    return [figure for figure in figures if figure]


def _named_estimates(fitted: NamedFitted) -> list[KeyFigure]:
    accuracy = fitted.accuracy
    figures = [
        _figure("Accuracy", accuracy.accuracy, share, "of labels are right"),
        _figure("Correlation of errors", accuracy.correlation, "{:.2f}".format, _TOGETHER),
        _figure("Lure", accuracy.lure, "{:.2f}".format, "0: wrong labels scatter; 1: on one task they all agree"),
        _time_per_label(fitted),
    ]
    return [figure for figure in figures if figure]


def _time_per_label(fitted: FittedJob) -> KeyFigure | None:
    service = fitted.pace.service if fitted.pace else None
    return _figure(
        "Time per label", service.elapsed if service else None, duration, "on average, from start to submission"
    )


def _figure(name: str, value: Estimate | None, unit: Unit, meaning: str) -> KeyFigure | None:
    if value is None:
        return None
    ends = interval(value, unit)
    return KeyFigure(name, mean(value, unit), f"{meaning}\n({ends})" if ends else meaning)
