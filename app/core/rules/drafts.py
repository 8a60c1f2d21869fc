"""What stands in the text box. Each conversation has its own draft."""

from dataclasses import replace

from saywell.app.conversation.intents import EditDraft
from saywell.app.conversation.updates import Draft
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import Drafted, DraftKept


def restore(s: Step, agent: AgentState) -> None:
    s.last_draft += 1
    agent.draft = Draft(s.last_draft, s.past(agent).draft.text, s.past(agent).draft.spoken)
    show(s, agent)


def show(s: Step, agent: AgentState, added: str = "") -> None:
    if agent is s.front:
        s.do(agent, replace(agent.draft, added=added))


def add(s: Step, agent: AgentState, words: str) -> None:
    draft = agent.draft
    agent.draft = Draft(draft.number, f"{draft.text} {words}".lstrip(), spoken=True)
    s.do(agent, Drafted(words))
    keep(s, agent)
    show(s, agent, added=words)


def clear(s: Step, agent: AgentState) -> None:
    s.last_draft += 1
    agent.draft = Draft(s.last_draft, "")
    keep(s, agent)
    show(s, agent)


def edited(s: Step, edit: EditDraft) -> None:
    """Keystrokes are not journalled. But words that were cleared away must not come back after a crash."""
    for agent in s.agents.values():
        if agent.draft.number == edit.number:
            agent.draft, kept = Draft(edit.number, edit.text, edit.spoken), s.past(agent).draft
            if kept.text and (not edit.text.strip() or (kept.spoken and not edit.spoken)):
                keep(s, agent)


def keep(s: Step, agent: AgentState) -> None:
    draft = agent.draft
    kept = DraftKept(draft.text, draft.spoken) if draft.text.strip() else DraftKept("")
    if kept != s.past(agent).draft:
        s.do(agent, kept)
