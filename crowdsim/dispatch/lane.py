"""Waiting tasks in order of rank, and the search for one that a given person may take."""

from collections.abc import Callable, Iterator

from sortedcontainers import SortedList

from crowdsim.dispatch.state import NONE

Place = tuple[int, int, int]  # the two parts of a task's rank, and its number
Bound = tuple[int, ...]
MANY_SKIPS = 32


class Lane:
    def __init__(self, may_take: Callable[[int, int], bool]) -> None:
        self.may_take = may_take
        self.places = SortedList()
        self.place_of: dict[int, Place] = {}
        self.first: Place | None = None
        # Skipping a fast worker's own tasks one by one is quadratic. Whoever skips many gets a list without them,
        # which catches up from the journal when they next ask.
        self.private: dict[int, tuple[SortedList, int]] = {}
        self.journal: list[Place] = []

    def add(self, major: int, minor: int, task: int) -> None:
        place = self.place_of[task] = major, minor, task
        self.places.add(place)
        if self.first is None or place < self.first:
            self.first = place
        if self.private:
            self.journal.append(place)

    def remove(self, task: int) -> None:
        place = self.place_of.pop(task)
        if place is self.first:
            self.places.pop(0)  # the usual case needs no search
            self.first = self.places[0] if self.place_of else None
        else:
            self.places.remove(place)

    def seek(self, bound: Bound, predictor: int, backwards: bool = False) -> Place | None:
        """Return the first place from the bound on, or the last before it, that the predictor (or NONE) may take."""
        if predictor in self.private:
            return self._seek_privately(bound, predictor, backwards)
        for skips, place in enumerate(_from(self.places, bound, backwards)):
            if predictor == NONE or self.may_take(predictor, place[-1]):
                return place
            if skips == MANY_SKIPS:
                own = SortedList(place for place in self.places if self.may_take(predictor, place[-1]))
                self.private[predictor] = own, len(self.journal)
                return self._seek_privately(bound, predictor, backwards)
        return None

    def _seek_privately(self, bound: Bound, predictor: int, backwards: bool) -> Place | None:
        own, read = self.private[predictor]
        for place in self.journal[read:]:
            if self._is_current(place) and self.may_take(predictor, place[-1]):
                own.add(place)
        self.private[predictor] = own, len(self.journal)
        while (found := next(_from(own, bound, backwards), None)) and not self._is_current(found):
            own.remove(found)
        return found

    def _is_current(self, place: Place) -> bool:
        return self.place_of.get(place[-1]) is place


def _from(places: SortedList, bound: Bound, backwards: bool) -> Iterator[Place]:
    if backwards:
        return places.irange(maximum=bound, reverse=True)
    return places.irange(minimum=bound)
