"""Who answers, and the switches."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.ui.agent_menu import AgentMenu
from saywell.ui.intents import Flip, Intent, Switch
from saywell.ui.view import Setup, Status
from saywell.ui.widgets.boxes import column, frame, hanging, row
from saywell.ui.widgets.buttons import Toggle
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import Line, Text
from saywell.ui.wording import clipped

NOTE_CHARACTERS = 240  # the header does not scroll
ONLINE_CHARACTERS = 2 * NOTE_CHARACTERS  # one sentence for audio and one for spoken text

# Each switch's object name, label, icon and tooltip.
_SWITCHES = {
    Switch.LISTEN: ("listen", "Listen", "waves", "Hear you hands-free, with no key held"),
    Switch.SPEAK: ("speak", "Speak", "speaker", "Say each answer aloud"),
    Switch.MUTE: ("mute", "Mute", "microphone-off", "Close the microphone"),
    Switch.DO_NOT_DISTURB: ("doNotDisturb", "Do not disturb", "moon", "Hold background results until later"),
    Switch.REVIEW: ("review", "Review transcripts", "pencil", "Put what you say in the text box first"),
}


class Header(QFrame):
    def __init__(self, emit: Callable[[Intent], None]) -> None:
        super().__init__()
        self.setObjectName("header")
        self._status, self._narrow = Status(), False
        self._agent = Line("Saywell", "strong", "agent")
        self._menu = AgentMenu(emit)
        self._menu_place = frame(row(self._menu, None, gap=0))
        self._caveat = Text("caveat", "About this agent", "small")
        self._online = Text("onlineVoice", "What leaves this machine", "small")
        self._online_row = frame(hanging(Glyph("globe", "warning", size=14, top=1), self._online, gap=6))
        self._toggles = {
            switch: Toggle(name, label, functools.partial(emit, Flip(switch)), icon=icon, tip=tip)
            for switch, (name, label, icon, tip) in _SWITCHES.items()
        }
        self._toggles[Switch.MUTE].setProperty("tone", "danger")
        switches = row(*self._toggles.values(), gap=3)
        top = row(Glyph("saywell", size=22), self._agent, self._menu_place, switches, gap=9)
        top.setStretchFactor(self._menu_place, 1)
        self._notes = frame(column(self._caveat, self._online_row, gap=2, margins=(31, 0, 0, 0)))
        self.setLayout(column(top, self._notes, gap=2, margins=(21, 10, 16, 10)))
        self.show_setup(Setup("Saywell"))
        self.show_status(self._status)

    def show_setup(self, setup: Setup) -> None:
        self._agent.setText(setup.agent)
        self._agent.setVisible(len(setup.agents) <= 1)
        self._menu.show_setup(setup)
        self._menu_place.setVisible(len(setup.agents) > 1)
        self._caveat.show_text(clipped(setup.caveat, NOTE_CHARACTERS))
        self._caveat.setVisible(bool(setup.caveat))
        self._online.show_text(clipped(setup.online_voice, ONLINE_CHARACTERS))
        self._online_row.setVisible(bool(setup.online_voice))
        self._notes.setVisible(bool(setup.caveat or setup.online_voice))

    def show_status(self, status: Status) -> None:
        self._status = status
        for switch, toggle in self._toggles.items():
            on, label = switch in status.switches, _SWITCHES[switch][1]
            toggle.show_on(on)
            if switch is Switch.DO_NOT_DISTURB and on and (held := status.ambient_waiting):
                toggle.relabel(
                    f"{label}, {held} held", str(held) if self._narrow else f"{label} · {held} held"
                )
            else:
                toggle.relabel(label, "" if self._narrow else label)
        self._toggles[Switch.SPEAK].change_icon(
            "speaker" if Switch.SPEAK in status.switches else "speaker-off"
        )

    def set_narrow(self, narrow: bool) -> None:
        if narrow != self._narrow:
            self._narrow = narrow
            self.show_status(self._status)
