"""Turns the trunk of a landmark model into 8-bit arithmetic as it is loaded, which about halves its time.

The first layers and the heads stay in floats: they are cheap, and rounding them more than doubles the error. What
each channel holds was measured by `training/pose_ranges.py`, for the built-in models alone. Any other runs as it is.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import xxhash
from ai_edge_litert.schema_py_generated import ActivationFunctionType, BuiltinOperator, OperatorT
from jaxtyping import Float

from vidanimator.capture.detect.model_graph import ModelGraph

RANGES = Path(__file__).with_name("pose_ranges.npz")
STEM = 4  # layers
CLAMP = 6.0  # of ReLU6
HEADROOM = 1.05  # of a tensor that nothing clamps: cutting off a fifth of its range wrecks the landmarks
MOST_GAIN = 4.0  # of a channel, which may only have been idle while it was measured

Ranges = dict[int, Float[np.ndarray, "3 channels"]]  # by tensor: each channel's least, most and mean value

_CHANNEL_AXIS: dict[int, int] = {BuiltinOperator.CONV_2D: 0, BuiltinOperator.DEPTHWISE_CONV_2D: 3}  # of their weights


def model_name(content: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(content)


def trunk(graph: ModelGraph) -> list[OperatorT]:
    """The main chain, which ends two layers before the heatmaps are first enlarged; without its branches to those."""
    layers = graph.layers[STEM : [*map(graph.kind, graph.layers)].index(BuiltinOperator.RESIZE_BILINEAR) - 2]
    needed = set(layers[-1].outputs)
    for layer in reversed(layers):
        needed.update(layer.inputs if layer.outputs[0] in needed else ())
    return [layer for layer in layers if layer.outputs[0] in needed]


def measured_tensors(graph: ModelGraph) -> dict[int, int]:
    """What enters the trunk and what its layers make, with the number of channels in each."""
    layers = trunk(graph)
    return {tensor: graph.channels(tensor) for tensor in (layers[0].inputs[0], *(each.outputs[0] for each in layers))}


def quantised(content: bytes) -> bytes:
    with np.load(RANGES) as measured:
        if (table := measured.get(model_name(content))) is None:
            return content
    graph = ModelGraph(content)
    channels = measured_tensors(graph)
    ranges = dict(zip(channels, np.hsplit(np.float32(table), np.cumsum([*channels.values()])[:-1]), strict=True))
    _even_out(graph, ranges)
    _round_trunk(graph, ranges)
    return graph.packed()


def _even_out(graph: ModelGraph, ranges: Ranges) -> None:
    """All channels of a tensor share 256 steps, so quiet ones are made louder, and their readers' weights smaller.

    Going only half the way, by the square root, shares the rounding between the values and those weights.
    """
    groups: dict[int, list[OperatorT]] = {}  # sums and paddings tie their tensors to one gain
    for layer in trunk(graph):
        convolves = graph.kind(layer) in _CHANNEL_AXIS
        tied = [] if convolves else [member for each in layer.inputs for member in groups.get(each, [])]
        if convolves or tied:
            members = [*tied, layer]
            groups |= {member.outputs[0]: members for member in members}
    readers = defaultdict(list)
    for layer in graph.layers:
        if graph.kind(layer) in _CHANNEL_AXIS:
            readers[layer.inputs[0]].append(layer)
    for members in {id(members): members for members in groups.values()}.values():
        reach = np.max([np.abs(ranges[member.outputs[0]]).max(axis=0) for member in members], axis=0)
        is_clamped = members[0].builtinOptions.fusedActivationFunction == ActivationFunctionType.RELU6
        gain = np.sqrt((CLAMP if is_clamped else reach.max()) / (reach + 1e-6)).clip(1, MOST_GAIN)
        for member in members:
            ranges[member.outputs[0]] *= gain
            if (axis := _CHANNEL_AXIS.get(graph.kind(member))) is not None:
                graph.weights[member.inputs[1]] *= gain.reshape(-1, *[1] * (3 - axis))
                graph.weights[member.inputs[2]] *= gain
            for reader in readers[member.outputs[0]]:
                graph.weights[reader.inputs[1]] /= gain


def _round_trunk(graph: ModelGraph, ranges: Ranges) -> None:
    layers, steps, twins = trunk(graph), {}, {}
    for tensor, (least, most, _) in ranges.items():  # a padding's two sides get the same steps, as LiteRT asks
        low = min(HEADROOM * float(least.min()), 0.0)
        steps[tensor] = ((HEADROOM if low else 1) * float(most.max()) - low) / 255
        twins[tensor] = graph.new_integers(tensor, np.array(steps[tensor]), round(-128 - low / steps[tensor]))
    later = [layer for layer in graph.layers[STEM:] if layer.outputs[0] not in twins]
    entry, exits = layers[0].inputs[0], sorted({each for layer in later for each in layer.inputs} & twins.keys())
    for layer in layers:
        if graph.kind(layer) in _CHANNEL_AXIS:
            _round_weights(graph, layer, steps[layer.inputs[0]], ranges[layer.inputs[0]][2])
        layer.inputs, layer.outputs = [twins.get(each, each) for each in layer.inputs], [twins[layer.outputs[0]]]
    graph.layers[STEM:] = [
        graph.new_layer(BuiltinOperator.QUANTIZE, entry, twins[entry]),
        *layers,
        *(graph.new_layer(BuiltinOperator.DEQUANTIZE, twins[each], each) for each in exits),
        *later,
    ]


def _round_weights(graph: ModelGraph, layer: OperatorT, step: float, means: Float[np.ndarray, " channels"]) -> None:
    """`step` and `means` are its input's. The bias takes back what rounding adds to the mean output."""
    weights, bias = (graph.weights[tensor] for tensor in layer.inputs[1:])
    axis = _CHANNEL_AXIS[graph.kind(layer)]
    others = tuple({0, 1, 2, 3} - {axis})
    scales = np.maximum(np.abs(weights).max(axis=others) / 127, np.abs(bias) / step / 2**28 + 1e-8)
    shaped = scales.reshape(-1, *[1] * (3 - axis))
    rounded = np.round(weights / shaped)
    bias = bias + ((weights - rounded * shaped) * means).sum(axis=others)
    layer.inputs[1] = graph.new_integers(layer.inputs[1], scales, axis=axis)
    layer.inputs[2] = graph.new_integers(layer.inputs[2], scales * step)
    graph.weights[layer.inputs[1]] = rounded.astype(np.int8)
    graph.weights[layer.inputs[2]] = np.round(bias / (scales * step)).astype(np.int32)
