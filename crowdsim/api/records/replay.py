"""`replay`: the policies, run on real labels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from crowdsim.api.inputs import PolicyLike, compute_for, distinct_policies, refusing_unknown
from crowdsim.api.records.label_files import Reading, data_keys, hints_from
from crowdsim.api.result import Result
from crowdsim.api.saving.formats import plain_data
from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.fitting.reading import read_export
from crowdsim.fitting.replaying.study import Replayed, replay_export
from crowdsim.report.common.answer import Answer
from crowdsim.scenario import limits
from crowdsim.scenario.model import POLICIES
from crowdsim.tables import NO_COLUMN


class ReplayResult(Result):
    def __init__(self, replayed: Replayed) -> None:
        self._replayed = replayed

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each policy and number of labels per task: the error, and the ends of its 95% interval."""
        rows = [
            {"policy": policy, "labels_per_task": point.labels_per_task} | plain_data(point.error)
            for policy, curve in self._replayed.curves.items()
            for point in curve
        ]
        return pd.DataFrame(rows).set_index(["policy", "labels_per_task"]).astype(float)

    @property
    def warnings(self) -> list[str]:
        return self._replayed.warnings

    def _keys(self) -> dict[str, Any]:
        replayed = self._replayed
        return {
            "data": data_keys(replayed.export),
            "scored_against": "truth" if replayed.against_truth else "vote",
            "curves": replayed.curves,
            "savings": replayed.savings,
            "learning": replayed.learning,
        }

    def _answer(self) -> Answer:
        from crowdsim.report.replay.answer import replay_answer

        return replay_answer(self._replayed)

    def _page(self) -> str:
        from crowdsim.report.replay.page import replay_page

        return replay_page(self._replayed, self.command)


@refusing_unknown
def replay(
    labels: str | Path | pd.DataFrame,
    policies: PolicyLike | Sequence[PolicyLike] | None = None,
    *,
    replications: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    **reading: Unpack[Reading],
) -> ReplayResult:
    """Run the policies (uni, us and ig, or your own) on a label file, over shuffled arrivals (10 of them)."""
    given = (policies if isinstance(policies, list | tuple) else [policies]) if policies else ["uni", "us", "ig"]
    parts = [
        part for one in given for part in (one.replace(" ", "").lower().split(",") if isinstance(one, str) else [one])
    ]
    chosen = distinct_policies([part for place, part in enumerate(parts) if part not in parts[:place]])
    for policy in chosen:
        if isinstance(policy, str) and policy not in POLICIES:
            raise InputError(Problem(f"{shown(policy)} is not a policy.", suggest(policy, POLICIES), key="policy"))
    replications = 10 if replications is None else replications
    if not isinstance(replications, int) or not 1 <= replications <= limits.REPLICATIONS:
        cause, remedy = f"There cannot be {shown(replications)}.", f"Ask for 1 to {limits.REPLICATIONS:,}."
        raise InputError(Problem(cause, remedy, key="replications"))
    if seed is not None and (not isinstance(seed, int) or seed < 0):
        raise InputError(Problem(f"{shown(seed)} is not a seed.", "Give a whole number, 0 or more.", key="seed"))
    compute = compute_for({"jobs": jobs})
    return ReplayResult(
        replay_export(
            read_export(labels, replace(hints_from(reading), score=NO_COLUMN)), chosen, replications, seed or 0, compute
        )
    )
