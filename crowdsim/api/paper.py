"""`paper`: the figures of Manino et al. (2019), and the study that they leave open."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from crowdsim.api.inputs import ComputeOptions, compute_for, refusing_unknown
from crowdsim.api.result import Result
from crowdsim.api.saving.formats import plain_data
from crowdsim.report.paper import words
from crowdsim.studies.paper.study import PaperStudy, paper_study

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class PaperResult(Result):
    def __init__(self, study: PaperStudy) -> None:
        self._study = study

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each simulated point: its error, the ends of its 95% interval, and the theory's exact error."""
        import pandas as pd

        rows = [
            {"figure": figure, "series": point.series, "x": point.x} | plain_data(point.error) | {"exact": point.exact}
            for figure, points in self._study.figures.items()
            for point in points
        ]
        return pd.DataFrame(rows).set_index(["figure", "series", "x"])

    @property
    def warnings(self) -> list[str]:
        return words.warnings(self._study)

    def _keys(self) -> dict[str, Any]:
        return self._study.summary()

    def _answer(self) -> "Answer":
        from crowdsim.report.paper.answer import paper_answer

        return paper_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.paper.page import paper_page

        return paper_page(self._study, self.command)


@refusing_unknown
def paper(*, quick: bool = False, seed: int = 0, **how: Unpack[ComputeOptions]) -> PaperResult:
    """Reproduce Figures 1 to 6, and measure what collisions, teamwork and streams cost. `quick` uses fewer runs."""
    return PaperResult(paper_study(quick, seed, compute_for(how)))
