"""What every turn judge promises."""

import numpy as np
import pytest

from saywell.app.ports.audio import HEARING_RATE, Transcript
from saywell.audio.hearing.files import read_audio
from saywell.audio.hearing.judges.smart_turn import SmartTurnJudge
from saywell.audio.hearing.judges.words import WordsJudge
from saywell.audio.hearing.segmenter import wait_for
from tests.rig import needs
from tests.rig.sound.recordings import reading

pytestmark = pytest.mark.xdist_group("whisper")  # whose worker imports Pipecat anyway


@pytest.fixture(scope="module", params=["words", "smart-turn"])
def judge(request):
    if request.param == "words":
        return WordsJudge()
    needs.extra("pipecat")
    return SmartTurnJudge()


WHOLE = "John Dashwood had then leisure to consider how much there might be in his power to do for them."
# The last words at each cut, with the full stop that Whisper is apt to give them.
PARTS = {
    1.05: "And Mr. John.",
    2: "John Dashwood had then.",
    3: "Had then leisure to.",
    4: "Leisure to consider how.",
    5.5: "There might be prudently.",  # at 5 s the words are a whole sentence, and sound like one
    6: "Prudently in his power.",
}


def is_sent_soon(doubt):
    assert 0 <= doubt <= 1
    return wait_for(doubt) < 1


def test_a_sentence_is_finished_at_its_end_and_not_in_its_middle_whatever_came_before(judge):
    sound = read_audio(reading(870))
    sound.flags.writeable = False
    cases = [(sound, Transcript(WHOLE, 0.9))]
    cases += [
        (sound[: int(seconds * HEARING_RATE)], Transcript(text, 0.1)) for seconds, text in PARTS.items()
    ]
    assert [is_sent_soon(judge.doubt(*case)) for case in cases * 2] == [True, *[False] * len(PARTS)] * 2


@pytest.mark.parametrize(
    ("text", "ending", "finished"),
    [
        ("Make it a large.", 0.5, False),
        ("I would like a.", 0.95, False),
        ("Make it a large", 0.95, True),
        ("I would like...", None, False),
        ("What time is it?", None, True),
        ("今日は晴れです。", None, True),
    ],
)
def test_the_words_judge_needs_a_sentences_end_that_the_transcriber_is_sure_of(text, ending, finished):
    assert is_sent_soon(WordsJudge().doubt(np.zeros(100, np.float32), Transcript(text, ending))) == finished
