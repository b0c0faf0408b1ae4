"""Compile many Python functions as one program.

Left to itself, numba optimises each function together with all that it calls, and makes machine code of each. The
dispatcher would be compiled dozens of times over. Here each function is only translated, and LLVM sees them all once.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}  # the kernel allocates nothing

_library = cpu_target.target_context.codegen().create_library("crowdsim")


def compile_as(function: Callable[..., Any], body: Callable[..., Any], inline: bool) -> None:
    """Have compiled code that calls `function` run `body`."""

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, _: Any) -> Any:
            return _translate(body, tuple(map(types.unliteral, arguments)), inline).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _translate(body, signature.args, inline).fndesc
        if context.active_code_library is not _library:
            context.add_linking_libs([_finished(callee.mangled_name)])
        return context.call_internal(builder, callee, signature, arguments)


@cache
def _translate(body: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags: Any = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, OPTIONS | {"nopython": True, "forceinline": inline})
    flags.no_compile = flags.no_cpython_wrapper = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compiler.compile_extra(*contexts, body, arguments, None, flags, {}, library=_library)


@cache
def _finished(way_in: str) -> Any:
    """Hide every function but the one that is called from outside, so that none outlives its inlining."""
    for function in _library.get_defined_functions():
        if function.name != way_in:
            function.linkage = "internal"
    _library.finalize()
    return _library
