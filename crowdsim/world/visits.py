"""When the people of one team come to work: staff, shifts and walk-ins."""

import numpy as np

from crowdsim.scenario.model import Arrivals, Group, Shift
from crowdsim.scenario.values.distributions import Fixed
from crowdsim.scenario.values.units import DAY, LONGEST
from crowdsim.world.arrivals import DAY_MS, poisson_arrivals
from crowdsim.world.streams import Sampler, Stream, pick

VISIT = np.dtype(
    [
        ("start", "i8"),
        ("shift_start", "i8"),  # by the rota, so perhaps before time zero; 0 for others
        ("person", "i4"),
        ("capacity", "i4"),
        ("number", "i8"),  # among its team's walk-ins; the source of its draws of patience
    ],
    align=True,
)
UNLIMITED = 2**31 - 1
NEW_PERSON = -1
BLOCK_DAYS = 28


class Capacities:
    def __init__(self, group: Group, stream: Stream) -> None:
        self.sampler = Sampler(group.capacity or Fixed(UNLIMITED), stream / "capacity")

    def draw(self, count: int) -> np.ndarray | int:
        if isinstance(self.sampler.law, Fixed):
            return int(self._rounded(np.array(self.sampler.law.value)))
        return self._rounded(self.sampler.draw(count))

    @staticmethod
    def _rounded(capacity: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(np.floor(capacity + 0.5), 1), UNLIMITED)


class Staff:
    """One endless visit each."""

    def __init__(self, group: Group, first_person: int, stream: Stream) -> None:
        count = group.staff or 0
        self.visits = np.zeros(count, VISIT)
        self.visits["person"] = first_person + np.arange(count)
        self.visits["capacity"] = Capacities(group, stream).draw(count)

    def between(self, since: int, until: int) -> np.ndarray:
        return self.visits if since == 0 else self.visits[:0]


class WalkIns:
    def __init__(self, group: Group, arrivals: Arrivals, starts: int, first_person: int, stream: Stream) -> None:
        self.pool, self.first_person = group.pool, first_person
        self.arrivals = poisson_arrivals(arrivals, starts, stream / "arrivals", stream / "days")
        self.capacities = Capacities(group, stream)
        self.who = stream / "who"
        self.count = 0

    def between(self, since: int, until: int) -> np.ndarray:
        """Each call must begin where the last one ended."""
        times = self.arrivals.until(until)
        visits = np.zeros(len(times), VISIT)
        visits["start"] = times
        visits["person"] = (
            self.first_person + pick(self.who.generator, self.pool, len(times)) if self.pool else NEW_PERSON
        )
        visits["capacity"] = self.capacities.draw(len(times))
        visits["number"] = np.arange(self.count, self.count + len(times))
        self.count += len(times)
        return visits


class Rota:
    """The shifts that are attended. They are drawn post by post, so that one more post changes no other."""

    def __init__(self, group: Group, shift: Shift, starts: int, first_person: int, stream: Stream) -> None:
        self.group, self.shift, self.starts, self.first_person, self.stream = group, shift, starts, first_person, stream
        self.blocks: dict[int, np.ndarray] = {}

    def between(self, since: int, until: int) -> np.ndarray:
        visits = self.rostered(since - DAY_MS, until)
        return visits.compress((since <= visits["start"]) & (visits["start"] < until))

    def rostered(self, since: int, until: int) -> np.ndarray:
        """The attended shifts that begin in this span by the rota, however late their people come."""
        first, last = (max(0, (time - self._first_start) // (BLOCK_DAYS * DAY_MS)) for time in (since, until))
        for block in range(first, last + 1):
            if block not in self.blocks:
                self.blocks[block] = self._draw(block)
        visits = join([self.blocks[block] for block in range(first, last + 1)])
        return visits.compress((since <= visits["shift_start"]) & (visits["shift_start"] < until))

    @property
    def _first_start(self) -> int:
        """Day 0 is the day before time zero's, whose shift may still be under way."""
        return (self.shift.start - DAY - self.starts % DAY) * 1000

    def _draw(self, block: int) -> np.ndarray:
        shift, stream, shape = self.shift, self.stream / block, (self.shift.staff, BLOCK_DAYS)
        size = shift.staff * BLOCK_DAYS
        day = block * BLOCK_DAYS + np.arange(BLOCK_DAYS)
        begins = self._first_start + day * DAY_MS
        late = np.minimum(Sampler(self.group.lateness, stream / "lateness").draw(size), LONGEST).reshape(shape)
        visits = np.zeros(size, VISIT)
        visits["capacity"] = Capacities(self.group, stream).draw(size)
        visits = visits.reshape(shape)
        visits["shift_start"] = begins
        visits["start"] = np.maximum(begins + np.floor(late * 1000 + 0.5), 0)
        visits["person"] = self.first_person + np.arange(shift.staff)[:, None]
        worked = np.array([weekday in shift.days for weekday in range(7)])[(self.starts // DAY + day - 1) % 7]
        attended = worked & (visits["start"] < begins + shift.length * 1000)
        if self.group.absence:
            attended &= (stream / "absence").generator.random(shape) >= self.group.absence
        return visits.compress(attended.ravel())


def join(tables: list[np.ndarray]) -> np.ndarray:
    """Concatenate tables of one type, as plain bytes: NumPy would copy them field by field, ten times slower."""
    filled = [table for table in tables if len(table)] or tables[:1]
    if len(filled) == 1:
        return filled[0]
    return np.concatenate([table.view(np.uint8) for table in filled]).view(tables[0].dtype)
