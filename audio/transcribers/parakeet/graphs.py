"""Turns Parakeet's checkpoint into 8-bit ONNX graphs: a FastConformer encoder and a transducer."""

from pathlib import Path

import numpy as np

from saywell.app.system.models.checkpoint import Checkpoint, Tensor
from saywell.audio.transcribers.onnx_graph import FLOAT, INTEGER, OnnxGraph, writing_graph
from saywell.audio.transcribers.parakeet.network import BANDS, MOST_STEPS, STATE

# From the checkpoint's config.json, which the pinned revision fixes.
_WIDTH, _HEADS, _LAYERS = 1024, 8, 24
_HEAD_SIZE = _WIDTH // _HEADS


def write_graphs(checkpoint: Checkpoint, folder: Path) -> None:
    for part in (_Layers.subsampler, _Layers.encoder, _Layers.decoder):
        with writing_graph(folder / f"{part.__name__}.onnx") as graph:
            part(_Layers(graph, checkpoint))


class _Layers:
    """Each method adds a part of the model, whose weights' names begin with `at`."""

    def __init__(self, graph: OnnxGraph, checkpoint: Checkpoint) -> None:
        self.graph, self.op, self.weights = graph, graph.op, checkpoint

    def subsampler(self) -> None:
        """From [frames, bands] to a row for each step of eight frames."""
        x = self.op("Unsqueeze", self.graph.input("features", FLOAT, ["frames", BANDS]), [0, 1])
        for layer in (0, 2, 3, 5, 6):
            kernel, bias = self.weight_and_bias(f"encoder.subsampling.layers.{layer}")
            halves, groups = int(kernel.shape[-1] == 3), len(kernel) if layer in (2, 5) else 1
            x = self.op("Conv", x, kernel, bias, group=groups, strides=[1 + halves] * 2, pads=[halves] * 4)
            x = self.op("Relu", x) if groups == 1 else x
        self.graph.output("rows", self.op("Flatten", self.op("Transpose", x, perm=[0, 2, 1, 3]), axis=2))

    def encoder(self) -> None:
        matrix, bias = self.weight_and_bias("encoder.subsampling.linear")
        x = self.graph.input("rows", FLOAT, [1, "steps", matrix.shape[1]])
        x = self.op("Add", self.op("MatMul", x, matrix.T), bias)  # its values span too much for eight bits
        distances = _Distances(self.graph, self.op("Shape", x, start=1, end=2))
        for at in map("encoder.layers.{}".format, range(_LAYERS)):
            x = self.op("Add", x, self.half_feed_forward(x, at, 1))
            x = self.op(
                "Add", x, self.attend(self.norm(x, f"{at}.norm_self_att"), f"{at}.self_attn", distances)
            )
            x = self.op("Add", x, self.convolve(self.norm(x, f"{at}.norm_conv"), f"{at}.conv"))
            x = self.norm(self.op("Add", x, self.half_feed_forward(x, at, 2)), f"{at}.norm_out")
        self.graph.output("sound", self.op("Squeeze", self.linear(x, "encoder_projector"), [0]))

    def half_feed_forward(self, x: str, at: str, number: int) -> str:
        x = self.linear(self.norm(x, f"{at}.norm_feed_forward{number}"), f"{at}.feed_forward{number}.linear1")
        return self.graph.product(
            self.swish(x), self.weights[f"{at}.feed_forward{number}.linear2.weight"] / 2
        )

    def attend(self, x: str, at: str, distances: "_Distances") -> str:
        joined = np.concatenate([self.weights[f"{at}.{name}_proj.weight"] for name in "qkv"])
        queries, keys, values = self.graph.split(self.graph.product(x, joined), 3)
        for_content, for_distance = (
            self.op("Add", queries, self.weights[f"{at}.bias_{n}"].ravel()) for n in "uv"
        )
        by_distance = distances.scores(for_distance, self.weights[f"{at}.relative_k_proj.weight"])
        mixed = self.op(
            "MultiHeadAttention", for_content, keys, values, "", "", by_distance, num_heads=_HEADS
        )
        return self.linear(mixed, f"{at}.o_proj")

    def convolve(self, x: str, at: str) -> str:
        value, gate = self.graph.split(self.linear(x, f"{at}.pointwise_conv1"), 2)
        x = self.op("Mul", value, self.op("Sigmoid", gate))
        # The batch normalization that follows is folded into the kernel.
        scale, shift = self.weight_and_bias(f"{at}.norm")
        scale = scale / np.sqrt(self.weights[f"{at}.norm.running_var"] + np.float32(1e-5))
        shift = shift - self.weights[f"{at}.norm.running_mean"] * scale
        kernel = (self.weights[f"{at}.depthwise_conv.weight"] * scale[:, None, None])[:, :, None]
        x = self.op("Unsqueeze", self.op("Transpose", x, perm=[0, 2, 1]), [2])  # the quick Conv is the 2D one
        x = self.op("Conv", x, kernel, shift, group=_WIDTH, pads=[0, kernel.shape[-1] // 2] * 2)
        x = self.op("Transpose", self.op("Squeeze", x, [2]), perm=[0, 2, 1])
        return self.linear(self.swish(x), f"{at}.pointwise_conv2")

    def decoder(self) -> None:
        """For each guess, from its last token to the logits of its next and of the steps that this lasts."""
        tokens = self.graph.input("tokens", INTEGER, ["guesses"])
        states = self.graph.split(self.graph.input("states", FLOAT, ["guesses", STATE]), 4)
        x, after = self.op("Gather", self.weights["decoder.embedding.weight"], tokens), []
        for layer in range(2):
            x, cell = self.lstm(x, *states[2 * layer : 2 * layer + 2], layer=layer)
            after += [x, cell]
        sound = self.graph.input("sound", FLOAT, [1, STATE // 4])
        both = self.op("Relu", self.op("Add", sound, self.linear(x, "decoder.decoder_projector")))
        self.graph.output("logits", self.linear(both, "joint.head"))
        self.graph.output("next_states", self.op("Concat", *after, axis=1))

    def lstm(self, x: str, hidden: str, cell: str, *, layer: int) -> tuple[str, str]:
        matrices, biases = (
            [self.weights[f"decoder.lstm.{kind}_{side}_l{layer}"] for side in ("ih", "hh")]
            for kind in ("weight", "bias")
        )
        gates = self.graph.product(self.op("Concat", x, hidden, axis=1), np.hstack(matrices), np.add(*biases))
        let_in, keep, new, let_out = self.graph.split(gates, 4)
        kept = self.op("Mul", self.op("Sigmoid", keep), cell)
        cell = self.op("Add", kept, self.op("Mul", self.op("Sigmoid", let_in), self.op("Tanh", new)))
        return self.op("Mul", self.op("Sigmoid", let_out), self.op("Tanh", cell)), cell

    def linear(self, x: str, at: str) -> str:
        matrix, has_bias = self.weights[f"{at}.weight"], f"{at}.bias" in self.weights
        bias = self.weights[f"{at}.bias"] if has_bias else None
        return self.graph.product(x, matrix.reshape(len(matrix), -1), bias)

    def norm(self, x: str, at: str) -> str:
        return self.op("LayerNormalization", x, *self.weight_and_bias(at))

    def swish(self, x: str) -> str:
        return self.op("QuickGelu", x, alpha=1.0)

    def weight_and_bias(self, at: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{at}.weight"], self.weights[f"{at}.bias"]


class _Distances:
    """The part of attention that depends on how far apart two steps are.

    Each distance's key is worked out now, and not for every utterance, which saves a twelfth of the work.
    """

    def __init__(self, graph: OnnxGraph, steps: str) -> None:
        self._op = op = graph.op
        distances = np.arange(MOST_STEPS, -MOST_STEPS, -1)
        angles = distances[:, None] * 10_000 ** (-np.arange(0, _WIDTH, 2) / _WIDTH)
        self._waves = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, _WIDTH).astype(np.float32)
        self._steps, self._span = steps, (op("Sub", [MOST_STEPS], steps), op("Add", [MOST_STEPS], steps))
        self._shifted = op("Concat", [1, _HEADS], steps, [-1], axis=0)

    def scores(self, queries: str, projection: Tensor) -> str:
        """[1, heads, steps, steps]."""
        op = self._op
        keys = (self._waves @ projection.T * _HEAD_SIZE**-0.5).reshape(-1, _HEADS, _HEAD_SIZE)
        queries = op("Transpose", op("Reshape", queries, [1, -1, _HEADS, _HEAD_SIZE]), perm=[0, 2, 1, 3])
        scores = op("FusedMatMul", queries, op("Slice", keys.swapaxes(0, 1), *self._span, [1]), transB=1)
        # A row has every distance. Read as rows that are one shorter, each begins at its own step.
        flat = op("Slice", op("Reshape", scores, [_HEADS, -1]), self._steps, [np.iinfo(np.int64).max], [1])
        return op("Slice", op("Reshape", flat, self._shifted), [0], self._steps, [3])
