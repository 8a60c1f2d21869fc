"""A test that lacks its tool skips on a newcomer's machine, and fails in CI."""

import os
import shutil
from pathlib import Path

import pytest


def missing(what, package):
    message = f"needs {what}: sudo apt install {package}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def program(name, package):
    return shutil.which(name) or missing(name, package)


def file(path, package):
    return Path(path) if Path(path).exists() else missing(path, package)
