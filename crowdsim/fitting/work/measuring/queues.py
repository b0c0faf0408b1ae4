"""What a work log shows of its queue at any moment."""

import numpy as np

from crowdsim.fitting.work.log import Flags, Floats, WorkLog


class Queue:
    """The waiting of some of a log's tasks. Each question takes an array of moments."""

    def __init__(self, log: WorkLog, tasks: Flags) -> None:
        waited = tasks & (log.wait > 0)
        # The ends are padded with tasks that came infinitely early and late, so that every search finds one.
        self._arrived = np.concatenate(([-np.inf], log.arrived[waited], [np.inf]))
        self._cleared = np.maximum.accumulate(np.concatenate(([-np.inf], log.left_queue[waited], [np.inf])))

    def oldest(self, moments: Floats) -> Floats:
        """When the oldest task that is still waiting arrived. It is infinity where none is."""
        arrived = self._arrived[np.searchsorted(self._cleared, moments, side="right")]
        return np.where(arrived < moments, arrived, np.inf)

    def last_wait(self, moments: Floats) -> Floats:
        """The latest time, up to each moment, at which any task was waiting."""
        return np.minimum(self._cleared[np.searchsorted(self._arrived, moments) - 1], moments)

    def next_wait(self, moments: Floats) -> Floats:
        """The earliest time, from each moment on, at which any task is waiting."""
        return np.maximum(self._arrived[np.searchsorted(self._cleared, moments, side="right")], moments)
