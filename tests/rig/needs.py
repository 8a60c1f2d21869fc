"""A test that lacks its tool skips on a newcomer's machine, and fails in CI."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest


def missing(what, package):
    _lacks(what, f"sudo apt install {package}")


def program(name, package):
    return shutil.which(name) or missing(name, package)


def file(path, package):
    return Path(path) if Path(path).exists() else missing(path, package)


def extra(name):
    if importlib.util.find_spec(name) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"needs the optional extra: uv sync --extra {name}"
        )


def peer(name, path):
    """A program that .ci/peers/NAME.sh installs."""
    peers = Path(os.environ.get("SAYWELL_PEERS") or Path.home() / ".cache/saywell-peers")
    found = peers / name / path
    return found if found.exists() else _lacks(found.name, f"run .ci/peers/{name}.sh")


def parakeet():
    """Its folder. No test fetches its 2.5 GB."""
    from saywell.audio.transcribers.parakeet import store

    if store.missing():
        _lacks("Parakeet", "uv run saywell download parakeet")
    return store.locate(print)


def kokoro():
    """The file of its default voice. No test fetches its 326 MB."""
    from saywell.audio.voices.kokoro import store

    voice = str(peer("kokoro", f"voices/{store.DEFAULT_VOICE}.bin"))
    return _lacks("Kokoro", "run .ci/peers/kokoro.sh") if any(store.missing(voice)) else voice


def _lacks(what, remedy):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}: {remedy}")
