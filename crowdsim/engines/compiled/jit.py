"""Let compiled code call the functions in sources.py. For Python they stay as they are."""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from numba import int64, uint64

from crowdsim.dispatch import (
    answers,
    containers as plain_containers,
    dispatcher,
    gain,
    learning,
    line,
    steps,
    travel,
    weighing,
)
from crowdsim.engines.compiled import containers, labellers, lane, loop, predictor, rows, treap
from crowdsim.engines.compiled.memory import layout
from crowdsim.engines.compiled.program import compile_as, machine_code
from crowdsim.engines.compiled.sources import COMPILED_ONLY, SHARED
from crowdsim.engines.compiled.state import Run
from crowdsim.world import draws, labels
from crowdsim.world.draws import FIRST_MIXER, GOLDEN, SECOND_MIXER

# Inlining makes the kernel faster and compiling slower. These are long, and are called seldom or from many places.
NOT_INLINED = {
    *(dispatcher.close, dispatcher.close_all, dispatcher.retire, dispatcher.age, dispatcher._give_up),
    *(steps.begin_next, line._most_telling, line.nearest, travel.choose),
    *(answers.start, answers.plurality, answers.information_gain, answers.log_odds_of, answers.likeliest_of),
    *(line._most_telling_of_doubtful, labels.named_answer, answers.weight, answers.add, answers.closing_reason),
    *(weighing.weigh_afresh, learning.from_task, predictor.sit_test, predictor._hand_in_test),
    *(lane.beyond, lane.around, lane._insertion_sort, lane._open, lane._split),
    *(lane._gather_marks, treap.insert, treap.remove, treap.beyond, labellers.set_mark),
    *(draws._seconds, draws.normal, draws.gamma, gain.information_gain, predictor._leave),
}

_run_at = rows.row_at(layout(Run))


def compile_kernel() -> bytes:
    """Return the machine code of `loop.advance`, for the address of a Run."""
    return machine_code(_advance)


def _advance(address: int) -> int:
    return loop.advance(_run_at(address))


def _mix(key: Any, slot: Any) -> int:
    """This is draws.mix, in unsigned numbers, since signed overflow is undefined here."""
    x = uint64(key) + uint64(slot + 1) * uint64(GOLDEN)
    x = (x ^ (x >> uint64(30))) * uint64(FIRST_MIXER)
    x = (x ^ (x >> uint64(27))) * uint64(SECOND_MIXER)
    return int64((x ^ (x >> uint64(31))) >> uint64(1))


def _prefetch(row: Any) -> None:
    rows.prefetch(row)


def _functions(module: ModuleType) -> dict[str, Callable[..., Any]]:
    members = inspect.getmembers(module, inspect.isfunction)
    return {name: function for name, function in members if function.__module__ == module.__name__}


def _register() -> None:
    bodies = {function: function for module in (*SHARED, *COMPILED_ONLY) for function in _functions(module).values()}
    bodies |= {function: getattr(containers, name) for name, function in _functions(plain_containers).items()}
    bodies |= {draws.mix: _mix, lane.prefetch: _prefetch}
    for function, body in bodies.items():
        compile_as(function, body, inline=function not in NOT_INLINED)


_register()
