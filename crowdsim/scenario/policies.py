"""The built-in policies, and the properties by which the rest of the code tells them apart."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Traits:
    is_uniform: bool = False  # every task gets its quota of labels and no more
    oldest_first: bool = False  # even among tasks that have had their quota
    by_gain: bool = False  # beyond the quota, a task's place depends on who asks
    is_own: bool = False  # a user's subclass of Policy gives the order


BUILT_IN = {
    "uni": Traits(is_uniform=True),
    "us": Traits(),
    "ig": Traits(by_gain=True),
    "oldest": Traits(oldest_first=True),
}


def traits_of(policy: str) -> Traits:
    """A name that is not built in stands for a user's own policy."""
    return BUILT_IN.get(policy) or Traits(is_own=True)


def is_uniform(policy: str) -> bool:
    return traits_of(policy).is_uniform
