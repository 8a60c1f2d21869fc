"""A program that holds the microphone all day."""

from saywell.app.conversation.updates import Discretion, Problem, Status
from saywell.app.ports.devices import Device, DeviceList
from saywell.audio.devices.wav_file import WavFileBackend
from tests.rig.service import window, without_devices


def recording(monkeypatch, *programs):
    devices = DeviceList((Device("mic", "Microphone", True, recorders=frozenset(programs)),))
    watching = WavFileBackend.watching
    monkeypatch.setattr(WavFileBackend, "devices", lambda self: devices)
    monkeypatch.setattr(
        WavFileBackend, "watching", lambda self, changed: changed() or watching(self, changed)
    )


async def test_one_click_on_its_banner_ends_the_call_for_good(tmp_path, monkeypatch):
    without_devices(monkeypatch, tmp_path)
    recording(monkeypatch, "obs")
    async with window() as app:
        banner = await app.is_told("obs is using the microphone")
        await app.sees(Status, lambda status: Discretion.CALL in status.discretion)
        app.does(banner.remedy.intent)
        await app.sees(Status, lambda status: not status.discretion)
        assert app.problems == []
    assert 'ignored_programs = ["obs"]' in (tmp_path / "settings.toml").read_text()

    recording(monkeypatch, "obs", "zoom")
    async with window() as app:
        assert (await app.sees(Problem, lambda problem: problem.message)).topic == "call zoom"
