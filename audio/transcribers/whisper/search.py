"""A beam search for the likeliest tokens."""

from dataclasses import dataclass, replace

import numpy as np

from saywell.audio.inference import Floats, softmax
from saywell.audio.transcribers.whisper.network import Decoding

# A guess this much less likely than the best, in nats, does not catch up, and only costs time.
_HOPELESS = 5.0


@dataclass(frozen=True, slots=True)
class TokenRules:
    end_of_text: int
    forbidden: list[int]
    forbidden_first: list[int]
    sentence_ends: list[int]


@dataclass(frozen=True, slots=True)
class Guess:
    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    ending: float = 0.0  # how likely a sentence's end was in the last token's place, if that is one
    ended: bool = False  # of its own accord

    @property
    def score(self) -> float:
        """For each token, or stopping after one sentence would beat a long and doubtful second."""
        return self.log_probability / (len(self.tokens) + 1)


def search(logits: Floats, decoding: Decoding, rules: TokenRules, width: int, most_tokens: int) -> Guess:
    """`logits` are the first token's. A guess that has not ended ran into `most_tokens`."""
    guesses, ended = [Guess()], list[Guess]()
    logits[:, rules.forbidden_first] = -np.inf
    for _ in range(most_tokens):
        logits[:, rules.forbidden] = -np.inf
        chances = softmax(logits[:, : rules.end_of_text + 1])  # the rest are timestamps and instructions
        parents, longer = [], list[Guess]()
        for parent, token, total in _ways_on(guesses, chances)[: 2 * width]:
            if token == rules.end_of_text:
                ended.append(replace(guesses[parent], log_probability=total, ended=True))
            elif len(longer) < width and not _starts_over(guesses[parent], token, ended):
                ending = chances[parent, rules.sentence_ends].sum() if token in rules.sentence_ends else 0
                parents.append(parent)
                longer.append(Guess((*guesses[parent].tokens, token), total, float(ending)))
        best = max(ended, key=lambda guess: guess.score, default=None)
        if best and all(guess.score < best.score for guess in longer):
            return best
        guesses, logits = longer, decoding.step([guess.tokens[-1:] for guess in longer], parents)
    return guesses[0]


def _starts_over(guess: Guess, token: int, ended: list[Guess]) -> bool:
    """Where ending was likelier. A second round is so easy to predict that its score would win."""
    return guess.tokens[:1] == (token,) and any(other.tokens == guess.tokens for other in ended)


def _ways_on(guesses: list[Guess], chances: Floats) -> list[tuple[int, int, float]]:
    """Likeliest first: the guess, its next token, and the log-probability of the two."""
    so_far = np.array([guess.log_probability for guess in guesses])
    floor = (np.log(chances.max(axis=1)) + so_far).max() - _HOPELESS
    parents, tokens = np.nonzero(chances >= np.exp(floor - so_far).astype(np.float32)[:, None])
    totals = np.log(chances[parents, tokens]) + so_far[parents]
    return [(int(parents[way]), int(tokens[way]), float(totals[way])) for way in np.argsort(-totals)]
