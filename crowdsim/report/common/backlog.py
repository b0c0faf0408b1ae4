"""What the opening backlog asks of the people who must work it off."""

import math
from collections.abc import Iterator

from crowdsim.estimate.workload import Workload
from crowdsim.report.common.wording import duration, listed


def on_catching_up(workload: Workload) -> Iterator[str]:
    """Name the groups that the backlog holds up longest, and say when their queue is back to its usual length."""
    found = workload.catch_up
    if found is None:
        return
    burden = f"The backlog must be worked off by {listed(found.groups)}"
    if 0.005 <= found.load < math.inf:
        burden += f", and new work already takes {found.load:.0%} of their time"
    yield f"{burden}."
    if math.isinf(found.seconds):
        yield "They never catch up, because new work leaves them too little time."
    else:
        yield f"Their queue is back to its usual length after about {duration(found.seconds)}."
