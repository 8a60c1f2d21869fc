"""The forms that one adapter has put to the user, each waiting for the core's result."""

import asyncio
import itertools

from saywell.app.conversation.questions import FormResult, QuestionForm
from saywell.app.core import effects, events
from saywell.app.runtime.stepper import Post


class WaitingForms:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._tickets = itertools.count(1)
        self._waiting: dict[tuple[int, int], asyncio.Future[FormResult]] = {}

    async def ask(self, work: int, form: QuestionForm) -> FormResult:
        ticket = next(self._tickets)
        result = self._waiting[work, ticket] = asyncio.Future[FormResult]()
        self._post(events.FormReceived(work, ticket, form))
        try:
            return await result
        except asyncio.CancelledError:
            self._post(events.FormWithdrawn(work, ticket))
            raise
        finally:
            del self._waiting[work, ticket]

    def answer(self, effect: effects.AnswerForm) -> None:
        if (waiting := self._waiting.get((effect.work, effect.ticket))) and not waiting.done():
            waiting.set_result(effect.result)
