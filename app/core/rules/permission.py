"""Asking the user whether a tool may run, and passing their decision on."""

from saywell.app.conversation.intents import Decide, Switch
from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.conversation.turns import Approval
from saywell.app.core import events
from saywell.app.core.approvals import ApprovalRequest, Approvals, RequestPhase
from saywell.app.core.effects import AnswerApproval
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import AgentState, Step
from saywell.app.journal.entries import ApprovalRequested, Decided, Noticed
from saywell.app.speech.phrases import phrase
from saywell.app.speech.requests.description import describe
from saywell.app.speech.requests.dictation import Dictation


def needed(s: Step, agent: AgentState, event: events.ApprovalNeeded) -> None:
    call, for_job = event.call, agent.jobs.live(event.work) is not None
    if not (for_job or event.work in (events.BETWEEN_TURNS, agent.live_turn and agent.live_turn.id)):
        s.do(agent, AnswerApproval(event.work, call.id, _unanswered(agent)))
        return
    project = agent.options.colleague_folder if for_job else agent.options.folder
    description = describe(call, Dictation(s.lexicon.is_distinct, project), s.phrase_language)
    helper = "colleague" if for_job else "subagent" if call.subagent else ""
    view = Approval(s.new_id(), call, s.name_of(agent, helper), project, description.risk)
    who = s.name_of(agent, helper, description.language) or phrase("the_agent", description.language)
    owner = agent.jobs.of_subagent(call.subagent) if call.subagent else agent.terminal_turn
    work, asked_in = owner.id if owner else event.work, events.BETWEEN_TURNS if call.subagent else event.work
    request = ApprovalRequest(view, agent.name, work, who, description, asked_in=asked_in)
    request = request.with_new_number(s.now) if description.risk else request
    s.approvals = s.approvals.add(request)
    agent.notices = agent.notices.drop(f"tool {call.id}")  # it has not started, and may never
    record(s, request)
    approve_edits(s, agent)


def record(s: Step, request: ApprovalRequest) -> None:
    agent, view, work = s.agents[request.agent], request.view, request.work or None
    turn, job = (None, work) if request.work in agent.jobs.at_work else (work, None)
    s.do(
        agent,
        ApprovalRequested(
            view.id, view.call.name, view.call.arguments, request.spoken, turn, job, view.number, view.call.id
        ),
    )


def approve_edits(s: Step, agent: AgentState) -> None:
    """Those of the turn or job in which the user has approved all, but for any that needs a look."""
    for request in s.approvals.requests:
        covered = request.agent == agent.name and request.work in agent.edits_approved
        if covered and request.description.is_edit and not request.view.risk:
            decide(s, request, Decision(Verdict.APPROVED))


def announce(s: Step) -> None:
    """Queue the open request until it has been. One from the background waits out the quiet after Stop."""
    request = s.approvals.current
    if not request or s.approvals.announced or Switch.SPEAK not in s.switches:
        return
    if s.now >= s.background_held_until or (s.front.turn and s.front.turn.id == request.work):
        s.approvals = Approvals(s.approvals.requests, RequestPhase.BEING_SPOKEN)
        item = Item(ItemKind.APPROVAL, request.spoken, request.agent, request.description.language)
        s.queues = s.queues.add(item)


def ask_first(s: Step, request: ApprovalRequest) -> None:
    """The user has just brought it on, so it passes those that wait."""
    if request not in s.approvals.requests:
        record(s, request)
    _drop_its_speech(s)
    s.approvals = Approvals((request, *s.approvals.without(request).requests))
    repeat(s, request)


def ask_again(s: Step) -> None:
    _drop_its_speech(s)
    s.approvals = Approvals(s.approvals.requests)


def repeat(s: Step, request: ApprovalRequest, text: str = "") -> None:
    """The user has asked for it, so it is spoken with Speak off and during a call too."""
    playback.barge_in(s)
    _drop_its_speech(s)
    s.approvals = Approvals(s.approvals.requests, RequestPhase.BEING_SPOKEN)
    s.queues = s.queues.add(_asked_for(s, ItemKind.APPROVAL, request, text or request.spoken))


def read_in_full(s: Step, request: ApprovalRequest) -> None:
    """The lines or the plan are a reading, which can be skipped or ended. The request itself follows it."""
    in_full = request.description.in_full
    repeat(s, request, request.prompt if in_full and s.approvals.answerable else "")
    if in_full:
        playback.pause(s)
        s.queues = s.queues.add_first(_asked_for(s, ItemKind.READING, request, in_full))


def is_about_request(s: Step, item: Item) -> bool:
    in_full = s.approvals.current and s.approvals.current.description.in_full
    reads_it = item.kind is ItemKind.READING and item.text == in_full
    return reads_it or item.kind in (ItemKind.APPROVAL, ItemKind.REMINDER)


def left_unanswered(s: Step, agent: AgentState) -> None:
    """The user has said something else to this agent, and may take it that the request is answered."""
    request, turn = s.approvals.current, agent.running
    if not (request and turn and request.work == turn.id):
        s.approvals = s.approvals.after_other_speech()  # so that a later "no" is not taken for its denial
    elif Switch.SPEAK in s.switches and s.approvals.phase is not RequestPhase.BEING_SPOKEN:
        remind(s, request, "answer_first")


def remind(s: Step, request: ApprovalRequest, name: str) -> None:
    """Say what is needed. The request stays answerable for the rest of its time."""
    text = f"{phrase(name, request.description.language)} {request.prompt}"
    playback.barge_in(s)
    playback.drop(s, lambda item: item.kind is ItemKind.REMINDER)
    s.do(s.agents[request.agent], Noticed(text))
    s.queues = s.queues.add(_asked_for(s, ItemKind.REMINDER, request, text))


def clicked(s: Step, intent: Decide) -> None:
    request = s.approvals.current
    if request and intent.approval in (None, request.view.id):
        decide(s, request, Decision(intent.verdict))


def deny_all(s: Step, agent: AgentState, work: int, call: str | None = None) -> None:
    for request in s.approvals.requests:
        meant = (
            request.work == work if call is None else (request.asked_in, request.view.call.id) == (work, call)
        )
        if request.agent == agent.name and meant:
            decide(s, request, _unanswered(agent))


def decide(s: Step, request: ApprovalRequest, decision: Decision) -> None:
    if request is s.approvals.current:
        _drop_its_speech(s)
        if decision.verdict is Verdict.IN_TERMINAL and s.approvals.announced:
            s.answered_in_terminal = request.view.id, s.now
    s.approvals = s.approvals.without(request)
    agent = s.agents[request.agent]
    s.do(agent, Decided(request.view.id, decision.verdict, decision.reason))
    if request.choice is None:
        s.do(agent, AnswerApproval(request.asked_in, request.view.call.id, decision))
    elif decision.allows:
        agent.choosing = True
        s.do(agent, request.choice)


def _unanswered(agent: AgentState) -> Decision:
    """Only the user denies a terminal anything. Its own dialog may be open, or have been answered."""
    return Decision(Verdict.IN_TERMINAL if agent.options.in_terminal else Verdict.DENIED)


def _asked_for(s: Step, kind: ItemKind, request: ApprovalRequest, text: str) -> Item:
    """Speech that the user's own words have brought on, which a call does not hold back."""
    return Item(kind, text, request.agent, request.description.language, asked_in_call=bool(s.discretion))


def _drop_its_speech(s: Step) -> None:
    playback.drop(s, lambda item: is_about_request(s, item))
