"""Reminds a small model of its limits, on the turns where they matter.

Never told, SmolLM2 invents the weather and claims to have set timers. Told on every turn, it
declines to name the capital of Australia. So a reminder goes only with words that call for it.
"""

import re
from datetime import datetime

from saywell.app.ports.agent import Request

MAX_WORDS_CHARS = 300  # longer text is no such request, and may well mention the weather in passing

_LIVE = re.compile(
    r"\b(?:the (?:weather|forecast|news)\b|(?:going to|will it) (?:rain|snow)|is it (?:raining|snowing)"
    r"|(?:latest|today's) (?:news|headlines)|stock price|my (?:calendar|schedule|inbox|e-?mails?)\b)",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"^(?:(?:please|can you|could you),? )*"
    r"(?:set|send|call|order|book|play|open|remind|schedule|delete|run|turn (?:on|off|up|down))\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"\bwhat(?: time is it| day is (?:it|today)|(?:'s| is) (?:the|today's) (?:time|date))"
    r"(?: now| today)?\W*$",
    re.IGNORECASE,
)
_EARLIER = re.compile(
    r"\b(?:did I (?:just )?(?:ask|say)|(?:have|did|were) we (?:been )?(?:talk|discuss)\w*"
    r"|my (?:first|last|previous) question)\b",
    re.IGNORECASE,
)


def reminders(request: Request, now: datetime) -> tuple[str, ...]:
    words = request.text.strip().replace("’", "'")
    if len(words) > MAX_WORDS_CHARS:
        return ()
    if _CLOCK.search(words):
        return (f"It is now {now:%H:%M} on {now:%A}, {now.day} {now:%B %Y}.",)
    if _ACTION.search(words):
        return ('You cannot take actions. Say "Sorry, I can\'t do that."',)
    if _LIVE.search(words):
        return ('You are offline and cannot know this. Say "Sorry, I can\'t look that up."',)
    if _EARLIER.search(words) and not request.history:
        return ('The user has asked nothing before this. Say "Nothing yet."',)
    return ()
