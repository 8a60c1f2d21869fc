"""One reply: its prompt, the corrections and reasons that join it, and how it ends."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import acp
from acp.schema import PromptResponse
from pydantic import ValidationError

from saywell.agent.acp.connection import AcpConnection
from saywell.agent.acp.failures import LoginNeeded
from saywell.agent.acp.reply import ambient, extensions
from saywell.agent.acp.reply.calls import AcpToolCall
from saywell.agent.instructions import denial
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import Accepted, AgentEvent, Approve, Finished, Request, is_slash_command
from saywell.app.speech.endings import Ending
from saywell.app.system.errors import AgentError

STALL_SECONDS = 600.0  # without a word; a model may think, or an agent retry, for minutes
STALL_CHECK_SECONDS = 1.0  # how often a silence is measured against that
CANCEL_SECONDS = 2.0  # to acknowledge a Stop; after that the program is ended, which also stops its work
REFUSAL_SECONDS = 0.2  # for the agent to take a refusal, at which some end their turn by themselves
LATE_SECONDS = 0.5  # for the rest of a reply that has broken off; some agents end a turn ahead of its text
LATE_GAP_SECONDS = 0.1  # for yet more, once late chunks have made it look whole
LATEST_SECONDS = 5.0  # for all of them


@dataclass(slots=True)
class _Reader:
    """Whoever takes the reply's events now. A correction brings another."""

    request: Request
    approve: Approve
    events: asyncio.Queue[AgentEvent | None] = field(default_factory=asyncio.Queue)


class AcpTurn:
    def __init__(self, connection: AcpConnection, request: Request, approve: Approve) -> None:
        self._connection, self._client, self._failures = connection, connection.client, connection.failures
        self._reader = _Reader(request, approve)
        self._output = self._client.new_output(lambda event: self._reader.events.put_nowait(event), self._ask)
        self._unsent = deque([request])
        self._steering: set[asyncio.Task[None]] = set()
        self._ending: asyncio.Task[None] | None = None  # of the open prompt, to make way for the next
        self._prompting = True
        self._client.questions.ask = request.ask
        self._client.begin_turn(self._output)
        self._running = asyncio.create_task(self._run())
        self._running.add_done_callback(self._ran)

    @property
    def steerable(self) -> bool:
        return self._prompting and not self._client.turn_stopped

    async def over(self) -> None:
        """After a Stop, that is when the agent has acknowledged it or has been ended."""
        if not self._running.done():
            await asyncio.wait([self._running])

    def correct(self, request: Request, approve: Approve) -> None:
        """From here on the events answer this request, and `events` gives them to its reader."""
        self._reader.events.put_nowait(None)
        self._reader = _Reader(request, approve)
        self._client.questions.ask = request.ask
        self._output.start_over()
        self._steering.add(asyncio.create_task(self._steer(request)))

    def prompt_anew(self, text: str) -> None:
        """Interrupt the agent with these words, and go on within the same reply."""
        self._prompt_next(replace(self._reader.request, text=text, context=(), images=()), 0)

    async def events(self) -> AsyncGenerator[AgentEvent, None]:
        reader = self._reader
        try:
            yield Accepted()  # the protocol has no receipt, and an open session takes every prompt
            while event := await self._next(reader):
                yield event
                reader.events.task_done()
            if reader is not self._reader:
                raise AgentError("A correction has taken this reply's place.")
            await self._check_ending()
            yield Finished()
        finally:
            if reader is self._reader and not self._running.done():
                await self._stop()

    async def _run(self) -> PromptResponse:
        output = self._output
        try:
            while True:
                response = await self._connection.prompt(self._unsent.popleft())
                while self._steering:
                    await self._steering.pop()
                if self._ending:
                    self._ending.cancel()
                if self._client.turn_stopped or not self._unsent:
                    break
                output.messages.retract()  # it was written without the words that go next
            self._prompting = False
            output.messages.flush()
            may_be_empty = is_slash_command(self._reader.request.text)
            if response.stop_reason == "end_turn" and (output.last or not may_be_empty):
                await self._await_late_chunks()
                if not (output.denied or self._client.turn_stopped):
                    output.report_background_commands()
            return response
        finally:
            self._prompting = False
            for task in filter(None, (*self._steering, self._ending)):
                task.cancel()
            output.messages.flush()
            self._client.end_turn()  # here, so that the very next update is between turns

    def _ran(self, running: asyncio.Task[PromptResponse]) -> None:
        self._reader.events.put_nowait(None)
        if not running.cancelled():
            running.exception()  # a stopped turn's is for no one

    async def _ask(self, call: ToolCall) -> Decision:
        reader = self._reader
        await reader.events.join()  # the call is on screen before its question is
        decision = await reader.approve(call)
        if decision.reason:
            # A refusal has no room for a reason. Steering would bring it too late: Claude Code lets the model
            # take one more step first, and Codex ends its turn at a refusal.
            self._prompt_next(
                replace(reader.request, text=denial(decision), context=(), images=()), REFUSAL_SECONDS
            )
        return decision

    async def _steer(self, request: Request) -> None:
        if not await self._connection.steer(request):
            self._prompt_next(request, 0)

    def _prompt_next(self, request: Request, seconds: float) -> None:
        """End the open prompt, unless it ends by itself in that time, and send this within the same reply."""

        async def end_prompt() -> None:
            await asyncio.sleep(seconds)
            self._output.withdraw_questions()
            await self._connection.cancel()

        if self._unsent:
            earlier = self._unsent.pop()
            request = replace(
                request,
                text=f"{earlier.text}\n\n{request.text}",
                context=tuple(dict.fromkeys((*earlier.context, *request.context))),
                images=(*earlier.images, *request.images),
            )
        else:
            self._ending = asyncio.create_task(end_prompt())
        self._unsent.append(request)

    async def _await_late_chunks(self) -> None:
        """A reply that looks whole does not wait, nor even yield to the loop."""
        self._client.expect_late_chunks()
        output, deadline = self._output, asyncio.get_running_loop().time() + LATEST_SECONDS
        first = last = output.last
        while asyncio.get_running_loop().time() < deadline:
            whole = last is not None and output.messages.ending is Ending.WHOLE
            if whole and last is first:
                return
            for _ in range(1 if whole else round(LATE_SECONDS / LATE_GAP_SECONDS)):
                await asyncio.sleep(LATE_GAP_SECONDS)
                if output.last is not last:
                    break
            else:
                return
            last = output.last

    async def _next(self, reader: _Reader) -> AgentEvent | None:
        loop = asyncio.get_running_loop()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(STALL_CHECK_SECONDS):
                    return await reader.events.get()
            busy = self._output.busy or self._client.subagents.at_work
            patience = ambient.TOOL_STALL_SECONDS if busy else STALL_SECONDS
            asking = self._output.asking or self._client.subagents.asking or self._client.questions.asking
            if not asking and loop.time() - self._client.heard_at > patience:
                self._connection.program.end(f"stalled, with no word for {patience / 60:g} minutes")

    async def _check_ending(self) -> None:
        """Raises unless the reply has ended well."""
        try:
            failure = self._failure_in(self._running.result())
        except ConnectionError:
            failure = self._failures.broke_off(self._connection.program.fault)
        except ValidationError:
            failure = self._failures.stopped("unknown")
        except acp.RequestError as error:
            failure = self._failures.answered(error)
        if isinstance(failure, LoginNeeded):
            await self._connection.close()  # it reads its credentials as it starts
        if failure:
            raise failure

    def _failure_in(self, response: PromptResponse) -> AgentError | None:
        """Agents also say end_turn after an error, when their model gave nothing, or when it was cut off."""
        output = self._output
        if (words := extensions.error_in(response.field_meta)) is not None:
            return self._failures.failed(words)
        if output.failure is not None or extensions.thread_failed(response.field_meta):
            return self._failures.failed(output.failure or output.messages.latest)
        if output.denied and response.stop_reason in ("end_turn", "cancelled"):
            return None  # Codex has no other "no", and so Claude Code ends a plan that is turned down
        if response.stop_reason != "end_turn":
            return self._failures.stopped(response.stop_reason)
        if output.retried and extensions.no_stream_ended(response.field_meta):
            return self._failures.stopped("gave up")
        if output.last is None and not is_slash_command(self._reader.request.text):
            return self._failures.stopped("empty")
        if isinstance(output.last, AcpToolCall) and output.last.status == "pending":
            return self._failures.stopped("call not run")
        return None

    async def _stop(self) -> None:
        """A slow agent is not waited for here. Its output is discarded, and its next turn waits."""
        self._client.stop_turn()
        preset = self._failures.preset
        patience = CANCEL_SECONDS + (preset.cancel_seconds if preset else 0)
        timer = asyncio.get_running_loop().call_later(
            patience, self._connection.program.end, "ignored a Stop"
        )
        self._running.add_done_callback(lambda _: timer.cancel())
        # As a task, it comes after those that send the prompt and a correction.
        await asyncio.shield(self._connection.cancel())
        await asyncio.wait([self._running], timeout=CANCEL_SECONDS)
