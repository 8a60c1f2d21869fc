"""The core on a virtual clock, with a pretend agent, microphone and speaker, so that overlaps are exact."""

import itertools
import json
from dataclasses import replace

from saywell.agent.diffs import diff
from saywell.app.conversation import intents
from saywell.app.conversation.questions import OwnWords, Question, QuestionForm, QuestionOption
from saywell.app.conversation.tools import ToolAction, ToolCall, ToolResult
from saywell.app.conversation.updates import Draft
from saywell.app.core import briefing, effects, events
from saywell.app.core.state import AgentOptions, AgentState, State
from saywell.app.core.status import status
from saywell.app.core.step import deadline, step
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Entry, Record
from saywell.app.ports.agent import Accepted, Text
from saywell.app.runtime.lexicon import LEXICON
from saywell.app.speech.speakable.sentences import written_and_said

SECONDS_A_SENTENCE = 2.0


def question(text="Which database?", labels=("Postgres", "SQLite", "Redis"), **fields):
    """One that also takes own words, unless `own_words` says otherwise."""
    options = tuple(QuestionOption(label, f"All about {label}") for label in labels)
    return Question(text, options, **{"own_words": OwnWords.TEXT} | fields)


class Chat:
    """`others` are the names of further agents. What is not said of an agent by name is of the first."""

    def __init__(self, *others, **options):
        self.options = AgentOptions(**options)
        self.agents = ["main", *others]
        self.now = 0.0
        self.lexicon = LEXICON
        self.journals = {agent: [] for agent in self.agents}
        self.records = self.journals["main"]
        self.actions = []
        self.requests = []  # all that the agents were sent
        self.tasks = []  # and their colleagues
        self.early_requests = []
        self.spoken = []  # each sentence that has begun to sound
        self._numbers = itertools.count(1)
        self.open()

    def open(self):
        """Start as after a crash: nothing but the journal is left."""
        self.pasts = {agent: Conversation(records) for agent, records in self.journals.items()}
        self.past = self.pasts["main"]
        named = len(self.agents) > 1
        states = {
            agent: AgentState(agent, replace(self.options, names=(agent,) * named)) for agent in self.agents
        }
        self.state = State(states, "main")
        self.running = {}
        self.job = self.playing = None
        self._sentences = iter(())
        self.do(events.Opened())

    @property
    def turn(self):
        return self.running.get("main")

    def do(self, event):
        self.state, outcome = step(self.state, event, self.now, self.pasts, self.lexicon)
        for agent, effect in outcome:
            if isinstance(effect, Entry):
                records = self.journals[agent]
                records.append(Record(len(records), self.now, effect))
                self.pasts[agent].apply(records[-1])
        for agent, effect in outcome:
            if not isinstance(effect, Entry):
                self._perform(agent, effect)
        return [effect for _, effect in outcome]

    def _perform(self, agent, action):
        self.actions.append(action)
        match action:
            case effects.RunTurn():
                assert self.running.get(agent) == action.corrects, "two turns at once"
                self.running[agent] = action.work
                self.requests.append(briefing.turn_request(self.pasts[agent], action))
            case effects.RequestEarly(words, run):
                self.early_requests.append(briefing.user_request(self.pasts[agent], run, words, voice=True))
            case effects.RunJob():
                assert self.job is None, "two jobs at once"
                self.job = action.work
                self.tasks.append(briefing.job_request(self.pasts[agent], action))
            case effects.Play():
                assert self.playing is None, "two voices at once"
                self.playing, self.voice = action, agent
                numbered = enumerate(written_and_said(action.text, action.language))
                self._sentences = itertools.islice(numbered, action.first_sentence, None)
            case effects.Silence():
                self.playing = None
            case Draft():
                self.draft = action

    def at(self, agent, event):
        return self.do(events.At(agent, event))

    def wait(self, seconds):
        end = self.now + seconds
        while (due := deadline(self.state, self.now)) <= end:
            self.now = due
            self.do(events.Tick())
        self.now = end

    # The user

    def user_begins(self, hands_free=False):
        capture = next(self._numbers)
        self.do(events.CaptureBegan(capture, hands_free))
        return capture

    def user_pauses(self, capture, words):
        return self.do(events.CapturePaused(events.Transcribed(capture, words)))

    def user_ends(self, capture, words, language=""):
        waited = self.state.devices.patient and self.state.devices.hands_free
        self.do(events.CaptureEnded(capture, silence=1.25 if waited else 0))
        self.do(events.Transcribed(capture, words, language=language))

    def user_says(self, words, hands_free=False, language=""):
        self.user_ends(self.user_begins(hands_free), words, language)

    def user_presses_key(self, seconds):
        self.do(intents.TalkKey(down=True))
        self.wait(seconds)
        self.do(intents.TalkKey(down=False))

    def user_opens(self, records=()):
        """Another conversation, or a new one. Returns the records of the one that was left."""
        self.do(events.ConversationLeft())
        left, self.records = self.records, list(records)
        self.journals["main"] = self.records
        self.past = self.pasts["main"] = Conversation(records)
        self.running.pop("main", None)
        self.job = None
        self.do(events.ConversationOpened())
        return left

    def user_types(self, text):
        self.do(intents.Send(text))

    def user_edits_draft(self, text, spoken=False):
        self.draft = Draft(self.draft.number, text, spoken)
        self.do(intents.EditDraft(self.draft.number, text, spoken))

    def user_sends_draft(self):
        number = self.draft.number
        self.do(intents.Send(self.draft.text, voice=self.draft.spoken))
        if self.draft.number == number:
            self.draft = Draft(number, "")
        self.do(intents.EditDraft(number, ""))

    def user_stops(self):
        self.do(intents.Stop())

    def user_flips(self, switch):
        self.do(intents.Flip(switch))

    # The agent, or with `work=chat.job` its colleague

    def agent_accepts(self):
        self.at("main", events.FromAgent(self.turn, Accepted()))

    def agent_writes(self, text, work=None):
        self.at("main", events.FromAgent(work or self.turn, Text(text)))

    def call(self, name, **arguments):
        return ToolCall(f"call{next(self._numbers)}", name, json.dumps(arguments))

    def agent_calls(self, name, work=None, **arguments):
        call = self.call(name, **arguments)
        self.at("main", events.FromAgent(work or self.turn, call))
        return call

    def agent_asks_to_call(self, name, work=None, **arguments):
        call = self.agent_calls(name, work, **arguments)
        self.at("main", events.ApprovalNeeded(work or self.turn, call))
        return call

    def agent_requests(self, call):
        self.at("main", events.FromAgent(self.turn, call))
        self.at("main", events.ApprovalNeeded(self.turn, call))
        return call

    def agent_asks_to_run(self, command, **fields):
        arguments = json.dumps({"command": command})
        return self.agent_requests(
            ToolCall(f"call{next(self._numbers)}", "bash", arguments, action=ToolAction.EXECUTE, **fields)
        )

    def agent_asks_to_edit(self, path, old="total = 0\n", new="total = 1\nprint(total)\n"):
        change = diff(path, old, new)
        return self.agent_requests(
            ToolCall(f"call{next(self._numbers)}", "edit", "{}", change, ToolAction.EDIT)
        )

    def agent_asks(self, *questions, agent="main", work=None, **fields):
        form = QuestionForm(questions or (question(),), **fields)
        event = events.FormReceived(work or self.running[agent], next(self._numbers), form)
        self.at(agent, event)
        return event

    def tool_returns(self, call, output="ok", work=None):
        self.at("main", events.FromAgent(work or self.turn, ToolResult(call.id, True, output)))

    def agent_delegates(self, task):
        self.at("main", events.Delegated(self.turn, task))

    def agent_finishes(self, failure=None):
        self.at("main", events.WorkEnded(self.running.pop("main"), failure))

    def agent_answers(self, text):
        self.agent_writes(text)
        self.agent_finishes()

    def other_answers(self, agent, text):
        self.at(agent, events.FromAgent(self.running[agent], Text(text)))
        self.at(agent, events.WorkEnded(self.running.pop(agent)))

    def agent_fails(self, reason="The connection was cut."):
        self.agent_finishes(reason)

    def colleague_finishes(self, text="", failure=None):
        self.agent_writes(text, self.job)
        work, self.job = self.job, None
        self.at("main", events.WorkEnded(work, failure))

    # The speaker

    def voice_goes_on(self):
        """Begin the next sentence, or end the item after its last."""
        ticket = self.playing.ticket
        if sentence := next(self._sentences, None):
            index, (written, said) = sentence
            self.spoken.append(said)
            self.do(events.SentenceBegan(ticket, index, said, SECONDS_A_SENTENCE, written))
        else:
            self.playing = None
            self.do(events.PlaybackEnded(ticket))

    def voice_fails(self):
        ticket, self.playing = self.playing.ticket, None
        self.do(events.PlaybackEnded(ticket, failed=True))

    def listen(self):
        """Let all play that will, and return the sentences."""
        before = len(self.spoken)
        while self.playing:
            self.voice_goes_on()
        return self.spoken[before:]

    # What came of it

    @property
    def status(self):
        return status(self.state)

    @property
    def turns(self):
        return list(self.past.turns.values())

    @property
    def sent(self):
        return [request.text for request in self.requests]

    @property
    def verdicts(self):
        return [answer.decision.verdict for answer in self.done(effects.AnswerApproval)]

    @property
    def answers(self):
        return [answer.result for answer in self.done(effects.AnswerForm)]

    def entries(self, kind):
        return [record.entry for record in self.records if record.entry.kind == kind]

    def done(self, action_type):
        return [action for action in self.actions if isinstance(action, action_type)]

    def with_options(self, **options):
        self.options = self.state.front.options = replace(self.options, **options)
        return self
