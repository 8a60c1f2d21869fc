"""What keeps a reply from being spoken, although its agent may have called it complete."""

from dataclasses import dataclass

from saywell.app.speech.endings import Ending, ending
from saywell.app.speech.marks import Marks
from saywell.app.speech.phrases import phrase
from saywell.app.speech.written_calls import is_written_call


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str  # for the screen
    notice: str = "failed"  # the name of the phrase that is heard

    @property
    def possibly_cut(self) -> bool:
        return self.notice == "possibly_cut"


def failure_in(reply: Marks) -> Failure | None:
    if is_written_call(reply.final_message):
        return Failure(phrase("written_call"), "no_tool_ran")
    if ending(reply) is Ending.BROKEN:
        return Failure(phrase("breaks_off"), "possibly_cut")
    return None
