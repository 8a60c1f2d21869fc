"""The microphones and speakers of a PulseAudio or PipeWire server."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from saywell.app.ports.audio import AudioError, AudioStream, PullSamples, PushSamples
from saywell.app.ports.devices import DeviceList
from saywell.audio.devices.failures import cannot_open
from saywell.audio.devices.pulse.streams import PlaybackStream, PulseStream, RecordStream
from saywell.audio.devices.pulse.watch import PATIENCE, Watch

_NO_ANSWER = (
    "The sound server is not answering. Saywell goes on when it is back. To restart it: "
    "systemctl --user restart pipewire-pulse (or pulseaudio). Typing still works."
)


class PulseBackend:
    _watch: Watch

    @property
    def has_server(self) -> bool:
        return self._watch.has_server

    @contextmanager
    def watching(self, changed: Callable[[], None]) -> Iterator[None]:
        with closing(Watch(changed)) as self._watch:
            yield

    def survey(self) -> DeviceList:
        if self.has_server and (survey := self._watch.survey):
            return survey
        raise AudioError(_NO_ANSWER)

    def open_speaker(self, pull: PullSamples, name: str) -> AudioStream:
        return self._start(PlaybackStream(name, pull), "speaker")

    def open_microphone(self, push: PushSamples, name: str) -> AudioStream:
        return self._start(RecordStream(name, push), "microphone")

    def _start(self, stream: PulseStream, kind: str) -> AudioStream:
        if stream.start(PATIENCE):
            return stream
        if stream.was_answered:
            raise cannot_open(kind, stream.cause)
        self._watch.doubt()  # so that the next try fails at once, and does not hold up the link
        raise AudioError(_NO_ANSWER)
