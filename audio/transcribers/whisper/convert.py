"""Turns a Whisper checkpoint into an 8-bit faster-whisper model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec

from saywell.app.system.models.checkpoint import Tensor, read_json, read_tensors
from saywell.app.system.models.hub import ProgressMeter

TIMESTAMP_STEP_SECONDS = 0.02  # fixed by Whisper's training
MULTILINGUAL_VOCABULARY = 51865  # English-only models have one token fewer

Tensors = dict[str, Tensor]


def convert(source: Path, tokenizer: Path, target: Path, meter: ProgressMeter) -> None:
    config = read_json(source / "config.json")
    generation = source / "generation_config.json"  # older checkpoints keep these in config.json
    decoding = config | (read_json(generation) if generation.is_file() else {})
    weights = {name.removeprefix("model."): tensor for name, tensor in read_tensors(source, meter)}

    model = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_weights(model, weights)
    weights.clear()  # so that each tensor is freed as it is quantized

    tokens = _vocabulary(read_json(tokenizer), config["vocab_size"])
    model.register_vocabulary(tokens)
    model.config.suppress_ids = decoding.get("suppress_tokens") or []
    model.config.suppress_ids_begin = decoding.get("begin_suppress_tokens") or []
    model.config.alignment_heads = _alignment_heads(decoding)
    model.config.lang_ids = _language_ids(tokens)
    model.validate()
    model.optimize(quantization="int8_float32")  # a CPU has no use for a checkpoint's float16

    target.mkdir()
    model.save(str(target))
    shutil.copyfile(tokenizer, target / "tokenizer.json")
    # Without this faster-whisper assumes 80 mel bands; large-v3 and turbo have 128.
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


def _set_weights(model: Any, weights: Tensors) -> None:
    _set_linear(model.encoder.conv1, weights, "encoder.conv1")
    _set_linear(model.encoder.conv2, weights, "encoder.conv2")
    _set_stack(model.encoder, weights, "encoder")
    _set_stack(model.decoder, weights, "decoder")
    embeddings = weights["decoder.embed_tokens.weight"]
    model.decoder.embeddings.weight = embeddings
    model.decoder.projection.weight = weights.get("proj_out.weight", embeddings)


def _set_stack(spec: Any, weights: Tensors, side: str) -> None:
    spec.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _set_norm(spec.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        at = f"{side}.layers.{index}"
        _set_attention(layer.self_attention, weights, f"{at}.self_attn", ["q k v", "out"])
        if side == "decoder":
            _set_attention(layer.attention, weights, f"{at}.encoder_attn", ["q", "k v", "out"])
        _set_linear(layer.ffn.linear_0, weights, f"{at}.fc1")
        _set_linear(layer.ffn.linear_1, weights, f"{at}.fc2")
        _set_norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")


def _set_attention(spec: Any, weights: Tensors, name: str, fused: list[str]) -> None:
    for slot, parts in zip(spec.linear, fused, strict=True):
        _set_linear(slot, weights, *(f"{name}.{part}_proj" for part in parts.split()))
    _set_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _set_linear(spec: Any, weights: Tensors, *names: str) -> None:
    matrices = [weights.pop(f"{name}.weight") for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)  # key projections have no bias
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _set_norm(spec: Any, weights: Tensors, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids: dict[str, int] = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamps, which close the vocabulary.
    return tokens + [f"<|{step * TIMESTAMP_STEP_SECONDS:.2f}|>" for step in range(size - len(tokens))]


def _language_ids(tokens: list[str]) -> list[int]:
    if len(tokens) < MULTILINGUAL_VOCABULARY:
        return []
    return list(range(tokens.index("<|startoftranscript|>") + 1, tokens.index("<|translate|>")))


def _alignment_heads(decoding: dict[str, Any]) -> list[list[int]]:
    """The heads that time words: those named, or else the upper half of the decoder, as in Whisper."""
    layers, heads = decoding["decoder_layers"], decoding["decoder_attention_heads"]
    named = [pair for pair in decoding.get("alignment_heads") or [] if pair[0] < layers]
    return named or [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
