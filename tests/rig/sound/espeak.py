"""The phonemizer that Piper itself uses. Starting espeak a second time in one process can leave it mute."""

from piper import voice
from piper.phonemize_espeak import EspeakPhonemizer


def espeak():
    if voice._ESPEAK_PHONEMIZER is None:
        voice._ESPEAK_PHONEMIZER = EspeakPhonemizer()
    return voice._ESPEAK_PHONEMIZER
