"""Piper, the default voice, which runs on this computer."""
