"""Sets ONNX Runtime up for a desktop app: no core stays busy after a run, and a run can be aborted."""

import os
import sys
from pathlib import Path

import onnxruntime


def session(model: Path | bytes, most_threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_cores(), most_threads)
    # By default its threads spin on after a run, on the cores that the next model and the sound need.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A pattern is kept for each length of input, and an arena for the longest that there has ever been.
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class AbortableRun:
    """Work on a session, which another thread can end early."""

    def __init__(self) -> None:
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = 4  # being ended early is not an error to print

    def abort(self) -> None:
        self.options.terminate = True


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
