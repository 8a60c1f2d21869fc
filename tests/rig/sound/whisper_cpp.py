"""The real whisper.cpp server, on a model that is converted from OpenAI's checkpoint."""

import json
import socket
import struct
import subprocess
import tempfile
import time
from contextlib import contextmanager

import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from safetensors.numpy import load_file

from saywell.app.system.models import hub
from tests.rig import needs

REPO = "openai/whisper-tiny"
FRAMES_PER_SECOND = 50  # of the encoder

_MAGIC = 0x67676D6C  # "ggml"
_HEADER = [
    *("vocab_size", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
    *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers", "num_mel_bins"),
]
# From the checkpoint's names to those of OpenAI's own code, in this order.
_NAMES = {
    "model.": "",
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


@contextmanager
def whisper_cpp_server(*flags, window_seconds=6):
    """Yields its address. The packaged build uses no AVX, so a short window saves seconds."""
    program = needs.peer("whisper", "bin/whisper-server")
    model = hub.convert_once("ggml/whisper-tiny-q8_0.bin", _convert, lambda download: None, REPO)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port), *flags]
    # One thread, since two spin for each other on a busy machine.
    command += ["--threads", "1", "--no-flash-attn", "--audio-ctx", str(window_seconds * FRAMES_PER_SECOND)]
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            while not _is_listening(port):
                if server.poll() is not None:
                    log.seek(0)
                    pytest.fail(f"whisper.cpp did not start:\n{log.read().decode()}")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _convert(sources, draft, meter):
    def fetch(name):
        return hub.fetch(REPO, name, lambda download: None, into=sources)

    config = json.loads(fetch("config.json").read_bytes())
    filters = FeatureExtractor(config["num_mel_bins"]).mel_filters
    tokens = _tokens(json.loads(fetch("vocab.json").read_bytes()))
    unquantized = draft.with_suffix(".f16")
    with unquantized.open("wb") as file:
        file.write(_integers(_MAGIC, *(config[key] for key in _HEADER), 1))  # 1: half precision
        file.write(_integers(*filters.shape) + filters.astype("<f4").tobytes())
        file.write(_integers(len(tokens)) + b"".join(_integers(len(token)) + token for token in tokens))
        for name, weights in load_file(fetch("model.safetensors")).items():
            file.write(_tensor(name, weights))
    # Three times as quick to run.
    subprocess.run(
        [needs.peer("whisper", "bin/whisper-quantize"), unquantized, draft, "q8_0"],
        check=True,
        capture_output=True,
    )


def _tokens(vocabulary):
    """The vocabulary writes each byte as a printable character: its own, or the next one from U+0100."""
    printable = [byte for byte in range(256) if chr(byte).isprintable() and chr(byte) != " "]
    others = [byte for byte in range(256) if byte not in printable]
    as_latin = {256 + index: byte for index, byte in enumerate(others)}
    return [token.translate(as_latin).encode("latin-1") for token in sorted(vocabulary, key=vocabulary.get)]


def _tensor(name, weights):
    for old, new in _NAMES.items():
        name = name.replace(old, new)
    half = weights.ndim > 1 and "positional" not in name
    shape = (*weights.shape, 1) if "conv" in name and name.endswith("bias") else weights.shape
    header = _integers(len(shape), len(name), half, *reversed(shape))
    return header + name.encode() + weights.astype("<f2" if half else "<f4").tobytes()


def _integers(*values):
    return struct.pack(f"<{len(values)}i", *values)
