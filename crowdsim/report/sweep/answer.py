"""What a sweep comes to, for any front end."""

from crowdsim.report.common.advice.trade_off import trade_off_grid
from crowdsim.report.common.answer import Answer
from crowdsim.report.common.grid import Grid
from crowdsim.report.sweep import words
from crowdsim.report.sweep.headline import follow_up, headline
from crowdsim.studies.sweep_results import SweepStudy


def sweep_answer(study: SweepStudy) -> Answer:
    """Name the cheapest point that meets the targets and keeps the guards, or say where the rota holds."""
    return Answer(
        headline=headline(study),
        tone=study.verdict or "plain",
        sentences=follow_up(study),
        details=[*given_up(study), words.short_table(study)],
    )


def given_up(study: SweepStudy) -> list[Grid]:
    """Return what the recommended point gives up, if there is one."""
    found = study.advice.trade_off
    return [trade_off_grid(study.scenario, found, "recommended point")] if found else []
