"""The status on screen, derived from the state and never kept beside it."""

from saywell.app.core.state import State
from saywell.ui.view import Activity, Status, Waiting


def status(state: State) -> Status:
    ask = state.approvals.current
    waiting = tuple(Waiting(u.id, u.words, u.held) for u in state.inbox.waiting)
    return Status(
        activity=_activity(state),
        switches=state.switches,
        microphone_open=state.devices.microphone,
        key_down=state.key_down,
        turn_running=state.live_turn is not None,
        can_stop=bool(
            state.live_turn or state.inbox.places or state.queues.playing or state.queues.foreground
        ),
        waiting=waiting,
        approval=ask.view if ask else None,
        ambient_waiting=len({item.turn for item in state.queues.ambient}),
    )


def _activity(state: State) -> Activity:
    captures = state.inbox.captures
    if state.key_down or any(capture.ended is None for capture in captures):
        return Activity.HEARING
    if captures:
        return Activity.TRANSCRIBING
    if state.queues.playing:
        return Activity.SPEAKING
    if state.approvals.current:
        return Activity.ASKING
    if state.live_turn or state.narrating or state.inbox.next:
        return Activity.WORKING
    return Activity.LISTENING if state.devices.hands_free else Activity.IDLE
