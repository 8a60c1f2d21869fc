"""PulseAudio, and PipeWire through the same protocol. Importing any of it needs libpulse."""
