"""Hearing and speaking: devices, speech detection, transcribers, voices and the player."""

import os

# Without this, ONNX Runtime stores a device id and reports to Microsoft as it loads. Only this package
# imports it, so nothing can come first. putenv leaves os.environ, which agents inherit, as the user had it.
os.putenv("ORT_DISABLE_TELEMETRY", "1")
