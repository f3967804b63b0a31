"""Teaches numba the type of the values in `lanes.py`, which is an LLVM vector, and its operators."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{dtype}x{count}")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


def lane_order(lanes: Any) -> ir.Constant:
    return ir.Constant(ir.VectorType(INDEX, len(lanes)), list(lanes))


def cast(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    """A number goes into every lane. Fractions are cut off, as `int` does."""
    vector = context.get_value_type(wanted)
    if not isinstance(given, Lanes):
        one = builder.insert_element(vector(None), context.cast(builder, value, given, wanted.dtype), INDEX(0))
        return builder.shuffle_vector(one, one, lane_order([0] * wanted.count))
    if given == wanted:
        return value
    if isinstance(wanted.dtype, types.Integer):
        whole = builder.fptosi(value, ir.VectorType(INDEX, wanted.count))
        return builder.trunc(whole, vector) if vector.element.width < INDEX.width else whole
    if isinstance(given.dtype, types.Integer):
        return (builder.uitofp if given.dtype in types.unsigned_domain else builder.sitofp)(value, vector)
    return (builder.fptrunc if given.dtype.bitwidth > wanted.dtype.bitwidth else builder.fpext)(value, vector)


def shared_type(*kinds: Any) -> Lanes | None:
    """The type of the operands that have lanes, if they agree."""
    found = {kind for kind in kinds if isinstance(kind, Lanes)}
    return found.pop() if len(found) == 1 else None


def operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    shared = shared_type(*kinds)
    assert shared
    return [cast(context, builder, value, kind, shared) for kind, value in zip(kinds, values, strict=True)]


def compare(builder: Any, sign: str, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if isinstance(a.type.element, ir.IntType) else builder.fcmp_ordered)(sign, a, b)


def _define_operator(function: Callable[..., Any], instruction: str, compares: bool = False) -> None:
    @type_callable(function)
    def typing(context: Any) -> Any:
        def result(a: Any, b: Any) -> Lanes | None:
            shared = shared_type(a, b)
            return Lanes(types.boolean, shared.count) if shared and compares else shared

        return result

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = operands(context, builder, signature.args, values)
        if compares:
            return compare(builder, instruction, a, b)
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
