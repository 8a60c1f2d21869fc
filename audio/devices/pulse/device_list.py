"""Makes a DeviceList from the server's sinks, sources and recordings, which are pulsectl's objects."""

from collections.abc import Iterator, Sequence
from typing import Any

from saywell.app.ports.devices import SLOW_WAKE_SECONDS, WAKE_SECONDS, Device, DeviceList

CLIENT_NAME = "Saywell"

_NONE = 0xFFFFFFFF  # the index of no object
# These show a level for as long as they are open, and not all of them ask the server for peaks alone.
_MIXERS = frozenset(
    (
        "org.PulseAudio.pavucontrol",
        "org.gnome.VolumeControl",
        "org.mate.VolumeControl",
        "org.kde.kmixd",
        "org.kde.plasma-pa",
    )
)
_WORN = ("headphone", "headset", "handsfree", "hands-free")
_SLOW = ("bluez", "hdmi", "iec958")


def read_devices(
    server: Any, sinks: Sequence[Any], sources: Sequence[Any], recordings: Sequence[Any]
) -> DeviceList:
    graph = _SourceGraph(sinks, sources, recordings)
    return DeviceList(
        tuple(graph.microphone(source, source.name == server.default_source_name) for source in sources),
        tuple(_speaker(sink, sink.name == server.default_sink_name) for sink in sinks),
    )


def _device(found: Any, is_default: bool, **more: Any) -> Device:
    # The built-in loudspeakers count as unavailable while headphones are in, but no one unplugged them.
    unplugged = (p.name for p in found.port_list if p.available == "no" and "speaker" not in p.name.lower())
    card = "" if found.card == _NONE else str(found.card)
    label = found.description or found.name
    return Device(found.name, label, is_default, card, _port(found), frozenset(unplugged), **more)


def _port(found: Any) -> str:
    return str(found.port_active.name) if found.port_active else ""


def _speaker(sink: Any, is_default: bool) -> Device:
    kind = f"{sink.name} {_port(sink)} {sink.proplist.get('device.form_factor')}".lower()
    wake_seconds = SLOW_WAKE_SECONDS if any(word in kind for word in _SLOW) else WAKE_SECONDS
    is_worn = any(word in kind for word in _WORN)
    return _device(
        sink, is_default, is_worn=is_worn, wake_seconds=wake_seconds if sink.state == "suspended" else 0.0
    )


class _SourceGraph:
    """A filter, such as an echo canceller, is a source that itself records from another."""

    def __init__(self, sinks: Sequence[Any], sources: Sequence[Any], recordings: Sequence[Any]) -> None:
        self._null_sinks = {sink.index for sink in sinks if _is_null(sink)}
        by_index = {source.index: source for source in sources}
        recordings = [each for each in recordings if each.source in by_index]
        self._under = {
            source.index: by_index[each.source]
            for source in sources
            for each in recordings
            if _feeds(each, source)
        }
        self._in_calls = [(_program(each), by_index[each.source]) for each in recordings if _is_a_call(each)]

    def microphone(self, source: Any, is_default: bool) -> Device:
        # A filter whose microphone is unplugged is moved to the speaker's monitor like any other stream.
        hears_a_speaker = any(
            _is_monitor(each) and not self._is_virtual(each) for each in self._chain(source)
        )
        return _device(
            source,
            is_default,
            is_muted=any(each.mute or not any(each.volume.values) for each in self._chain(source)),
            recorders=frozenset(name for name, other in self._in_calls if self._share_input(other, source)),
            is_bluetooth=any(_is_bluetooth(each) for each in self._chain(source)),
            is_monitor=_is_monitor(source) or hears_a_speaker,
            is_virtual=self._is_virtual(source),
        )

    def _chain(self, source: Any) -> Iterator[Any]:
        """The source, and all that it is a filter over."""
        seen = set()
        while source is not None and source.index not in seen:
            seen.add(source.index)
            yield source
            source = self._under.get(source.index)

    def _share_input(self, other: Any, source: Any) -> bool:
        # One monitor may carry several virtual microphones, so having it in common says nothing.
        ours = {each.index for each in self._chain(source) if each is source or not _is_monitor(each)}
        return any(each.index in ours for each in self._chain(other))

    def _is_virtual(self, source: Any) -> bool:
        return source.monitor_of_sink in self._null_sinks


def _is_monitor(source: Any) -> bool:
    return bool(source.monitor_of_sink != _NONE)


def _is_bluetooth(source: Any) -> bool:
    return source.name.startswith("bluez") and not _is_monitor(source)


def _is_null(sink: Any) -> bool:
    return "null" in f"{sink.driver} {sink.proplist.get('factory.name')}"


def _feeds(recording: Any, source: Any) -> bool:
    if group := recording.proplist.get("node.link-group"):  # PipeWire
        return bool(group == source.proplist.get("node.link-group"))
    return bool(recording.client == _NONE and recording.owner_module == source.owner_module != _NONE)


def _program(recording: Any) -> str:
    """By its file where that is known, since many programs name only their sound library."""
    about = recording.proplist
    name = about.get("application.process.binary") or about.get("application.name") or ""
    return str(name).strip() or "An unnamed program"


def _is_a_call(recording: Any) -> bool:
    about = recording.proplist
    is_ours = about.get("application.name") == CLIENT_NAME
    is_the_servers = recording.client == _NONE or "node.link-group" in about
    is_a_meter = (
        recording.resample_method == "peaks"
        or "true" in (about.get("resample.peaks"), about.get("stream.monitor"))
        or about.get("application.id") in _MIXERS
    )
    return not (recording.corked or is_ours or is_the_servers or is_a_meter)
