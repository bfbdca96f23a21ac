"""Sixteen single-precision numbers that compiled code treats as one, in vector registers.

Left to itself the compiler vectorises only long loops, and keeps their sums in memory.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from physiolab.core.compiling import compiled
from physiolab.signals import Array

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
Vector = Any


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("vector")


_VECTOR_TYPE = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_instruction: Callable[[Callable[..., Any]], Callable[..., Vector]] = intrinsic
_ROWS = types.Array(types.float32, 2, "C")


@compiled
def zeroed_rows(count: int) -> Array:
    """Each fills one cache line. One that straddled two would be slow to store and load again."""
    spare = np.zeros((count + 1) * WIDTH, np.float32)
    start = WIDTH - np.int64(spare.ctypes.data) // spare.itemsize % WIDTH
    return spare[start : start + count * WIDTH].reshape((count, WIDTH))


def _address(context: Any, builder: Any, array: Any, row: Any) -> Any:
    data = context.make_array(_ROWS)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@_instruction
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of a float32 array that is `WIDTH` wide. Nothing checks the bounds."""
    return _VECTOR_TYPE(_ROWS, types.intp), lambda c, b, _, v: b.load(_address(c, b, *v), align=4)


@_instruction
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, *values[:2]), align=4)

    return types.none(_ROWS, types.intp, _VECTOR_TYPE), emit


@_instruction
def spread(_: Any, number: Any) -> Any:
    """The same number in every element."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _VECTOR_TYPE(types.float32), emit


@_instruction
def clip(_: Any, value: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        x, least, most = values
        x = builder.select(builder.fcmp_ordered(">", x, least), x, least)
        return builder.select(builder.fcmp_ordered("<", x, most), x, most)

    return _VECTOR_TYPE(_VECTOR_TYPE, _VECTOR_TYPE, _VECTOR_TYPE), emit


def _define(operation: Callable[[Any, Any], Any], name: str) -> None:
    @_instruction
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _VECTOR_TYPE(a, b), lambda c, b, _, v: getattr(b, name)(*v, flags=["contract"])

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _VECTOR_TYPE else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
