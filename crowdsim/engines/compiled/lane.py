"""Available tasks in order of rank, side by side in short blocks. A place is known by its row, until the lane changes.

A tree with a node for each task would outgrow the processor's cache, and wait for memory at every step. For the
same reason a new place goes at the end of its block, which is sorted only when it is read.
"""

from crowdsim.engines.compiled import treap
from crowdsim.engines.compiled.jit import inlined, jitted
from crowdsim.engines.compiled.state import ANYONE, BLOCK_SIZE, NONE, Lanes, Table
from crowdsim.engines.compiled.treap import BACK, ON, precedes
from crowdsim.world.draws import mix


@jitted
def add(lanes: Lanes, band: int, major: int, minor: int, task: int, marks: int) -> None:
    blocks, places = lanes.blocks, lanes.places
    block = treap.floor(blocks, lanes.roots[band], major, minor, task)
    if lanes.roots[band] == NONE:
        block = _open(lanes, band, major, minor, task)
    elif block == NONE:
        block = treap.first(blocks, lanes.roots[band], ANYONE)
        blocks[block].major, blocks[block].minor, blocks[block].task = major, minor, task
    if blocks[block].size == BLOCK_SIZE:
        later = _split(lanes, band, block)
        block = later if precedes(blocks[later], major, minor, task) else block
    at = _end(lanes, block)
    places[at].major, places[at].minor, places[at].task, places[at].marks = major, minor, task, marks
    lanes.tasks[task].block = block
    blocks[block].size += 1
    if blocks[block].marks & ~marks:
        blocks[block].marks &= marks
        treap.share_marks(blocks, block)


@jitted
def remove(lanes: Lanes, band: int, task: int) -> None:
    block, state = lanes.tasks[task].block, lanes.state[0]
    _sort(lanes, block)
    for at in range(_find(lanes, task), _end(lanes, block) - 1):
        lanes.places[at] = lanes.places[at + 1]
    lanes.blocks[block].size = lanes.blocks[block].in_order = lanes.blocks[block].size - 1
    if lanes.blocks[block].size == 0:
        treap.remove(lanes.blocks, lanes.roots, band, block)
        lanes.spare_blocks[state.spare_blocks] = block
        state.spare_blocks += 1
    elif state.marks_given:
        _gather_marks(lanes, block)


@inlined
def change_marks(lanes: Lanes, task: int, marks: int) -> None:
    lanes.places[_find(lanes, task)].marks = marks
    _gather_marks(lanes, lanes.tasks[task].block)


@inlined
def first(lanes: Lanes, band: int, mark: int) -> int:
    """The first place that does not bear the mark, or NONE."""
    block = treap.first(lanes.blocks, lanes.roots[band], mark)
    return NONE if block == NONE else _unmarked(lanes, block, block * BLOCK_SIZE, ON, mark)


@jitted
def beyond(lanes: Lanes, at: int, way: int, mark: int) -> int:
    """The next place that way which does not bear the mark, or NONE."""
    block = at // BLOCK_SIZE
    found = _unmarked(lanes, block, at + 1 if way == ON else at - 1, way, mark)
    if found != NONE:
        return found
    block = treap.beyond(lanes.blocks, block, way, mark)
    if block == NONE:
        return NONE
    return _unmarked(lanes, block, block * BLOCK_SIZE if way == ON else _end(lanes, block) - 1, way, mark)


@jitted
def around(lanes: Lanes, band: int, major: int, minor: int) -> tuple[int, int]:
    """The last place before this rank, and the first from it on."""
    block = treap.floor(lanes.blocks, lanes.roots[band], major, minor, NONE)
    if block == NONE:
        return NONE, first(lanes, band, ANYONE)
    _sort(lanes, block)
    for at in range(block * BLOCK_SIZE, _end(lanes, block)):
        if not precedes(lanes.places[at], major, minor, NONE):
            return beyond(lanes, at, BACK, ANYONE), at
    return _end(lanes, block) - 1, beyond(lanes, _end(lanes, block) - 1, ON, ANYONE)


@inlined
def _unmarked(lanes: Lanes, block: int, at: int, way: int, mark: int) -> int:
    """From this place on, within its block."""
    _sort(lanes, block)
    while block * BLOCK_SIZE <= at < _end(lanes, block):
        if not lanes.places[at].marks & mark:
            return at
        at += 1 if way == ON else -1
    return NONE


@inlined
def _sort(lanes: Lanes, block: int) -> None:
    own = lanes.blocks[block]
    if own.in_order < own.size:
        _insertion_sort(lanes.places, block * BLOCK_SIZE, own.in_order, own.size)
        own.in_order = own.size


@jitted
def _insertion_sort(places: Table, start: int, in_order: int, size: int) -> None:
    for row in range(start + in_order, start + size):
        at, major, minor, task, marks = row, places[row].major, places[row].minor, places[row].task, places[row].marks
        while at > start and not precedes(places[at - 1], major, minor, task):
            places[at] = places[at - 1]
            at -= 1
        places[at].major, places[at].minor, places[at].task, places[at].marks = major, minor, task, marks


@inlined
def _end(lanes: Lanes, block: int) -> int:
    return block * BLOCK_SIZE + lanes.blocks[block].size


@inlined
def _find(lanes: Lanes, task: int) -> int:
    at = lanes.tasks[task].block * BLOCK_SIZE
    while lanes.places[at].task != task:
        at += 1
    return at


@jitted
def _open(lanes: Lanes, band: int, major: int, minor: int, task: int) -> int:
    """An empty block, from this rank on."""
    lanes.state[0].spare_blocks -= 1
    block = lanes.spare_blocks[lanes.state[0].spare_blocks]
    own = lanes.blocks[block]
    own.major, own.minor, own.task, own.priority = major, minor, task, mix(task, block) >> 32
    own.size, own.in_order, own.marks = 0, 0, ~0
    treap.insert(lanes.blocks, lanes.roots, band, block)
    return block


@jitted
def _split(lanes: Lanes, band: int, block: int) -> int:
    """Move the later part of a full block to a new one. The lane's last keeps nearly all, as arrivals go after it."""
    places, is_last = lanes.places, treap.beyond(lanes.blocks, block, ON, ANYONE) == NONE
    _sort(lanes, block)
    moving = 2 if is_last else BLOCK_SIZE // 2
    start = _end(lanes, block) - moving
    later = _open(lanes, band, places[start].major, places[start].minor, places[start].task)
    for step in range(moving):
        places[later * BLOCK_SIZE + step] = places[start + step]
        lanes.tasks[places[start + step].task].block = later
    for part, size in ((block, BLOCK_SIZE - moving), (later, moving)):
        lanes.blocks[part].size = lanes.blocks[part].in_order = size
        _gather_marks(lanes, part)
    return later


@jitted
def _gather_marks(lanes: Lanes, block: int) -> None:
    shared = ~0
    for at in range(block * BLOCK_SIZE, _end(lanes, block)):
        shared &= lanes.places[at].marks
    lanes.blocks[block].marks = shared
    treap.share_marks(lanes.blocks, block)
