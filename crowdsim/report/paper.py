"""The page of `crowdsim paper`."""

from collections.abc import Mapping

from crowdsim.report import page, paper_words
from crowdsim.report.paper_charts import paper_charts
from crowdsim.studies import paper_setups
from crowdsim.studies.paper import PaperStudy
from crowdsim.studies.paper_ratios import RATIO_LABELS


def paper_page(study: PaperStudy, versions: Mapping[str, str], command: str | None) -> str:
    return page.render(
        "paper.html.jinja",
        title="The paper's figures, reproduced",
        versions=versions,
        command=command,
        study=study,
        words=paper_words,
        setups=paper_setups,
        ratio_labels=RATIO_LABELS,
        charts=paper_charts(study),
    )
