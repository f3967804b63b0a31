"""SIMD values for kernels: 4 or 16 numbers that one instruction works on.

numba vectorises only long, plain loops, and a rasteriser's are short. These are LLVM's vector types, which it compiles
for any processor. Arithmetic and comparisons work lane by lane, a plain number stands for itself in every lane, and
`lanes[n]` reads one. Nothing here checks bounds, and nothing can be called from Python.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Quad = Any  # 4 lanes: a point, a colour, a pixel's samples, or one number four times
Block = Any  # 16 lanes: a quad for each of four pixels
_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{dtype}x{count}")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


def _order(lanes: Any) -> ir.Constant:
    return ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes))


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    """A number goes into every lane. Fractions are cut off, as `int` does."""
    vector = context.get_value_type(wanted)
    if not isinstance(given, Lanes):
        one = builder.insert_element(vector(None), context.cast(builder, value, given, wanted.dtype), _INDEX(0))
        return builder.shuffle_vector(one, one, _order([0] * wanted.count))
    if given == wanted:
        return value
    if isinstance(wanted.dtype, types.Integer):
        whole = builder.fptosi(value, ir.VectorType(_INDEX, wanted.count))
        return builder.trunc(whole, vector) if wanted.dtype.bitwidth < 32 else whole
    if isinstance(given.dtype, types.Integer):
        return (builder.sitofp if given.dtype.signed else builder.uitofp)(value, vector)
    return (builder.fptrunc if given.dtype.bitwidth > wanted.dtype.bitwidth else builder.fpext)(value, vector)


def _shared(*kinds: Any) -> Lanes | None:
    """The type of the operands that have lanes, if they agree."""
    found = {kind for kind in kinds if isinstance(kind, Lanes)}
    return found.pop() if len(found) == 1 else None


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    shared = _shared(*kinds)
    assert shared
    return [_cast(context, builder, value, kind, shared) for kind, value in zip(kinds, values, strict=True)]


def _compare(builder: Any, sign: str, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if isinstance(a.type.element, ir.IntType) else builder.fcmp_ordered)(sign, a, b)


def _define_operator(function: Callable[..., Any], instruction: str, compares: bool = False) -> None:
    @type_callable(function)
    def typing(context: Any) -> Any:
        def result(a: Any, b: Any) -> Lanes | None:
            shared = _shared(a, b)
            return Lanes(types.boolean, shared.count) if shared and compares else shared

        return result

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = _operands(context, builder, signature.args, values)
        if compares:
            return _compare(builder, instruction, a, b)
        return getattr(builder, instruction if isinstance(a.type.element, ir.IntType) else f"f{instruction}")(a, b)

    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *kinds)(emit)


for _name, _instruction in {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "truediv": "div",
    "and": "and_",
    "or": "or_",
}.items():
    for _prefix in "", "i":
        _define_operator(getattr(operator, f"__{_prefix}{_name}__"), _instruction)
for _name, _instruction in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _define_operator(getattr(operator, _name), _instruction, compares=True)


@type_callable(operator.getitem)
def _lane_type(context: Any) -> Any:
    return lambda lanes, index: lanes.dtype if isinstance(lanes, Lanes) else None


@lower_builtin(operator.getitem, Lanes, types.Integer)
def _lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_element(*values)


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
        builder.store(_cast(context, builder, values[2], lanes, stored), address, align=1)

    return types.void(array, types.intp, lanes), emit


def _converter(dtype: Any) -> Any:
    @intrinsic
    def convert(typing: Any, value: Any) -> Any:
        """A plain number becomes a quad."""
        lanes = Lanes(dtype, value.count if isinstance(value, Lanes) else 4)
        return lanes(value), lambda context, builder, _, values: _cast(context, builder, values[0], value, lanes)

    return convert


@intrinsic
def quad(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Of single precision."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = context.get_value_type(signature.return_type)(None)
        for index, value in enumerate(values):
            lanes = builder.insert_element(lanes, value, _INDEX(index))
        return lanes

    return Lanes(types.float32, 4)(*[types.float32] * 4), emit


@intrinsic
def block(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four quads, one after another."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        halves = (builder.shuffle_vector(*pair, _order(range(8))) for pair in (values[:2], values[2:]))
        return builder.shuffle_vector(*halves, _order(range(16)))

    return Lanes(a.dtype, 16)(a, a, a, a), emit


def _shuffler(order: Callable[[int], list[int]]) -> Any:
    @intrinsic
    def shuffled(typing: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.shuffle_vector(values[0], values[0], _order(order(lanes.count)))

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
    lanes = _shared(a, b) or Lanes(types.float32, mask.count)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(
            values[0], *(_cast(context, builder, values[n], signature.args[n], lanes) for n in (1, 2))
        )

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
            return formula(builder, *_operands(context, builder, kinds, values))

        return (shared := _shared(*kinds)) and (shared(*kinds), emit)

    # numba reads the number of arguments from the function's own signature.
    arities = lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)
    return intrinsic(arities[formula.__code__.co_argcount - 2])


def _least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, "<", a, b), a, b)


def _most(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, ">", a, b), a, b)


def _across_quads(combine: Callable[..., Any]) -> Any:
    def formula(builder: Any, lanes: Any) -> Any:
        for step in 1, 2:
            others = builder.shuffle_vector(lanes, lanes, _order([lane ^ step for lane in range(lanes.type.count)]))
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
