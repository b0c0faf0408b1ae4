"""What the dispatcher is told of a newcomer. Their true rates stay with the world. Both engines run this."""

from typing import Any

from crowdsim.dispatch import learning
from crowdsim.dispatch.state import NONE, Job


def introduce(job: Job, seat: int, profile: int, person: Any) -> None:
    """`person` is a row of PERSON."""
    confusion = person.confusion if person.knows_confusion else NONE
    learning.believe(job, seat, profile, person.believed_sensitivity, person.believed_specificity, confusion)
