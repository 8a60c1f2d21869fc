"""Real sound through the real detectors, echo canceller and Whisper."""

from concurrent.futures import Future

import ctranslate2
import numpy as np
import pytest
import soundfile
import soxr

from saywell.app.ports.audio import HEARING_RATE, Clip
from saywell.app.ports.sound import CaptureMode
from saywell.audio.ducking import Ducking
from saywell.audio.hearing.echo.canceller import EchoFilter
from saywell.audio.hearing.files import read_audio
from saywell.audio.hearing.microphone import MicrophonePipeline
from saywell.audio.hearing.recording import PieceTranscript, hear_samples
from saywell.audio.hearing.segmenter import Segmenter, UtteranceBegan, UtteranceEnded
from saywell.audio.hearing.vad.detector import FRAME, SpeechDetector, SpeechState
from saywell.audio.playback.player import Player
from saywell.audio.transcribers.whisper.description import WhisperSettings
from saywell.audio.voices.piper.voice import DEFAULT_VOICE
from tests.rig import needs
from tests.rig.sound.recordings import AMIABLE, YOUNG_MAN, reading, synthesized, whisper, words
from tests.rig.sound.room import RATE, Echo

BLOCK = 320


def transcribe(samples, cancelled):
    done = Future()
    done.set_result(PieceTranscript(whisper().transcribe(samples).text))
    return done


def heard(samples):
    return words(" ".join(piece.result().text for piece in hear_samples(samples, transcribe)))


def listen(sound, played=None, rate=HEARING_RATE):
    """What hands-free listening makes of this: each happening, with its time in seconds."""
    told, position = [], 0
    microphone = MicrophonePipeline(
        Segmenter(transcribe, lambda what: told.append((position / rate, what))), float
    )
    microphone.set(CaptureMode(listening=True))
    microphone.start(rate)
    for position in range(0, len(sound) - BLOCK, BLOCK):
        if played is not None:
            microphone.playing(Clip(played[position : position + BLOCK], rate))
        microphone.hear(sound[position : position + BLOCK].astype(np.float32))
    return [(time, what) for time, what in told if isinstance(what, UtteranceBegan | UtteranceEnded)]


def fan(seconds):
    rumble = np.convolve(np.random.default_rng(0).normal(size=seconds * HEARING_RATE), np.ones(20), "same")
    return (0.004 * rumble).astype(np.float32)


def typing(seconds):
    folder = needs.file("/usr/share/buckle/wav", "bucklespring-data")
    keys = [read_audio(file)[:2400] for file in sorted(folder.glob("*.wav"))[: 8 * seconds]]
    return np.concatenate(keys)


@pytest.mark.parametrize("noise", [fan, typing, lambda seconds: np.zeros(seconds * HEARING_RATE, np.float32)])
def test_a_key_held_over_noise_makes_no_words(noise):
    assert heard(noise(10)) == ""


def far_voices(seconds):
    """People talk down a corridor, no louder than the fan."""
    talk = np.concatenate([read_audio(reading(number)) for number in (870, 880, 890, 920, 930)])
    corridor = np.random.default_rng(0).normal(size=HEARING_RATE) * np.geomspace(1, 1e-3, HEARING_RATE)
    far = np.fft.irfft(np.fft.rfft(talk) * np.fft.rfft(corridor, len(talk)))[: seconds * HEARING_RATE]
    return (fan(seconds) + far * 0.9 * fan(seconds).std() / far.std()).astype(np.float32)


@pytest.mark.parametrize("gain", [0.2, 0.6, 3])
def test_far_voices_pass_for_speech_yet_make_no_turn_by_listening_or_by_the_key(gain):
    sound, detector = gain * far_voices(24), SpeechDetector()
    frames = [detector.speech_in(frame) for frame in sound.reshape(-1, FRAME)]
    assert frames.count(SpeechState.POSSIBLE) > 10
    assert (listen(sound), hear_samples(sound, transcribe)) == ([], [])


@pytest.mark.parametrize("word", ["No.", "Yes.", "Stop."])
@pytest.mark.parametrize(("room", "gain"), [(fan, 0.01), (far_voices, 0.1)])
def test_a_lone_quiet_word_is_a_turn(word, room, gain):
    said, sound = synthesized(word), gain * room(4)
    sound[int(1.015 * HEARING_RATE) :][: len(said)] += said * 0.03 / np.abs(said).max()
    (_, _), (_, ended) = listen(sound)
    assert words(ended.pieces[0].result().text) == words(word)


def test_ordinary_speech_is_certain_by_the_time_that_it_may_begin_an_utterance():
    for number in (870, 880, 890, 920, 930):
        sound, detector = read_audio(reading(number))[: 64 * FRAME], SpeechDetector()
        frames = [detector.speech_in(frame) for frame in sound.reshape(-1, FRAME)]
        assert [speech for speech in frames if speech is not SpeechState.NONE][2] is SpeechState.CERTAIN


def test_steady_noise_after_the_user_has_finished_does_not_keep_the_turn_open():
    speech, sound = read_audio(reading(YOUNG_MAN)), fan(8)
    sound[: len(speech)] += speech
    (_, _), (end, ended) = listen(sound)
    assert end < len(speech) / HEARING_RATE + 1.4
    assert words(ended.pieces[0].result().text).endswith("young man")


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_a_microphone_at_its_own_rate_is_heard(rate):
    sound = soxr.resample(np.pad(read_audio(reading(YOUNG_MAN)), (0, 2 * HEARING_RATE)), HEARING_RATE, rate)
    (_, _), (_, ended) = listen(sound, rate=rate)
    assert words(ended.pieces[0].result().text).endswith("young man")


def test_an_echo_as_loud_as_the_voice_begins_no_utterance_and_would_without_the_canceller():
    voice = np.tile(read_audio(reading(AMIABLE)), 3)
    echo = np.roll(voice, HEARING_RATE // 6)
    echo[: HEARING_RATE // 6] = 0
    assert listen(echo, played=voice) == []
    assert isinstance(listen(echo[: 2 * HEARING_RATE])[0][1], UtteranceBegan)


def test_whisper_runs_on_the_cpu_when_cuda_is_present_but_does_not_work(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    whisper = WhisperSettings()
    rough = whisper.live_loader(print)(whisper.load(print))
    assert "young man" in rough.transcribe(read_audio(reading(YOUNG_MAN))).text


def test_a_file_that_is_louder_on_one_channel_of_six_is_heard(tmp_path):
    speech = read_audio(reading(YOUNG_MAN))
    channels = np.zeros((len(speech), 6), np.float32)
    channels[:, 3] = speech
    soundfile.write(tmp_path / "six.wav", channels, HEARING_RATE)
    assert heard(read_audio(tmp_path / "six.wav")).endswith("young man")


@pytest.mark.parametrize("leak", [0, 0.02])
def test_on_headphones_the_users_sound_passes_untouched_and_a_faint_echo_still_does_not(leak):
    voice = np.pad(np.tile(read_audio(reading(AMIABLE)), 2), (HEARING_RATE, 0))[: 5 * HEARING_RATE]
    sound = fan(5) / 100 + leak * np.roll(voice, HEARING_RATE // 10)
    sound[4 * HEARING_RATE :] += read_audio(reading(YOUNG_MAN))[:HEARING_RATE]
    echo, cleaned = EchoFilter(), []
    for start in range(0, len(sound), BLOCK):
        echo.playing(Clip(voice[start : start + BLOCK], HEARING_RATE))
        cleaned.append(echo.clean(sound[start : start + BLOCK]))
    assert np.array_equal(np.concatenate(cleaned)[-HEARING_RATE:], sound[-HEARING_RATE:]) == (not leak)


@pytest.mark.parametrize(("breath", "ducked"), [(0.1, False), (0, True)])
def test_a_breath_as_the_voice_begins_does_not_hide_headphones_and_a_ducked_voice_proves_none(breath, ducked):
    voice = np.pad(read_audio(reading(AMIABLE))[HEARING_RATE // 4 :], (HEARING_RATE, 0))[: 3 * HEARING_RATE]
    sound, echo = fan(3) / 100, EchoFilter()
    sound[HEARING_RATE:][: HEARING_RATE // 3] += breath * fan(1)[: HEARING_RATE // 3]
    for start in range(0, len(sound), BLOCK):
        echo.playing(Clip(voice[start : start + BLOCK], HEARING_RATE))
        echo.clean(sound[start : start + BLOCK], ducked=ducked)
    assert echo.on_headphones == (not ducked)


@pytest.mark.parametrize("after", [0.05, 0.15])
def test_on_headphones_the_first_words_that_are_said_over_the_first_answer_are_not_muted(after):
    voice = np.pad(np.trim_zeros(synthesized("The tests pass.", voice=DEFAULT_VOICE)), HEARING_RATE)
    said = 0.3 * read_audio(reading(YOUNG_MAN))[HEARING_RATE // 5 :][: HEARING_RATE * 3 // 10]
    sound, echo, cleaned = np.pad(said, (int((1 + after) * HEARING_RATE), 0)), EchoFilter(), []
    for start in range(0, len(sound), BLOCK):
        echo.playing(Clip(voice[start : start + BLOCK], HEARING_RATE))
        cleaned.append(echo.clean(sound[start : start + BLOCK]))
    assert np.concatenate(cleaned).std() > 0.8 * sound.std()


def on_open_speakers(user, delays=(2500,), kind=UtteranceBegan):
    """Three readings play, and the user joins in after 9 s. Ducking is heeded. Returns what hearing tells.

    The echo has each of the delays, in samples, for an equal time.
    """
    player, told, response = Player(), [], soxr.resample(Echo(rt60=0.3).response(), RATE, HEARING_RATE) * 3
    player.start(HEARING_RATE)
    for number in (870, 890, 920):
        voice = read_audio(reading(number))
        player.add(Clip(voice * 0.8 / np.abs(voice).max(), HEARING_RATE), int, int)

    def tell(what):
        told.append((start / HEARING_RATE, what))
        if isinstance(what, Ducking):
            player.ducking = what

    microphone = MicrophonePipeline(Segmenter(transcribe, tell), float)
    microphone.set(CaptureMode(listening=True))
    microphone.start(HEARING_RATE)
    sound = fan(15) / 30
    sound[9 * HEARING_RATE :][: len(user)] += user
    for start in range(0, 12 * HEARING_RATE, BLOCK):
        _, played = player.pull(BLOCK)
        echo = np.convolve(played.samples, response)
        delay = delays[start * len(delays) // (12 * HEARING_RATE)]
        sound[start + delay :][: len(echo)] += echo
        microphone.playing(played)
        microphone.hear(sound[start : start + BLOCK].copy())
    return [(time, what) for time, what in told if isinstance(what, kind)]


def test_neither_learning_the_room_nor_a_hiccup_of_the_sound_system_makes_the_voice_interrupt_itself():
    assert on_open_speakers(np.zeros(0), delays=(2500, 2900)) == []


@pytest.mark.parametrize("seed", range(4))
def test_on_a_machine_so_busy_that_the_echos_delay_keeps_jumping_the_voice_does_not_interrupt_itself(seed):
    assert on_open_speakers(np.zeros(0), np.random.default_rng(seed).integers(1400, 9000, 12)) == []


def test_on_such_a_machine_the_user_interrupts_within_two_seconds():
    speech = read_audio(reading(YOUNG_MAN))[HEARING_RATE // 5 :]
    delays = np.random.default_rng(0).integers(1400, 9000, 12)
    (time, _), *_ = on_open_speakers(speech * 0.5 / np.abs(speech).max(), delays)
    assert 9 < time < 11


def test_where_there_is_no_echo_the_filter_adds_no_copy_of_the_voice():
    hiss = np.random.default_rng(0).normal(0, 3e-4, 2 * HEARING_RATE).astype(np.float32)
    for text in ("Approve or deny?", "Yes, they all pass now.", "The report covers three regions."):
        voice = np.pad(synthesized(text, voice=DEFAULT_VOICE), (HEARING_RATE * 7 // 10, len(hiss)))
        echo = EchoFilter()
        for start in range(0, len(hiss), BLOCK):
            echo.playing(Clip(voice[start : start + BLOCK], HEARING_RATE))
            assert echo.clean(hiss[start : start + BLOCK]).std() < 3 * hiss.std()


def test_speech_at_half_the_echos_level_interrupts_within_a_second():
    speech = read_audio(reading(YOUNG_MAN))[HEARING_RATE // 5 :]
    (time, _), *_ = on_open_speakers(speech * 0.2 / np.abs(speech).max())
    assert 9 < time < 10


def test_the_voice_pauses_well_before_such_speech_is_proven_and_not_for_its_own_echo():
    speech = read_audio(reading(YOUNG_MAN))[HEARING_RATE // 5 :]
    told = on_open_speakers(speech * 0.2 / np.abs(speech).max(), kind=Ducking | UtteranceBegan)
    paused, began, *_ = (time for time, what in told if what not in (Ducking.NONE, Ducking.LOWERED))
    assert 9 < paused < began - 0.1
