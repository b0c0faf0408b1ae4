"""What turns plain functions into machine code, the rules that the agents run among them."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import int64, uint64, void
from numba.extending import intrinsic, overload, register_jitable

from crowdsim.dispatch import rules
from crowdsim.world import clock, draws
from crowdsim.world.draws import FIRST_MIXER, GOLDEN, SECOND_MIXER

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED = (clock, draws, rules)  # the modules whose functions both engines run
# The kernel allocates nothing, so it need not count references to its arrays, which would cost most of its time.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def jitted(function: Function) -> Function:
    """Let compiled code call this function. It stays a plain one for Python."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """As `jitted`, for one on every label's path: a call would copy all the arrays' descriptions."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def _prefetch(_: Any, row: Any) -> Any:
    """Have the processor fetch a record from memory while it does other things. It changes nothing."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        for offset in (0, row.size - 1):
            address = builder.gep(builder.bitcast(arguments[0], byte), [number(offset)])
            builder.call(hint, [address, number(1), number(3), number(1)])  # to be written, kept near, as data

    return void(row), emit


prefetch: Any = intrinsic(_prefetch)


@overload(draws.mix, jit_options=OPTIONS)
def _mix(key: Any, slot: Any) -> Callable[[Any, Any], int]:
    """The one rule with a second body, since signed overflow is undefined here."""

    def mix(key: Any, slot: Any) -> int:
        x = uint64(key) + uint64(slot + 1) * uint64(GOLDEN)
        x = (x ^ (x >> uint64(30))) * uint64(FIRST_MIXER)
        x = (x ^ (x >> uint64(27))) * uint64(SECOND_MIXER)
        return int64((x ^ (x >> uint64(31))) >> uint64(1))

    return mix


for _module in SHARED:
    for _, _rule in inspect.getmembers(_module, inspect.isfunction):
        if _rule.__module__ == _module.__name__ and _rule is not draws.mix:
            jitted(_rule)
