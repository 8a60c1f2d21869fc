"""The questions that other programs ask the user, while they wait for an answer."""

import asyncio
import itertools

from saywell.app.core import effects, events
from saywell.app.runtime.stepper import Post
from saywell.app.system.errors import SaywellError

_MOST_OPEN = 10  # more than a person can listen to, so only a script gone wrong reaches it


class Asks:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._tickets = itertools.count(1)
        self._open: dict[int, asyncio.Future[str | None]] = {}

    def ask(self, question: str) -> asyncio.Future[str | None]:
        """The user's next utterance, or None if they dismiss the question. Cancelling takes it back."""
        if len(self._open) >= _MOST_OPEN:
            raise SaywellError(f"{_MOST_OPEN} questions are waiting for the user already.")
        ticket = next(self._tickets)
        answer = self._open[ticket] = asyncio.Future[str | None]()
        answer.add_done_callback(lambda _: self._forget(ticket))
        self._post(events.AskReceived(ticket, question))
        return answer

    def answer(self, effect: effects.AnswerAsk) -> None:
        if (answer := self._open.get(effect.ticket)) and not answer.done():
            answer.set_result(effect.text)

    def _forget(self, ticket: int) -> None:
        del self._open[ticket]
        self._post(events.AskExpired(ticket))
