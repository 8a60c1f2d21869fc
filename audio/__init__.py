"""Hearing and speaking: devices, speech detection, transcribers, voices and the player."""
