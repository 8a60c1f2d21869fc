"""One isolated request that rephrases a finished response for the ear."""

import asyncio
import re

from saywell.agent.model.chat import Chat, ContextOverflow
from saywell.agent.model.isolated import AnswerTooLong, ask_about
from saywell.app.speech.narration.checks import objection
from saywell.app.speech.narration.claims import sentences, words
from saywell.app.system.errors import SaywellError
from saywell.resources import read_text

NARRATION_SECONDS = 20.0  # by then the user has read the response, and is better served by the notice
MAX_SOURCE_CHARS = 100_000  # some fifty pages: four sentences cannot be faithful to more
MAX_WRITTEN_CHARS = 1_000  # four sentences are well within this, so the model is running on

TOO_LARGE = "The response is too long for the narrator."

_TASK = "Sum up that response in two to four spoken sentences."
_PREAMBLE = re.compile(r"\AHere\b[^\n.]*\b(?:summary|version|sentences)\b[^\n.]*:\s*")


class Refused(SaywellError):
    """The narrator wrote something, and the checks did not pass it."""

    def __init__(self, reason: str, narration: str) -> None:
        super().__init__(f"The narrator's text was not spoken: it {reason}.")
        self.narration = narration


class ModelNarrator:
    """The Narrator port, on any chat model."""

    def __init__(self, chat: Chat, seconds: float = NARRATION_SECONDS) -> None:
        self._chat = chat
        self._seconds = seconds

    async def close(self) -> None:
        await self._chat.close()

    async def narrate(self, response: str, question: str) -> str:
        """The checked narration, without the question. Raises SaywellError when there is none."""
        if len(response) + len(question) > MAX_SOURCE_CHARS:
            raise SaywellError(TOO_LARGE)
        instructions = read_text("prompts/narrator.md")
        data = {"response": f"\n{response}\n", "question": question}
        try:
            async with asyncio.timeout(self._seconds):
                written = await ask_about(self._chat, instructions, data, _TASK, MAX_WRITTEN_CHARS)
        except TimeoutError:
            raise SaywellError(f"The narrator took more than {self._seconds:g} seconds.") from None
        except ContextOverflow:
            raise SaywellError(TOO_LARGE) from None
        except AnswerTooLong as long:
            raise Refused("was too long", long.written) from None
        narration = _without(question, _unwrapped(written))
        if reason := await asyncio.to_thread(objection, narration, response):
            raise Refused(reason, narration)
        return " ".join(narration.split())


def _unwrapped(written: str) -> str:
    """Without the "Here is a summary:" and the quotation marks that models like to put around it."""
    text = _PREAMBLE.sub("", written.strip())
    return text[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', text) else text


def _without(question: str, narration: str) -> str:
    """The question closes the speech exactly once, and that is not the narrator's doing."""
    asked = [words(sentence.lower()) for sentence in sentences(question)]
    kept = [sentence for sentence in sentences(narration) if words(sentence.lower()) not in asked]
    return narration if len(kept) == len(sentences(narration)) else " ".join(kept)
