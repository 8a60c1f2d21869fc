"""Answers to an agent's question, by click, by voice or from the text box. An unclear one is never a turn."""

from dataclasses import replace

from saywell.app.conversation.intents import AnswerQuestion, DeclineQuestion, PreviousQuestion, Switch
from saywell.app.conversation.questions import FormOutcome, FormResult, OwnWords, UserAnswer
from saywell.app.conversation.turns import Origin
from saywell.app.conversation.updates import Discretion
from saywell.app.core.line import Channel, Utterance
from saywell.app.core.questions import asking
from saywell.app.core.questions.forms import OpenForm
from saywell.app.core.rules import agents, drafts
from saywell.app.core.rules.hearing import hands_free, sending
from saywell.app.core.rules.speaking import playback, readings
from saywell.app.core.state import AgentState, Step
from saywell.app.speech.requests.questions import how_to_answer
from saywell.app.words.commands.picks import Remark, Understood, understand
from saywell.app.words.commands.spoken import ANSWERS, Command, is_murmur

_DECLINED = FormResult(FormOutcome.DECLINED)
_LONGEST_READ_BACK = 200  # characters
_LONGEST_SHOWN = 200  # of what was not understood


def clicked(s: Step, intent: AnswerQuestion | DeclineQuestion | PreviousQuestion) -> None:
    """A click that names no question is for the one on the card."""
    form = s.forms.with_key(intent.question) if intent.question else s.forms.current(s.active)
    if form is None:
        return
    if isinstance(intent, DeclineQuestion):
        asking.end(s, form, _DECLINED)
    elif isinstance(intent, PreviousQuestion):
        if form.answers:
            asking.set_answers(s, form, form.answers[:-1])
    elif form.question.accepts(intent.answer):
        asking.set_answers(s, form, (*form.answers, intent.answer))


def overrides_command(s: Step, utterance: Utterance, command: Command) -> bool:
    """Whether words that could be this command are for the question. "Stop" never is."""
    expected = utterance.at_start.question
    form = s.forms.with_key(expected.key) if expected and expected.picks else None
    if form is None or command is Command.STOP:
        return False
    if command is Command.SCRATCH and form.answers:
        return True
    return command in ANSWERS or understand(utterance.words, form.question, s.language).firm


def answered_by(s: Step, agent: AgentState, utterance: Utterance) -> bool:
    """Whether the utterance was for the question that had been presented when it began."""
    expected, words = utterance.at_start.question, utterance.words
    if (
        expected is None
        or _was_typed_before(s, utterance)
        or sending.as_slash_command(s, agent, utterance, words)
    ):
        return False
    form = s.forms.with_key(expected.key)
    if form is None:
        if expected.words:  # so it is not for the agent either
            drafts.add(s, agent, words)
            readings.interject(s, "question_closed")
        return expected.words
    understood = understand(words, form.question, s.language)
    may_pick, may_say = expected.picks, expected.words
    if not _is_about_options(understood) and (named := agents.named_in(s, words)):
        if form.agent not in named[0] or not named[1].strip():
            return False
        understood = understand(named[1], form.question, s.language)
        may_pick, may_say = True, may_say or (form.holds_up_a_turn and form.agent != s.active)
    if not (may_say or (may_pick and _is_about_options(understood))):
        return False
    agent.reopenable = None
    if not _is_noise(s, utterance):
        _take(s, agent, form, utterance, understood)
    return True


def _is_about_options(understood: Understood) -> bool:
    meaning = understood.meaning
    return understood.firm or not (isinstance(meaning, UserAnswer) and meaning.words)


def _was_typed_before(s: Step, utterance: Utterance) -> bool:
    draft = s.forms.presented.draft if s.forms.presented and utterance.channel is Channel.TEXT_BOX else ""
    return bool(draft) and utterance.words.strip().startswith(draft)


def _is_noise(s: Step, utterance: Utterance) -> bool:
    """A murmur, or hands-free an option that the voice was saying just then."""
    murmur = utterance.capture is not None and is_murmur(utterance.words, s.language)
    return murmur or hands_free.repeats_the_voice(utterance)


def _take(s: Step, agent: AgentState, form: OpenForm, utterance: Utterance, understood: Understood) -> None:
    question, meaning = form.question, understood.meaning
    typed = utterance.channel is Channel.TEXT_BOX and utterance.origin is Origin.TYPED
    if Discretion.CALL in s.discretion and not typed:
        s.asked_in_call |= {form.work}
    if meaning is Remark.SKIP:
        skips = len(form.form.questions) > 1 and question.accepts(UserAnswer())
        meaning = UserAnswer() if skips else Remark.DECLINE if len(form.form.questions) == 1 else None
    if meaning is Remark.DECLINE:
        asking.end(s, form, _DECLINED)
        _acknowledge(s, utterance, s.phrase("question_declined"))
    elif meaning is Remark.BACK and form.answers:
        asking.set_answers(s, form, form.answers[:-1])
    elif isinstance(meaning, Remark):
        asking.repeat(s, in_full=meaning is Remark.READ_IN_FULL)
    elif meaning and meaning.words and question.own_words is OwnWords.SECRET and not typed:
        asking.remind(s, form, s.phrase("type_it"))
    elif meaning is None or not question.accepts(meaning := meaning if typed else _as_spoken(meaning)):
        _ask_again(s, agent, form, utterance)
    elif question.consent and understood.plain_yes and utterance.hands_free:
        asking.remind(s, form, f"{s.phrase('say_approve')} {s.phrase('confirm_or_no')}")
    else:
        asking.set_answers(s, form, (*form.answers, meaning))
        picks = question.written(UserAnswer(meaning.picked))
        told = s.phrase("question_answered" if meaning.picked or meaning.words else "question_skipped")
        _acknowledge(s, utterance, f"{picks}." if 0 < len(picks) <= _LONGEST_READ_BACK else told)


def _as_spoken(answer: UserAnswer) -> UserAnswer:
    """The full stop after a name or a phrase is the transcriber's."""
    return replace(answer, words=answer.words if ". " in answer.words else answer.words.removesuffix("."))


def _ask_again(s: Step, agent: AgentState, form: OpenForm, utterance: Utterance) -> None:
    if form.question.own_words is not OwnWords.SECRET:
        asking.update(s, replace(form, unclear=utterance.words[:_LONGEST_SHOWN]))
        if utterance.channel is Channel.TEXT_BOX or len(utterance.words) > _LONGEST_SHOWN:
            drafts.add(s, agent, utterance.words)
    asking.remind(s, form, f"{s.phrase('unclear_answer')} {how_to_answer(form.question, s.language)}")


def _acknowledge(s: Step, utterance: Utterance, text: str) -> None:
    """So that the user hears what was understood."""
    playback.barge_in(s)
    if utterance.origin is Origin.VOICE and Switch.SPEAK in s.switches:
        readings.acknowledge(s, text)
