"""The test that a platform set its people, from the answers to its test questions."""

import math

import numpy as np
from numpy.typing import NDArray

from crowdsim.fitting.recorded import EntryTest, Indices


def entry_test(worker: Indices, right: NDArray[np.bool_], failed: NDArray[np.bool_]) -> EntryTest | None:
    """From a row for each answer to a test question: who gave it, whether it was right, and whether they failed.

    None if nobody failed, as the file then shows no pass mark.
    """
    answered = np.bincount(worker)
    has_failed = np.bincount(worker, failed) > 0
    has_passed = (answered > 0) & ~has_failed
    if not has_failed.any() or not has_passed.any():
        return None
    scores = np.bincount(worker, right) / np.maximum(answered, 1)
    # Most who fail do so at once, so the usual number of their answers is the length of the test.
    trials = int(np.bincount(answered[has_failed]).argmax())
    return EntryTest(
        trials=trials,
        pass_mark=math.floor(20 * scores[has_passed].min() + 1e-9) / 20,
        passed=int(has_passed.sum()),
        failed=int(has_failed.sum()),
        accuracy_of_failed=float(right[failed].mean()),
    )
