"""Answers questions about Saywell from a written help. Left to the model, it invents buttons."""

from saywell.agent.builtin.help_topics import HELP, UNKNOWN, topic_of

_SOURCE = "*From Saywell's written help.*"


def written_answer(question: str, *, voice: bool, has_tools: bool) -> str | None:
    if (name := topic_of(question, has_tools=has_tools)) is None:
        return None
    topic = HELP["topics"]["about" if name == UNKNOWN else name]
    speech = HELP["unknown"] if name == UNKNOWN else topic["speech"]
    spoken = f"\n\n<spoken>{speech}</spoken>" if voice else ""
    return f"{speech}\n\n{topic['more']}\n\n{_SOURCE}{spoken}"
