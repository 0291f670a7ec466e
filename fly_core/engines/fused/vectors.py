"""Fixed-width fp32 vectors for numba, so that the kernel's state stays in registers.

LLVM maps them to AVX-512, AVX2 or NEON. No operation carries a fast-math flag, so none is fused or reordered.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

# Four registers of the widest kind: enough independent work to hide the latency of a step.
WIDTH = 64 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 32

_FLOATS, _FLAGS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(1), WIDTH)
Typed = tuple[Any, Callable[..., Any]]


class Vector(types.Type):
    pass


floats, flags = Vector("floats"), Vector("flags")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, _FLOATS if vector == floats else _FLAGS)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


@intrinsic
def load(_: Any, array: Any, start: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(
            builder.bitcast(_address(context, builder, signature, arguments), _FLOATS.as_pointer()), align=4
        )

    return floats(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), _FLOATS.as_pointer())
        builder.store(arguments[2], address, align=4)

    return types.void(array, types.intp, floats), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
            [address, word(0), word(3), word(1)],
        )

    return types.void(array, types.intp), emit


@intrinsic
def splat(_: Any, value: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_FLOATS(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return floats(types.float32), emit


@intrinsic
def where(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Typed:
    return floats(flags, floats, floats), lambda context, builder, signature, arguments: builder.select(*arguments)


@intrinsic
def bits(_: Any, condition: Any) -> Typed:
    """The flags as an integer, lane 0 in the lowest bit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(WIDTH)), ir.IntType(64))

    return types.uint64(flags), emit


def _define(python_operator: Any, result: Vector, build: Callable[..., Any]) -> None:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Typed:
        return result(floats, floats), lambda context, builder, signature, arguments: build(builder, *arguments)

    @overload(python_operator, inline="always")
    def dispatch(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return operation(left, right)

        return apply if left == right == floats else None


_define(operator.add, floats, ir.IRBuilder.fadd)
_define(operator.sub, floats, ir.IRBuilder.fsub)
_define(operator.mul, floats, ir.IRBuilder.fmul)
_define(operator.gt, flags, lambda builder, left, right: builder.fcmp_ordered(">", left, right))
