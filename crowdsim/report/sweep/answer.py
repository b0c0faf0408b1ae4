"""What a sweep comes to, for any front end."""

from crowdsim.report.common.answer import Answer
from crowdsim.report.sweep import words
from crowdsim.studies.sweep import SweepStudy


def sweep_answer(study: SweepStudy) -> Answer:
    """Name the cheapest point that meets the targets, or the nearest."""
    return Answer(
        headline=words.headline(study),
        tone=study.verdict or "plain",
        sentences=[words.tally(study)],
        details=[words.short_table(study)],
    )
