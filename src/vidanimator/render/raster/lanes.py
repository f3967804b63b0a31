"""SIMD values for kernels: 4 or 16 numbers that one instruction works on.

numba vectorises only long, plain loops, and a rasteriser's are short. These are LLVM's vector types, which it compiles
for any processor. Arithmetic and comparisons work lane by lane, a plain number stands for itself in every lane, and
`lanes[n]` reads one. Nothing here checks bounds, and nothing can be called from Python.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function

from vidanimator.render.raster.lane_type import INDEX, Lanes, cast, compare, lane_order, operands, shared_type

intrinsic: Any = extending.intrinsic  # whose own type would have callers pass the typing context

Quad = Any  # 4 lanes: a point, a colour, a pixel's samples, or one number four times
Block = Any  # 16 lanes: a quad for each of four pixels


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, lanes: Lanes) -> Any:
    assert kind.layout == "C"
    start = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [offset]), context.get_value_type(lanes).as_pointer())


def _loader(count: int) -> Any:
    @intrinsic
    def load(typing: Any, array: Any, offset: Any) -> Any:
        """The numbers from `offset` on, in a contiguous array that is taken to be flat."""
        lanes = Lanes(array.dtype, count)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, array, values[0], values[1], lanes), align=1)

        return lanes(array, types.intp), emit

    return load


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """The reverse of a load. The lanes take the array's type."""
    stored = Lanes(array.dtype, lanes.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, values[0], values[1], stored)
        builder.store(cast(context, builder, values[2], lanes, stored), address, align=1)

    return types.void(array, types.intp, lanes), emit


def _converter(dtype: Any) -> Any:
    @intrinsic
    def convert(typing: Any, value: Any) -> Any:
        """A plain number becomes a quad."""
        lanes = Lanes(dtype, value.count if isinstance(value, Lanes) else 4)
        return lanes(value), lambda context, builder, _, values: cast(context, builder, values[0], value, lanes)

    return convert


@intrinsic
def quad(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Of single precision."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = context.get_value_type(signature.return_type)(None)
        for index, value in enumerate(values):
            lanes = builder.insert_element(lanes, value, INDEX(index))
        return lanes

    return Lanes(types.float32, 4)(*[types.float32] * 4), emit


@intrinsic
def block(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four quads, one after another."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        halves = (builder.shuffle_vector(*pair, lane_order(range(8))) for pair in (values[:2], values[2:]))
        return builder.shuffle_vector(*halves, lane_order(range(16)))

    return Lanes(a.dtype, 16)(a, a, a, a), emit


def _shuffler(order: Callable[[int], list[int]]) -> Any:
    @intrinsic
    def shuffled(typing: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.shuffle_vector(values[0], values[0], lane_order(order(lanes.count)))

        return Lanes(lanes.dtype, len(order(lanes.count)))(lanes), emit

    return shuffled


def shuffle(*order: int) -> Any:
    """A function for kernels that gives these lanes of its argument."""
    return _shuffler(lambda count: list(order))


def swizzle(*order: int) -> Any:
    """Likewise, within each quad."""
    return _shuffler(lambda count: [start + lane for start in range(0, count, 4) for lane in order])


@intrinsic
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    lanes = shared_type(a, b) or Lanes(types.float32, mask.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *(cast(context, builder, values[n], signature.args[n], lanes) for n in (1, 2)))

    return lanes(mask, a, b), emit


@intrinsic
def bits(typing: Any, mask: Any) -> Any:
    """A comparison's result as an integer, whose lowest bit is the first lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.count)), ir.IntType(64))

    return types.int64(mask), emit


def _lanewise(formula: Callable[..., Any]) -> Any:
    """A function for kernels, from one that takes an LLVM builder and up to three operands of one type."""

    def typed(*kinds: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return formula(builder, *operands(context, builder, kinds, values))

        return (shared := shared_type(*kinds)) and (shared(*kinds), emit)

    # numba reads the number of arguments from the function's own signature.
    arities = lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)
    return intrinsic(arities[formula.__code__.co_argcount - 2])


def _least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(compare(builder, "<", a, b), a, b)


def _most(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(compare(builder, ">", a, b), a, b)


def _across_quads(combine: Callable[..., Any]) -> Any:
    def formula(builder: Any, lanes: Any) -> Any:
        for step in 1, 2:
            others = builder.shuffle_vector(lanes, lanes, lane_order([lane ^ step for lane in range(lanes.type.count)]))
            lanes = combine(builder, lanes, others)
        return lanes

    return _lanewise(formula)


def _llvm_function(name: str) -> Any:
    def formula(builder: Any, lanes: Any) -> Any:
        kind = lanes.type
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        return builder.call(get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), full_name), [lanes])

    return _lanewise(formula)


@_lanewise
def saturated(builder: Any, lanes: Any) -> Any:
    """Brought within 0 and 1."""
    return _least(builder, _most(builder, lanes, lanes.type(None)), lanes.type([1.0] * lanes.type.count))


@_lanewise
def mix(builder: Any, a: Any, b: Any, share: Any) -> Any:
    return builder.fadd(a, builder.fmul(builder.fsub(b, a), share))


load4, load16 = _loader(4), _loader(16)
floats, doubles, integers = _converter(types.float32), _converter(types.float64), _converter(types.int32)
minimum, maximum = _lanewise(_least), _lanewise(_most)
sqrt, absolute, floor = _llvm_function("sqrt"), _llvm_function("fabs"), _llvm_function("floor")
# Each of these gives one number for each quad, in all of its lanes.
total, lowest, highest = map(_across_quads, (lambda builder, a, b: builder.fadd(a, b), _least, _most))
first, second, third, fourth = (swizzle(*[lane] * 4) for lane in range(4))
# A quad as a block: the same for each pixel, or one lane for each.
tiled, repeated = shuffle(*[0, 1, 2, 3] * 4), shuffle(*(lane // 4 for lane in range(16)))
