"""Pipecat's Smart Turn as the turn judge. It goes by the sound alone."""

import asyncio
from typing import Any

from saywell.audio.pipecat.library import as_pcm, importing_pipecat
from saywell.audio.ports import HEARING_RATE, Samples, Transcript


class SmartTurnJudge:
    def __init__(self) -> None:
        with importing_pipecat():
            from pipecat.audio.turn.base_turn_analyzer import EndOfTurnState
            from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3

        self._complete = EndOfTurnState.COMPLETE
        self._analyzer: Any = LocalSmartTurnAnalyzerV3()
        self._analyzer.set_sample_rate(HEARING_RATE)

    def is_finished(self, samples: Samples, transcript: Transcript) -> bool:
        self._analyzer.clear()
        self._analyzer.append_audio(as_pcm(samples), is_speech=True)
        state, _ = asyncio.run(self._analyzer.analyze_end_of_turn())
        return bool(state == self._complete)
