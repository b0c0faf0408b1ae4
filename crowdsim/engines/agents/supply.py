"""Who is left to label a task."""

from crowdsim.engines.agents.task import Task
from crowdsim.engines.parameters import Parameters


class Supply:
    def __init__(self, terms: Parameters) -> None:
        self.left = list(terms.supply)  # for each band
        self.bands: dict[int, range] = {}  # of each recurring predictor who has come and can still work
        self.most_labels = 0  # on any one task

    def retire(self, predictor: int) -> bool:
        """Count out someone who will never work again. Returns whether that may have exhausted a task."""
        bands = self.bands.pop(predictor)
        for band in bands:
            self.left[band] -= 1
        return any(self.left[band] <= self.most_labels for band in bands)

    def is_exhausted(self, task: Task) -> bool:
        left = self.left[task.band]
        if task.under_way or left > task.started:
            return False
        return left == sum(task.band in self.bands.get(predictor, ()) for predictor in task.labellers)
