"""The page of `crowdsim run`."""

from crowdsim.execution.versions import versions
from crowdsim.report.common import description, rendering, results
from crowdsim.report.common.names import NOUNS
from crowdsim.report.run import charts as run_charts
from crowdsim.report.run import graph as run_graph
from crowdsim.report.run import words as run_words
from crowdsim.report.run.theory import theory_section
from crowdsim.studies.explain import Explained
from crowdsim.studies.run import RunStudy
from crowdsim.studies.run_detail import run_detail


def run_page(study: RunStudy, command: str | None, explained: Explained | None) -> str:
    details = {policy: run_detail(records) for policy, records in study.first_runs.items()}
    return rendering.render(
        "run/page.html.jinja",
        title=study.scenario.name,
        versions=versions(),
        command=command,
        study=study,
        nouns=NOUNS[study.scenario.domain],
        details=details,
        networks={policy: detail.network for policy, detail in details.items() if detail.network},
        theory=theory_section(study, explained),
        words=run_words,
        results=results,
        charts=run_charts,
        graph=run_graph,
        description=description,
    )
