"""A LiteRT model as layers and arrays that can be changed, and packed again."""

import copy

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.schema_py_generated import BuiltinOperator, OperatorT, TensorType

_TYPES = {"float32": TensorType.FLOAT32, "int8": TensorType.INT8, "int32": TensorType.INT32}


class ModelGraph:
    """Tensors are known by their numbers. Weights that the file holds in half precision are widened into `weights`."""

    def __init__(self, content: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(content, 0)
        self._graph = self._model.subgraphs[0]
        self.outputs: list[int] = list(self._graph.outputs)
        self.layers: list[OperatorT] = []
        self.weights: dict[int, np.ndarray] = {}
        for layer in self._graph.operators:
            layer.inputs, layer.outputs = list(layer.inputs), list(layer.outputs)
            if self.kind(layer) == BuiltinOperator.DEQUANTIZE:
                half = self._graph.tensors[layer.inputs[0]]
                values = self._model.buffers[half.buffer].data.view("<f2")
                self.weights[layer.outputs[0]] = values.astype(np.float32).reshape(half.shape)
            else:
                self.layers.append(layer)

    def kind(self, layer: OperatorT) -> int:
        return int(self._model.operatorCodes[layer.opcodeIndex].deprecatedBuiltinCode)

    def channels(self, tensor: int) -> int:
        return int(self._graph.tensors[tensor].shape[-1])

    def new_layer(self, kind: int, source: int, target: int) -> OperatorT:
        """For the caller to put among `layers`."""
        code, layer = schema.OperatorCodeT(), OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = kind
        layer.opcodeIndex, layer.inputs, layer.outputs = len(self._model.operatorCodes), [source], [target]
        self._model.operatorCodes.append(code)
        return layer

    def new_integers(self, like: int, scales: np.ndarray, zero: int = 0, axis: int = 0) -> int:
        """A tensor shaped as `like`, whose integers stand for `scales * (integer - zero)`, with scales along `axis`."""
        tensor = copy.copy(self._graph.tensors[like])
        tensor.type, tensor.quantization = TensorType.INT8, schema.QuantizationParametersT()
        tensor.quantization.scale, tensor.quantization.quantizedDimension = np.float32(scales).ravel(), axis
        tensor.quantization.zeroPoint = np.full(np.size(scales), zero, np.int64)
        self._graph.tensors.append(tensor)
        return len(self._graph.tensors) - 1

    def packed(self) -> bytes:
        """With only the tensors that the layers use."""
        model, graph = copy.copy(self._model), copy.copy(self._graph)
        used = sorted({tensor for layer in self.layers for tensor in (*layer.inputs, *layer.outputs)})
        numbers = {old: new for new, old in enumerate(used)}
        model.subgraphs, model.buffers, model.metadata = [graph], [schema.BufferT()], None
        graph.tensors = [copy.copy(self._graph.tensors[number]) for number in used]
        for number, tensor in zip(used, graph.tensors, strict=True):
            data = self._model.buffers[tensor.buffer].data
            if (values := self.weights.get(number)) is not None:
                tensor.type, data = _TYPES[values.dtype.name], values.ravel().view(np.uint8)
            tensor.name, tensor.shapeSignature, tensor.buffer = None, None, 0
            if data is not None:
                tensor.buffer = len(model.buffers)
                model.buffers.append(schema.BufferT())
                model.buffers[-1].data = data
        graph.operators = [copy.copy(layer) for layer in self.layers]
        graph.outputs = self.outputs
        for each in graph, *graph.operators:
            each.inputs, each.outputs = ([numbers[old] for old in side] for side in (each.inputs, each.outputs))
        builder = flatbuffers.Builder(sum(each.data.size for each in model.buffers[1:]) + 2**21)
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())
