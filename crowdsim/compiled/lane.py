"""Available tasks in order of rank, as a treap (Seidel and Aragon 1996) whose nodes are the tasks' numbers.

Each node knows the marks that all tasks below it bear, so a search passes a predictor's own tasks a branch at a time.
"""

import numpy as np

from crowdsim.compiled.jit import inlined, jitted
from crowdsim.compiled.state import NONE, Table

BACK, ON = 0, 1  # the two children of a node, and the two ways along the lane


@jitted
def insert(places: Table, lanes: np.ndarray, band: int, task: int) -> None:
    place, parent, node, way = places[task], NONE, lanes[band], BACK
    while node != NONE:
        parent, way = node, _precedes(places, node, place.major, place.minor, task)
        node = places[node].child[way]
    place.child[BACK], place.child[ON], place.all_marks = NONE, NONE, place.marks
    _hang(places, lanes, band, task, parent, way)
    share_marks(places, parent)
    while place.parent != NONE and places[place.parent].priority < place.priority:
        _raise(places, lanes, band, task)


@jitted
def remove(places: Table, lanes: np.ndarray, band: int, task: int) -> None:
    place = places[task]
    while place.child[BACK] != NONE and place.child[ON] != NONE:
        higher = ON if places[place.child[ON]].priority > places[place.child[BACK]].priority else BACK
        _raise(places, lanes, band, place.child[higher])
    _hang(places, lanes, band, max(place.child[BACK], place.child[ON]), place.parent, _side(places, task))
    share_marks(places, place.parent)


@inlined
def first(places: Table, root: int, mark: int) -> int:
    """The first task from this root down that does not bear the mark, or NONE."""
    return NONE if places[root].all_marks & mark else _outermost(places, root, BACK, mark)


@jitted
def around(places: Table, root: int, major: int, minor: int) -> tuple[int, int]:
    """The last task before this rank, and the first from it on."""
    below, above, node = NONE, NONE, root
    while node != NONE:
        way = _precedes(places, node, major, minor, NONE)
        below, above = (node, above) if way == ON else (below, node)
        node = places[node].child[way]
    return below, above


@jitted
def beyond(places: Table, task: int, way: int, mark: int) -> int:
    """The next task that way which does not bear the mark, or NONE."""
    while places[places[task].child[way]].all_marks & mark:
        while places[task].parent != NONE and _side(places, task) == way:
            task = places[task].parent
        task = places[task].parent
        if task == NONE or not places[task].marks & mark:
            return task
    return _outermost(places, places[task].child[way], 1 - way, mark)


@inlined
def share_marks(places: Table, node: int) -> None:
    """Pass a change of marks up from this node, as far as it matters."""
    while node != NONE and _gather_marks(places, node):
        node = places[node].parent


@inlined
def _outermost(places: Table, node: int, way: int, mark: int) -> int:
    """Some task from this node down must be without the mark."""
    while True:
        if not places[places[node].child[way]].all_marks & mark:
            node = places[node].child[way]
        elif places[node].marks & mark:
            node = places[node].child[1 - way]
        else:
            return node


@inlined
def _precedes(places: Table, node: int, major: int, minor: int, task: int) -> int:
    """Without branches, which a processor could not predict here."""
    place = places[node]
    in_minor = (place.minor < minor) | ((place.minor == minor) & (node < task))
    return int((place.major < major) | ((place.major == major) & in_minor))


@inlined
def _side(places: Table, node: int) -> int:
    return ON if places[places[node].parent].child[ON] == node else BACK


@inlined
def _hang(places: Table, lanes: np.ndarray, band: int, node: int, parent: int, side: int) -> None:
    places[node].parent = parent
    if parent == NONE:
        lanes[band] = node
    else:
        places[parent].child[side] = node


@inlined
def _raise(places: Table, lanes: np.ndarray, band: int, node: int) -> None:
    """Rotate a node above its parent."""
    parent, side = places[node].parent, _side(places, node)
    _hang(places, lanes, band, node, places[parent].parent, _side(places, parent))
    _hang(places, lanes, band, places[node].child[1 - side], parent, side)
    _hang(places, lanes, band, parent, node, 1 - side)
    places[node].all_marks = places[parent].all_marks
    _gather_marks(places, parent)


@inlined
def _gather_marks(places: Table, node: int) -> bool:
    """Returns whether they changed."""
    place, before = places[node], places[node].all_marks
    place.all_marks = place.marks & places[place.child[BACK]].all_marks & places[place.child[ON]].all_marks
    return place.all_marks != before
