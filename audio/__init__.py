"""Hearing and speaking: devices, speech detection, transcribers, voices and the player."""

from saywell.app.system.process import disable_onnx_telemetry, offer_cpp_runtime

disable_onnx_telemetry()  # only this package imports ONNX Runtime, so it cannot have loaded yet
offer_cpp_runtime()
