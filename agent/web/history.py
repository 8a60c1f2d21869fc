"""Picks the earlier turns that go with a request, and gives them stable ids."""

import uuid
from dataclasses import replace

from saywell.agent.model.chat import AssistantMessage, Message
from saywell.agent.model.encoding import repeatable
from saywell.agent.model.fitting import FullPrompt
from saywell.agent.model.layout import PromptLayout
from saywell.app.conversation.tools import ToolResult
from saywell.app.ports.agent import Request

# Neither protocol tells its model's context. This leaves room in one of 32,000 tokens.
HISTORY_TOKENS = 20_000
_CALL_ID_CHARS = 9  # Mistral takes nine letters and digits


def recall(request: Request, thread: str) -> dict[str, Message]:
    """Ids are the same from turn to turn, for servers that store messages and for their prefix caches."""
    full_prompt = FullPrompt(replace(request, text="", preview=None), PromptLayout(), opening=(), tools=())
    *messages, _words = full_prompt.fit(HISTORY_TOKENS).messages
    recalled: dict[str, Message] = {}
    call_id = ""
    for place, message in enumerate(messages):
        id = uuid.uuid5(uuid.NAMESPACE_OID, ascii((thread, place, message)))
        match message:
            case AssistantMessage(calls=(call,)):
                call_id = id.hex[:_CALL_ID_CHARS]  # not its own, which the server may give out again
                message = replace(message, calls=(replace(repeatable(call), id=call_id),))
            case ToolResult():
                message = replace(message, id=call_id)
        recalled[str(id)] = message
    return recalled
