"""Saywell's tests and benchmarks."""

import os

# Some of them, and the peers that they start, load ONNX Runtime before saywell.audio has switched this off.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
