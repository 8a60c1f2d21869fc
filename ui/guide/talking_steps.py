"""The guide's last pages, which use the models: a sentence to be heard, and a question to be answered."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent

from saywell.app.conversation.intents import Intent, Switch, SwitchAgent
from saywell.app.conversation.projects import BUILTIN, Heading, HeadingKind, ProjectList
from saywell.app.conversation.updates import AgentInfo, Level, Status, TrialWords, Update
from saywell.app.settings.chord import parse_chord
from saywell.ui.guide.agent_step import AgentStep
from saywell.ui.guide.key_step import HOTKEY
from saywell.ui.guide.steps import GuideStep
from saywell.ui.settings.editor import Editor
from saywell.ui.settings.rows.row import Note
from saywell.ui.settings.rows.sound import MicrophoneRow
from saywell.ui.widgets.boxes import column, frame
from saywell.ui.widgets.text import WrappedText, prose
from saywell.ui.wording import is_hands_free

HEARD_LEVEL = 0.4  # of the meter: above a quiet room, below quiet speech

_MICROPHONE, _WAKE_WORD = ("hearing", "microphone"), ("hearing", "wake_word")
_NO_WORDS = "Your words will appear here."
_NO_TERMINAL = "No terminal is followed yet. Start the program that you connected, or start it again."
_PANEL_MARGINS = (16, 14, 16, 14)


class SentenceStep(GuideStep):
    def __init__(self, editor: Editor) -> None:
        self._words = WrappedText("heardWords", "What Saywell heard", text=_NO_WORDS)
        self._note = Note("heard")
        super().__init__(
            "microphone",
            "Say a sentence",
            "Any will do, such as “Run the tests and tell me what failed.” You need no key on this page, "
            "and nothing is stored or sent to the agent.",
            MicrophoneRow(editor, _MICROPHONE, editor.setting_at(_MICROPHONE), transcribes=True),
            frame(column(self._words, margins=_PANEL_MARGINS), "panel"),
            self._note,
        )
        editor.updated.connect(self._follow)

    def _follow(self, update: Update) -> None:
        match update:
            case Level() if update.value >= HEARD_LEVEL and not self._note.message and self.isVisible():
                self._note.say(
                    "The microphone picks up sound. Words follow once the model is ready.", "muted"
                )
            case TrialWords(""):
                self._note.say("Saywell made out no words in that. Try again, a little closer.", "warning")
            case TrialWords():
                self._words.show_text(update.text)
                self._note.say("Saywell hears you.", "accent")


class QuestionStep(GuideStep):
    """The hotkeys work again here. The guide ends as the first turn begins, so its answer is a real one."""

    def __init__(self, editor: Editor, agent_step: AgentStep, post: Callable[[Intent], None]) -> None:
        self._editor, self._agent_step, self._post = editor, agent_step, post
        self._agent, self._projects = AgentInfo(""), ProjectList()
        self._status = Status()
        self._question, self._note = prose("", "words", "firstQuestion"), Note("terminalNote")
        super().__init__(
            "question",
            "Ask your first question",
            "",
            frame(column(self._question, margins=_PANEL_MARGINS), "panel"),
            self._note,
            prose(
                "You will hear a short answer and see the full one. Say “stop”, or press Escape, to end it."
            ),
        )
        editor.updated.connect(self._follow)
        editor.changed.connect(self._draw)

    @property
    def question(self) -> str:
        """One that whoever is in front can answer truly, and that changes nothing."""
        front = self._projects.heading(self._projects.front)
        if self._agent_step.in_terminal or (front and front.kind.is_project):
            return "What is this project about?"
        return "What is Saywell?" if self._agent.name == BUILTIN else "What can you help me with?"

    @property
    def waits_for_terminal(self) -> bool:
        """Meanwhile the question would go to an agent that the user has not chosen."""
        return self._agent_step.in_terminal and not self.terminal

    @property
    def terminal(self) -> Heading | None:
        """The one that is in front."""
        front = self._projects.heading(self._projects.front)
        return front if front and front.kind is HeadingKind.TERMINAL else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._turn_to_terminal()

    def _turn_to_terminal(self) -> None:
        terminals = [each.key for each in self._projects.headings if each.kind is HeadingKind.TERMINAL]
        if self.isVisible() and self.waits_for_terminal and terminals:
            self._post(SwitchAgent(terminals[0]))
        self._draw()

    def _follow(self, update: Update) -> None:
        if isinstance(update, Status):
            self._status = update
            self._draw()
            return
        if isinstance(update, AgentInfo):
            self._agent = update
        elif isinstance(update, ProjectList):
            self._projects = update
        else:
            return
        self._turn_to_terminal()

    def _draw(self) -> None:
        values = self._editor.snapshot.values
        if Switch.MUTE in self._status.switches:
            how = "Turn off Mute and ask anything"
        elif is_hands_free(self._status) and self._status.microphone_open:
            word = values.get(_WAKE_WORD)
            how = "Saywell is listening. " + (f"Say “{word}” and ask anything" if word else "Ask anything")
        else:
            key = parse_chord(str(values[HOTKEY])) if values.get(HOTKEY) else "the talk button below"
            how = f"Hold {key} and ask anything"
        self.lead.setText(f"{how}. Or press Enter to ask this:")
        self._question.setText(self.question)
        if terminal := self.terminal:
            self._note.say(f"It goes to {terminal.name} · {terminal.program}.", "accent")
        else:
            self._note.say(_NO_TERMINAL if self.waits_for_terminal else "", "warning")
