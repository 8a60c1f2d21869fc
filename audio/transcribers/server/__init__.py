"""Transcription on a server."""
