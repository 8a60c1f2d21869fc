"""Whisper as two 8-bit ONNX graphs, for a window of any length.

CTranslate2 runs the same weights more slowly, and cannot be interrupted. docs/hearing.md has the figures.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from saywell.audio.transcribers.onnx_graph import FLOAT, INTEGER, OnnxGraph, quantized, writing_graph
from saywell.audio.transcribers.whisper.weights import Ct2Weights

_HEAD_SIZE = 64  # in every size of Whisper


def write_graphs(model: Path, target: Path) -> None:
    weights = Ct2Weights(model)
    target.mkdir()
    for part in (_Layers.encoder, _Layers.decoder):
        with writing_graph(target / f"{part.__name__}.onnx") as graph:
            part(_Layers(graph, weights))


class _Layers:
    """Each method adds a part of the model, whose weights' names begin with `at`."""

    def __init__(self, graph: OnnxGraph, weights: Ct2Weights) -> None:
        self.graph, self.op, self.weights = graph, graph.op, weights
        self.heads = len(weights["encoder/layer_norm/gamma"]) // _HEAD_SIZE

    def encoder(self) -> None:
        """From [1, bands, frames] to the keys and values that each layer of the decoder attends to."""
        graph, op, weights = self.graph, self.op, self.weights
        x = graph.input("features", FLOAT, [1, weights["encoder/conv1/weight"].shape[1], "frames"])
        for at, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
            x = op("Conv", x, weights[f"{at}/weight"], weights[f"{at}/bias"], pads=[1, 1], strides=[stride])
            x = op("Gelu", x)
        x = op("Transpose", x, perm=[0, 2, 1])
        places = weights["encoder/position_encodings/encodings"]
        x = op("Add", x, op("Slice", places, [0], op("Shape", x, start=1, end=2)))
        for layer in self.layers("encoder"):
            at = f"{layer}/self_attention"
            attended = op("MultiHeadAttention", *graph.split(self.entry(x, at), 3), num_heads=self.heads)
            x = self.feed_forward(op("Add", x, self.linear(attended, f"{at}/linear_1")), f"{layer}/ffn")
        x = self.norm(x, "encoder")
        for layer in self.layers("decoder"):
            parts = graph.split(self.linear(x, f"{layer}/attention/linear_1"), 2)
            for name, part in zip(("keys", "values"), parts, strict=True):
                by_head = op("Reshape", part, [1, -1, self.heads, _HEAD_SIZE])
                graph.output(f"sound/{layer}/{name}", op("Transpose", by_head, perm=[0, 2, 1, 3]))

    def decoder(self) -> None:
        """From [guesses, new tokens] to the logits of each one's next. `parents` says whose past it takes."""
        graph, op = self.graph, self.op
        tokens = graph.input("tokens", INTEGER, ["guesses", "new"])
        places = graph.input("places", INTEGER, ["new"])
        parents = graph.input("parents", INTEGER, ["guesses"])
        embeddings, scales = quantized(self.weights["decoder/embeddings/weight"], np.iinfo(np.int8).max)
        x = op("Cast", op("Gather", embeddings, tokens), to=FLOAT)
        x = op("Mul", x, op("Gather", scales[:, None], tokens))
        x = op("Add", x, op("Gather", self.weights["decoder/position_encodings/encodings"], places))
        for layer in self.layers("decoder"):
            x = op("Add", x, self.attend_to_words(x, layer, parents))
            x = self.feed_forward(op("Add", x, self.attend_to_sound(x, layer)), f"{layer}/ffn")
        last = self.norm(op("Gather", x, -1, axis=1), "decoder")
        graph.output("logits", self.linear(last, "decoder/projection"))

    def attend_to_words(self, x: str, layer: str, parents: str) -> str:
        graph, at, names = self.graph, f"{layer}/self_attention", (f"{layer}/keys", f"{layer}/values")
        shape: list[int | str] = ["before", self.heads, "past", _HEAD_SIZE]
        past = [self.op("Gather", graph.input(f"past/{name}", FLOAT, shape), parents) for name in names]
        inputs = [*graph.split(self.entry(x, at), 3), "", "", "", *past]
        mixed, *present = graph.ops("MultiHeadAttention", inputs, 3, num_heads=self.heads, unidirectional=1)
        for name, value in zip(names, present, strict=True):
            graph.output(f"present/{name}", value)
        return self.linear(mixed, f"{at}/linear_1")

    def attend_to_sound(self, x: str, layer: str) -> str:
        """All guesses go as one sequence, so that they share one copy of the sound."""
        op, at = self.op, f"{layer}/attention"
        shape: list[int | str] = [1, self.heads, "steps", _HEAD_SIZE]
        sound = [self.graph.input(f"sound/{layer}/{name}", FLOAT, shape) for name in ("keys", "values")]
        queries = op("Reshape", self.entry(x, at), [1, -1, self.heads * _HEAD_SIZE])
        mixed = op("MultiHeadAttention", queries, *sound, num_heads=self.heads)
        return op("Reshape", self.linear(mixed, f"{at}/linear_2"), op("Shape", x))

    def feed_forward(self, x: str, at: str) -> str:
        return self.op("Add", x, self.linear(self.op("Gelu", self.entry(x, at)), f"{at}/linear_1"))

    def entry(self, x: str, at: str) -> str:
        """How each part begins."""
        return self.linear(self.norm(x, at), f"{at}/linear_0")

    def linear(self, x: str, at: str) -> str:
        matrix, has_bias = self.weights[f"{at}/weight"], f"{at}/bias" in self.weights
        return self.graph.product(x, matrix, self.weights[f"{at}/bias"] if has_bias else None)

    def norm(self, x: str, at: str) -> str:
        gamma, beta = (self.weights[f"{at}/layer_norm/{name}"] for name in ("gamma", "beta"))
        return self.op("LayerNormalization", x, gamma, beta)

    def layers(self, side: str) -> Iterator[str]:
        names = (f"{side}/layer_{number}" for number in itertools.count())
        return itertools.takewhile(lambda layer: f"{layer}/ffn/layer_norm/gamma" in self.weights, names)
