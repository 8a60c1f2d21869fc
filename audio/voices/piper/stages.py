"""Splits a Piper model into its encoder and the stages of its decoder.

The places are found by the graph's shape, since its names differ with the PyTorch that exported it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import onnx

from saywell.audio.voices.graphs import made_from, subgraph


def split(path: Path, folder: Path) -> None:
    """Writes encoder.onnx and stage-N.onnx, with the numbers that running them takes in their metadata."""
    model = onnx.load(path)
    nodes = model.graph.node
    # The last noise is added to the encoder's frames. All that follows is convolutional.
    noisy = made_from(model, [node for node in nodes if node.op_type == "RandomNormalLike"][-1].output[0])
    latent = next(node.output[0] for node in nodes if node.op_type == "Add" and node.output[0] in noisy)
    decoding = made_from(model, latent) - {latent}
    decoder = [node for node in nodes if node.output[0] in decoding]
    of_the_text = made_from(model, "input") - decoding
    encoded = sorted({name for node in decoder for name in node.input} & of_the_text)

    folder.mkdir()
    before = encoded
    for number, (output, reach) in enumerate(_stage_ends(decoder)):
        _save(subgraph(model, before, [output]), folder / f"stage-{number}.onnx", reach=reach)
        before = [*encoded, output]
    strides = (_attribute(node, "strides")[0] for node in decoder if node.op_type == "ConvTranspose")
    _save(subgraph(model, (), encoded), folder / "encoder.onnx", hop=math.prod(strides))


def _save(piece: onnx.ModelProto, path: Path, **numbers: int) -> None:
    onnx.helper.set_model_props(piece, {name: str(number) for name, number in numbers.items()})
    onnx.save(piece, path)


def _stage_ends(decoder: list[onnx.NodeProto]) -> Iterator[tuple[str, int]]:
    """Each stage's output and its reach. One ends at each upsampling: the costly late ones reach least."""
    step = Fraction(1)  # of the present rate, in frames
    reaches: defaultdict[str, Fraction] = defaultdict(Fraction)
    for node in decoder:
        reach = max(reaches[name] for name in node.input)
        if node.op_type == "ConvTranspose":
            yield node.input[0], math.ceil(reach)
            step /= _attribute(node, "strides")[0]
            reach = Fraction(0)
        if node.op_type in ("Conv", "ConvTranspose"):
            reach += max(_attribute(node, "pads")) * step
        reaches.update(dict.fromkeys(node.output, reach))
    yield decoder[-1].output[0], math.ceil(reach)


def _attribute(node: onnx.NodeProto, name: str) -> list[int]:
    return list(onnx.helper.get_node_attr_value(node, name))
