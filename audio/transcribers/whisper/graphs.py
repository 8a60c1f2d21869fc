"""Whisper as two 8-bit ONNX graphs, for a window of any length.

ONNX Runtime packs each weight once. CTranslate2 packs it anew for every token, which on a processor
without AVX-512 takes most of the decoder's time.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from saywell.audio.transcribers.whisper.weights import Ct2Weights

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention"}  # ONNX Runtime's own, beyond the standard
_OPSETS = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
_IR_VERSION = 9
_HEAD_SIZE = 64  # in every size of Whisper
# AVX2 adds each two products in 16 bits, and larger weights would overflow them and lose words.
_LARGEST_FACTOR = 64


def write_graphs(model: Path, target: Path) -> None:
    weights = Ct2Weights(model)
    target.mkdir()
    _encoder(_Graph(weights)).save(target / "encoder.onnx")
    _decoder(_Graph(weights)).save(target / "decoder.onnx")


def _encoder(g: "_Graph") -> "_Graph":
    """From [1, bands, frames] to the keys and values that each layer of the decoder attends to."""
    x = g.input("features", TensorProto.FLOAT, [1, g.weights["encoder/conv1/weight"].shape[1], "frames"])
    for conv, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
        x = g.op(
            "Conv", x, g.weight(f"{conv}/weight"), g.weight(f"{conv}/bias"), pads=[1, 1], strides=[stride]
        )
        x = g.op("Gelu", x)
    x = g.op("Transpose", x, perm=[0, 2, 1])
    places = g.weight("encoder/position_encodings/encodings")
    x = g.op("Add", x, g.op("Slice", places, g.constant([0]), g.op("Shape", x, start=1, end=2)))
    for layer in g.layers("encoder"):
        at = f"{layer}/self_attention"
        attended = g.op("MultiHeadAttention", *g.split(g.linear(g.norm(x, at), at, 0), 3), num_heads=g.heads)
        x = _feed_forward(g, g.op("Add", x, g.linear(attended, at, 1)), layer)
    x = g.norm(x, "encoder")
    for layer in g.layers("decoder"):
        for name, part in zip(
            ("keys", "values"), g.split(g.linear(x, f"{layer}/attention", 1), 2), strict=True
        ):
            by_head = g.op("Reshape", part, g.constant([1, -1, g.heads, _HEAD_SIZE]))
            g.output(f"sound/{layer}/{name}", g.op("Transpose", by_head, perm=[0, 2, 1, 3]))
    return g


def _decoder(g: "_Graph") -> "_Graph":
    """From [guesses, new tokens] to the logits of each guess's next. `parents` says whose past each takes."""
    tokens = g.input("tokens", TensorProto.INT64, ["guesses", "new"])
    places = g.input("places", TensorProto.INT64, ["new"])
    parents = g.input("parents", TensorProto.INT64, ["guesses"])
    embeddings, scales = _quantized(g.weights["decoder/embeddings/weight"], np.iinfo(np.int8).max)
    x = g.op("Cast", g.op("Gather", g.constant(embeddings), tokens), to=TensorProto.FLOAT)
    x = g.op("Mul", x, g.op("Gather", g.constant(scales[:, None]), tokens))
    x = g.op("Add", x, g.op("Gather", g.weight("decoder/position_encodings/encodings"), places))
    for layer in g.layers("decoder"):
        x = g.op("Add", x, _attend_to_words(g, x, layer, parents))
        x = _feed_forward(g, g.op("Add", x, _attend_to_sound(g, x, layer)), layer)
    last = g.op("Gather", x, g.constant(-1), axis=1)
    g.output("logits", g.linear(g.norm(last, "decoder"), "decoder/projection"))
    return g


def _attend_to_words(g: "_Graph", x: str, layer: str, parents: str) -> str:
    at, names = f"{layer}/self_attention", (f"{layer}/keys", f"{layer}/values")
    shape: list[int | str] = ["before", g.heads, "past", _HEAD_SIZE]
    past = [g.op("Gather", g.input(f"past/{name}", TensorProto.FLOAT, shape), parents) for name in names]
    inputs = [*g.split(g.linear(g.norm(x, at), at, 0), 3), "", "", "", *past]
    attended, *present = g.ops("MultiHeadAttention", inputs, 3, num_heads=g.heads, unidirectional=1)
    for name, value in zip(names, present, strict=True):
        g.output(f"present/{name}", value)
    return g.linear(attended, at, 1)


def _attend_to_sound(g: "_Graph", x: str, layer: str) -> str:
    """All guesses go as one sequence, so that they share one copy of the sound."""
    at = f"{layer}/attention"
    shape: list[int | str] = [1, g.heads, "steps", _HEAD_SIZE]
    sound = [g.input(f"sound/{layer}/{name}", TensorProto.FLOAT, shape) for name in ("keys", "values")]
    queries = g.op("Reshape", g.linear(g.norm(x, at), at, 0), g.constant([1, -1, g.heads * _HEAD_SIZE]))
    attended = g.op("MultiHeadAttention", queries, *sound, num_heads=g.heads)
    return g.op("Reshape", g.linear(attended, at, 2), g.op("Shape", x))


def _feed_forward(g: "_Graph", x: str, layer: str) -> str:
    at = f"{layer}/ffn"
    return g.op("Add", x, g.linear(g.op("Gelu", g.linear(g.norm(x, at), at, 0)), at, 1))


class _Graph:
    """Each method adds to the graph, and returns the name of the value that it has made."""

    def __init__(self, weights: Ct2Weights) -> None:
        self.weights = weights
        self.heads = len(weights["encoder/layer_norm/gamma"]) // _HEAD_SIZE
        self._model = helper.make_model(
            helper.make_graph([], "whisper", [], []), opset_imports=_OPSETS, ir_version=_IR_VERSION
        )
        self._graph = self._model.graph
        self._names = map("v{}".format, itertools.count())

    def layers(self, side: str) -> Iterator[str]:
        names = (f"{side}/layer_{number}" for number in itertools.count())
        return itertools.takewhile(lambda layer: f"{layer}/ffn/layer_norm/gamma" in self.weights, names)

    def input(self, name: str, kind: int, shape: list[int | str]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def constant(self, value: object) -> str:
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name := next(self._names)))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name])

    def ops(self, kind: str, inputs: list[str], count: int, **attributes: Any) -> list[str]:
        outputs = list(itertools.islice(self._names, count))
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._graph.node.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(kind, list(inputs), 1, **attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        return self.ops("Split", [x], parts, axis=-1, num_outputs=parts)

    def norm(self, x: str, at: str) -> str:
        gamma, beta = (self.weight(f"{at}/layer_norm/{name}") for name in ("gamma", "beta"))
        return self.op("LayerNormalization", x, gamma, beta)

    def linear(self, x: str, at: str, number: int | None = None) -> str:
        at = at if number is None else f"{at}/linear_{number}"
        matrix, scales = _quantized(self.weights[f"{at}/weight"], _LARGEST_FACTOR)
        bias = self.weight(f"{at}/bias") if f"{at}/bias" in self.weights else ""
        return self.op("DynamicQuantizeMatMul", x, self.constant(matrix.T), self.constant(scales), "", bias)

    def save(self, path: Path) -> None:
        """With the weights in a file of their own, which is mapped, and has no size limit."""
        onnx.save(self._model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _quantized(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Eight bits for each value, and a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / largest
    return np.round(matrix / scales[:, None]).astype(np.int8), scales
