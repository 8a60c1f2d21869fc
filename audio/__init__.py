"""Hearing and speaking: devices, speech detection, transcribers, voices and the player."""

from saywell.app.system.process import disable_onnx_telemetry

disable_onnx_telemetry()  # only this package imports ONNX Runtime, so it cannot have loaded yet
