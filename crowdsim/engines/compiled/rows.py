"""Teach numba the rows and tables of memory.py. A whole run is then one pointer, which keeps calls and compiling quick.

Every whole number is read as 64 bits, as in Python. Indices are not checked.
"""

import operator
from hashlib import sha256
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from crowdsim.engines.compiled.memory import row_of

BYTE, WORD, INT32 = ir.IntType(8), ir.IntType(64), ir.IntType(32)
POINTER = BYTE.as_pointer()


class Pointer(types.Type):
    """The address of something with this layout."""

    def __init__(self, dtype: np.dtype) -> None:
        self.layout = dtype
        described = repr((dtype, row_of(dtype)))
        super().__init__(f"{type(self).__name__}_{sha256(described.encode()).hexdigest()[:8]}")


class Row(Pointer):
    pass


class Table(Pointer):
    """It points to a table's address and length, or for a short array within a row, to the items themselves."""

    @property
    def item(self) -> Any:
        return self.layout.base if self.layout.subdtype else row_of(self.layout)


register_model(Row)(models.OpaqueModel)
register_model(Table)(models.OpaqueModel)


def type_of(dtype: np.dtype) -> Any:
    if dtype.subdtype or row_of(dtype) is not None:
        return Table(dtype)
    if dtype.names:
        return Row(dtype)
    return {"i": types.int64, "f": types.float64, "b": types.boolean}[dtype.kind]


def _read(context: Any, builder: Any, at: Any, dtype: np.dtype) -> Any:
    if isinstance(type_of(dtype), Pointer):
        return at
    stored = numba.from_dtype(dtype)
    value = context.unpack_value(builder, stored, builder.bitcast(at, context.get_data_type(stored).as_pointer()))
    return context.cast(builder, value, stored, type_of(dtype))


def _write(context: Any, builder: Any, at: Any, dtype: np.dtype, value: Any, given: Any) -> None:
    if isinstance(given, Row):
        cgutils.raw_memcpy(builder, at, value, WORD(dtype.itemsize), 1)
        return
    stored = numba.from_dtype(dtype)
    place = builder.bitcast(at, context.get_data_type(stored).as_pointer())
    context.pack_value(builder, stored, context.cast(builder, value, given, stored), place)


def _field(builder: Any, row: Any, kind: Row, name: str) -> tuple[Any, np.dtype]:
    dtype, offset = dict(kind.layout.fields or {})[name][:2]
    return builder.gep(row, [WORD(offset)]), dtype


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, start = signature.args[0], arguments[0]
    if not table.layout.subdtype:
        start = builder.load(builder.bitcast(start, POINTER.as_pointer()))
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.gep(start, [builder.mul(index, WORD(table.item.itemsize))])


@infer_getattr
class _Fields(AttributeTemplate):
    key = Row

    def generic_resolve(self, row: Row, name: str) -> Any:  # type: ignore[override]
        return type_of(row.layout[name]) if name in (row.layout.names or ()) else None


@lower_getattr_generic(Row)
def _get_field(context: Any, builder: Any, kind: Row, row: Any, name: str) -> Any:
    return _read(context, builder, *_field(builder, row, kind, name))


@lower_setattr_generic(Row)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    at, dtype = _field(builder, arguments[0], signature.args[0], name)
    _write(context, builder, at, dtype, arguments[1], signature.args[1])


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return type_of(arguments[0].item)(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(operator.getitem, Table, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _read(context, builder, _item(context, builder, signature, arguments), signature.args[0].item)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.void(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(operator.setitem, Table, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    at = _item(context, builder, signature, arguments)
    _write(context, builder, at, signature.args[0].item, arguments[2], signature.args[2])


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(len, Table)
def _length(_: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(builder.gep(builder.bitcast(arguments[0], WORD.as_pointer()), [WORD(1)]))


def row_at(dtype: np.dtype) -> Any:
    """Return a function for compiled code, from an address to the row of this layout that lies there."""

    def typed(_: Any, address: Any) -> Any:
        return Row(dtype)(address), lambda _, builder, __, arguments: builder.inttoptr(arguments[0], POINTER)

    return intrinsic(typed)


def _prefetch(_: Any, row: Any) -> Any:
    """Have the processor fetch a row from memory while it does other things. It changes nothing."""

    def emit(_: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [POINTER, INT32, INT32, INT32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [POINTER], kind)
        for offset in (0, row.layout.itemsize // 2, row.layout.itemsize - 1):
            address = builder.gep(arguments[0], [WORD(offset)])
            builder.call(hint, [address, INT32(1), INT32(3), INT32(1)])  # to be written, kept near, as data

    return types.void(row), emit


prefetch: Any = intrinsic(_prefetch)
