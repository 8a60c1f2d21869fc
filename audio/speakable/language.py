"""Which language a text is in, well enough to choose a voice."""

import re

SAMPLE = 1000  # characters; more would not change the answer
LEAST_EVIDENCE = 2  # one foreign word is a name or a loan
CLEAR_LEAD = 2  # times the default language's evidence

_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)[!-~]*?[/_@\\][!-~]*", re.DOTALL)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w*")  # "Los Angeles" is no sign of Spanish
_WORD = re.compile(r"(?<![\w.])[^\W\d_]++(?!\.\w)")

# Each script with the languages that are written in it, the likeliest first.
_SCRIPTS = {
    r"[\u3040-\u30ff\u3400-\u9fff]": ("zh", "ja"),
    r"[\uac00-\ud7af]{1,2}": ("ko",),
    r"[\u0400-\u04ff]+": ("ru", "uk", "bg", "sr", "kk"),
    r"[\u0370-\u03ff]{2,}": ("el",),
    r"[\u0590-\u05ff]+": ("he",),
    r"[\u0600-\u06ff]+": ("ar", "fa", "ur"),
    r"[\u0900-\u097f]+": ("hi", "mr", "ne"),
    r"[\u0e00-\u0e7f]{1,4}": ("th",),
}
_TELLING_LETTERS = {"ja": r"[\u3040-\u30ff]", "uk": "[іїєґ]", "ru": "[ыэё]", "fa": "[پچژگکی]"}

_COMMON_WORDS = {
    "en": "the and is are was were of to in it that this you for with not have has be on i a an as at no"
    " do so can will all what yes done there but or from we my your me by if",
    "de": "der die das und ist sind nicht ich sie es ein eine einen mit für auf zu den dem von wir du habe"
    " hat wurde auch aber oder wie was ja nein bitte danke noch im in an kein keine alle heute guten"
    " so gibt",
    "fr": "le la les des est sont et une un je vous nous pas que qui dans pour avec sur ce cette il elle"
    " du de au en ne oui merci bonjour été mais ai fait tous a on à",
    "es": "el la los las es son y una un que de en no por para con del está están se lo su pero sí gracias"
    " hola como más hay he ha muy todo todas hace hoy a me",
    "it": "il lo la gli le è sono e una un che di in non per con del della ho ha ma sì grazie ciao come"
    " più questo anche nel tutti stato a i",
    "pt": "o os as é são e uma um que de em não para com do da dos está você mas sim obrigado olá como"
    " mais foi eu no na isso todos a",
    "nl": "de het een en is zijn niet ik je van met voor op dat dit er maar ook heb heeft wordt naar nee"
    " geen alle in we was",
    "pl": "nie jest są się na że to i w z do jak ale czy dla tak już został oraz jestem wszystkie dziękuję",
    "sv": "och är inte jag det att en ett på för med har som av till den kan alla tack",
    "tr": "ve bir bu için değil ile çok var yok ben evet hayır daha olarak ama tüm merhaba",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_ACCENTS = {"de": "ßäöü", "fr": "èêçùœ", "es": "ñ", "pt": "ãõ", "pl": "łżąęśćń", "sv": "å", "tr": "ğış"}


def guess_language(text: str, default: str = "en") -> str:
    """An ISO 639-1 code: `default`, unless the start of the text is clearly in another language."""
    sample = _NOT_PROSE.sub(" ", text[:SAMPLE])
    words = set(_WORD.findall(_NAME.sub("", sample).lower()))
    return _by_script(sample.lower(), default) or _by_words(words, default)


def _by_script(sample: str, default: str) -> str | None:
    if sample.isascii():
        return None
    latin = len(re.findall("[a-z]{2,}", sample))
    for script, languages in _SCRIPTS.items():
        if len(re.findall(script, sample)) > latin:
            told = (
                code
                for code, letters in _TELLING_LETTERS.items()
                if code in languages and re.search(letters, sample)
            )
            return next(told, default if default in languages else languages[0])
    return None


def _by_words(words: set[str], default: str) -> str:
    def evidence(language: str) -> int:
        accents = set(_ACCENTS.get(language, ""))
        return sum(word in _WORDS.get(language, ()) or not accents.isdisjoint(word) for word in words)

    scores = {language: evidence(language) for language in _WORDS}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    needed = max(LEAST_EVIDENCE, CLEAR_LEAD * scores.get(default, 0), scores[second] + 1)
    return best if scores[best] >= needed else default
