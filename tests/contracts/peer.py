"""How an adapter joins the Agent contract: a file in peers/ with a subclass of Peer for each protocol.

The far end is the real thing, and only its model is scripted. Run one with `-k NAME`.
"""

import importlib
from enum import Flag, auto
from pathlib import Path

from tests.rig.agents.scripted_model import last_user_text


class Can(Flag):
    """What a protocol and its peer have. The tests of what they lack are deselected."""

    REASONING = auto()  # the model's reasoning arrives as Reasoning
    APP_TOOLS = auto()  # Request.tools are offered to the model
    APPROVALS = auto()
    ALWAYS = auto()  # after Verdict.ALWAYS, the same call is not asked about again
    QUESTIONS = auto()  # the agent or its tool asks the user through Request.ask
    UNPROMPTED = auto()  # output between turns
    BOOKMARK = auto()  # keeps its own history, and resumes it from a Bookmark
    HISTORY = auto()  # keeps none, and takes Request.history
    HANG_UP = auto()  # a cancel reaches the model's server, as a closed connection
    ONE_TRY = auto()  # never repeats a request to the model, so a 5xx fails at once
    TELL_CUT = auto()  # a reply fails, in a few seconds, when the model's stream is always cut,
    TELL_ERROR = auto()  # or always carries an error,
    TELL_LIMIT = auto()  # or ends at the token limit,
    TELL_EMPTY = auto()  # or is empty
    LONG_TEXT = auto()  # passes on two megabytes in one piece
    BROKEN_TEXT = auto()  # passes on text with a lone surrogate


class Peer:
    name: str  # in the tests' ids
    protocol: str  # as in the settings
    group: str  # peers of one group share what `running` gives
    can: Can

    def __init__(self, model, server):
        self.model = model  # a ScriptedModel that lasts as long as the server; each test swaps its script
        self.server = server

    @staticmethod
    def running(model, folder):
        """A context manager around the group's tests, with no event loop, that gives their `server`.

        `folder` is its own, for its HOME and its files.
        """
        raise NotImplementedError

    def agent(self, bookmark, report):
        """An async context manager that gives a new Agent, which the suite starts and closes.

        With no bookmark, it has a new conversation and no approvals remembered.
        """
        raise NotImplementedError

    @staticmethod
    def side_reply(body):
        """The reply to a request that is no part of a turn, such as for a title; otherwise None.

        These use up none of the script, and stay out of `model.requests`.
        """

    def messages(self, body):
        """The conversation in a request to the model, as in OpenAI's chat: each part with its `role`."""
        return body["messages"]

    def carries(self, body, words):
        """Whether this request to the model has the user's exact words, apart from anything added."""
        return last_user_text(body) == words

    def this_turn(self, body):
        """The text in a request that bears on its own turn. An agent's own history may hold old asides."""
        messages = self.messages(body)
        if Can.BOOKMARK in self.can:
            last = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
            messages = [m for i, m in enumerate(messages) if i > last or m["role"] in ("system", "developer")]
        return str([body.get("system"), messages])

    def free_call(self):
        """A `calls(...)` step for a tool that needs no approval, and a text that its result will hold."""
        raise NotImplementedError

    def guarded_call(self, token):
        """With APPROVALS: a `calls(...)` step for a tool that needs one. `token` is a new word."""
        raise NotImplementedError

    def has_run(self, token):
        """With APPROVALS: whether that call has run."""
        raise NotImplementedError

    async def question(self, agent, text, labels):
        """With QUESTIONS: a `calls(...)` step that has the user pick one of `labels`, and tells the model."""
        raise NotImplementedError

    async def speak_unprompted(self, agent, words):
        """With UNPROMPTED: make the peer say `words` between turns. It may use `model.play` and replies."""
        raise NotImplementedError


def peers():
    for path in sorted(Path(__file__).with_name("peers").glob("*.py")):
        module = importlib.import_module(f"tests.contracts.peers.{path.stem}")
        for found in vars(module).values():
            defined_here = isinstance(found, type) and found.__module__ == module.__name__
            if defined_here and issubclass(found, Peer) and "name" in vars(found):
                yield found
