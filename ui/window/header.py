"""The top of the window: the agent's name, its mode, the switches and the main menu."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.intents import Intent, Switch
from saywell.app.conversation.projects import BUILTIN
from saywell.app.conversation.updates import AgentInfo, Status
from saywell.ui.widgets.boxes import column, frame, hanging, row
from saywell.ui.widgets.buttons import Button, MenuButton, Toggle
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.text import ElidedLabel, OptionalText
from saywell.ui.window.actions import SWITCHES, MenuAction, MenuActions, native
from saywell.ui.window.agent_menu import AgentMenu
from saywell.ui.window.conversations.projects import ProjectCommands
from saywell.ui.window.session_bar import SessionBar
from saywell.ui.wording import clipped

LABELLED_WIDTH = 880  # below it, the switches show only their icons
NOTE_CHARACTERS = 240  # the header does not scroll
ONLINE_CHARACTERS = 2 * NOTE_CHARACTERS  # one sentence for audio and one for spoken text

# Each switch's object name, icon and tooltip.
_SWITCHES = {
    Switch.LISTEN: ("listen", "waves", "Hear you hands-free, with no key held"),
    Switch.SPEAK: ("speak", "speaker", "Say each answer aloud"),
    Switch.MUTE: ("mute", "microphone-off", "Close the microphone"),
    Switch.DO_NOT_DISTURB: ("doNotDisturb", "moon", "Hold background results until later"),
    Switch.REVIEW: ("review", "pencil", "Put what you say in the text box first"),
}


class Header(QFrame):
    def __init__(
        self, emit: Callable[[Intent], None], actions: MenuActions, projects: ProjectCommands
    ) -> None:
        super().__init__()
        self.setObjectName("header")
        self._status, self._narrow, self._guide_shown = Status(), False, False
        self._agent = ElidedLabel("Saywell", "strong", "agent")
        self._menu = AgentMenu(emit, actions, projects)
        self._menu_place = frame(row(self._menu, None, gap=0))
        self._session = SessionBar(emit)
        self._caveat = OptionalText("caveat", "About this agent")
        guide = actions[MenuAction.GUIDE].trigger
        self._connect_agent = Button("connectAgent", "Connect an agent…", guide, look="outline")
        self._online = OptionalText("onlineVoice", "What leaves this machine")
        self._online_row = frame(hanging(Glyph("globe", "warning", size=14, top=1), self._online, gap=6))
        self._toggles = {switch: _toggle(switch, actions) for switch in Switch}
        self._toggles[Switch.MUTE].setProperty("tone", "danger")
        more = MenuButton("mainMenu", actions.menu(self), icon="menu", keys=native(MenuAction.MENU.keys))
        actions.bind(MenuAction.MENU, more.click)
        list_button = actions.button(MenuAction.LIST, "toggleList", icon="sidebar")
        top = row(
            list_button, self._agent, self._menu_place, row(*self._toggles.values(), more, gap=2), gap=6
        )
        top.setStretchFactor(self._menu_place, 1)
        self._notes = frame(
            column(row(self._caveat, self._connect_agent), self._online_row, gap=2, margins=(40, 0, 0, 0))
        )
        self.setLayout(column(top, self._session, self._notes, gap=2, margins=(11, 9, 10, 9)))
        self.show_agent(AgentInfo("Saywell"))
        self.show_status(self._status)

    def show_agent(self, info: AgentInfo) -> None:
        self._menu.show_agent(info)
        self._info = info
        self._show_info()

    def set_guide_shown(self, shown: bool) -> None:
        """While the guide asks which agent to use, the default one and its caveat would only puzzle."""
        self._guide_shown = shown
        self._show_info()

    def _show_info(self) -> None:
        unnamed = self._guide_shown and self._info.name == BUILTIN
        has_menu = len(self._info.agents) > 1 and not unnamed
        self._agent.setText("Saywell" if unnamed else self._info.agent)
        self._agent.setVisible(not has_menu)
        self._menu_place.setVisible(has_menu)
        caveat, online = "" if self._guide_shown else self._info.caveat, self._info.online_voice
        self._caveat.show_text(clipped(caveat, NOTE_CHARACTERS))
        self._connect_agent.setVisible(bool(caveat) and self._info.name == BUILTIN)
        self._online.show_text(clipped(online, ONLINE_CHARACTERS))
        self._online_row.setVisible(bool(online))
        self._notes.setVisible(bool(caveat or online))

    def show_status(self, status: Status) -> None:
        self._status = status
        self._session.show_state(status.session)
        for switch, toggle in self._toggles.items():
            on, label = switch in status.switches, SWITCHES[switch].label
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

    def set_width(self, width: int) -> None:
        self._session.set_width(width)
        if (narrow := width < LABELLED_WIDTH) != self._narrow:
            self._narrow = narrow
            self.show_status(self._status)


def _toggle(switch: Switch, actions: MenuActions) -> Toggle:
    action, (name, icon, tip) = SWITCHES[switch], _SWITCHES[switch]
    return Toggle(name, action.label, actions[action].trigger, icon=icon, tip=tip, keys=native(action.keys))
