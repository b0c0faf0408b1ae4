"""The page of `crowdsim paper`."""

from crowdsim.report.common import rendering
from crowdsim.report.paper import words as paper_words
from crowdsim.report.paper.charts import paper_charts
from crowdsim.studies.paper import setups as paper_setups
from crowdsim.studies.paper.ratios import RATIO_LABELS
from crowdsim.studies.paper.study import PaperStudy


def paper_page(study: PaperStudy, command: str | None) -> str:
    return rendering.render(
        "paper/page.html.jinja",
        title="The paper's figures, reproduced",
        command=command,
        study=study,
        words=paper_words,
        setups=paper_setups,
        ratio_labels=RATIO_LABELS,
        charts=paper_charts(study),
    )
