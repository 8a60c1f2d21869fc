"""A busy machine can starve sound that runs in real time. That is the one failure that may be rerun."""

from contextlib import contextmanager

import pytest


class RealTimeSoundError(AssertionError):
    """What was heard or played in the room was not as it should be."""


@contextmanager
def real_time_sound():
    """For assertions on what was heard or played in the room. Keep all others outside it."""
    try:
        yield
    except (AssertionError, TimeoutError) as error:
        raise RealTimeSoundError(error) from error


rerun_if_sound_fails = pytest.mark.flaky(reruns=1, only_rerun=f"^{RealTimeSoundError.__name__}")


def check_reruns(item):
    marks = list(item.iter_markers("flaky"))
    if item.config.getoption("reruns") or any(mark != rerun_if_sound_fails.mark for mark in marks):
        pytest.fail("Find the cause, or use rerun_if_sound_fails: nothing else may be rerun.", pytrace=False)
    if marks and "room" not in item.fixturenames:
        pytest.fail("This test has no real-time sound, so it may not be rerun.", pytrace=False)
