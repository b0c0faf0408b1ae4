"""Compile many Python functions as one program.

Left to itself, numba optimises each function together with all that it calls, and makes machine code of each. The
dispatcher would be compiled dozens of times over. Here each function is only translated, and LLVM sees them all once.
"""

import ctypes
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}  # the kernel allocates nothing
# numba's CPUCallConv: a function returns a status, and first takes the places for its result and for an exception.
_NUMBA_FUNCTION = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.POINTER(ctypes.c_void_p), ctypes.c_int64
)

_CODEGEN = cpu_target.target_context.codegen()
_library = _CODEGEN.create_library("crowdsim")


def compile_as(function: Callable[..., Any], body: Callable[..., Any], inline: bool) -> None:
    """Have compiled code that calls `function` run `body`."""

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, _: Any) -> Any:
            return _translate(body, tuple(map(types.unliteral, arguments)), inline).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _translate(body, signature.args, inline).fndesc
        return context.call_internal(builder, callee, signature, arguments)


@global_compiler_lock
def machine_code(way_in: Callable[[int], int]) -> bytes:
    """Compile a function from one whole number to another, with all that it calls."""
    _library.enable_object_caching()
    name = _translate(way_in, (types.int64,), False).fndesc.mangled_name
    for function in _library.get_defined_functions():
        if function.name != name:
            function.linkage = "internal"  # so that it does not outlive its inlining
    _library.finalize()
    assert not _library.has_dynamic_globals, "an address in this process would mean nothing in the next"
    return pickle.dumps((name, _library.serialize_using_object_code()))


@global_compiler_lock
def as_function(code: bytes) -> Callable[[int], int]:
    """Make what `machine_code` gave callable. Other threads run while it does.

    numba's own cache would first load all of its compiler, which takes half a second and 75 MB in each process.
    """
    name, serialised = pickle.loads(code)
    library = _CODEGEN.unserialize_library(serialised)
    native = _NUMBA_FUNCTION(library.get_pointer_to_function(name))

    def call(argument: int) -> int:
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        status = native(result, exception, argument)
        if status != 0:
            raise RuntimeError(f"The compiled engine failed with numba's status {status}.")
        return result.value

    return call


@cache
def _translate(body: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags: Any = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS | {"forceinline": inline})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(*contexts, body, arguments, None, flags, {}, library=_library)
