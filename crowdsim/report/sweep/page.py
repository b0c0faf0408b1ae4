"""The page of `crowdsim sweep`."""

from crowdsim.execution.versions import versions
from crowdsim.report.common import description, rendering
from crowdsim.report.common.settings import setting_title
from crowdsim.report.sweep import words as sweep_words
from crowdsim.report.sweep.charts import Section, cost_against_error
from crowdsim.studies.sweep import SweepStudy


def sweep_page(study: SweepStudy, command: str | None) -> str:
    return rendering.render(
        "sweep/page.html.jinja",
        title=study.scenario.name,
        versions=versions(),
        command=command,
        study=study,
        words=sweep_words,
        names=[setting_title(study.scenario, key) for key in study.variations],
        section=Section(study),
        trade_off=cost_against_error(study),
        description=description,
    )
