"""Cuts an output, and the layers that only it needs, out of a LiteRT model as it is loaded."""

import numpy as np
from ai_edge_litert.schema_py_generated import Model

_OUTPUTS, _OPERATORS = 8, 10  # the slots of these fields in the schema's table SubGraph


def without_output(model: bytes, dropped: int) -> bytes:
    """The other outputs keep their order and every bit of their values.

    Two lists are shortened where they lie, since unpacking a whole model and packing it again takes seconds.
    """
    edited = bytearray(model)
    graph = Model.GetRootAs(model).Subgraphs(0)

    def listed(slot: int) -> np.ndarray:
        """A list's length, then its items, as a view of `edited`."""
        field = graph._tab.Offset(slot)
        return np.frombuffer(edited, "<i4", graph._tab.VectorLen(field) + 1, graph._tab.Vector(field) - 4)

    outputs, operators = listed(_OUTPUTS), listed(_OPERATORS)
    outputs[:-1] = len(outputs) - 2, *np.delete(outputs[1:], dropped)
    needed, kept = set(outputs[1:-1].tolist()), []
    for index in reversed(range(graph.OperatorsLength())):
        operator = graph.Operators(index)
        if needed.intersection(operator.OutputsAsNumpy().tolist()):
            needed.update(operator.InputsAsNumpy().tolist())
            kept.append(index)
    kept.reverse()
    # An item is the distance in bytes from itself to its operator, so one that moves up the list grows.
    operators[: len(kept) + 1] = len(kept), *(operators[1:][kept] + 4 * (kept - np.arange(len(kept))))
    return bytes(edited)
