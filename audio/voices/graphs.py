"""Cuts an ONNX model into pieces that run by themselves."""

from collections.abc import Collection, Sequence

import onnx
from onnx import helper


def subgraph(model: onnx.ModelProto, inputs: Collection[str], outputs: Sequence[str]) -> onnx.ModelProto:
    """What makes `outputs` from the float values `inputs` and the model's own inputs.

    onnx.utils.Extractor would first need the shape of every value, which takes seconds to infer.
    """
    needed, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if any(name in needed and name not in inputs for name in node.output):
            nodes.append(node)
            needed.update(node.input)
    given = [*model.graph.input, *map(floats, inputs)]
    piece = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    piece.graph.node.extend(reversed(nodes))
    piece.graph.input.extend(value for value in given if value.name in needed)
    piece.graph.output.extend(map(floats, outputs))
    piece.graph.initializer.extend(tensor for tensor in model.graph.initializer if tensor.name in needed)
    return piece


def made_from(model: onnx.ModelProto, source: str) -> set[str]:
    """The value `source`, and all that depend on it."""
    found = {source}
    for node in model.graph.node:
        if not found.isdisjoint(node.input):
            found.update(node.output)
    return found


def floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
