"""A coding agent's options, as the core and the window get them."""

from saywell.app.conversation.session import OptionKind, OptionValue, SessionOption, SessionState

VALUES = {
    OptionKind.MODE: (
        OptionValue("default", "Manual", "Always ask before making changes"),
        OptionValue("acceptEdits", "Accept edits", "Accept all file edits", unasked=True),
        OptionValue("plan", "Plan"),
        OptionValue("agent-full-access", "Full access", unasked=True),
    ),
    OptionKind.MODEL: (
        OptionValue("opus", "Opus 5.5"),
        OptionValue("sonnet", "Sonnet 5.5"),
        OptionValue("gpt-6.2-sol", "6.2 Sol"),
        OptionValue("gpt-6-sol", "6 Sol"),
        OptionValue("google/gemini-2.5-pro", "google/gemini-2.5-pro"),
    ),
    OptionKind.EFFORT: tuple(OptionValue(each, each.title()) for each in ("low", "high", "xhigh", "max")),
}


def session(context=None, steers=True, **current):
    """Each option has its first value, unless a keyword gives another's id."""
    options = (
        SessionOption(kind, next(v for v in values if v.id == current.get(kind, v.id)), values)
        for kind, values in VALUES.items()
    )
    return SessionState(tuple(options), context, steers)
