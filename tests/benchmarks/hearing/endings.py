"""The wait for the end of a turn, on a virtual clock: the real detector, segmenter, transcriber and judge."""

import gzip
import re
from concurrent.futures import Future

import av
import numpy as np

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.ports.sound import CaptureMode
from saywell.audio.hearing.judges.smart_turn import SmartTurnJudge
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.hearing.recording import PieceTranscript
from saywell.audio.hearing.segmenter import Segmenter, UtteranceEnded, UtteranceResumed
from saywell.audio.hearing.vad.detector import FRAME_SECONDS, SpeechDetector, frames
from tests.benchmarks.hearing.clips import held_out, labels, load, spread, with_its_times
from tests.rig import needs
from tests.rig.sound.recordings import parakeet, whisper

_TRANSCRIBING = 0.12  # seconds, with either model, so that only the wait differs
_PROMPT = re.compile(r"^([\w-]+): ((?:[^\s.?!]+ ){4,15}[^\s.?!]+[.?!])\s*$", re.MULTILINE)  # one sentence


def endings(data, count, transcriber="parakeet", judge=WordsJudge):
    """Every second clip: the judge's weights were fitted on the others."""
    transcriber, judge, result = parakeet() if transcriber == "parakeet" else whisper(), judge(), {}
    commands = held_out(data, count // 2, HEARING_RATE)
    sentences = [
        with_its_times(load(data / folder / row["file"], HEARING_RATE))
        for folder in ("read", "accented")
        for row in labels(data / folder)[:count][1::2]
    ]
    for name, spoken in (("commands", commands), ("sentences", sentences), ("prompts", _prompts(count // 6))):
        whole = [_listen(clip, transcriber, judge) for clip in spoken]
        paused = [_listen(clip.with_pause(), transcriber, judge) for clip in spoken]
        result[name] = {
            "n": len(spoken),
            "wait_ms": spread([ends[-1] for ends, _ in whole]),
            "waited_over_half_a_second": sum(bool(ends[-1] > 0.5) for ends, _ in whole),
            "requests_a_turn": round(np.mean([len(ends) + dropped for ends, dropped in whole]), 2),
            "split_at_own_pause": sum(len(ends) > 1 for ends, _ in whole),
            "split_with_a_seconds_pause": sum(len(ends) > 1 for ends, _ in paused),
        }
    return result


def by_smart_turn(data, count):
    needs.extra("pipecat")
    return endings(data, count, judge=SmartTurnJudge)


def _prompts(count):
    """So many sentences of a telephone system in each of five languages. Nothing was fitted on these."""
    clips = []
    for language in ("en", "es", "fr", "it", "ru"):
        package = f"asterisk-core-sounds-{language}"
        texts = needs.file(f"/usr/share/doc/{package}/core-sounds-{language}.txt.gz", package)
        folder = needs.file(f"/usr/share/asterisk/sounds/{language}", f"{package}-g722")
        lines = gzip.decompress(texts.read_bytes()).decode(errors="replace")
        files = [folder / f"{name}.g722" for name, text in _PROMPT.findall(lines) if text[0].isupper()]
        for file in [file for file in files if file.exists()][:count]:
            with av.open(str(file), format="g722") as sound:
                samples = np.hstack([frame.to_ndarray()[0] for frame in sound.decode()]).astype(np.float32)
            clips.append(with_its_times(0.5 * samples / np.abs(samples).max()))
    return clips


def _listen(clip, transcriber, judge):
    """When each utterance ended, from the end of the speech, and how many early requests were dropped."""
    now, working, told = -0.5, [], []

    def transcribe(samples, cancelled):
        working.append((now + _TRANSCRIBING, samples, piece := Future()))
        return piece

    detector, segmenter = SpeechDetector(), Segmenter(transcribe, lambda event: told.append((now, event)))
    segmenter.set(CaptureMode(listening=True))
    for frame in frames(np.pad(clip.samples, (HEARING_RATE // 2, 2 * HEARING_RATE))):
        now += FRAME_SECONDS
        while working and working[0][0] <= now:
            _, samples, piece = working.pop(0)
            if piece.set_running_or_notify_cancel():
                heard = transcriber.transcribe(samples)
                piece.set_result(PieceTranscript(heard.text, judge.doubt(samples, heard)))
        segmenter.add(frame, detector.speech_in(frame), fading=detector.is_fading)
    ends = [moment - clip.end for moment, event in told if isinstance(event, UtteranceEnded)]
    return ends, sum(isinstance(event, UtteranceResumed) for _, event in told)
