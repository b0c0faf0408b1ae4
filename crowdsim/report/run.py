"""The page of `crowdsim run`."""

from crowdsim.report import description, page, results, run_charts, run_graph, run_words
from crowdsim.report.names import NOUNS
from crowdsim.report.run_theory import theory_section
from crowdsim.studies.explain import Explained
from crowdsim.studies.portrait import portray
from crowdsim.studies.run import RunStudy
from crowdsim.studies.versions import versions


def run_page(study: RunStudy, command: str | None, explained: Explained | None) -> str:
    portraits = {policy: portray(records) for policy, records in study.first_runs.items()}
    return page.render(
        "run.html.jinja",
        title=study.scenario.name,
        versions=versions(),
        command=command,
        study=study,
        nouns=NOUNS[study.scenario.domain],
        portraits=portraits,
        networks={policy: portrait.network for policy, portrait in portraits.items() if portrait.network},
        theory=theory_section(study, explained),
        words=run_words,
        results=results,
        charts=run_charts,
        graph=run_graph,
        description=description,
    )
