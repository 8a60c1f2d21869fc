"""The turn judges that `hearing.judge` can name."""

from typing import TYPE_CHECKING

from saywell.app.ports.engine_descriptions import EngineInfo, JudgeDescription

if TYPE_CHECKING:
    from saywell.app.ports.audio import TurnJudge


def _words() -> "TurnJudge":
    from saywell.audio.hearing.judges.words import WordsJudge

    return WordsJudge()


def _smart_turn() -> "TurnJudge":
    from saywell.audio.hearing.judges.smart_turn import SmartTurnJudge

    return SmartTurnJudge()


WORDS = JudgeDescription(EngineInfo("words", "By the words"), _words)
SMART_TURN = JudgeDescription(
    EngineInfo("smart-turn", "By Smart Turn (needs Pipecat)", "pipecat"), _smart_turn
)
