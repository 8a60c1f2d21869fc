"""Imports what the online voice needs. Left to itself, edge-tts trusts certifi's authorities alone."""

import importlib

from saywell.app.system.network.certificates import trusted


def load() -> None:
    import edge_tts.communicate

    edge_tts.communicate._SSL_CTX = trusted()
    importlib.import_module("saywell.audio.voices.decoding")
