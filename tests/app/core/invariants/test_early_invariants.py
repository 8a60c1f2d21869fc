"""The interleavings of test_invariants.py, with pauses in which a model may be asked early."""

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from saywell.app.conversation.intents import Switch
from saywell.app.conversation.turns import Origin
from saywell.app.core import effects, events
from tests.app.core.invariants.test_invariants import COMMANDS, REPLIES, WAKE_WORD, Conversing
from tests.app.core.invariants.watched import Watched, words_in

UNCERTAIN = events.CapturePaused | events.CaptureResumed | events.RepliedEarly
UNSEEN = effects.RequestEarly | effects.DropEarlyRequest | effects.Prepare
OPTIONS = [{}] * 4 + [{"wake_word": WAKE_WORD}] * 2
OPTIONS += [{"cleans_up": True}, {"keeps_history": True}, {"acts_unasked": True}, {"asks_early": False}]


class WatchedEarly(Watched):
    def open(self):
        self.early = None  # the turn whose request is out
        super().open()

    def do(self, event):
        status = self.status
        outcome = super().do(event)
        if isinstance(event, UNCERTAIN):
            assert all(isinstance(effect, UNSEEN) for effect in outcome), "stored, played or run too soon"
            assert self.status == status, "shown too soon"
        return outcome

    def check(self, effect, event):
        super().check(effect, event)
        options = self.options
        match effect:
            case effects.RequestEarly():
                assert (self.early, self.turn) == (None, None), "two requests at once"
                assert options.asks_early
                assert not any([options.keeps_history, options.acts_unasked, options.cleans_up])
                assert not any([self.status.discretion, Switch.REVIEW in self.status.switches])
                assert event.words.capture not in self.stopped_captures, "withdrawn words were sent early"
                assert not words_in(repr(self.early_requests[-1])) & self.unsendable
                self.early = effect.run.work
            case effects.DropEarlyRequest():
                assert self.early
                self.early = None
            case effects.RunTurn() if effect.work == self.early:
                self.early = None
            case effects.Prepare() if isinstance(event, events.RepliedEarly):
                assert event.work == self.early, "a dropped reply was synthesized"


class Pausing(Conversing):
    def __init__(self):
        super().__init__()
        self.chat = WatchedEarly(colleague="colleague", narrated=frozenset({Origin.VOICE, Origin.WAKE}))

    @initialize(options=st.sampled_from(OPTIONS))
    def settings_are(self, options):
        self.chat.with_options(**options)

    @rule(
        command=st.none() | st.none() | st.sampled_from(COMMANDS),
        then=st.sampled_from(["ends", "goes on", "is still silent"]),
        lets_the_agent_finish=st.booleans(),
    )
    def user_falls_silent(self, command, then, lets_the_agent_finish):
        chat = self.chat
        if lets_the_agent_finish and chat.turn:
            self.agent_ends(REPLIES[0], None)
            chat.wait(2)
        if then == "ends" or not chat.captures:
            self.user_begins(hands_free=True)
        capture, before = chat.captures[-1], len(chat.early_requests)
        words = f"utterance {next(self.numbers)}" if command is None else command
        words = f"{WAKE_WORD}, {words}" if chat.options.wake_word and words not in ("mm-hm", "") else words
        chat.user_pauses(capture, words)
        if then == "goes on":
            chat.do(events.CaptureResumed(capture))
            assert not chat.early
        elif then == "ends":
            sent = len(chat.requests)
            chat.user_ends(chat.captures.pop(), words)
            if asked := chat.early_requests[before:]:
                assert asked == chat.requests[sent:], "what went early was not what the turn would send"

    @precondition(lambda self: self.chat.options.wake_word and not (self.chat.captures or self.chat.cleaning))
    @rule()
    def someone_else_falls_silent(self):
        self.chat.wait(16)
        self.user_begins(hands_free=True)
        assert self.chat.user_pauses(self.chat.captures[-1], "A bystander's words") == []
        self.chat.user_ends(self.chat.captures.pop(), "A bystander's words")

    @precondition(lambda self: self.chat.early_requests)
    @rule(reply=st.sampled_from(REPLIES))
    def the_model_replies_early(self, reply):
        work = self.chat.done(effects.RequestEarly)[-1].run.work
        self.chat.do(events.RepliedEarly(work, reply.format(work)))

    @invariant()
    def an_early_request_is_out_only_while_its_words_may_become_the_next_turn(self):
        chat = self.chat
        if chat.early:
            assert set(chat.captures) - chat.stopped_captures
            assert not any([chat.turn, chat.status.discretion])


TestPausing = Pausing.TestCase
TestPausing.settings = settings(
    derandomize=True, max_examples=60, stateful_step_count=50, deadline=None, phases=[Phase.generate]
)
