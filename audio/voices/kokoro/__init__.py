"""Kokoro, a local voice that sounds more natural than Piper and takes more of the processor."""
