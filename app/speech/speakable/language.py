"""Detects a text's language, well enough to choose a voice."""

import re
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

from saywell.app.system.process import return_freed_memory

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SAMPLE = 1000  # characters; more would not change the answer
# A wrong guess costs a voice's download and an answer that nobody can follow, so the more a text could
# be English that is full of names, the higher the detector's score must be.
SCORE_FOR_FEW_WORDS = 0.7
SCORE_FOR_ASCII = 0.4
LEAST_SCORE = 0.1
PLAUSIBLE = 0.05  # of the best score, keeps the expected language; Danish and Norwegian are often a toss-up

_NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)[!-~]*?(?:[/_@\\=]|[a-z]\.[a-z]|[a-z][A-Z]|--)[!-~]*|[\ud800-\udfff]",
    re.DOTALL,
)
_QUOTED = re.compile(r"[\"“„«][^\"“”«»\n]{1,200}[\"“”»]")
_LATER_WORD = re.compile(r"(?<=[\w,] )\w+")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")
# Chinese, Japanese and Thai have no spaces. A lone Greek letter is mathematics.
_OTHER_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{1,2}|[ก-๛]{1,4}|[Ͱ-෿Ⴀ-ჿ]{2,}")
_ENGLISH_WORD = re.compile(r"\b(?:the|an?|and|is|are|was|of|to|in|it|for|with|not|means|says)\b")
_LATIN_START = re.compile(r"^\W*[A-Z][a-z]", re.ASCII)
_SAME_VOICE = {"nn": "no", "wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar", "la": ""}
_WEIGHTS = {"ru": 2}  # the detector takes each Cyrillic language to be as likely as the next


def guess_language(text: str, expected: str = "en") -> str:
    """An ISO 639-1 code: `expected`, unless the start of the text is clearly in another language.

    `expected` is the language that is set, or else the one that was last heard.
    """
    prose = _NOT_PROSE.sub(" ", text[:SAMPLE])
    if len(_LATIN_WORD.findall(unquoted := _QUOTED.sub(" ", prose))) > 1:
        prose = unquoted
    # "Los Angeles" is no sign of Spanish.
    prose = _LATER_WORD.sub(lambda word: "" if word[0][0].isupper() else word[0], prose)
    english = len(_ENGLISH_WORD.findall(prose))
    # Commands and products keep their Latin letters in any language, so they do not count against it.
    if len(_OTHER_WORD.findall(prose)) > english + bool(_LATIN_START.match(prose)):
        return _likeliest(_LATIN_WORD.sub(" ", prose), expected, 0)
    prose = _OTHER_WORD.sub(" ", prose)
    words = len(_LATIN_WORD.findall(prose))
    if words < 2:
        return expected
    few = words - english <= 2
    needed = SCORE_FOR_FEW_WORDS if few else SCORE_FOR_ASCII if prose.isascii() else LEAST_SCORE
    return _likeliest(prose, expected, needed)


@cache
def detector() -> "LanguageIdentifier":
    """Loads the model. That takes half a second, so the app calls this in a worker as it starts."""
    import lzma

    import numpy as np
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    # Its own loader would unpack the model into a temporary file of 65 MB at every start.
    with np.load(BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as model:
        weights = model["ptc"], model["pc"], model["classes"].tolist()
        moves, features, rows = (model[name].data for name in ("nextmove", "out_feat", "nextmove_row"))
    return_freed_memory()  # of the unpacking
    return LanguageIdentifier(*weights, moves, features, norm_probs=True, tk_row=rows)


def _likeliest(prose: str, expected: str, needed: float) -> str:
    scores = {expected: 0.0}
    for label, score in detector().rank(prose):
        if len(code := _SAME_VOICE.get(label, label)) == 2:
            scores[code] = scores.get(code, 0) + score * _WEIGHTS.get(code, 1)
    best = max(scores, key=scores.__getitem__)
    sure = best == "en" or scores[best] >= needed  # the English voice is always there
    return best if sure and scores[expected] < PLAUSIBLE * scores[best] else expected
