"""A value per state, held in one vector register.

numba vectorises long loops, but not a row of 2 to 8 numbers. These intrinsics say it outright, in portable LLVM
vector types. Every array here is C-contiguous float64 or float32 of shape (rows, WIDTH), with zeros past the last
state. `size` is a tuple whose length is the number of states, which makes that number known at compile time.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8

Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code


class Lanes(types.Type):
    def __init__(self, width: int, number: Any) -> None:
        self.width, self.number = width, number
        self.vector = ir.VectorType(ir.FloatType() if number == types.float32 else ir.DoubleType(), width)
        self.suffix = f"v{width}f{number.bitwidth}"  # how LLVM's function names say this type
        super().__init__(f"Lanes{width}_{number}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _fitting(size: Any, number: Any) -> Lanes:
    return Lanes(4 if len(size) <= 4 else WIDTH, number)


def _row(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(WIDTH))]), lanes.vector.as_pointer())


def _spread(builder: Any, number: Any, lanes: Lanes) -> Any:
    first = builder.insert_element(lanes.vector(ir.Undefined), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes.width)(None))


@intrinsic
def square(_: Any) -> Typed:
    """(WIDTH, WIDTH) zeros on the caller's stack. Nothing else can point there, so its rows can stay in registers."""

    def emit(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        place = cgutils.alloca_once(builder, ir.ArrayType(ir.VectorType(ir.DoubleType(), WIDTH), WIDTH), zfill=True)
        array = context.make_array(signature.return_type)(context, builder)
        data = builder.bitcast(place, ir.DoubleType().as_pointer())
        shape, strides = ([cgutils.intp_t(n) for n in pair] for pair in ((WIDTH, WIDTH), (8 * WIDTH, 8)))
        context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=8, meminfo=None)
        return array._getvalue()

    return types.float64[:, ::1](), emit


@intrinsic
def load(_: Any, array: Any, row: Any, size: Any) -> Typed:
    lanes = _fitting(size, array.dtype)
    return lanes(array, row, size), lambda c, b, s, a: b.load(_row(c, b, s, a, lanes), align=8)


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, signature, arguments, lanes), align=8)

    return types.void(array, row, lanes), emit


@intrinsic
def add_to(_: Any, array: Any, row: Any, lanes: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = _row(context, builder, signature, arguments, lanes)
        builder.store(builder.fadd(builder.load(place, align=8), arguments[2], flags=["contract"]), place, align=8)

    return types.void(array, row, lanes), emit


@intrinsic
def spread(_: Any, number: Any, size: Any) -> Typed:
    lanes = _fitting(size, types.float32 if number == types.float32 else types.float64)
    return lanes(lanes.number, size), lambda c, b, s, a: _spread(b, a[0], lanes)


@intrinsic
def lane(_: Any, lanes: Lanes, state: Any) -> Typed:
    """One state's value, in every lane."""
    return lanes(lanes, state), lambda c, b, s, a: _spread(b, b.extract_element(a[0], a[1]), lanes)


@intrinsic
def total(_: Any, lanes: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = lanes.vector.element
        kind = ir.FunctionType(number, [number, lanes.vector])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.{lanes.suffix}")
        return builder.call(add, [number(-0.0), arguments[0]], fastmath=["reassoc"])

    return lanes.number(lanes), emit


@intrinsic
def highest(_: Any, lanes: Lanes) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(lanes.vector.element, [lanes.vector])
        most = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fmax.{lanes.suffix}")
        return builder.call(most, arguments, fastmath=["nnan"])

    return lanes.number(lanes), emit


@intrinsic
def larger(_: Any, left: Lanes, right: Lanes) -> Typed:
    """In each lane, the larger of the two values."""
    return left(left, right), lambda c, b, s, a: b.select(b.fcmp_ordered(">", *a), *a)


def _operator(python: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Lanes, right: Lanes) -> Typed:
        return left(left, right), lambda c, b, s, a: getattr(b, instruction)(*a, flags=["contract"])

    @overload(python, strict=False)
    def for_lanes(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if isinstance(left, Lanes) else None


_operator(operator.add, "fadd")
_operator(operator.mul, "fmul")
