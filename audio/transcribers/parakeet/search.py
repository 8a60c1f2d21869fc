"""Takes the likeliest token at each step, and also follows those that spell a hinted term.

So hints change nothing unless one of their terms is spelled out whole.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from saywell.app.words.hints import Hints
from saywell.audio.inference import Floats, softmax
from saywell.audio.transcribers.parakeet.boosting import Boost
from saywell.audio.transcribers.parakeet.network import BLANK, STATE
from saywell.audio.transcribers.parakeet.tokens import TokenTable

_REACH = 5.0  # nats below the likeliest token, past which no term makes up for it
_MOST_TOKENS_TRIED = 24
_MOST_TRIALS = 8
_MOST_TOKENS_A_STEP = 10  # as the checkpoint's config.json has it

Decode = Callable[[Floats, list[int], list[Floats]], tuple[Floats, Floats]]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: tuple[int, ...] = (BLANK,)
    state: Floats = field(default_factory=lambda: np.zeros(STATE, np.float32))  # before the last token
    step: int = 0
    stayed: int = 0  # tokens at this step
    loss: float = 0.0  # in nats, for taking tokens that were not the likeliest
    boost: Boost = field(default_factory=Boost)
    ending: float = 0.0  # the greatest chance of a sentence's end since its last word


def search(sound: Floats, decode: Decode, table: TokenTable, hints: Hints) -> Hypothesis:
    guesses = [Hypothesis()]
    while (step := min(guess.step for guess in guesses)) < len(sound):
        due = [guess for guess in guesses if guess.step == step]
        guesses = [guess for guess in guesses if guess.step != step]
        logits, states = decode(sound[step], [g.tokens[-1] for g in due], [g.state for g in due])
        for guess, row, state in zip(due, logits, states, strict=True):
            guesses += _ways_on(guess, row, state, table, hints)
        guesses = _pruned(guesses)
    ended = ((earned - g.loss, g) for g in guesses if (earned := g.boost.at_end(hints)) is not None)
    return max(ended, key=lambda each: each[0])[1]


def _ways_on(
    guess: Hypothesis, logits: Floats, state: Floats, table: TokenTable, hints: Hints
) -> Iterator[Hypothesis]:
    scores, lasts = logits[: BLANK + 1] - table.penalties, int(logits[BLANK + 1 :].argmax())
    likeliest = int(scores.argmax())
    ending = float(softmax(scores)[table.sentence_ends].sum())
    near = np.flatnonzero(scores >= scores[likeliest] - _REACH) if hints else np.array([likeliest])
    for token in near[np.argsort(-scores[near], kind="stable")[:_MOST_TOKENS_TRIED]].tolist():
        loss = guess.loss + float(scores[likeliest] - scores[token])
        if token == BLANK:
            if token == likeliest:
                yield replace(
                    guess, step=guess.step + max(lasts, 1), stayed=0, ending=max(guess.ending, ending)
                )
            continue
        letters = table.letters[token]
        if boost := guess.boost.after(
            hints, letters, new_word=table.breaks[token], likeliest=token == likeliest
        ):
            steps = lasts or int(guess.stayed + 1 >= _MOST_TOKENS_A_STEP)
            stayed = 0 if steps else guess.stayed + 1
            tokens = (*guess.tokens, token)
            yield Hypothesis(tokens, state, guess.step + steps, stayed, loss, boost, 0 if letters else ending)


def _pruned(guesses: list[Hypothesis]) -> list[Hypothesis]:
    """The best that is not on trial, and those that may yet beat it."""
    guesses.sort(key=lambda guess: guess.loss - guess.boost.earned)
    best = next(guess for guess in guesses if not guess.boost.on_trial)
    rivals = [g for g in guesses if g is not best and g.boost.hoped - g.loss > best.boost.earned - best.loss]
    return [best, *rivals[:_MOST_TRIALS]]
