"""Pipecat's Whisper service."""
