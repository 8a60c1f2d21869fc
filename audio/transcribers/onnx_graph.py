"""Writes an ONNX graph with 8-bit matrices. Each weight goes to disk as it is added, to spare memory."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, external_data_helper, helper, numpy_helper

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "FusedMatMul", "MultiHeadAttention", "QuickGelu"}  # not standard
_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
_IR_VERSION = 9
# AVX2 adds each two products in 16 bits, and larger weights would overflow them and lose words.
_LARGEST_FACTOR = 64
_LARGEST_INLINE = 1024  # bytes; ONNX Runtime wants shapes and axes in the graph itself
_ALIGNMENT = 64  # the weights are mapped, and used where they lie


class OnnxGraph:
    """Each method adds to the graph, and returns the name of the value that it has made."""

    def __init__(self, graph: onnx.GraphProto, weights: BinaryIO) -> None:
        self._graph, self._weights = graph, weights
        self._names = map("v{}".format, itertools.count())

    def input(self, name: str, kind: int, shape: list[int | str]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, FLOAT, None))

    def constant(self, value: object) -> str:
        tensor = numpy_helper.from_array(np.asarray(value), next(self._names))
        if len(content := tensor.raw_data) > _LARGEST_INLINE:
            self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
            file, offset = Path(self._weights.name).name, self._weights.tell()
            external_data_helper.set_external_data(tensor, file, offset, self._weights.write(content))
            tensor.ClearField("raw_data")
        self._graph.initializer.append(tensor)
        return tensor.name

    def ops(self, kind: str, inputs: list[Any], count: int, **attributes: Any) -> list[str]:
        """An input is a value's name, or else a constant."""
        named = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = list(itertools.islice(self._names, count))
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._graph.node.append(helper.make_node(kind, named, outputs, domain=domain, **attributes))
        return outputs

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, list(inputs), 1, **attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        return self.ops("Split", [x], parts, axis=-1, num_outputs=parts)

    def product(self, x: str, matrix: np.ndarray, bias: np.ndarray | None = None) -> str:
        """`matrix` has a row for each output."""
        factors, scales = quantized(matrix, _LARGEST_FACTOR)
        return self.op("DynamicQuantizeMatMul", x, factors.T, scales, "", "" if bias is None else bias)


@contextmanager
def writing_graph(path: Path) -> Iterator[OnnxGraph]:
    """The weights get a file of their own beside it."""
    graph = helper.make_graph([], path.stem, [], [])
    with path.with_suffix(".weights").open("wb") as weights:
        yield OnnxGraph(graph, weights)
    path.write_bytes(
        helper.make_model(graph, opset_imports=_OPSETS, ir_version=_IR_VERSION).SerializeToString()
    )


def quantized(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Eight bits for each value, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / largest
    return np.round(matrix / scales[:, None]).astype(np.int8), scales
