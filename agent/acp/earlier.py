"""The agent's earlier conversations: its list of them, and the history that it replays of one."""

import asyncio
import re
import time
from collections import deque
from datetime import datetime
from pathlib import Path

from acp.schema import AgentMessageChunk, SessionInfo, TextContentBlock, UserMessageChunk

from saywell.agent.acp.connection import AcpConnection
from saywell.agent.acp.reply.output import AcpOutput, NewOutput, SessionUpdate
from saywell.app.conversation.session import EarlierConversation
from saywell.app.ports.agent import AgentEvent, EarlierTurn, deny
from saywell.app.system.text import quoted, storable
from saywell.resources import read_text

MOST_LISTED = 200
MOST_TURNS = 200  # the latest, that is. The agent remembers the others all the same
QUIET_SECONDS = 0.25  # an agent may answer a load before it has replayed all
LATEST_SECONDS = 10.0

_INSTRUCTIONS = read_text("prompts/this_reply_only.md").strip()
# What follows the user's words: Saywell's instructions, of which a title may have only the beginning, and the
# files that Gemini CLI has read.
_ADDED = re.compile(f"{re.escape(_INSTRUCTIONS[:26])}|--- Content from referenced files ---")
# What agents replay as the user's words, though they wrote it themselves.
_NOT_THE_USERS = re.compile(
    r"\s*(?:<(?:session_context|system-reminder|task-notification|local-command-\w+)>|\[Function Response: "
    r"|\[Request interrupted by user|This session is being continued from a previous conversation)"
)
_CALL_AS_TEXT = re.compile(r"\[Function Call: \S+\]")  # Gemini CLI replays it beside the call itself
_LINK = re.compile(r"\[@[^\]]*\]\((?:file|data):\S*\)")  # a file or an image that went with them


async def listed(connection: AcpConnection, folder: Path) -> list[EarlierConversation]:
    """Latest first."""
    found: dict[str, SessionInfo] = {}
    page_from: dict[str, str] = {}
    while len(found) < MOST_LISTED:
        answer = await connection.sdk.list_sessions(cwd=str(folder), **page_from)
        before = len(found)
        found |= {each.session_id: each for each in answer.sessions}
        if not answer.next_cursor or len(found) == before:
            break
        page_from = {"cursor": answer.next_cursor}
    conversations = [
        EarlierConversation(storable(each.session_id), quoted(_own_words(each.title or "")), _time(each))
        for each in found.values()
        if Path(each.cwd) == folder
    ]
    return sorted(conversations, key=lambda each: -(each.time or 0))[:MOST_LISTED]


class Replay:
    """Collects the updates of a conversation that is being loaded."""

    def __init__(self, new_output: NewOutput) -> None:
        self._new_output = new_output
        self._turns = deque[tuple[list[str], list[AgentEvent]]](maxlen=MOST_TURNS)
        self._output: AcpOutput | None = None  # of the latest turn, once its reply has begun
        self._message: str | None = None
        self._updates = 0

    def take(self, update: object) -> None:
        self._updates += 1
        if isinstance(update, UserMessageChunk):
            text = update.content.text if isinstance(update.content, TextContentBlock) else "[image]"
            if not _NOT_THE_USERS.match(text):
                if self._output or not self._turns or update.message_id != self._message:
                    self._begin_turn()
                self._message = update.message_id
                self._turns[-1][0].append(text)
        elif isinstance(update, SessionUpdate) and self._turns and not _is_call_as_text(update):
            self._output = self._output or self._new_output(self._turns[-1][1].append, deny)
            self._output.add(update)

    async def turns(self) -> list[EarlierTurn]:
        """Once the agent has fallen quiet."""
        for _ in range(round(LATEST_SECONDS / QUIET_SECONDS)):
            before = self._updates
            await asyncio.sleep(QUIET_SECONDS)
            if self._updates == before:
                break
        if self._output:
            self._output.messages.flush()
        return [EarlierTurn(_words(pieces), tuple(events)) for pieces, events in self._turns]

    def _begin_turn(self) -> None:
        if self._output:
            self._output.messages.flush()
        self._output = None
        self._turns.append(([], []))


def _is_call_as_text(update: SessionUpdate) -> bool:
    match update:
        case AgentMessageChunk(content=TextContentBlock(text=text)):
            return bool(_CALL_AS_TEXT.fullmatch(text))
    return False


def _words(pieces: list[str]) -> str:
    return storable(" ".join(filter(None, (_own_words(piece) for piece in pieces))))


def _own_words(text: str) -> str:
    words = _ADDED.split(text, maxsplit=1)[0].strip()
    if _LINK.fullmatch(words):
        return "[image]" if "](data:" in words else ""
    return words


def _time(info: SessionInfo) -> float | None:
    try:
        seconds = datetime.fromisoformat(info.updated_at or "").timestamp()
    except (ValueError, OverflowError):
        return None
    return min(seconds, time.time()) if seconds > 0 else None
