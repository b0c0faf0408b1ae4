"""Available tasks in order of rank, side by side in short blocks. A place is known by its row, until the lane changes.

A tree with a node for each task would outgrow the processor's cache, and wait for memory at every step. For the
same reason a new place goes at the end of its block, which is sorted only when it is read.
"""

from collections.abc import MutableSequence

from crowdsim.dispatch.state import NONE
from crowdsim.engines.compiled import treap
from crowdsim.engines.compiled.state import ANYONE, BLOCK_SIZE, Place, Run
from crowdsim.engines.compiled.treap import BACK, ON, precedes
from crowdsim.world.draws import mix


def add(run: Run, lane: int, major: int, minor: int, task: int, marks: int) -> None:
    blocks, places = run.blocks, run.places
    block = treap.floor(blocks, run.roots[lane], major, minor, task)
    if run.roots[lane] == NONE:
        block = _open(run, lane, major, minor, task)
    elif block == NONE:
        block = treap.first(blocks, run.roots[lane], ANYONE)
        blocks[block].major, blocks[block].minor, blocks[block].task = major, minor, task
    if blocks[block].size == BLOCK_SIZE:
        later = _split(run, lane, block)
        block = later if precedes(blocks[later], major, minor, task) else block
    at = _end(run, block)
    places[at].major, places[at].minor, places[at].task, places[at].marks = major, minor, task, marks
    run.tasks[task].block = block
    blocks[block].size += 1
    if blocks[block].marks & ~marks:
        blocks[block].marks &= marks
        treap.share_marks(blocks, block)


def remove(run: Run, lane: int, task: int) -> None:
    block = run.tasks[task].block
    _sort(run, block)
    for at in range(_find(run, task), _end(run, block) - 1):
        run.places[at] = run.places[at + 1]
    run.blocks[block].size = run.blocks[block].in_order = run.blocks[block].size - 1
    if run.blocks[block].size == 0:
        treap.remove(run.blocks, run.roots, lane, block)
        run.spare_blocks[run.blocks_to_spare] = block
        run.blocks_to_spare += 1
    elif run.marks_given:
        _gather_marks(run, block)


def change_marks(run: Run, task: int, marks: int) -> None:
    run.places[_find(run, task)].marks = marks
    _gather_marks(run, run.tasks[task].block)


def first(run: Run, lane: int, mark: int) -> int:
    """The first place that does not bear the mark, or NONE."""
    block = treap.first(run.blocks, run.roots[lane], mark)
    return NONE if block == NONE else _unmarked(run, block, block * BLOCK_SIZE, ON, mark)


def beyond(run: Run, at: int, way: int, mark: int) -> int:
    """The next place that way which does not bear the mark, or NONE."""
    block = at // BLOCK_SIZE
    found = _unmarked(run, block, at + 1 if way == ON else at - 1, way, mark)
    if found != NONE:
        return found
    block = treap.beyond(run.blocks, block, way, mark)
    if block == NONE:
        return NONE
    return _unmarked(run, block, block * BLOCK_SIZE if way == ON else _end(run, block) - 1, way, mark)


def around(run: Run, lane: int, major: int, minor: int) -> tuple[int, int]:
    """The last place before this rank, and the first from it on."""
    block = treap.floor(run.blocks, run.roots[lane], major, minor, NONE)
    if block == NONE:
        return NONE, first(run, lane, ANYONE)
    _sort(run, block)
    for at in range(block * BLOCK_SIZE, _end(run, block)):
        if not precedes(run.places[at], major, minor, NONE):
            return beyond(run, at, BACK, ANYONE), at
    return _end(run, block) - 1, beyond(run, _end(run, block) - 1, ON, ANYONE)


def _unmarked(run: Run, block: int, at: int, way: int, mark: int) -> int:
    """From this place on, within its block."""
    _sort(run, block)
    while block * BLOCK_SIZE <= at < _end(run, block):
        if not run.places[at].marks & mark:
            return at
        at += 1 if way == ON else -1
    return NONE


def _sort(run: Run, block: int) -> None:
    own = run.blocks[block]
    if own.in_order < own.size:
        _insertion_sort(run.places, block * BLOCK_SIZE, own.in_order, own.size)
        own.in_order = own.size


def _insertion_sort(places: MutableSequence[Place], start: int, in_order: int, size: int) -> None:
    for row in range(start + in_order, start + size):
        at, major, minor, task, marks = row, places[row].major, places[row].minor, places[row].task, places[row].marks
        while at > start and not precedes(places[at - 1], major, minor, task):
            places[at] = places[at - 1]
            at -= 1
        places[at].major, places[at].minor, places[at].task, places[at].marks = major, minor, task, marks


def _end(run: Run, block: int) -> int:
    return block * BLOCK_SIZE + run.blocks[block].size


def _find(run: Run, task: int) -> int:
    at = run.tasks[task].block * BLOCK_SIZE
    while run.places[at].task != task:
        at += 1
    return at


def _open(run: Run, lane: int, major: int, minor: int, task: int) -> int:
    """An empty block, from this rank on."""
    run.blocks_to_spare -= 1
    block = run.spare_blocks[run.blocks_to_spare]
    own = run.blocks[block]
    own.major, own.minor, own.task, own.priority = major, minor, task, mix(task, block) >> 32
    own.size, own.in_order, own.marks = 0, 0, ~0
    treap.insert(run.blocks, run.roots, lane, block)
    return block


def _split(run: Run, lane: int, block: int) -> int:
    """Move the later part of a full block to a new one. The lane's last keeps nearly all, as arrivals go after it."""
    places, is_last = run.places, treap.beyond(run.blocks, block, ON, ANYONE) == NONE
    _sort(run, block)
    moving = 2 if is_last else BLOCK_SIZE // 2
    start = _end(run, block) - moving
    later = _open(run, lane, places[start].major, places[start].minor, places[start].task)
    for step in range(moving):
        places[later * BLOCK_SIZE + step] = places[start + step]
        run.tasks[places[start + step].task].block = later
    for part, size in ((block, BLOCK_SIZE - moving), (later, moving)):
        run.blocks[part].size = run.blocks[part].in_order = size
        _gather_marks(run, part)
    return later


def _gather_marks(run: Run, block: int) -> None:
    shared = ~0
    for at in range(block * BLOCK_SIZE, _end(run, block)):
        shared &= run.places[at].marks
    run.blocks[block].marks = shared
    treap.share_marks(run.blocks, block)


def prefetch(row: object) -> None:
    """Hint that a row will soon be needed. Its body is in rows.py."""
