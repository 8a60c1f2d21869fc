"""One worker takes all tests that play sound in real time, and the others give way to it."""

import os

import pytest

from tests.rig.reruns import check_reruns

# No test may reach the machine's own desktop, or fail because the developer's screen is locked.
os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
for _display in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(_display, None)
os.environ.pop("SHELL", None)  # or the app would run the developer's start-up files, and find their agents

GIVING_WAY = 10  # a nice value, which a worker cannot take back, so the real-time tests are handed out first


def plays_sound(item):
    return (
        "room" in item.fixturenames
        or item.path.parent.name == "devices"
        or item.path.name == "test_device.py"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not plays_sound(item))
    for item in filter(plays_sound, items):
        item.add_marker(pytest.mark.xdist_group("real time"))


def pytest_runtest_setup(item):
    check_reruns(item)
    if "PYTEST_XDIST_WORKER" in os.environ and not plays_sound(item) and hasattr(os, "nice"):
        os.nice(max(0, GIVING_WAY - os.nice(0)))
