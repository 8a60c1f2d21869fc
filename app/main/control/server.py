"""The running app's end of the control socket."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, closing, suppress
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, Field

from saywell.agent.terminal.following import FollowedTerminals
from saywell.app.conversation import intents
from saywell.app.conversation.projects import CloseProject, OpenProject
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.updates import Raise
from saywell.app.core import events
from saywell.app.core.rules.agents import meant_by
from saywell.app.core.status import status
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import LONGEST_QUESTION, LONGEST_TEXT, LONGEST_WAIT
from saywell.app.main.control.listener import listening
from saywell.app.main.control.status import status_reply
from saywell.app.main.projects.live import Projects
from saywell.app.runtime.agents import BEGIN_IN_TERMINAL, Agents
from saywell.app.runtime.asks import Asks
from saywell.app.runtime.history.earlier import AgentHistory
from saywell.app.runtime.stepper import Stepper
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.system.errors import SaywellError

# More than a person can listen to, so only a script gone wrong reaches it.
_NOTIFICATIONS_A_MINUTE = 30
_LONGEST_LINE = 12 * LONGEST_TEXT + 100  # JSON may spend twelve bytes on a character

_INTENTS: dict[str, intents.Intent] = {
    ControlAction.PTT_DOWN: intents.TalkKey(down=True),
    ControlAction.PTT_UP: intents.TalkKey(down=False),
    ControlAction.PTT_TOGGLE: intents.TalkKey(down=None),
    ControlAction.LISTEN_TOGGLE: intents.Flip(intents.Switch.LISTEN),
    ControlAction.SPEAK_TOGGLE: intents.Flip(intents.Switch.SPEAK),
    ControlAction.MUTE_TOGGLE: intents.Flip(intents.Switch.MUTE),
    ControlAction.DND_TOGGLE: intents.Flip(intents.Switch.DO_NOT_DISTURB),
    ControlAction.STOP: intents.Stop(),
    ControlAction.READ_FULL: intents.Read(intents.Part.RESPONSE),
    ControlAction.REPEAT_QUESTION: intents.Read(intents.Part.QUESTION),
    ControlAction.REPLAY: intents.Read(intents.Part.SPEECH),
    ControlAction.APPROVE: intents.Decide(Verdict.APPROVED),
    ControlAction.DENY: intents.Decide(Verdict.DENIED),
    ControlAction.RESUME: intents.Resume(),
    ControlAction.DISCARD: intents.Discard(),
    ControlAction.RETRY: intents.Retry(),
    ControlAction.PAUSE: intents.Pause(),
    ControlAction.SKIP: intents.Skip(1),
    ControlAction.BACK: intents.Skip(-1),
    ControlAction.NEW: intents.NewConversation(),
    ControlAction.MODELS_CHANGED: intents.SettingsChanged(),
}


class _IncomingRequest(BaseModel):
    action: str
    text: str = Field(max_length=LONGEST_TEXT)
    seconds: float = Field(ge=0, le=LONGEST_WAIT)
    agent: str = ""


class ControlServer:
    def __init__(
        self,
        stepper: Stepper,
        agents: Agents,
        projects: Projects,
        history: AgentHistory,
        terminals: FollowedTerminals,
        asks: Asks,
        updates: ViewUpdates,
        take: Callable[[intents.Intent], Awaitable[None]],
        quit_app: Callable[[], None],
        has_window: bool,
    ) -> None:
        self._stepper = stepper
        self._agents = agents
        self._projects = projects
        self._history = history
        self._terminals = terminals
        self._asks = asks
        self._updates = updates
        self._take = take
        self._quit = quit_app
        self._has_window = has_window
        self._notified: deque[float] = deque(maxlen=_NOTIFICATIONS_A_MINUTE)

    def serving(self) -> AbstractAsyncContextManager[None]:
        return listening(self._serve, _LONGEST_LINE)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            request = _IncomingRequest.model_validate_json(await reader.readline())
            if request.action == ControlAction.TERMINAL:
                with closing(writer):
                    await self._terminals.serve(reader, writer)
                return
            reply = await self._answer(request, reader)
        except ValueError:  # which pydantic's error is too
            reply = {"error": "That request is malformed or too long."}
        except SaywellError as error:
            reply = {"error": str(error)}
        with suppress(OSError):
            writer.write(json.dumps(reply).encode() + b"\n")
            await writer.drain()
        writer.close()

    async def _answer(self, request: _IncomingRequest, reader: asyncio.StreamReader) -> dict[str, Any]:
        stepper = self._stepper
        match request.action:
            case ControlAction.STATUS:
                now, agent = status(stepper.state), stepper.state.front.own_name
                problems = [message for message in self._updates.problems.values() if message]
                listed = await self._projects.listed()
                # In a worker, since an approval's diff may be long.
                return await asyncio.to_thread(status_reply, now, agent, listed, problems)
            case ControlAction.ASK:
                return {"answer": await self._ask(request, reader)}
            case ControlAction.SWITCH:
                stepper.post(intents.SwitchAgent(self._agent_named(request.text)))
            case ControlAction.OPEN:
                await self._projects.take(OpenProject(request.text, request.agent))
                return {"has_window": self._has_window}
            case ControlAction.CLOSE | ControlAction.FORGET:
                await self._projects.take(CloseProject(request.text, request.action == ControlAction.FORGET))
            case ControlAction.EARLIER if request.text:
                await self._history.resume(request.text)
            case ControlAction.EARLIER:
                return {"conversations": [asdict(each) for each in await self._history.listed()]}
            case ControlAction.CONNECTED:
                await self._terminals.refresh()
            case ControlAction.QUIT:
                self._quit()
                return {}
            case ControlAction.RAISE if self._has_window:
                self._updates.show(Raise())
            case ControlAction.RAISE:
                raise SaywellError(
                    "Saywell is already running without a window. End it with `saywell ctl quit`."
                )
            case ControlAction.SAY:
                stepper.post(events.Said(request.text))
            case ControlAction.TYPE:
                stepper.post(intents.Send(request.text))
            case ControlAction.NOTIFY:
                self._ration_notifications()
                stepper.post(events.Notified(request.text))
            case ControlAction.APPROVE | ControlAction.DENY if not status(stepper.state).approval:
                raise SaywellError("No approval is open.")
            case ControlAction.RETRY if not self._agents.front_conversation.retryable(None):
                raise SaywellError("There is nothing to retry.")
            case ControlAction.NEW if stepper.state.front.options.in_terminal:
                raise SaywellError(BEGIN_IN_TERMINAL)
            case action if action in _INTENTS:
                await self._take(_INTENTS[action])
            case action:
                raise SaywellError(f'The running Saywell does not know the action "{action}". Restart it.')
        await stepper.settled()
        return {}

    def _agent_named(self, name: str) -> str:
        state = self._stepper.state
        exact = [key for key, agent in state.agents.items() if key == name and not agent.options.title]
        found = exact or meant_by(state, name)
        if len(found) != 1:
            names = ", ".join(state.agents[key].options.title or key for key in found or state.agents)
            raise SaywellError(
                f'There is {"more than one" if found else "no"} agent "{name}". There are: {names}.'
            )
        return found[0]

    async def _ask(self, request: _IncomingRequest, reader: asyncio.StreamReader) -> str | None:
        if len(request.text) > LONGEST_QUESTION:
            raise SaywellError(f"The question is longer than the limit of {LONGEST_QUESTION:,} characters.")
        answer, hung_up = self._asks.ask(request.text), asyncio.create_task(reader.read(1))
        either: list[asyncio.Future[Any]] = [answer, hung_up]
        await asyncio.wait(either, timeout=request.seconds, return_when=asyncio.FIRST_COMPLETED)
        hung_up.cancel()
        return None if answer.cancel() else answer.result()

    def _ration_notifications(self) -> None:
        now = time.monotonic()
        flooded = len(self._notified) == _NOTIFICATIONS_A_MINUTE and now - self._notified[0] < 60
        message = (
            f"Over {_NOTIFICATIONS_A_MINUTE} notifications came in a minute, so further ones are refused."
        )
        self._updates.report("notifications", message if flooded else "")
        if flooded:
            raise SaywellError(message)
        self._notified.append(now)
