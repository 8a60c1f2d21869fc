"""What one huge turn costs the core and the window, in CPU time.

python -m tests.benchmarks.long_turn
"""

import json
import os
import statistics
import time

from PySide6.QtCore import QEvent

from saywell.agent.diffs import diff
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolOutput, ToolResult
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Text
from saywell.ui.desktop.application import application
from saywell.ui.theme import Theme
from saywell.ui.window.saved_state import SavedWindowState
from saywell.ui.window.window import Window
from tests.rig.chat import Chat

PYTEST = ToolCall("run", "bash", json.dumps({"command": "pytest -v"}), action=ToolAction.EXECUTE)


def many_calls():
    """Each yield is a frame's worth of events."""
    for first in range(0, 5000, 5):
        frame = [Text(f"Now for `part{first}.py`, which needs the same change.")]
        for number in range(first, first + 5):
            change = diff(f"/shop/part{number}.py", "a\nb\n", "a\nc\n")
            frame += [
                ToolCall(str(number), "edit", "{}", change, ToolAction.EDIT),
                ToolResult(str(number), True, ""),
            ]
        yield frame


def much_output():
    yield [PYTEST]
    for frame in range(500):
        yield [
            ToolOutput("run", "".join(f"test_{frame:03}_{line:03} PASSED{'.' * 60}\n" for line in range(250)))
        ]
    yield [ToolResult("run", True, "")]


def milliseconds(work):
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def measure(app, name, frames):
    def draw():
        window.draw(*chat.turns)
        for _ in range(4):  # the layouts, and then the paint
            app.processEvents()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def take(frame):
        for event in frame:
            chat.do(events.FromAgent(chat.turn, event))

    chat, window = Chat(folder="/shop"), Window(lambda intent: None, SavedWindowState(None))
    window.show()
    chat.user_types("Go")
    draw()
    core, drawn = 0, []
    for frame in frames:
        core += milliseconds(lambda: take(frame))  # noqa: B023
        drawn.append(milliseconds(draw))
    chat.agent_answers("Done.")
    print(
        f"{name}: a frame {statistics.median(drawn):.0f} ms (median), {max(drawn):.0f} ms (worst); "
        f"the last frame {milliseconds(draw):.0f} ms; the core {core / 1000:.1f} s in all; "
        f"reading it back {milliseconds(lambda: Conversation(chat.records)):.0f} ms"
    )
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = application()
    theme = Theme(app, "light")
    measure(app, "5,000 calls", many_calls())
    measure(app, "10 MB of output", much_output())
