"""Random interleavings of everything that can happen, against the invariants of docs/architecture.md.

The checks look only at effects and the journal, as the world outside the core would. Each utterance,
answer and notification carries a word of its own, by which it is followed. "One turn at a time" and
"one voice at a time" are asserted by the pretend agent and speaker in Chat.
"""

import itertools
import re
from dataclasses import replace

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from saywell.app.conversation import intents
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import FormOutcome, UserAnswer
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Delivery, Origin, Outcome
from saywell.app.conversation.updates import Alert, Discretion
from saywell.app.core import effects, events
from saywell.app.journal import entries
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Text
from tests.rig.chat import Chat, question

COMMANDS = ["stop", "scratch that", "status", "repeat that", "approve", "yes", "no", "mm-hm", ""]
COMMANDS += [
    "wait",
    "go on",
    "skip that",
    "slower",
    "copy that",
    "try again",
    "read it",
    "always",
    "confirm 20",
    *("the second one", "Redis", "option nine", "decline", "repeat the question"),
]
WAKE_WORD = "computer"
REPLIES = [
    "Long. <spoken>Answer {}. More.</spoken>",
    "Answer {}. More.",
    "```\nfor the narrator\n```",
    "- Answer {}.\n- More.",
]
CONTROLS = [
    *(intents.Stop(), intents.Escape(), intents.StopAndSend(), intents.Discard(), intents.Resume()),
    *(intents.Retry(), intents.TalkKey(None), intents.Read(intents.Part.RESPONSE)),
    *(intents.Pause(), intents.Skip(1), intents.Skip(-1), events.SpeakerLost()),
    *(events.Discreet(reason, on) for reason in Discretion for on in (True, False, False)),
    *map(intents.Decide, (Verdict.APPROVED, Verdict.ALWAYS, Verdict.DENIED)),
    *(intents.AnswerQuestion(UserAnswer((0,))), intents.DeclineQuestion(), intents.PreviousQuestion()),
    *map(intents.Flip, (Switch.SPEAK, Switch.DO_NOT_DISTURB, Switch.LISTEN, Switch.MUTE, Switch.REVIEW)),
]


def words_in(text):
    return set(re.findall(r"utterance \d+", text))


class Watched(Chat):
    """Checks every step as it is taken."""

    def __init__(self, **options):
        self.unsendable = set()  # words that may leave only by way of the text box
        self.said_last = {}  # for each capture, the utterance that was begun just before it
        self.latest = None
        super().__init__(**options)

    def open(self):
        self.captures, self.cleaning = [], []
        self.words_of, self.stopped_captures = {}, set()
        self.latest = None
        self.queued_in_call, self.spoke_in_call = set(), False
        self.once_held = set()
        self.asked_to_hear = set()
        self.good, self.silenced = set(), set()
        self.open_approvals, self.open_asks = set(), set()
        self.open_forms, self.on_the_card = {}, {}  # by ticket; for each capture, as it began
        self.narrations = []
        self.last_in_line = 0
        self.quiet_until = 0.0
        before = len(self.actions)
        super().open()
        sound_or_send = effects.Play | effects.RunTurn | effects.RunJob | effects.Narrate
        assert not any(isinstance(action, sound_or_send) for action in self.actions[before:])

    def do(self, event):
        state = self.state
        copy = replace(state, agents={agent: replace(each) for agent, each in state.agents.items()})
        addressed, event = event, event.event if isinstance(event, events.At) else event
        held = {place.id for place in state.front.line.places if place.held}
        if isinstance(event, events.WorkEnded) and event.failure is None:
            self.good.add(event.work)
        if isinstance(event, events.ApprovalNeeded):
            self.open_approvals.add(event.call.id)
        if isinstance(event, events.FormReceived):
            self.open_forms[event.ticket] = event
        if isinstance(event, events.CaptureBegan):
            self.on_the_card[event.capture] = self.status.question
        if isinstance(event, intents.Stop):
            self.silenced |= set(self.past.turns)
            self.quiet_until = self.now + 10
        self.once_held |= held
        self.asked_to_hear |= {item.turn for item in state.queues.all if item.kind.name == "READING"}
        self.follow_words(event)
        told = len(self.requests)
        outcome = super().do(addressed)
        if entries.Commanded("scratch that") in outcome:
            self.take_back(self.said_last[event.capture])
        for request in self.requests[told:]:
            assert not words_in(repr(request)) & self.unsendable, "withdrawn or unreviewed words were sent"
        assert state == copy, "a step changed the state that it was given"
        for effect in outcome:
            self.check(effect, event)
        return outcome

    def follow_words(self, event):
        """What the user means to take back, worked out from their acts alone."""
        match event:
            case events.Discreet(Discretion.CALL) if Discretion.CALL not in self.status.discretion:
                self.queued_in_call, self.spoke_in_call = set(), False
            case events.CaptureBegan():
                self.said_last[event.capture], self.latest = self.latest, event.capture
            case events.Transcribed() if event.capture not in self.words_of:
                self.spoke_in_call = True
                self.words_of[event.capture] = words_in(event.text)
                if event.capture in self.stopped_captures or Switch.REVIEW in self.status.switches:
                    self.unsendable |= words_in(event.text)
            case intents.Stop():
                for capture in (*self.captures, *(effect.capture for effect in self.cleaning)):
                    self.take_back(capture)
                self.unsendable |= words_in(repr(self.status.waiting))
            case intents.Discard():
                self.unsendable |= words_in(repr(self.status.waiting))
            case intents.Send() | intents.Retry() | intents.Resume():
                self.latest = None
                self.said_last = dict.fromkeys(self.said_last)

    def take_back(self, capture):
        self.stopped_captures.add(capture)
        self.unsendable |= self.words_of.get(capture, set())

    def check(self, effect, event):
        match effect:
            case entries.Heard() if effect.turn not in self.once_held:
                assert effect.turn > self.last_in_line, "out of capture order"
                self.last_in_line = effect.turn
            case entries.Began(origin=Origin.WAKE) if not isinstance(event, events.Opened):
                assert not self.captures + self.cleaning, "a wake turn began while the user talked"
                assert all(waiting.held for waiting in self.status.waiting), "a wake turn passed the user"
            case entries.Queued():
                self.queued_in_call.add(effect.turn)
            case effects.CleanUp():
                self.cleaning.append(effect)
                assert not words_in(effect.text) & self.unsendable, "withdrawn words went to be cleaned up"
            case entries.Stopped() | entries.Reopened():
                self.silenced.add(effect.turn)
            case entries.Played(delivery=Delivery.CUT_SHORT | Delivery.NOT_PLAYED):
                self.check_loss(self.past.turns[effect.turn], event)
            case effects.Narrate():
                self.narrations.append(effect.turn)
            case effects.AnswerAsk():
                self.open_asks.remove(effect.ticket)
            case effects.AnswerForm():
                self.check_result(self.open_forms.pop(effect.ticket).form, effect.result, event)
            case entries.FormEnded() if isinstance(event, events.Transcribed):
                then = self.on_the_card[event.capture]
                was_open = then and then.key[0] == effect.form
                assert was_open or effect.outcome is FormOutcome.CANCELLED, "answered before it was asked"
            case effects.AnswerApproval():
                self.open_approvals.remove(effect.call)
                said_so = isinstance(event, events.Transcribed) and event.text.endswith(("approve", "yes"))
                assert (
                    effect.decision.verdict is Verdict.DENIED or said_so or isinstance(event, intents.Decide)
                )
            case effects.Play():
                assert not self.captures, "began to play while the user talked"
                assert not self.status.key_down
                assert Discretion.LOCKED not in self.status.discretion, "spoke behind the lock"
                assert not self.status.discretion or self.was_asked_for, "spoke unasked during a call"
                self.check_answer(effect.text)
            case Alert():
                assert not self.status.discretion

    def check_result(self, form, result, event):
        if result.outcome is FormOutcome.CANCELLED:
            return
        by_the_user = events.Transcribed | intents.Send | intents.AnswerQuestion | intents.DeclineQuestion
        assert isinstance(event, by_the_user), "a question was answered for the user"
        assert not words_in(repr(result.answers[-1:])) & self.unsendable, "withdrawn words were an answer"
        if result.outcome is FormOutcome.ANSWERED:
            assert all(
                one.accepts(answer) for one, answer in zip(form.questions, result.answers, strict=True)
            )
            if result.answers[-1].picked and isinstance(event, events.Transcribed):
                assert event.text.endswith(("the second one", "Redis")), "a pick was guessed"

    def check_answer(self, text):
        if (found := re.match(r"Answer (\d+)", text)) and not self.is_reading:
            turn = int(found[1])
            assert turn in self.good, "an answer without success"
            assert self.past.turns[turn].outcome is Outcome.ENDED_WELL
            assert turn not in self.silenced or self.past.turns[turn].origin.ambient, "an answer after Stop"

    def check_loss(self, turn, event):
        """Speech is lost only to a fault, a restart, Speak being off, or the user ending it on purpose."""
        on_purpose = intents.Stop | intents.Escape | intents.StopAndSend | intents.Retry
        if isinstance(event, events.PlaybackEnded | events.Opened | events.Narrated | on_purpose):
            return
        words = event.text if isinstance(event, events.Transcribed) else ""
        if Switch.SPEAK not in self.status.switches or words.endswith(
            ("stop", "scratch that", "repeat that", "try again")
        ):
            return
        if turn.origin is not Origin.ASK and turn.id not in self.asked_to_hear | self.past.withdrawn:
            assert not turn.origin.ambient, "an ambient item did not survive"
            assert turn.card.delivery is Delivery.CUT_SHORT, "a newer utterance cancelled an unheard answer"

    @property
    def was_asked_for(self):
        """By a command, an answer to a request, or a turn that joined the line in this call."""
        item = self.state.queues.playing.item
        turn = self.state.approvals.current.work if item.kind.name == "APPROVAL" else item.turn
        answered = item.kind.name in ("APPROVAL", "REMINDER", "ACKNOWLEDGEMENT") and self.spoke_in_call
        if item.kind.is_question:
            turn = self.state.forms.with_key(self.status.question.key).work
            answered = self.spoke_in_call
        return self.is_reading or answered or turn in self.queued_in_call

    @property
    def is_reading(self):
        return self.state.queues.playing.item.kind.name == "READING"


class Conversing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.chat = Watched(colleague="colleague", narrated=frozenset({Origin.VOICE, Origin.WAKE}))
        self.numbers = itertools.count()
        self.uttered, self.hands_free, self.said_again = [], set(), set()

    @initialize(
        wake_word=st.sampled_from(["", WAKE_WORD]), cleans_up=st.booleans(), keeps_history=st.booleans()
    )
    def settings_are(self, **options):
        self.chat.with_options(**options)

    def new_words(self):
        self.uttered.append(f"utterance {next(self.numbers)}")
        return self.uttered[-1]

    @rule(hands_free=st.booleans())
    def user_begins(self, hands_free):
        self.chat.captures.append(self.chat.user_begins(hands_free))
        if hands_free:
            self.hands_free.add(self.chat.captures[-1])

    @precondition(lambda self: self.chat.captures)
    @rule(command=st.none() | st.sampled_from(COMMANDS), which=st.sampled_from([0, 0, -1]))
    def transcription_ends(self, command, which):
        capture, words = self.chat.captures.pop(which), self.new_words() if command is None else command
        needs_it = self.chat.options.wake_word and capture in self.hands_free and words not in ("mm-hm", "")
        self.chat.user_ends(capture, f"{WAKE_WORD}, {words}" if needs_it else words)

    @precondition(lambda self: self.chat.cleaning)
    @rule(which=st.sampled_from([0, 0, -1]))
    def clean_up_ends(self, which):
        effect = self.chat.cleaning.pop(which)
        self.chat.do(events.Transcribed(effect.capture, f"{effect.text}."))

    @precondition(lambda self: self.chat.options.wake_word and not (self.chat.captures or self.chat.cleaning))
    @rule()
    def someone_else_talks(self):
        chat = self.chat
        chat.wait(16)
        capture = chat.user_begins(hands_free=True)
        chat.captures.append(capture)
        chat.do(events.HeardSoFar(capture, "A bystander"))
        chat.user_ends(chat.captures.pop(), "A bystander's words")
        assert "bystander" not in repr((chat.records[-20:], chat.actions[-20:], chat.state))

    @rule(then=st.sampled_from([intents.Retry(), intents.Resume(), intents.StopAndSend()]))
    def user_takes_it_back_and_clicks(self, then):
        self.user_says(None)
        self.user_says("scratch that")
        self.chat.do(then)

    @precondition(lambda self: self.chat.draft.text)
    @rule(sends=st.booleans())
    def user_empties_the_text_box(self, sends):
        if sends:
            self.chat.unsendable -= words_in(self.chat.draft.text)
            self.said_again |= words_in(self.chat.draft.text)
            self.chat.user_sends_draft()
        else:
            self.chat.user_edits_draft("")

    @rule(command=st.none() | st.none() | st.sampled_from(COMMANDS))
    def user_says(self, command):
        self.user_begins(hands_free=False)
        self.transcription_ends(command, -1)

    @precondition(lambda self: self.chat.turn)
    @rule(steers=st.booleans())
    def user_corrects(self, steers):
        self.chat.do(SessionState(steers=steers))
        self.chat.agent_accepts()
        self.user_says(f"I meant {self.new_words()}")

    @rule(pause=st.sampled_from([0.5, 3]))
    def user_pauses_and_goes_on(self, pause):
        for seconds in (pause, 0):
            self.user_begins(hands_free=True)
            self.transcription_ends(None, -1)
            self.chat.wait(seconds)

    @rule()
    def a_program_asks(self):
        ticket = next(self.numbers)
        self.chat.open_asks.add(ticket)
        self.chat.do(events.AskReceived(ticket, "Which one?"))

    @precondition(lambda self: self.chat.open_asks)
    @rule()
    def an_asker_gives_up(self):
        self.chat.do(events.AskExpired(min(self.chat.open_asks)))

    @rule()
    def user_types(self):
        self.chat.user_types(self.new_words())

    @rule(control=st.sampled_from(CONTROLS))
    def user_clicks(self, control):
        chat = self.chat
        call_begins = control == events.Discreet(Discretion.CALL, on=True) and not chat.status.key_down
        for_the_call = [capture for capture in chat.captures if call_begins and capture in self.hands_free]
        chat.captures = [capture for capture in chat.captures if capture not in for_the_call]
        chat.do(control)
        for capture in for_the_call:
            chat.user_ends(capture, f"{WAKE_WORD}, greet the bystander")

    @precondition(lambda self: self.chat.turn)
    @rule(action=st.sampled_from(["accept", "write", "call", "ask", "delegate"]))
    def agent_works(self, action):
        chat = self.chat
        match action:
            case "accept":
                chat.agent_accepts()
            case "write":
                chat.agent_writes(REPLIES[0].format(chat.turn))
            case "call":
                chat.agent_calls("search")
            case "ask":
                chat.agent_asks_to_call("delete")
            case "delegate":
                chat.agent_delegates("a task")

    @precondition(lambda self: (self.chat.turn or self.chat.job) and len(self.chat.open_forms) < 3)
    @rule(blocks=st.sampled_from([True, True, False]), of_the_job=st.booleans(), heard=st.booleans())
    def agent_asks_a_question(self, blocks, of_the_job, heard):
        chat = self.chat
        chat.agent_asks(question(), work=(of_the_job and chat.job) or chat.turn or chat.job, blocks=blocks)
        while heard and chat.playing:
            chat.voice_goes_on()

    @precondition(lambda self: self.chat.open_forms)
    @rule()
    def agent_withdraws_a_question(self):
        form = self.chat.open_forms[min(self.chat.open_forms)]
        self.chat.do(events.FormWithdrawn(form.work, form.ticket))

    @invariant()
    def an_open_question_is_on_the_card(self):
        assert bool(self.chat.open_forms) == bool(self.chat.status.question)

    @precondition(lambda self: self.chat.turn)
    @rule(reply=st.sampled_from(REPLIES), failure=st.sampled_from([None, None, None, "It broke."]))
    def agent_ends(self, reply, failure):
        self.chat.agent_writes(reply.format(self.chat.turn))
        self.chat.agent_finishes(failure)

    @precondition(lambda self: self.chat.turns)
    @rule(data=st.data())
    def a_dead_turn_stirs(self, data):
        turn = data.draw(st.sampled_from(self.chat.turns)).id
        if turn != self.chat.turn:
            assert self.chat.do(events.FromAgent(turn, Text("<spoken>Late.</spoken>"))) == []
            assert self.chat.do(events.WorkEnded(turn, "Late.")) == []

    @precondition(lambda self: self.chat.job)
    @rule(action=st.sampled_from(["note", "ask", "done", "fail", "cancel"]))
    def colleague_works(self, action):
        chat = self.chat
        match action:
            case "note":
                chat.do(events.NoteSent(chat.job, "A note."))
            case "ask":
                chat.agent_asks_to_call("delete", work=chat.job)
            case "cancel":
                chat.do(intents.CancelJob(chat.job))
            case _:
                chat.colleague_finishes("A result.", "It broke." if action == "fail" else None)

    @precondition(lambda self: self.chat.narrations)
    @rule(passes=st.booleans())
    def narrator_ends(self, passes):
        turn = self.chat.narrations.pop(0)
        self.chat.do(events.Narrated(turn, f"Answer {turn}." if passes else None))

    @precondition(lambda self: self.chat.status.ambient_waiting < 15)
    @rule()
    def notification(self):
        self.chat.do(events.Notified(f"News {next(self.numbers)}. More."))

    @precondition(lambda self: self.chat.playing)
    @rule(fails=st.sampled_from([False, False, False, True]))
    def voice_goes_on(self, fails):
        self.chat.voice_fails() if fails else self.chat.voice_goes_on()

    @rule(seconds=st.sampled_from([0.5, 4, 16]))
    def time_passes(self, seconds):
        self.chat.wait(seconds)

    @precondition(lambda self: len(self.chat.records) > 20)
    @rule(crash=st.booleans())
    def restart(self, crash):
        chat, draft = self.chat, self.chat.draft.text
        if crash:  # words are journalled once they are whole
            unfinished = words_in(repr(chat.cleaning))
            self.uttered = [words for words in self.uttered if words not in unfinished]
        else:
            Chat.do(chat, events.Closing())
        chat.open()
        assert chat.draft.text.startswith(draft) if not crash else chat.draft.text == draft

    @invariant()
    def ambient_plays_only_in_a_quiet_room(self):
        chat = self.chat
        turn = chat.playing and chat.past.turns.get(chat.state.queues.playing.item.turn)
        if turn and turn.origin in (Origin.NOTIFY, Origin.WAKE) and not chat.is_reading:
            assert not (chat.turn and not chat.past.turns[chat.turn].origin.ambient)
            assert not chat.captures
            assert chat.now >= chat.quiet_until
            assert Switch.DO_NOT_DISTURB not in chat.status.switches

    @invariant()
    def no_item_is_queued_twice(self):
        cards = [item.turn for item in self.chat.state.queues.all if item.card]
        assert len(cards) == len(set(cards))

    @invariant()
    def the_microphone_is_closed_when_muted(self):
        assert not (Switch.MUTE in self.chat.status.switches and self.chat.status.microphone_open)

    def teardown(self):
        chat = self.chat
        self.let_everything_finish()
        assert not chat.status.waiting, "a place in line never resolved"
        assert "bystander" not in repr(chat.records), "words that were for someone else were stored"
        assert not chat.open_approvals, "an approval was never answered"
        assert not chat.open_forms, "a question was never answered"
        drafts = [entry.text for entry in chat.entries("drafted")]
        drafts += [answer for entry in chat.entries("form_ended") for answer in entry.answers]
        kept = re.findall(r"utterance \d+", " ".join([turn.words for turn in chat.turns] + drafts))
        answers = {answer.text for answer in chat.done(effects.AnswerAsk)}
        answers &= set(self.uttered) - self.said_again
        assert not answers & words_in(repr(chat.sent)), "an answer to `ask` reached the agent"
        assert set(self.uttered) <= set(kept), "the user's words were lost"
        for turn in chat.turns:
            assert turn.outcome is not Outcome.RUNNING
            assert not turn.card or turn.card.delivery not in (Delivery.WAITING, Delivery.PLAYING)
        voiced = {
            turn.id
            for turn in chat.turns
            if turn.origin is Origin.VOICE and turn.outcome is Outcome.ENDED_WELL
        }
        assert all(chat.past.turns[turn].card for turn in voiced & chat.good), "a good answer was not offered"
        assert {note for notes in chat.past.wake_notes.values() for note in notes} == set(chat.past.notes)
        assert not any(job.status.open for job in chat.past.jobs.values())
        assert Conversation(chat.records).turns == chat.past.turns

    def let_everything_finish(self):
        chat = self.chat
        chat.do(intents.TalkKey(down=False))
        for reason in Discretion:
            chat.do(events.Discreet(reason, on=False))
        if chat.status.playback and chat.status.playback.paused:
            chat.do(intents.Pause())
        if Switch.DO_NOT_DISTURB in chat.status.switches:
            chat.user_flips(Switch.DO_NOT_DISTURB)
        while chat.captures:
            self.transcription_ends(None, 0)
        while chat.cleaning:
            self.clean_up_ends(0)
        while chat.open_asks:
            self.an_asker_gives_up()
        chat.do(intents.Resume())
        while chat.turn or chat.job or chat.narrations:
            if chat.turn:
                self.agent_ends(REPLIES[0], None)
            elif chat.job:
                self.colleague_works("done")
            else:
                self.narrator_ends(passes=True)
        while chat.open_forms:
            chat.do(intents.DeclineQuestion())
        chat.wait(16)
        chat.listen()


TestInvariants = Conversing.TestCase
# Shrinking takes minutes; add Phase.shrink to hunt a failure down.
TestInvariants.settings = settings(
    derandomize=True, max_examples=300, stateful_step_count=60, deadline=None, phases=[Phase.generate]
)
