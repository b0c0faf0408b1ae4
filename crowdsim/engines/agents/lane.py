"""Available tasks in order of rank, and the search for one that a given predictor may take."""

from collections.abc import Callable, Iterator
from typing import Any

from sortedcontainers import SortedList

from crowdsim.engines.agents.task import Task

Place = tuple[int, Any, int, Task]  # the two parts of its rank, and its number
Bound = tuple[int, ...]
MANY_SKIPS = 32


class Lane:
    def __init__(self, may_take: Callable[[int, Task], bool]) -> None:
        self.may_take = may_take
        self.places = SortedList()
        self.first: Place | None = None
        # Skipping a fast worker's own tasks one by one is quadratic. Whoever skips many gets a list without them,
        # which catches up from the journal when they next ask.
        self.private: dict[int, tuple[SortedList, int]] = {}
        self.journal: list[Place] = []

    def add(self, place: Place) -> None:
        self.places.add(place)
        if self.first is None or place < self.first:
            self.first = place
        if self.private:
            self.journal.append(place)

    def remove(self, place: Place) -> None:
        if place is self.first:
            self.places.pop(0)  # the usual case needs no search
            self.first = self.places[0] if self.places else None
        else:
            self.places.remove(place)

    def seek(self, bound: Bound, backwards: bool = False, predictor: int | None = None) -> Place | None:
        """The first place from the bound on, or the last before it, that the predictor may take."""
        if predictor in self.private:
            return self._seek_privately(bound, backwards, predictor)
        for skips, place in enumerate(_from(self.places, bound, backwards)):
            if predictor is None or self.may_take(predictor, place[3]):
                return place
            if skips == MANY_SKIPS:
                own = SortedList(place for place in self.places if self.may_take(predictor, place[3]))
                self.private[predictor] = own, len(self.journal)
                return self._seek_privately(bound, backwards, predictor)
        return None

    def _seek_privately(self, bound: Bound, backwards: bool, predictor: int) -> Place | None:
        own, read = self.private[predictor]
        for place in self.journal[read:]:
            if place[3].place is place and self.may_take(predictor, place[3]):
                own.add(place)
        self.private[predictor] = own, len(self.journal)
        while (found := next(_from(own, bound, backwards), None)) and found[3].place is not found:
            own.remove(found)  # its task has moved on
        return found


def _from(places: SortedList, bound: Bound, backwards: bool) -> Iterator[Place]:
    return places.irange(maximum=bound, reverse=True) if backwards else places.irange(minimum=bound)
