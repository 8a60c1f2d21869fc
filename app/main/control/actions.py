"""The requests that the running app takes over its control socket."""

from enum import StrEnum


class ControlAction(StrEnum):
    PTT_DOWN = "ptt-down"
    PTT_UP = "ptt-up"
    PTT_TOGGLE = "ptt-toggle"
    LISTEN_TOGGLE = "listen-toggle"
    SPEAK_TOGGLE = "speak-toggle"
    MUTE_TOGGLE = "mute-toggle"
    DND_TOGGLE = "dnd-toggle"
    STOP = "stop"
    READ_FULL = "read-full"
    REPEAT_QUESTION = "repeat-question"
    REPLAY = "replay"
    SAY = "say"
    TYPE = "type"
    APPROVE = "approve"
    DENY = "deny"
    RESUME = "resume"
    DISCARD = "discard"
    RETRY = "retry"
    PAUSE = "pause"
    SKIP = "skip"
    BACK = "back"
    NEW = "new"
    SWITCH = "switch"
    OPEN = "open"
    CLOSE = "close"
    FORGET = "forget"
    EARLIER = "earlier"
    STATUS = "status"
    QUIT = "quit"
    NOTIFY = "notify"  # from `saywell notify` and `saywell mcp`
    ASK = "ask"  # from `saywell mcp`
    RAISE = "raise"  # from a second start
    MODELS_CHANGED = "models-changed"  # from `saywell download`
    CONNECTED = "connected"  # from `saywell connect` and `saywell disconnect`
    TERMINAL = "terminal"  # from a plugin's relay, which then keeps the connection


_NOT_FROM_CTL = (
    ControlAction.NOTIFY,
    ControlAction.ASK,
    ControlAction.RAISE,
    ControlAction.MODELS_CHANGED,
    ControlAction.CONNECTED,
    ControlAction.TERMINAL,
)
CTL_ACTIONS = [action.value for action in ControlAction if action not in _NOT_FROM_CTL]
