"""Splits Kokoro into an encoder, which takes a whole sentence, and a generator, which can take a window.

The generator normalizes each channel by its mean and variance over all that it is given, so a window would
sound unlike its sentence. Each such statistic therefore becomes an output, and can be given as an input.
"""

from pathlib import Path

import onnx
from onnx import helper

from saywell.audio.voices.graphs import floats, subgraph

# The file is pinned, so its names hold.
_FEATURES = "/decoder/decoder/decode.3/Div_4_output_0"
_PITCH_WAVE = "/decoder/decoder/generator/Transpose_1_output_0"


def split(path: Path, folder: Path) -> None:
    model, encoded = onnx.load(path), [_FEATURES, _PITCH_WAVE]
    folder.mkdir()
    _save(subgraph(model, (), encoded), folder / "encoder.onnx")
    generator = subgraph(model, encoded, ["waveform"])
    graph, nodes = generator.graph, list(generator.graph.node)
    graph.ClearField("node")
    graph.input.append(helper.make_tensor_value_info("use given", onnx.TensorProto.BOOL, []))
    for node in nodes:
        graph.node.append(node)
        if node.op_type == "ReduceMean":
            used = node.output[0]
            measured = graph.node[-1].output[0] = f"measured {used}"
            graph.node.append(helper.make_node("Where", ["use given", f"given {used}", measured], [used]))
            graph.input.append(floats(f"given {used}"))
            graph.output.append(floats(measured))
    _save(generator, folder / "generator.onnx")


def _save(piece: onnx.ModelProto, path: Path) -> None:
    """With the weights in a file of their own, neither saving nor loading makes a second copy of them."""
    onnx.save(piece, path, save_as_external_data=True, location=f"{path.stem}.weights")
