"""What the search needs to know of each of Parakeet's tokens."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tokenizers

from saywell.app.system.desktop.language import system_language
from saywell.app.words.english import letters
from saywell.audio.transcribers.parakeet.languages import is_foreign
from saywell.audio.transcribers.parakeet.network import BLANK

# In nats. A lone word or a strong accent can come out in another script, but with less certainty than this.
_PROBABLY_FOREIGN = 3.0


class TokenTable:
    def __init__(self, tokenizer: Path, languages: Sequence[str]) -> None:
        """With no `languages`, any may be spoken, and the system's is the likeliest."""
        self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
        pieces = [str(self._tokenizer.id_to_token(token)) for token in range(BLANK + 1)]
        self.letters = [letters(piece) for piece in pieces]
        self.breaks = [not piece[0].isalnum() for piece in pieces]  # it ends the word before it
        expected = languages or [system_language()]
        foreign = np.array([is_foreign(piece, expected) for piece in pieces])
        self.penalties = np.where(foreign, np.inf if languages else _PROBABLY_FOREIGN, 0).astype(np.float32)
        self.penalties[[token for token, piece in enumerate(pieces[:BLANK]) if piece[0] == "<"]] = np.inf

    def text(self, tokens: Sequence[int]) -> str:
        return " ".join(self._tokenizer.decode([token for token in tokens if token != BLANK]).split())
