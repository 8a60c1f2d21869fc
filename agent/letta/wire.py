"""The App Server's frames, as far as Saywell reads them. Fields that are not named here are ignored."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError


class Scope(BaseModel, frozen=True):
    agent_id: str | None = None
    conversation_id: str


class Entity(BaseModel):
    """An agent, a conversation or a permission rule."""

    id: str
    name: str | None = None
    agent_id: str | None = None


class TextPart(BaseModel):
    text: str = ""


class StoredMessage(BaseModel):
    id: str
    message_type: str = ""
    content: str | list[TextPart] | None = None


class CommandResult(BaseModel):
    """The answer to any command."""

    success: bool = False
    accepted: bool = False
    aborted: bool = False
    disposition: str | None = None
    error: str | None = None
    agents: list[Entity] = []
    conversation: Entity | None = None
    messages: list[StoredMessage] = []
    has_more: bool = False
    next_before: str | None = None


class CallPiece(BaseModel):
    tool_call_id: str | None = None
    name: str | None = None
    arguments: str | None = None


class ToolReturn(BaseModel):
    tool_call_id: str | None = None
    status: str | None = None
    tool_return: str | list[TextPart] | None = None


class MessageDelta(ToolReturn):
    message_type: str
    id: str | None = None
    otid: str | None = None
    run_id: str | None = None
    content: str | list[TextPart] | None = None
    reasoning: str | None = None
    tool_call: CallPiece | None = None
    tool_calls: list[CallPiece] | CallPiece | None = None
    tool_returns: list[ToolReturn] | None = None
    event_type: str | None = None
    message: str | None = None
    client_message_ids: list[str] = []


class DiffLine(BaseModel):
    type: str
    content: str


class Hunk(BaseModel):
    old_start: int = Field(alias="oldStart")
    old_lines: int = Field(alias="oldLines")
    new_start: int = Field(alias="newStart")
    new_lines: int = Field(alias="newLines")
    lines: list[DiffLine]


class FileDiff(BaseModel):
    file_name: str = Field(alias="fileName")
    hunks: list[Hunk] = []


class Permission(BaseModel):
    subtype: Literal["can_use_tool"]
    tool_call_id: str
    tool_name: str
    input: dict[str, Any]
    permission_suggestions: list[Entity] = []
    diffs: list[FileDiff] = []


class LoopStatus(BaseModel):
    status: str
    active_run_ids: list[str] = []
    client_message_ids_by_run_id: dict[str, list[str]] = {}


class PendingRequest(BaseModel):
    request_id: str


class DeviceStatus(BaseModel):
    current_permission_mode: str
    pending_control_requests: list[PendingRequest] = []


class QueueItem(BaseModel):
    id: str
    client_message_id: str = ""


class QueueRemoval(BaseModel):
    client_message_id: str
    disposition: str


class _Scoped(BaseModel):
    runtime: Scope


class StreamDelta(_Scoped):
    type: Literal["stream_delta"]
    delta: MessageDelta
    subagent_id: str | None = None


class ControlRequestFrame(_Scoped):
    type: Literal["control_request"]
    request_id: str
    request: Permission


class TurnFinished(_Scoped):
    type: Literal["turn_finished"]
    stop_reason: str
    run_id: str | None = None
    error: str | None = None


class LoopUpdate(_Scoped):
    type: Literal["update_loop_status"]
    loop_status: LoopStatus


class DeviceUpdate(_Scoped):
    type: Literal["update_device_status"]
    device_status: DeviceStatus


class QueueUpdate(_Scoped):
    type: Literal["update_queue"]
    queue: list[QueueItem]
    removed: list[QueueRemoval] = []


Frame = StreamDelta | ControlRequestFrame | TurnFinished | LoopUpdate | DeviceUpdate | QueueUpdate
_FRAME: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])


def read_frame(fields: dict[str, Any]) -> Frame | None:
    """None for one that Saywell does not know. Raises for a garbled one that a turn cannot do without."""
    try:
        return _FRAME.validate_python(fields)
    except ValidationError:
        match fields:
            case {"type": "turn_finished" | "control_request"} | {
                "delta": {"message_type": "assistant_message"}
            }:
                raise
        return None


def text_of(content: str | list[TextPart] | None) -> str:
    return content if isinstance(content, str) else "".join(part.text for part in content or ())
