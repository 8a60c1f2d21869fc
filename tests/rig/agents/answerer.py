"""A user who answers an agent's questions: `Request(words, ask=Answerer(picks(1)).ask)`."""

import asyncio

from saywell.app.conversation.questions import FormOutcome, FormResult, UserAnswer

DECLINES = FormResult(FormOutcome.DECLINED)


def picks(*answers):
    """For each question an option's index, a tuple of them, own words, or a whole UserAnswer."""
    return FormResult(FormOutcome.ANSWERED, tuple(map(_answer, answers)))


def _answer(given):
    if isinstance(given, str):
        return UserAnswer(words=given)
    return (
        given if isinstance(given, UserAnswer) else UserAnswer((given,) if isinstance(given, int) else given)
    )


class Answerer:
    """Gives each form the next result. With none left, they answer through `waiting`, or never."""

    def __init__(self, *results):
        self.results, self.forms, self.withdrawn, self.waiting = list(results), [], [], None

    async def ask(self, form):
        self.forms.append(form)
        self.waiting = asyncio.Future()
        try:
            return self.results.pop(0) if self.results else await self.waiting
        except asyncio.CancelledError:
            self.withdrawn.append(form)
            raise
