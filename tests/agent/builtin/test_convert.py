import json
import os
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from saywell.agent.builtin.convert import convert
from saywell.app.system.models import hub

SIZES = ["num_hidden_layers", "max_position_embeddings", "hidden_size", "intermediate_size", "rope_theta"]
SIZES += ["num_attention_heads", "num_key_value_heads", "rms_norm_eps", "bos_token_id", "eos_token_id"]

ON_A_SMALL_DISK = """
import pathlib, resource, sys
from saywell.app.system.models import hub
from saywell.agent.builtin.convert import convert
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
convert(pathlib.Path(), pathlib.Path("cut.gguf"), hub.ProgressMeter("", bool))
"""


@pytest.mark.skipif(os.name != "posix", reason="limits the size of a file")
def test_a_disk_that_fills_at_the_very_last_tensor_fails_the_conversion(tmp_path):
    files = {
        "config.json": dict.fromkeys(SIZES, 1),
        "tokenizer.json": {"model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}, "added_tokens": []},
        "tokenizer_config.json": {"chat_template": "{{ messages }}"},
    }
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    save_file({"model.norm.weight": np.ones(64, np.float32)}, tmp_path / "model.safetensors")
    convert(tmp_path, tmp_path / "whole.gguf", hub.ProgressMeter("", bool))

    room = (tmp_path / "whole.gguf").stat().st_size - 100
    command = [sys.executable, "-c", ON_A_SMALL_DISK, str(room)]
    assert "File too large" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
