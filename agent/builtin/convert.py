"""Turns a SmolLM2 checkpoint into an 8-bit GGUF file for llama.cpp, without PyTorch."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np

from saywell.app.system.models.checkpoint import WEIGHTS, Tensor, read_json, read_tensors
from saywell.app.system.models.hub import ProgressMeter

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)

_Q8 = gguf.GGMLQuantizationType.Q8_0


class _CheckedTensor(np.ndarray[Any, Any]):
    """On a full disk, NumPy's own `tofile` loses a small array without a word."""

    def tofile(self, file: Any, /, *_: Any, **__: Any) -> None:
        file.write(self.tobytes())


def convert(source: Path, target: Path, meter: ProgressMeter) -> None:
    config = read_json(source / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    _describe_layers(writer, config)
    _describe_tokenizer(writer, config, read_json(source / "tokenizer.json"))
    writer.add_chat_template(read_json(source / "tokenizer_config.json")["chat_template"])

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for published, tensor in read_tensors(source, meter):
        if count := heads.get(published.split(".")[-2]):
            tensor = _interleave_rotary_halves(tensor, count)
        name = names.get_name(published, try_suffixes=[".weight"])
        if name is None:
            raise ValueError(f"unknown tensor {published}")
        if tensor.ndim == 2:
            writer.add_tensor(name, gguf.quantize(tensor, _Q8).view(_CheckedTensor), raw_dtype=_Q8)
        else:
            writer.add_tensor(name, tensor.view(_CheckedTensor))

    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _describe_layers(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _interleave_rotary_halves(tensor: Tensor, heads: int) -> Tensor:
    """llama.cpp pairs neighbouring rows of a head, where the checkpoint pairs its two halves."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
