"""The targets, and the table of docs/figures.md that says whether a run has met them."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.benchmarks.hearing.other_work import QUIET


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable  # from Saywell's figure and the other side's


def share(most):
    return Target(f"At most {most:.2f} of LiveKit's", lambda ours, theirs: ours <= most * theirs)


def at_most(limit, unit=""):
    return Target(f"At most {limit:,}{unit}" if limit else "None", lambda ours, theirs: ours <= limit)


def at_least(limit):
    return Target(f"At least {limit}", lambda ours, theirs: ours >= limit)


# The trial, what is measured, its place in the trial's result, and its target.
ROWS = [
    ("latency", "End of speech to first sound, median", "to_answer_ms.p50", share(0.5)),
    ("latency", "95th percentile", "to_answer_ms.p95", share(0.5)),
    ("latency", "End of speech to the request, median", "to_request_ms.p50", None),
    ("latency", "Share of phrases heard in those turns", "phrases_heard", None),
    ("think", "To first sound with a model that takes 0.8 s, mean", "to_answer_ms.mean", share(0.7)),
    ("think", "Requests a turn", "requests_a_turn", at_most(1.5)),
    ("pauses", "A second's pause in mid-command: share that arrives whole", "whole", at_least(0.95)),
    ("pauses", "Share that is talked over", "talked_over", at_most(0.1)),
    ("commands", "Share of phrases heard, from files", "score", None),
    ("read", "Word error rate, read speech", "score", None),
    ("accented", "Word error rate, accented speech", "score", None),
    ("key", "Key release to first sound, median", "to_answer_ms.p50", None),
    ("acp", "Hands-free with OpenCode, median", "to_answer_ms.p50", None),
    ("window", "Hands-free with the window and live words, median", "to_answer_ms.p50", None),
    ("whisper", "Hands-free with Whisper base, median", "to_answer_ms.p50", None),
    ("kokoro", "Hands-free with Kokoro, median", "to_answer_ms.p50", None),
    ("long", "After an utterance of 30 s, median", "to_answer_ms.p50", None),
    ("barge", "Barge-in to silence, median", "to_silence_ms.p50", at_most(153, " ms")),
    ("barge-speakers", "On open speakers: not stopped", "not_stopped", at_most(0)),
    ("barge-speakers", "To silence, median", "to_silence_ms.p50", at_most(186, " ms")),
    ("barge-speakers", "Share of which a labelled phrase was heard", "heard", at_least(0.9)),
    ("echo", "Long answers on open speakers: invented turns", "invented_turns", at_most(0)),
    ("echo-loaded", "The same with every core busy", "invented_turns", at_most(0)),
    *(
        (noise, f"Turns invented in minutes of {what}", "invented_turns", at_most(0))
        for noise, what in (("kitchen", "kitchen noise"), ("typing", "typing"), ("music", "music"))
    ),
    ("noisy", "Share of phrases heard over kitchen noise at 10 dB", "phrases_heard", at_least(0.778)),
    ("wake-word", "Share of wake words caught", "caught", at_least(0.9)),
    ("wake-word", "Wake words heard in the commands", "false_wakes", at_most(0)),
    ("dictation", "Key release to request, after 5 s", "after_5_s_ms", at_most(605, " ms")),
    ("dictation", "After minutes of dictation", "after_minutes_ms", at_most(714, " ms")),
    ("rest", "Percent of a core, listening to a quiet room", "listening_cpu_percent", at_most(10)),
    ("rest", "With the microphone closed", "closed_cpu_percent", at_most(1)),
    ("rest", "Megabytes after three turns, with the window", "memory_mb", at_most(1300)),
    ("start", "From the start of the app to an open microphone, median", "to_listening_ms.p50", None),
    ("start", "End of a command said then to first sound, median", "to_answer_ms.p50", None),
]


def table(results):
    """`results` has one for each trial and side. Of two, the later counts."""
    lines = ["| Trial | What | Saywell | LiveKit | Target | Met |", "|---|---|---|---|---|---|"]
    before = None
    for trial, what, place, target in ROWS:
        sides = {result["side"]: result for result in results if result["trial"] == trial}
        if "saywell" not in sides:
            continue
        ours, livekit = (_at(sides.get(side), place) for side in ("saywell", "livekit"))
        mark = " ¹" * any(side.get("other_work", 0) > QUIET for side in sides.values())
        name = f"`{trial}={sides['saywell']['n']}`{mark}" if trial != before else ""
        before, unit = trial, " ms" if "_ms" in place else ""
        figures = ["" if figure is None else f"{figure:,}{unit}" for figure in (ours, livekit)]
        judged = (target.text, _verdict(target, ours, livekit, sides)) if target else ("", "")
        lines.append(f"| {' | '.join([name, what, *figures, *judged])} |")
    return "\n".join([*lines, "", f"¹ Other work took more than {QUIET} cores."])


def _at(result, place):
    for key in place.split("."):
        result = result and result.get(key)
    return result


def _verdict(target, ours, theirs, sides):
    is_share = "LiveKit" in target.text
    if ours is None or (is_share and theirs is None):
        return "Not measured"
    if lost := sides["saywell"].get("unanswered", 0) * is_share:
        return f"**No**: {lost} unanswered"
    return ("Yes" if target.is_met(ours, theirs) else "**No**") + (
        f": {ours / theirs:.2f}" if is_share else ""
    )
