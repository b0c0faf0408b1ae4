"""What a run comes to, for any front end."""

from crowdsim.report.common.answer import Answer
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.runs import futures, shifts
from crowdsim.report.common.runs.key_figures import key_figures
from crowdsim.report.common.runs.results import results_grid
from crowdsim.report.common.table import Table
from crowdsim.report.run import steps
from crowdsim.report.run.follow_up import follow_up
from crowdsim.report.run.headline import headline
from crowdsim.studies.run import RunStudy


def run_answer(study: RunStudy) -> Answer:
    """Say which policy to use and how it stands against the targets."""
    tone = study.verdict or "plain"
    if not study.is_measured:
        return Answer(headline(study), tone)
    details: list[Grid | Table] = [results_grid(study, study.scenario.name)]
    if study.scenario.has_steps:
        details.append(steps.steps_grid(study, study.featured))
    if study.shortage and study.shortage.posts[1:] and study.verdict != "met":
        details.append(shifts.posts_grid(study.scenario, study.shortage))
    if study.futures and study.rival:
        details.append(futures.futures_grid(study))
    if study.explained:
        from crowdsim.report.run.explain_words import walk_tables  # the theory's libraries are slow to import

        details += walk_tables(study.explained, study.scenario.nouns)
    return Answer(
        headline=headline(study),
        tone=tone,
        sentences=follow_up(study),
        key_figures=key_figures(study),
        details=details,
    )
