"""An agent in a terminal: the turns that are typed there, and the dialogs that only it can show."""

from dataclasses import replace

from saywell.app.conversation.session import SessionState
from saywell.app.conversation.turns import Origin
from saywell.app.core.effects import InterruptTerminal
from saywell.app.core.line import SendStatus, StateAtStart
from saywell.app.core.notices import Notice
from saywell.app.core.rules import agents, permission, turns
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import AgentState, RunningTurn, Step
from saywell.app.ports.agent import Aborted, AgentEvent, Interrupted, Prompted

# For this long after the terminal's own dialog was answered, a spoken answer is still meant for that request.
_LATE_ANSWER_SECONDS = 5.0


def unprompted(s: Step, agent: AgentState, event: AgentEvent) -> None:
    """Only a prompt begins a turn, so what is left over from one that was stopped changes nothing."""
    if agent.unprompted is None and isinstance(event, Prompted):
        agent.unprompted = turns.begin_unprompted(s, agent, Origin.TERMINAL)
    if not (turn := agent.unprompted):
        return
    if isinstance(event, Interrupted):
        turns.stop_unprompted(s, agent, turn)
    else:
        turns.unprompted(s, agent, event)
    if agent.unprompted is None:
        went_wrong = isinstance(event, Interrupted | Aborted)
        agent.line = agent.line.with_status(SendStatus.HELD) if went_wrong else agent.line.after_reply()
        _clean_up_after(s, agent, turn)


def stop(s: Step, agent: AgentState) -> None:
    if turn := agent.terminal_turn:
        turns.stop_unprompted(s, agent, turn)
        s.do(agent, InterruptTerminal())
        _clean_up_after(s, agent, turn)


def _clean_up_after(s: Step, agent: AgentState, turn: RunningTurn) -> None:
    permission.deny_all(s, agent, turn.id)
    if not agent.turn:
        agent.notices = agent.notices.turn_over()


def with_late_approval(s: Step, at_start: StateAtStart) -> StateAtStart:
    """An answer just after the terminal's own is for that request, until the user has heard more."""
    request, answered = s.answered_in_terminal
    heard_since = s.last_played and s.last_played.ended > answered
    is_late = s.now < answered + _LATE_ANSWER_SECONDS and not heard_since
    return replace(at_start, approval=request, answerable=True) if is_late else at_start


def session_changed(s: Step, agent: AgentState, session: SessionState) -> None:
    was_open, agent.session = agent.session.dialog_open, session
    text = s.phrase("waits_in_terminal", agent=agent.title) if was_open != session.dialog_open else ""
    if text and was_open:
        agent.notices = agent.notices.drop("dialog")
        playback.drop(s, lambda item: item.text == text and not item.has_sounded)
    elif text and agent is s.front and (turn := agent.live_turn):  # which holds ambient speech back
        agent.notices = agent.notices.add(Notice("dialog", text, turn.id, s.now))
    elif text:
        agents.announce(s, agent, "waits_in_terminal")
