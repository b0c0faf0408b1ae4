"""Teach numba the rows and tables of memory.py. A whole run is then one pointer, which keeps calls and compiling quick.

Every whole number is read as 64 bits, as in Python. Indices are not checked.
"""

import operator
from hashlib import sha256
from typing import Any, NamedTuple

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
TABLES = "tables"  # the family of their addresses and lengths, which only Python writes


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


class Cell(NamedTuple):
    """A field of a row, or an item of a table."""

    address: Any
    dtype: np.dtype
    family: str  # cells of different families never overlap


def _keep_apart(access: Any, family: str) -> Any:
    """Tell LLVM that only a write to this family can change what is read here, so that it keeps values in registers."""
    describe = access.module.add_metadata
    kind = describe([family, describe(["crowdsim"]), WORD(0)])
    access.set_metadata("tbaa", describe([kind, kind, WORD(0)]))
    return access


def _load(builder: Any, address: Any, kind: Any, family: str) -> Any:
    return _keep_apart(builder.load(builder.bitcast(address, kind.as_pointer())), family)


def _read(context: Any, builder: Any, cell: Cell) -> Any:
    if isinstance(type_of(cell.dtype), Pointer):
        return cell.address
    stored = numba.from_dtype(cell.dtype)
    model = context.data_model_manager[stored]
    value = model.from_data(builder, _load(builder, cell.address, model.get_data_type(), cell.family))
    return context.cast(builder, value, stored, type_of(cell.dtype))


def _write(context: Any, builder: Any, cell: Cell, value: Any, given: Any) -> None:
    if isinstance(given, Row):
        cgutils.raw_memcpy(builder, cell.address, value, WORD(cell.dtype.itemsize), 1)
        return
    stored = numba.from_dtype(cell.dtype)
    data = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
    _keep_apart(builder.store(data, builder.bitcast(cell.address, data.type.as_pointer())), cell.family)


def _field(builder: Any, row: Any, kind: Row, name: str) -> Cell:
    dtype, offset = dict(kind.layout.fields or {})[name][:2]
    return Cell(builder.gep(row, [WORD(offset)]), dtype, f"{kind.name}.{name}")


def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Cell:
    table, start = signature.args[0], arguments[0]
    if not table.layout.subdtype:
        start = _load(builder, start, POINTER, TABLES)
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return Cell(builder.gep(start, [builder.mul(index, WORD(table.item.itemsize))]), table.item, table.item.str)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Row

    def generic_resolve(self, row: Row, name: str) -> Any:  # type: ignore[override]
        return type_of(row.layout[name]) if name in (row.layout.names or ()) else None


@lower_getattr_generic(Row)
def _get_field(context: Any, builder: Any, kind: Row, row: Any, name: str) -> Any:
    return _read(context, builder, _field(builder, row, kind, name))


@lower_setattr_generic(Row)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    cell = _field(builder, arguments[0], signature.args[0], name)
    _write(context, builder, cell, arguments[1], signature.args[1])


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return type_of(arguments[0].item)(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(operator.getitem, Table, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _read(context, builder, _item(context, builder, signature, arguments))


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.void(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(operator.setitem, Table, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    cell = _item(context, builder, signature, arguments)
    _write(context, builder, cell, arguments[2], signature.args[2])


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], Table) else None


@lower_builtin(len, Table)
def _length(_: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load(builder, builder.gep(arguments[0], [WORD(8)]), WORD, TABLES)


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
