"""The dictionaries that the core is given."""

from saywell.app.core.state import Lexicon
from saywell.app.speech.speakable.language import guess_language
from saywell.app.words.dictionary import is_distinct, is_ordinary

LEXICON = Lexicon(is_ordinary, is_distinct, guess_language)
