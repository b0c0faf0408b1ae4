"""`bounds`: the theory for a scenario's people and labels per task, without simulating."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from crowdsim.api.result import Result
from crowdsim.report.common.theory import words as theory_words
from crowdsim.scenario.loading import Source, load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.bounds import TheoryStudy, theory_study

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer


class BoundsResult(Result):
    def __init__(self, study: TheoryStudy) -> None:
        self._study = study
        self.caveats = study.scenario.caveats or ()

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """A row for each exact error, bound and constant: its value, or the reason that it has none."""
        import pandas as pd

        keys = self._keys()
        rows = [
            {"key": key, "kind": kind, "value": value, "reason": keys["reasons"].get(key, "")}
            for kind in ("exact", "bounds", "constants")
            for key, value in keys[kind].items()
        ]
        return pd.DataFrame(rows).set_index("key").astype({"value": float})

    @property
    def warnings(self) -> list[str]:
        return theory_words.warnings(self._study)

    def _keys(self) -> dict[str, Any]:
        return self._study.summary()

    def _answer(self) -> "Answer":
        from crowdsim.report.bounds.answer import bounds_answer

        return bounds_answer(self._study)

    def _page(self) -> str:
        from crowdsim.report.bounds.page import bounds_page

        return bounds_page(self._study, self.command)


def bounds(scenario: Scenario | Source) -> BoundsResult:
    """The exact errors, the bounds and the labels needed in the scenario's idealised twin. Not a forecast."""
    return BoundsResult(theory_study(load(scenario)))
