"""Chooses between the transcribers on this computer."""
