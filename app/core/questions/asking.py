"""Presenting an agent's questions to the user, and ending its forms."""

from collections.abc import Callable
from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import FormOutcome, FormResult, UserAnswer
from saywell.app.conversation.updates import Discretion
from saywell.app.core import events
from saywell.app.core.approvals import ANSWER_WINDOW
from saywell.app.core.effects import AnswerForm
from saywell.app.core.line import Channel, ExpectedAnswer
from saywell.app.core.questions.forms import OpenForm, PresentedQuestion, QuestionPhase
from saywell.app.core.queues import Item, ItemKind
from saywell.app.core.rules.speaking import playback
from saywell.app.core.state import AgentState, State, Step
from saywell.app.journal.entries import FormEnded, Noticed, QuestionAsked
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.speech.requests.questions import options_text, question_text

_CANCELLED = FormResult(FormOutcome.CANCELLED)


def received(s: Step, agent: AgentState, event: events.FormReceived) -> None:
    for_job = agent.jobs.live(event.work) is not None
    work = agent.terminal_turn.id if agent.terminal_turn and not event.work else event.work
    form = OpenForm(s.new_id(), agent.name, work, event.ticket, event.form, for_job, event.work)
    stopped = agent.turn and agent.turn.id == event.work and agent.turn.stopped
    if stopped or _is_orphan(s, form):
        s.do(agent, AnswerForm(form.asked_in, form.ticket, _CANCELLED))
    else:
        s.forms = replace(s.forms, open=(*s.forms.open, form))
        _record(s, form)


def settle(s: Step) -> None:
    """Present the current question. It waits while an approval or an `ask` is open, and then starts over."""
    cancel(s, lambda form: _is_orphan(s, form))
    form = _to_present(s)
    if s.forms.presented and not (form and form.key == s.forms.presented.key):
        ask_again(s)
    held = form and s.now < s.background_held_until and not (form.agent == s.active and form.holds_up_a_turn)
    if form and not s.forms.presented and not held:
        s.forms = replace(s.forms, presented=PresentedQuestion(form.key, draft=s.front.draft.text.strip()))
        if Switch.SPEAK in s.switches:
            _queue(s, form, in_call=form.work in s.asked_in_call)
    if not (presented := s.forms.presented):
        return
    playing = s.queues.playing and s.queues.playing.item
    unspoken = any(item.kind.is_question for item in s.queues.all)
    if presented.phase is QuestionPhase.BEING_SPOKEN and not unspoken:
        presented = replace(presented, phase=QuestionPhase.ASKED, window_end=s.now + ANSWER_WINDOW)
        s.follow_up_until = max(s.follow_up_until, presented.window_end)
    elif presented.phase is QuestionPhase.ASKED and playing and not playing.kind.is_passing:
        presented = PresentedQuestion(presented.key, QuestionPhase.PASSED, draft=presented.draft)
    s.forms = replace(s.forms, presented=presented)


def expected_answer(s: Step, channel: Channel) -> ExpectedAnswer | None:
    """What an utterance that begins now may be to the question that has been presented."""
    presented = s.forms.presented
    if not presented or not (form := s.forms.with_key(presented.key)):
        return None
    holds_up_the_front = form.holds_up_a_turn and form.agent == s.active
    picks = holds_up_the_front or presented.phase is not QuestionPhase.PASSED
    if channel is Channel.TEXT_BOX:
        return ExpectedAnswer(presented.key, picks, holds_up_the_front)
    unsaid = next((item for item in s.queues.all if item.kind is ItemKind.QUESTION), None)
    if unsaid:
        return ExpectedAnswer(presented.key, picks=True, words=False) if unsaid.has_sounded else None
    attended = presented.phase is QuestionPhase.BEING_SPOKEN or s.now < presented.window_end
    return ExpectedAnswer(presented.key, picks, holds_up_the_front or attended)


def ask_again(s: Step) -> None:
    playback.drop(s, lambda item: item.kind.is_question)
    s.forms = replace(s.forms, presented=None)


def can_repeat(s: Step) -> bool:
    return _to_present(s) is not None


def was_spoken_last(s: Step) -> bool:
    return s.forms.presented is not None and s.forms.presented.phase is not QuestionPhase.PASSED


def repeat(s: Step, *, in_full: bool = False) -> None:
    """The user has asked for it, so it is spoken with Speak off and during a call too."""
    if form := _to_present(s):
        _speak_again(s, form)
        _queue(s, form, in_call=True, in_full=in_full)


def remind(s: Step, form: OpenForm, text: str) -> None:
    """Say what is needed, unless another question has taken this one's place."""
    s.do(s.agents[form.agent], Noticed(text))
    if s.forms.presented and s.forms.presented.key == form.key and Switch.SPEAK in s.switches:
        _speak_again(s, form)
        in_call = Discretion.CALL in s.discretion
        s.queues = s.queues.add(
            Item(ItemKind.OPTIONS, text, form.agent, s.phrase_language, asked_in_call=in_call)
        )


def update(s: Step, form: OpenForm) -> None:
    s.forms = replace(s.forms, open=tuple(form if each.id == form.id else each for each in s.forms.open))


def set_answers(s: Step, form: OpenForm, answers: tuple[UserAnswer, ...]) -> None:
    """With one answer more, or one fewer."""
    if len(answers) == len(form.form.questions):
        end(s, form, FormResult(FormOutcome.ANSWERED, answers))
    else:
        form = replace(form, answers=answers, unclear="")
        update(s, form)
        _record(s, form)


def cancel(s: Step, unwanted: Callable[[OpenForm], bool]) -> None:
    for form in filter(unwanted, s.forms.open):
        end(s, form, _CANCELLED)


def end(s: Step, form: OpenForm, result: FormResult) -> None:
    s.forms = replace(s.forms, open=tuple(each for each in s.forms.open if each.id != form.id))
    answers = zip(form.form.questions, result.answers, strict=False)
    written = tuple(question.written(answer) for question, answer in answers)
    ended = FormEnded(form.id, result.outcome, written, None if form.for_job else form.work)
    s.do(s.agents[form.agent], ended, AnswerForm(form.asked_in, form.ticket, result))


def asker(state: State, form: OpenForm, language: str = "en") -> str:
    """Empty for the agent in front, unless it has a name."""
    who = state.name_of(state.agents[form.agent], "colleague" if form.for_job else "", language)
    if not form.form.server:
        return who
    server = phrase("the_server", language, server=tool_name(form.form.server))
    return f"{who}: {server}" if who else server[:1].upper() + server[1:]


def _to_present(s: Step) -> OpenForm | None:
    return None if s.approvals.current or s.asks else s.forms.current(s.active)


def _is_orphan(s: Step, form: OpenForm) -> bool:
    """The work that waited for it is over."""
    agent = s.agents[form.agent]
    live = agent.jobs.live(form.work) or agent.runs(form.work)
    return (form.form.blocks or form.for_job) and not live


def _speak_again(s: Step, form: OpenForm) -> None:
    playback.barge_in(s)
    playback.drop(s, lambda item: item.kind.is_question)
    draft = s.forms.presented.draft if s.forms.presented else ""
    s.forms = replace(s.forms, presented=PresentedQuestion(form.key, draft=draft))


def _texts(s: Step, form: OpenForm, *, in_full: bool = False) -> tuple[str, str, str]:
    """The language, the question, and its options."""
    language = s.language_of(form.question.text)
    who = asker(s, form, language) or phrase("the_agent", language)
    question = question_text(form.form, len(form.answers), who, language, in_full=in_full)
    return language, question, options_text(form.question, language, in_full=in_full)


def _queue(s: Step, form: OpenForm, *, in_call: bool, in_full: bool = False) -> None:
    """As two items, since the end of the first is when the question has been asked."""
    language, *texts = _texts(s, form, in_full=in_full)
    in_call &= Discretion.CALL in s.discretion
    for kind, text in zip((ItemKind.QUESTION, ItemKind.OPTIONS), texts, strict=True):
        if text:
            s.queues = s.queues.add(Item(kind, text, form.agent, language, asked_in_call=in_call))


def _record(s: Step, form: OpenForm) -> None:
    _, *spoken = _texts(s, form)
    labels = tuple(option.label for option in form.question.options)
    turn, job = (None, form.work) if form.for_job else (form.work, None)
    text = " ".join(" ".join(spoken).split())
    s.do(s.agents[form.agent], QuestionAsked(*form.key, form.question.text, labels, text, turn, job))
