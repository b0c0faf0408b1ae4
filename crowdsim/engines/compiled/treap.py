"""The blocks of a lane in order, as a treap (Seidel and Aragon 1996).

Each node knows the marks that all tasks below it bear, so a search passes a predictor's own tasks a branch at a time.
"""

from collections.abc import MutableSequence, Sequence

from crowdsim.dispatch.state import NONE
from crowdsim.engines.compiled.state import Block, Place

BACK, ON = 0, 1  # the two children of a node, and the two ways along the lane


def insert(blocks: Sequence[Block], roots: MutableSequence[int], lane: int, block: int) -> None:
    own, parent, node, way = blocks[block], NONE, roots[lane], BACK
    while node != NONE:
        parent, way = node, precedes(blocks[node], own.major, own.minor, own.task)
        node = blocks[node].child[way]
    own.child[BACK], own.child[ON], own.all_marks = NONE, NONE, own.marks
    _hang(blocks, roots, lane, block, parent, way)
    share_marks(blocks, parent)
    while own.parent != NONE and blocks[own.parent].priority < own.priority:
        _raise(blocks, roots, lane, block)


def remove(blocks: Sequence[Block], roots: MutableSequence[int], lane: int, block: int) -> None:
    own = blocks[block]
    while own.child[BACK] != NONE and own.child[ON] != NONE:
        higher = ON if blocks[own.child[ON]].priority > blocks[own.child[BACK]].priority else BACK
        _raise(blocks, roots, lane, own.child[higher])
    _hang(blocks, roots, lane, max(own.child[BACK], own.child[ON]), own.parent, _side(blocks, block))
    share_marks(blocks, own.parent)


def first(blocks: Sequence[Block], root: int, mark: int) -> int:
    """The first block from this root down with a task that lacks the mark, or NONE."""
    return NONE if blocks[root].all_marks & mark else _outermost(blocks, root, BACK, mark)


def floor(blocks: Sequence[Block], root: int, major: int, minor: int, task: int) -> int:
    """The last block that begins no later than this rank, or NONE."""
    found, node = NONE, root
    while node != NONE:
        way = precedes(blocks[node], major, minor, task + 1)
        found = node if way == ON else found
        node = blocks[node].child[way]
    return found


def beyond(blocks: Sequence[Block], block: int, way: int, mark: int) -> int:
    """The next block that way with a task that lacks the mark, or NONE."""
    while blocks[blocks[block].child[way]].all_marks & mark:
        while blocks[block].parent != NONE and _side(blocks, block) == way:
            block = blocks[block].parent
        block = blocks[block].parent
        if block == NONE or not blocks[block].marks & mark:
            return block
    return _outermost(blocks, blocks[block].child[way], 1 - way, mark)


def share_marks(blocks: Sequence[Block], node: int) -> None:
    """Pass a change of marks up from this node, as far as it matters."""
    while node != NONE and _gather_marks(blocks, node):
        node = blocks[node].parent


def _outermost(blocks: Sequence[Block], node: int, way: int, mark: int) -> int:
    """Some task from this node down must be without the mark."""
    while True:
        if not blocks[blocks[node].child[way]].all_marks & mark:
            node = blocks[node].child[way]
        elif blocks[node].marks & mark:
            node = blocks[node].child[1 - way]
        else:
            return node


def precedes(one: Block | Place, major: int, minor: int, task: int) -> int:
    """Without branches, which a processor could not predict here."""
    in_minor = (one.minor < minor) | ((one.minor == minor) & (one.task < task))
    return int((one.major < major) | ((one.major == major) & in_minor))


def _side(blocks: Sequence[Block], node: int) -> int:
    return ON if blocks[blocks[node].parent].child[ON] == node else BACK


def _hang(blocks: Sequence[Block], roots: MutableSequence[int], lane: int, node: int, parent: int, side: int) -> None:
    blocks[node].parent = parent
    if parent == NONE:
        roots[lane] = node
    else:
        blocks[parent].child[side] = node


def _raise(blocks: Sequence[Block], roots: MutableSequence[int], lane: int, node: int) -> None:
    """Rotate a node above its parent."""
    parent, side = blocks[node].parent, _side(blocks, node)
    _hang(blocks, roots, lane, node, blocks[parent].parent, _side(blocks, parent))
    _hang(blocks, roots, lane, blocks[node].child[1 - side], parent, side)
    _hang(blocks, roots, lane, parent, node, 1 - side)
    blocks[node].all_marks = blocks[parent].all_marks
    _gather_marks(blocks, parent)


def _gather_marks(blocks: Sequence[Block], node: int) -> bool:
    """Returns whether they changed."""
    own, before = blocks[node], blocks[node].all_marks
    own.all_marks = own.marks & blocks[own.child[BACK]].all_marks & blocks[own.child[ON]].all_marks
    return own.all_marks != before
