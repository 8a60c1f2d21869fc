"""What was said aloud for a turn, where it came from, and whether it was heard."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from saywell.app.conversation.turns import Card, Delivery, Source, Turn
from saywell.app.conversation.work import final_message
from saywell.ui.widgets.boxes import column, named, restyle, row
from saywell.ui.widgets.buttons import Button
from saywell.ui.widgets.icons import Glyph
from saywell.ui.widgets.long_text import Fold
from saywell.ui.widgets.text import TEXT_CHARACTERS, ElidedLabel, Label, OptionalText, WrappedText
from saywell.ui.wording import SOURCES, clipped

_DELIVERIES = {
    Delivery.WAITING: ("Waiting to play", "clock", "muted"),
    Delivery.PLAYING: ("Playing", "waves", "accent"),
    Delivery.HEARD: ("Heard", "speaker", "accent"),
    Delivery.CUT_SHORT: ("Cut short", "speaker-off", "warning"),
    Delivery.NOT_PLAYED: ("Not played", "speaker-off", "muted"),
}


class SpeechCard(QFrame):
    def __init__(self, replay: Callable[[], None]) -> None:
        super().__init__()
        named(self, "card", "Speech", "speech")
        self._glyph = Glyph("speaker")
        self._delivery = Label(look="caption", name="cardDelivery")
        self.speech = WrappedText("cardText", "Speech")
        self.words = ""  # of the speech, but for `said_on_screen`
        self.said_on_screen = ""
        self._source = ElidedLabel(look="small", name="cardSource")
        self._remark = OptionalText("cardRemark", "Why this is the speech")
        self._details = Fold("cardDetails", look="small")
        again = Button("replay", "Replay", replay, icon="again", tip="Speak this again")
        body = column(self.speech, self._source, self._remark, self._details, gap=6, margins=(0, 0, 8, 0))
        head = row(self._glyph, self._delivery, None, again, gap=6)
        self.setLayout(column(head, body, gap=2, margins=(14, 6, 6, 10)))

    def show_card(self, card: Card, turn: Turn) -> None:
        from saywell.app.conversation.markdown import without_marks  # not before the first paint

        label, glyph, tone = _DELIVERIES[card.delivery]
        if turn.origin.ambient and tone == "accent":
            tone = "ambient"
        self._glyph.change(glyph, tone)
        self._delivery.setText(label)
        restyle(self._delivery, tone=tone)
        backdrop = "ambient" if turn.origin.ambient else "muted" if card.source is Source.NOTICE else ""
        restyle(self, tone=backdrop, playing=card.delivery is Delivery.PLAYING)
        self.said_on_screen = _said_on_screen(card, turn)
        added = " ".join(card.text.split()).replace(self.said_on_screen, "", 1).strip()
        self.words = without_marks(clipped(added if self.said_on_screen else card.text, TEXT_CHARACTERS))
        self.speech.show_text(self.words)
        self.speech.setVisible(bool(self.words))
        self._source.setText(SOURCES[card.source])
        self._remark.show_text(card.remark)
        self._details.offer("Details" if turn.timing else "", lambda: _timing(turn))


def _said_on_screen(card: Card, turn: Turn) -> str:
    """The final message, where the speech has it word for word. The card does not show it again."""
    if card.source is not Source.VERBATIM:
        return ""
    message = " ".join(final_message(turn).text.split())
    return message if message in " ".join(card.text.split()) else ""


def _timing(turn: Turn) -> str:
    stages = (f"{ms:,} ms\t{stage.replace('_', ' ')}" for stage, ms in turn.timing)
    return "\n".join(("From the end of your speech:", *stages))
