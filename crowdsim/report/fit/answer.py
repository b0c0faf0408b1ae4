"""What a fit comes to, for any front end."""

from crowdsim.fitting.fit import Fitted
from crowdsim.report.common import labels_words
from crowdsim.report.common.answer import Answer, KeyFigure, Topic


def fit_answer(fitted: Fitted) -> Answer:
    """Give the estimates, say whether their forecast holds, and say how the file was read."""
    tone, verdict = labels_words.backtest_verdict(fitted)
    figures, lines = [], []
    for name, value, interval, meaning in labels_words.estimates(fitted):
        figures.append(KeyFigure(name, value, f"{meaning}\n({interval})" if interval else meaning))
        lines.append(f"{name}: {value} ({interval})" if interval else f"{name}: {value}")
    return Answer(
        headline=labels_words.fit_headline(fitted),
        tone=tone,
        sentences=[verdict],
        key_figures=figures,
        details=[Topic("Estimates", lines), labels_words.reading_topic(labels_words.fit_reading(fitted))],
    )
