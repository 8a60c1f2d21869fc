"""Pipecat's Smart Turn as the turn judge. It goes by the sound alone."""

import asyncio
from typing import Any

from saywell.app.ports.audio import HEARING_RATE, Samples, Transcript
from saywell.audio.formats import as_pcm
from saywell.audio.pipecat_library import importing_pipecat

# It gives one broken-off sentence in four more than a half, so its chance is raised to this power.
_CAUTION = 4


class SmartTurnJudge:
    def __init__(self) -> None:
        with importing_pipecat():
            from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3

        self._analyzer: Any = LocalSmartTurnAnalyzerV3()
        self._analyzer.set_sample_rate(HEARING_RATE)

    def doubt(self, samples: Samples, transcript: Transcript) -> float:
        self._analyzer.clear()
        self._analyzer.append_audio(as_pcm(samples), is_speech=True)
        _, result = asyncio.run(self._analyzer.analyze_end_of_turn())
        return 1 - float(result.probability) ** _CAUTION if result else 1.0
