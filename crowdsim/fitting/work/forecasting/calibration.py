"""The one value that may be tuned: the time away between tasks, so that the scenario gives the log's mean wait.

A rota of whole posts is steadier than real attendance, and real people hurry when a queue builds up. Neither is in the
model, and both act much as a change in the time that a task occupies someone.
"""

import math
from dataclasses import replace

import numpy as np

from crowdsim.execution.compute import Compute
from crowdsim.fitting.work.draft import WorkDraft
from crowdsim.fitting.work.forecasting.waits import Waits, simulated_waits
from crowdsim.fitting.work.measuring.service import Service

_STEPS = 6
_CLOSE_ENOUGH = 0.02
_NOT_WORTH_TUNING = 0.05


def most_away(service: Service) -> float:
    """Beyond this, a longer time away would only hide that the model does not fit."""
    return service.mean_service + 3 * service.mean_away


def calibrate(draft: WorkDraft, real: Waits, compute: Compute) -> tuple[WorkDraft, Waits]:
    """Return the best draft of a few steps of the secant method, and its waits. Every step meets the same tasks.

    The measured value stands if it misses by no more than about the real mean's standard error.
    """
    service, target = draft.service, real.estimates(draft.within)[0]
    tried: list[tuple[float, WorkDraft]] = []
    floor = 0.001 * service.mean_service  # so that no wait at all has a logarithm
    error = ((target.high or 0) - target.mean) / 2 / (target.mean + floor)
    allowed, slope = max(error, _NOT_WORTH_TUNING), 5.0

    def handling(each: WorkDraft) -> float:
        return math.log(service.mean_service + each.mean_away)

    for _ in range(_STEPS):
        waits = simulated_waits(draft.scenario(), compute).recorded_as(real)
        gap = math.log((waits.figures(draft.within).wait_mean + floor) / (target.mean + floor))
        if all(abs(gap) < abs(earlier) for earlier, _ in tried):
            best = draft, waits
        if not abs(gap) > allowed:
            break
        if tried:
            slope = float(np.clip((gap - tried[-1][0]) / (handling(draft) - handling(tried[-1][1])), 1, 100))
        tried.append((gap, draft))
        away = float(np.clip(math.exp(handling(draft) - gap / slope) - service.mean_service, 0, most_away(service)))
        if math.isclose(away, draft.mean_away, abs_tol=floor):
            break
        draft, allowed = replace(draft, calibrated_away=away), _CLOSE_ENOUGH
    return best
