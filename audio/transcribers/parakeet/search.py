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
# Among a project's thousands of terms, any token begins one. More reach at a term's start, or more trials,
# cost time, and gain under one name in a hundred.
_REACH_AT_FIRST, _REACH_PER_LETTER = 2.5, 0.5
_MOST_TOKENS_TRIED = 8
_MOST_TRIALS = 3
_MOST_TOKENS_A_STEP = 10  # as the checkpoint's config.json has it

Decode = Callable[[Floats, list[int], list[Floats]], tuple[Floats, Floats]]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    tokens: tuple[int, ...] = (BLANK,)
    state: Floats = field(default_factory=lambda: np.zeros(STATE, np.float32))  # before the last token
    step: int = 0
    stayed: int = 0  # tokens at this step
    loss: float = 0.0  # in nats, for taking tokens that were not the likeliest
    strayed: bool = False  # it has taken such a token
    boost: Boost = field(default_factory=Boost)
    chances: tuple[float, ...] = ()  # of each token that is no punctuation


def search(sound: Floats, decode: Decode, table: TokenTable, hints: Hints) -> tuple[Hypothesis, Hypothesis]:
    """The best, and the one that it would be without the hints."""
    guesses = [Hypothesis()]
    while (step := min(guess.step for guess in guesses)) < len(sound):
        due = [guess for guess in guesses if guess.step == step]
        guesses = [guess for guess in guesses if guess.step != step]
        # A batch is rounded to 8 bits on one scale, so in a shared one the hints would sway the plain guess.
        for batch in filter(None, ([g for g in due if g.strayed is strayed] for strayed in (False, True))):
            logits, states = decode(sound[step], [g.tokens[-1] for g in batch], [g.state for g in batch])
            for guess, row, state in zip(batch, logits, states, strict=True):
                guesses += _ways_on(guess, row, state, table, hints)
        guesses = _pruned(guesses)
    ended = ((earned - g.loss, g) for g in guesses if (earned := g.boost.at_end(hints)) is not None)
    return max(ended, key=lambda each: each[0])[1], next(guess for guess in guesses if not guess.strayed)


def _ways_on(
    guess: Hypothesis, logits: Floats, state: Floats, table: TokenTable, hints: Hints
) -> Iterator[Hypothesis]:
    scores, lasts = logits[: BLANK + 1] - table.penalties, int(logits[BLANK + 1 :].argmax())
    likeliest = int(scores.argmax())
    chances = softmax(scores)
    reach = min(_REACH, _REACH_AT_FIRST + _REACH_PER_LETTER * guess.boost.letters_begun)
    near = np.flatnonzero(scores >= scores[likeliest] - reach) if hints else np.array([likeliest])
    if likeliest == BLANK:
        yield replace(guess, step=guess.step + max(lasts, 1), stayed=0)
    steps = lasts or int(guess.stayed + 1 >= _MOST_TOKENS_A_STEP)
    tried = near[np.argsort(-scores[near], kind="stable")[:_MOST_TOKENS_TRIED]]
    for token in tried[tried != BLANK].tolist():
        letters, is_likeliest = table.letters[token], token == likeliest
        if boost := guess.boost.after(hints, letters, new_word=table.breaks[token], likeliest=is_likeliest):
            yield Hypothesis(
                tokens=(*guess.tokens, token),
                state=state,
                step=guess.step + steps,
                stayed=0 if steps else guess.stayed + 1,
                loss=guess.loss + float(scores[likeliest] - scores[token]),
                strayed=guess.strayed or not is_likeliest,
                boost=boost,
                chances=(*guess.chances, float(chances[token])) if letters else guess.chances,
            )


def _pruned(guesses: list[Hypothesis]) -> list[Hypothesis]:
    """The best that is not on trial, those that may yet beat it, and the one without hints."""
    guesses.sort(key=lambda guess: guess.loss - guess.boost.earned)
    best = next(guess for guess in guesses if not guess.boost.on_trial)
    to_beat = best.boost.earned - best.loss
    rivals = [guess for guess in guesses if guess.boost.on_trial and guess.boost.hoped - guess.loss > to_beat]
    kept = [best, *rivals[:_MOST_TRIALS]]
    return kept + [guess for guess in guesses if not guess.strayed and all(each.strayed for each in kept)]
