"""What `saywell ctl` can ask of the running app."""

ACTIONS = (
    "ptt-down", "ptt-up", "ptt-toggle", "listen-toggle", "speak-toggle", "mute-toggle", "dnd-toggle", "stop",
    "read-full", "repeat-question", "replay", "say", "type", "approve", "deny", "resume", "discard", "retry",
    "pause", "skip", "back", "new", "switch", "status", "quit",
)  # fmt: skip
