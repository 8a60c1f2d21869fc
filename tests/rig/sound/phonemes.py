"""What the default voice would sound. As a command, it writes resources/homophones.txt."""

import math
import re
import string
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

from spellchecker import SpellChecker

from saywell.app.speech.requests import dictation
from saywell.app.speech.speakable.sentences import sentences
from saywell.app.words import dictionary
from tests.rig.sound.espeak import espeak

# A listener takes a sound for its common word, and would not think of one this much rarer.
DOMINANT = 50

HEAD = """\
# Words that sound like another word, a letter, a number or a sign's name, and so are spelled in a request.
# Written by `python -m tests.rig.sound.phonemes`.
"""


def phonemes(text):
    """With its pauses, but without the marks between words, which make no sound."""
    clauses = (clause for said in sentences(text, "en") for clause in espeak().phonemize("en-us", said))
    return "".join(map("".join, clauses)).replace(" ", "")


def _sound(word):
    """Stress and the weak vowels change with the sentence, so they tell no words apart."""
    said = "".join(map("".join, espeak().phonemize("en-us", word)))
    return re.sub("[ˈˌʲ ]", "", said).translate(str.maketrans("ɐᵻɾo", "əɪtɔ"))


def homophones():
    numbers = [*range(21), *range(30, 100, 10), 100, 1000, 1_000_000]
    names = {*dictation.SIGNS.values(), dictation.DASH, dictation.SPACE, dictation.CAPITAL}
    names |= {dictation.number_name(number).split()[-1] for number in numbers}
    letters = "|".join(_sound(dictation.letter_name(letter)) for letter in string.ascii_lowercase)
    taken = re.compile("|".join([f"(?:{letters})+", *map(_sound, names)]))
    alike = defaultdict(list)
    for word in dictionary.known_words():
        alike[_sound(word)].append(word)
    count = Counter(SpellChecker().word_frequency.dictionary)
    for word in dictionary.code_words():
        count[word] = math.inf
    found = set()
    for sound, words in alike.items():
        first, *others = sorted(words, key=lambda word: -count[word])
        dominant = all(count[first] > DOMINANT * max(1, count[other]) for other in others)
        found.update(others if dominant and not taken.fullmatch(sound) else words)
    return found


if __name__ == "__main__":
    words = textwrap.fill(" ".join(sorted(homophones())), 110)
    Path("resources/homophones.txt").write_text(f"{HEAD}{words}\n")
