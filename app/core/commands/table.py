"""Which handler takes which command."""

from dataclasses import replace
from typing import assert_never

from saywell.app.conversation.intents import NewConversation, Retry, Switch
from saywell.app.conversation.session import OptionKind
from saywell.app.core.coding import options
from saywell.app.core.commands import answers, reports, response, voice
from saywell.app.core.line import Channel, Utterance
from saywell.app.core.questions import answering
from saywell.app.core.queues import ItemKind
from saywell.app.core.rules import agents, drafts, stopping
from saywell.app.core.rules.hearing import sending, switches
from saywell.app.core.rules.speaking import readings
from saywell.app.core.state import FOLLOW_UP, AgentState, SaidToHalt, Step
from saywell.app.journal.entries import Commanded
from saywell.app.speech import outline
from saywell.app.words.commands.phrasings import Situation
from saywell.app.words.commands.spoken import ANSWERS, Command, SpokenCommand, commands_in


def handle_command(s: Step, agent: AgentState, utterance: Utterance, *, by_name: bool = False) -> bool:
    """Whether it was a command with something to act on, or an answer to a request."""
    spoken_to, situations = agent, _situations(s, agent, utterance)
    for said in commands_in(utterance.words, s.language, situations):
        agent = spoken_to if by_name else _target_agent(s, spoken_to, utterance, said.command)
        if answering.overrides_command(s, utterance, said.command):
            continue
        is_answer = said.command in ANSWERS
        if not is_answer and (
            utterance.channel is Channel.TEXT_BOX or _answers_the_agent(s, agent, utterance)
        ):
            continue
        first_effect = len(s.effects)
        if _dispatch(s, agent, utterance, said, by_name=by_name):
            if not is_answer:
                s.effects.insert(first_effect, (agent.name, Commanded(said.command)))
            agent.reopenable = None
            halts = said.command in (Command.STOP, Command.PAUSE)
            s.said_to_halt = SaidToHalt(utterance, had_effect=bool(situations)) if halts else None
            return True
    return False


def _situations(s: Step, agent: AgentState, utterance: Utterance) -> list[Situation]:
    item, last = s.queues.current, s.last_played
    was_reading = (
        last and last.item.kind is ItemKind.READING and utterance.times.began < last.ended + FOLLOW_UP
    )
    holds = {
        Situation.SPEAKING: (item and not item.kind.is_request) or was_reading,
        Situation.PAUSED: s.queues.held,
        Situation.WORKING: agent.running or agent.line.waiting or agent.draft.spoken,
        Situation.ASKING: s.approvals.current and (item is None or item.kind.is_request),
    }
    return [situation for situation, now in holds.items() if now]


def _target_agent(s: Step, front: AgentState, utterance: Utterance, command: Command) -> AgentState:
    """A terminal that the user has just heard from, unless the command can only be about the one in front."""
    terminal = agents.replied_to(s, front, utterance)
    nothing_to_stop = command is Command.STOP and not terminal.running
    return (
        front if nothing_to_stop or command in (Command.SEND, Command.DISCARD, Command.SWITCH) else terminal
    )


def _answers_the_agent(s: Step, agent: AgentState, utterance: Utterance) -> bool:
    """After "Copy it or move it?", the words "copy it" are for the agent."""
    busy = (
        (s.queues.current and not voice.is_asking(s))
        or s.approvals.current
        or agent.running
        or agent.line.places
    )
    return not busy and agents.was_offered(s, agent, utterance.words)


def _dispatch(
    s: Step, agent: AgentState, utterance: Utterance, said: SpokenCommand, *, by_name: bool
) -> bool:
    match said.command:
        case (
            Command.APPROVE | Command.YES | Command.APPROVE_EDITS | Command.ALWAYS | Command.CONFIRM
            | Command.DENY | Command.NO | Command.UNCLEAR_ANSWER
        ):  # fmt: skip
            return answers.answer(s, agent, utterance, said, by_name=by_name)
        case Command.READ_REQUEST:
            return answers.read_request(s)

        case Command.STOP:
            _stop(s, agent, utterance)
        case Command.SCRATCH:
            stopping.scratch(s, utterance.id, [agent] if by_name else s.agents.values())
        case Command.PAUSE:
            return voice.pause(s, agent)
        case Command.GO_ON:
            return voice.go_on(s)
        case Command.SKIP | Command.BACK:
            return voice.skip(s, 1 if said.command is Command.SKIP else -1)
        case Command.SLOWER | Command.FASTER:
            return voice.change_speed(s, voice.SPEED_STEP * (1 if said.command is Command.FASTER else -1))
        case Command.LOUDER | Command.QUIETER:
            return voice.change_volume(s, voice.VOLUME_STEP * (1 if said.command is Command.LOUDER else -1))

        case Command.REPEAT:
            return response.repeat(s, agent)
        case Command.REPEAT_SLOWER:
            response.repeat(s, agent)
            voice.slow_down(s)
        case Command.REPEAT_QUESTION:
            return response.repeat_question(s, agent)
        case Command.READ_FULL:
            return response.read_full(s, agent)
        case Command.READ_POINT | Command.NEXT_POINT:
            return response.read_numbered(s, agent, outline.points, said.number)
        case Command.READ_SECTION | Command.NEXT_SECTION:
            return response.read_numbered(s, agent, outline.sections, said.number)
        case Command.READ_PARAGRAPH | Command.NEXT_PARAGRAPH:
            return response.read_numbered(s, agent, outline.paragraphs, said.number)
        case Command.PREVIOUS_POINT:
            return response.read_numbered(s, agent, outline.points, None, back=True)
        case Command.PREVIOUS_SECTION:
            return response.read_numbered(s, agent, outline.sections, None, back=True)
        case Command.PREVIOUS_PARAGRAPH:
            return response.read_numbered(s, agent, outline.paragraphs, None, back=True)
        case Command.READ_HEADING:
            return response.read_heading(s, agent, said.text)
        case Command.COPY_RESPONSE:
            return response.copy_response(s, agent)
        case Command.COPY_CODE:
            return response.copy_code(s, agent, said.number)
        case Command.COPY_COMMAND:
            return response.copy_command(s, agent, said.number)

        case Command.STATUS:
            return reports.status(s, agent)
        case Command.PROGRESS:  # of a background job, the agent knows more than the status tells
            return agent.running is not None and reports.status(s, agent)
        case Command.CHANGES:
            return reports.changes(s, response.target_turn(s, agent)[0])

        case Command.SEND:
            return _send(s, agent)
        case Command.DISCARD:
            return _discard(s, agent)
        case Command.RETRY:
            return sending.retry(s, agent, Retry())

        case Command.NEW_CONVERSATION if agent.options.in_terminal:
            readings.tell(s, "only_in_terminal")
        case Command.NEW_CONVERSATION if agent.at_work:
            readings.tell(s, "still_working")
        case Command.NEW_CONVERSATION:
            s.do(agent, NewConversation())
            s.acknowledges_opening = True
        case Command.SWITCH:
            return agents.switch_by_name(s, agent, utterance, said.text)
        case Command.PLAN_MODE:
            options.plan_mode(s, agent)
        case Command.ASKING_MODE:
            return options.asking_mode(s, agent)
        case Command.MODE | Command.MODEL | Command.EFFORT:
            return options.named(s, agent, OptionKind(said.command), said.text)
        case Command.WHICH_MODE:
            return options.tell(s, agent)
        case Command.STOP_LISTENING:
            if Switch.LISTEN in s.switches:
                switches.flip(s, Switch.LISTEN)
            readings.interject(s, "not_listening")
        case Command.HELP:
            readings.tell(s, "help")
        case _:
            assert_never(said.command)
    return True


def _stop(s: Step, agent: AgentState, utterance: Utterance) -> None:
    """Silence acknowledges it, unless there was silence already."""
    audible, running = s.queues.current or s.queues.foreground, agent.running or s.asks or s.forms.open
    stopping.escape(s, agent, before=utterance.id)
    if not audible:
        readings.tell(s, "stopped" if running else "nothing_to_stop")


def _send(s: Step, agent: AgentState) -> bool:
    draft = agent.draft
    if draft.text.strip():
        drafts.clear(s, agent)
        utterance = replace(sending.begin(s, Channel.TEXT_BOX), words=draft.text)
        if not answering.answered_by(s, agent, utterance):
            sending.make_turn(s, agent, replace(utterance, channel=Channel.OTHER))
    elif any(utterance.held for utterance in agent.line.waiting):
        sending.resume(s, agent)
    else:
        return False
    return True


def _discard(s: Step, agent: AgentState) -> bool:
    """What was only typed is left alone, as nothing could bring it back."""
    if agent.draft.spoken:
        drafts.clear(s, agent)
    elif agent.line.waiting:
        stopping.discard(s, agent, None)
    else:
        return False
    readings.interject(s, "discarded")
    return True
