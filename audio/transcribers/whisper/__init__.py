"""Transcription with Whisper, and the models that it runs."""
