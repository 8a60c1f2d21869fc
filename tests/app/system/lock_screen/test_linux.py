"""The lock and waking, on private buses with stand-ins for logind and the screen savers."""

import asyncio
import contextlib
import os
import signal
import subprocess

import pytest

from saywell.app.system.lock_screen import polling
from saywell.app.system.lock_screen.watch import watch
from tests.rig import needs
from tests.rig.desktop.bus import PATIENCE, Service
from tests.rig.desktop.display import Display
from tests.rig.desktop.session import Logind, ScreenSaver, Session

linux = pytest.importorskip("saywell.app.system.lock_screen.linux")


@pytest.fixture
def desktop(monkeypatch):
    monkeypatch.setattr(linux, "FIRST_ANSWER_SECONDS", PATIENCE)
    with Session() as desktop:
        for name, address in desktop.env.items():
            monkeypatch.setenv(name, address)
        yield desktop


@contextlib.asynccontextmanager
async def watching():
    """Gives a function that waits for exactly this news. No other may have come by the end."""
    news = asyncio.Queue()

    async def hears(*expected):
        assert tuple([await asyncio.wait_for(news.get(), PATIENCE) for _ in expected]) == expected

    task = asyncio.create_task(
        watch(lambda on: news.put_nowait("locked" if on else "unlocked"), lambda: news.put_nowait("woke"))
    )
    try:
        yield hears
    finally:
        task.cancel()
        await asyncio.wait([task])
    assert task.cancelled()
    assert news.empty()
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_locking_unlocking_and_waking_are_each_told_once(desktop):
    async with watching() as hears:
        await hears("unlocked")
        desktop.lock()
        await hears("locked")
        desktop.sleep_and_wake()
        await hears("woke")
        desktop.unlock()
        await hears("unlocked")


@pytest.mark.parametrize("source", ["logind", "saver"])
async def test_starting_under_a_locked_screen_never_says_unlocked(desktop, source):
    (desktop.logind.set_locked_hint if source == "logind" else desktop.saver.set_active)(True)
    async with watching() as hears:
        await hears("locked")


@pytest.mark.parametrize("maker", ["freedesktop", "cinnamon", "mate", "xfce"])
async def test_a_screen_saver_that_starts_later_is_heard(desktop, maker):
    async with watching() as hears:
        await hears("unlocked")
        with ScreenSaver(desktop.session_bus, maker, active=True) as saver:
            await hears("locked")
            saver.set_active(False)
            await hears("unlocked")


async def test_only_our_own_session_counts_even_if_it_begins_after_us(desktop):
    desktop.logind.display = None
    async with watching() as hears:
        await hears("unlocked")
        desktop.logind.set_display("c1")
        desktop.logind.set_locked_hint(True, "c2")
        desktop.sleep_and_wake()
        await hears("woke")
        desktop.logind.set_display("c2")
        await hears("locked")


async def test_a_locker_that_dies_does_not_leave_it_locked_and_the_next_lock_counts(desktop):
    desktop.lock()
    async with watching() as hears:
        await hears("locked")
        desktop.saver.die()
        await hears("unlocked")
        desktop.logind.set_locked_hint(False)
        desktop.sleep_and_wake()
        await hears("woke")
        desktop.logind.set_locked_hint(True)
        await hears("locked")


async def test_loginctl_unlocks_after_a_locker_that_left_only_its_hint(desktop):
    desktop.logind.set_locked_hint(True)
    async with watching() as hears:
        await hears("locked")
        desktop.logind.unlock_session("c2")
        desktop.sleep_and_wake()
        await hears("woke")
        desktop.logind.unlock_session()
        await hears("unlocked")


async def test_a_restarted_logind_is_heard(desktop):
    async with watching() as hears:
        await hears("unlocked")
        desktop.logind.die()
        with Logind(desktop.system_bus) as logind:
            logind.set_locked_hint(True)
            await hears("locked")
            logind.prepare_for_sleep(False)
            await hears("woke")


async def test_a_frozen_logind_holds_up_neither_the_start_nor_the_screen_saver(desktop, monkeypatch):
    monkeypatch.setattr(linux, "FIRST_ANSWER_SECONDS", 0.05)
    desktop.logind.frozen = True
    async with watching() as hears:
        await hears("unlocked")
        desktop.saver.set_active(True)
        await hears("locked")


async def test_a_program_that_is_not_the_screen_saver_cannot_speak_for_it(desktop):
    async with watching() as hears:
        await hears("unlocked")
        with Service(desktop.session_bus) as stranger:
            saver = "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"
            for name in stranger.ask_the_daemon("ListNames"):
                if name.startswith(":"):
                    stranger.emit(*saver, "ActiveChanged", "b", True, to=name)
        with ScreenSaver(desktop.session_bus, "xfce", active=True):
            await hears("locked")
        await hears("unlocked")


async def test_losing_the_buses_does_not_leave_it_locked(desktop):
    desktop.lock()
    async with watching() as hears:
        await hears("locked")
        desktop.system_bus.kill()
        desktop.session_bus.kill()
        await hears("unlocked")


@pytest.mark.parametrize("missing", ["the buses", "logind"])
async def test_the_clocks_tell_of_a_sleep_without(desktop, monkeypatch, missing):
    if missing == "logind":
        desktop.logind.die()
    else:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={desktop.system_bus.folder}/none")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    real, asleep = linux.seconds_slept, 0
    monkeypatch.setattr(linux, "seconds_slept", lambda: real() + asleep)
    monkeypatch.setattr(polling, "SLEEP_POLL_SECONDS", 0.01)
    async with watching() as hears:
        await hears("unlocked")
        asleep += 60
        await hears("woke")


@contextlib.contextmanager
def i3lock(display):
    command = [needs.program("i3lock", "i3lock"), "--nofork"]
    with subprocess.Popen(command, env=display.env(), start_new_session=True) as locker:
        try:
            yield locker
        finally:
            kill(locker)


def kill(locker):
    """With the child that it forks to keep its window on top, which has the same name."""
    os.killpg(locker.pid, signal.SIGKILL)


async def test_a_locker_that_tells_no_one_is_noticed_on_our_display_alone(desktop, monkeypatch):
    monkeypatch.setattr(polling, "LOCK_POLL_SECONDS", 0.02)
    with Display() as ours, Display() as another, i3lock(another):
        monkeypatch.setenv("DISPLAY", ours.name)
        async with watching() as hears:
            await hears("unlocked")
            with i3lock(ours) as locker:
                await hears("locked")
                kill(locker)  # and no one collects it
                await hears("unlocked")
        with i3lock(ours):
            async with watching() as hears:
                await hears("locked")
