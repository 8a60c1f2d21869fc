"""The suite's own rule for reruns, in a pytest of its own."""

import re
import subprocess
import sys
from pathlib import Path

SUITE = """
import pytest
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails

@pytest.fixture
def room(): ...

@rerun_if_sound_fails
def test_sound(room):
    with real_time_sound():
        assert False

@rerun_if_sound_fails
def test_logic(room):
    assert False

@rerun_if_sound_fails
def test_no_room(): ...

@pytest.mark.flaky(reruns=1)
def test_any_failure(room): ...
"""


def test_only_a_failure_of_real_time_sound_is_rerun_and_any_other_rerun_mark_is_an_error(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-v", "-p", "tests.conftest", "--rootdir", tmp_path, tmp_path]
    output = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True).stdout
    assert re.findall(r"::test_(\w+) ([A-Z]+) ", output) == [
        ("sound", "RERUN"),
        ("sound", "FAILED"),
        ("logic", "FAILED"),
        ("any_failure", "RERUN"),
        ("any_failure", "ERROR"),
        ("no_room", "ERROR"),
    ]
