"""The page of `crowdsim paper`."""

from crowdsim.report.common.rendering import render
from crowdsim.report.paper import words
from crowdsim.report.paper.answer import paper_answer
from crowdsim.report.paper.charts import paper_charts
from crowdsim.studies.paper import setups
from crowdsim.studies.paper.ratios import RATIO_LABELS
from crowdsim.studies.paper.study import PaperStudy


def paper_page(study: PaperStudy, command: str | None) -> str:
    """Return the page as HTML."""
    return render(
        "paper/page.html.jinja",
        title="The paper's figures, reproduced",
        command=command,
        answer=paper_answer(study),
        warnings=words.warnings(study),
        claims=words.claims(study),
        charts=paper_charts(study),
        open_questions=list(words.open_questions(study).values()),
        errata=words.errata_table(study),
        crowd=setups.CROWD,
        usual_labels=setups.USUAL_LABELS,
        ratio_labels=RATIO_LABELS,
        exact_limit=setups.exact_error("us", setups.USUAL_LABELS),
        smallest_error=setups.SMALLEST_ERROR,
        seed=study.seed,
        is_quick=study.quick,
    )
