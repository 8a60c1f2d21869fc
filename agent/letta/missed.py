"""Finds, among Letta's stored messages, the results that it wrote while Saywell was not connected."""

from collections.abc import Sequence

from saywell.agent.letta.connection import LettaConnection
from saywell.agent.letta.wire import StoredMessage, text_of
from saywell.app.system.text import storable

PAGE_MESSAGES = 5  # few, since one may hold an image, and a page is one frame
MAX_PAGES = 40  # what lies further back is no longer news

# How Letta wakes its agent. Any other turn was another client's, and was shown there.
_WAKE_MARKS = ("<task-notification>", 'Scheduled task "')


async def messages_since(
    connection: LettaConnection, conversation: str, seen: str | None
) -> list[StoredMessage]:
    """Newest first. Only the newest when `seen` is not there, since any other may have been told."""
    found: list[StoredMessage] = []
    query = {"order": "desc", "limit": PAGE_MESSAGES if seen else 1}
    for _ in range(MAX_PAGES):
        page = await connection.ask("conversation_messages_list", conversation_id=conversation, query=query)
        ids = [message.id for message in page.messages]
        if seen in ids:
            return found + page.messages[: ids.index(seen)]
        found += page.messages
        if not (seen and page.has_more):
            return found[:1]
        query["before"] = page.next_before
    return found


def before_the_last_turn(messages: Sequence[StoredMessage]) -> Sequence[StoredMessage]:
    began = (at for at, message in enumerate(messages) if message.message_type == "user_message")
    return messages[next(began, len(messages)) + 1 :]


def results_in(messages: Sequence[StoredMessage]) -> list[str]:
    """The last message of each turn that Letta began by itself, oldest first."""
    results, answer = list[str](), ""
    for message in messages:
        text = text_of(message.content)
        if message.message_type == "assistant_message":
            answer = answer or text.strip()
        elif message.message_type == "user_message":
            if answer and any(mark in text for mark in _WAKE_MARKS):
                results.append(storable(answer))
            answer = ""
    return results[::-1]
