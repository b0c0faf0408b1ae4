"""The page of `crowdsim sweep`."""

from crowdsim.report import description, page, sweep_words
from crowdsim.report.settings import setting_title
from crowdsim.report.sweep_charts import Section, cost_against_error
from crowdsim.studies.sweep import SweepStudy
from crowdsim.studies.versions import versions


def sweep_page(study: SweepStudy, command: str | None) -> str:
    return page.render(
        "sweep.html.jinja",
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
