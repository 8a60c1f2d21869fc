"""Adapters of the AudioDevice port."""
