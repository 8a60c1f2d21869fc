"""Turns a Request into messages. A model with needs of its own gets a subclass."""

from dataclasses import replace

from saywell.agent.instructions import system_reminder, turn_instructions
from saywell.agent.model.chat import AssistantMessage, Message, SystemMessage, UserMessage
from saywell.app.ports.agent import Exchange, Request

NO_RESPONSE = "(No response.)"  # servers refuse an empty message, and templates two user messages in a row


class PromptLayout:
    """A prompt is the opening, each exchange that fits, and then the user's exact words.

    A server's cache serves a prompt only as far as it begins like an earlier one. So the opening is the same
    for all voice turns, and for all typed ones, and what belongs to one turn stands after the history.
    """

    def opening(self, request: Request, instructions: str) -> list[Message]:
        """One system message, since many chat templates refuse a second."""
        voice = turn_instructions(replace(request, context=()), remembers=False)
        text = "\n\n".join(filter(None, (instructions, voice)))
        return [SystemMessage(text)] if text else []

    def words(self, request: Request, text: str) -> UserMessage:
        return UserMessage(text, system_reminder(replace(request, voice=False)))

    def recall(self, request: Request, exchange: Exchange) -> list[Message]:
        """Of the request, only `voice` may bear on this, since the size is remembered from turn to turn."""
        messages: list[Message] = [UserMessage(exchange.user)]
        for call, result in exchange.tools:
            messages += [AssistantMessage("", (call,)), result]
        response = exchange.response
        if request.voice and exchange.spoken:
            # A model that sees its earlier replies without the block stops writing it.
            response = f"{response}\n\n<spoken>{exchange.spoken}</spoken>".lstrip()
        return [*messages, AssistantMessage(response if response.strip() else NO_RESPONSE)]
