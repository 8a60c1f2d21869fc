"""What stands in the text box. Each conversation has its own draft."""

from dataclasses import replace

from saywell.app.conversation.intents import EditDraft
from saywell.app.conversation.updates import Draft
from saywell.app.core.inbox import Utterance
from saywell.app.core.state import Step
from saywell.app.journal.entries import Drafted, DraftKept


def restore(s: Step) -> None:
    s.last_draft += 1
    s.desk.draft = Draft(s.last_draft, s.past.draft.text, s.past.draft.spoken)
    show(s)


def show(s: Step, added: str = "") -> None:
    if s.desk.agent == s.active:
        s.do(replace(s.desk.draft, added=added))


def add(s: Step, words: str) -> None:
    draft = s.desk.draft
    s.desk.draft = Draft(draft.number, f"{draft.text} {words}".lstrip(), spoken=True)
    s.do(Drafted(words))
    keep(s)
    show(s, added=words)


def divert(s: Step, utterance: Utterance) -> None:
    """It goes to the text box in place of the line."""
    s.desk.last_drafted = utterance.id
    add(s, utterance.words)


def edited(s: Step, edit: EditDraft) -> None:
    """Keystrokes are not journalled. But words that were cleared away must not come back after a crash."""
    for desk in s.agents.values():
        if desk.draft.number == edit.number:
            with s.at(desk.agent):
                desk.draft = Draft(edit.number, edit.text, edit.spoken)
                if s.past.draft.text and (not edit.text.strip() or s.past.draft.spoken > edit.spoken):
                    keep(s)


def keep(s: Step) -> None:
    draft = s.desk.draft
    kept = DraftKept(draft.text, draft.spoken) if draft.text.strip() else DraftKept("")
    if kept != s.past.draft:
        s.do(kept)
