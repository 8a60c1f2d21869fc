"""Sets ONNX Runtime up for a desktop app: no core stays busy after a run, and a run can be aborted."""

import os
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def session(
    model: Path | bytes, most_threads: int, *, keeps_buffers: bool = False
) -> onnxruntime.InferenceSession:
    """With `keeps_buffers` it holds the memory of its longest run, and saves the page faults of each."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_cores(), most_threads)
    # By default its threads spin on after a run, on the cores that the next model and the sound need.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # one is kept for each length of input
    options.enable_cpu_mem_arena = keeps_buffers
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class AbortableRun:
    """Work on a session, which another thread can end early."""

    def __init__(self) -> None:
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4  # being ended early is not an error to print

    def abort(self) -> None:
        self.options.terminate = True


def softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
