"""One run of an agent's program, with one conversation open in it."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import cast

import acp
from acp.schema import AgentCapabilities, Annotations, Implementation, PromptResponse, TextContentBlock
from pydantic import ValidationError

from saywell.agent.acp.client import AcpClient
from saywell.agent.acp.failures import AcpFailures, LoginNeeded
from saywell.agent.acp.launch.program import AcpProgram
from saywell.agent.acp.redaction import Redactor
from saywell.agent.acp.reply import ambient, signs
from saywell.agent.acp.reply.calls import AcpToolCall
from saywell.agent.acp.reply.output import AcpOutput
from saywell.agent.instructions import denial, turn_instructions
from saywell.app.conversation.tools import Decision, ToolCall
from saywell.app.ports.agent import Accepted, AgentEvent, Approve, Finished, Request, is_slash_command
from saywell.app.speech.endings import Ending
from saywell.app.system.errors import AgentError

HELLO_SECONDS = 60.0  # npx may have to fetch the agent first
OPEN_SECONDS = 120.0  # it starts its own MCP servers, and may read a long history
STALL_SECONDS = 600.0  # without a word; a model may think, or an agent retry, for minutes
STALL_CHECK_SECONDS = 1.0  # how often a silence is measured against that
CANCEL_SECONDS = 2.0  # to acknowledge a Stop; after that the program is ended, which also stops its work
REFUSAL_SECONDS = 0.2  # for the agent to take a refusal, at which some end their turn by themselves
LATE_SECONDS = 0.5  # for the rest of a reply that has broken off; some agents end a turn ahead of its text
LATE_GAP_SECONDS = 0.1  # for yet more, once late chunks have made it look whole
LATEST_SECONDS = 5.0  # for all of them

# The SDK logs each update that it does not know, with the words in it.
logging.getLogger("acp").setLevel(logging.CRITICAL + 1)


class AcpSession:
    id: str

    def __init__(
        self, program: AcpProgram, client: AcpClient, failures: AcpFailures, redactor: Redactor
    ) -> None:
        self._program, self._client, self._failures, self._redactor = program, client, failures, redactor
        self._agent = acp.connect_to_agent(cast("acp.Client", client), program)
        self._closing = asyncio.create_task(self._close_when_ended())

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        folder: Path,
        env: Mapping[str, str],
        unprompted: Callable[[AgentEvent], None],
        approve: Approve,
    ) -> "AcpSession":
        program, redactor = await AcpProgram.start(command, folder, env), Redactor(env)
        client = AcpClient(unprompted, approve, redactor)
        return cls(program, client, AcpFailures(command[0], redactor), redactor)

    @property
    def name(self) -> str:
        return self._failures.name

    @property
    def alive(self) -> bool:
        return not self._program.fault

    async def open(self, folder: Path, bookmark: str | None) -> None:
        """Resume the bookmark's conversation if that can be done, and otherwise begin a new one."""
        abilities = await self._hello()
        try:
            async with asyncio.timeout(OPEN_SECONDS):
                if bookmark and await self._resume(abilities, str(folder), bookmark):
                    self.id = bookmark
                    self._client.discard_until_quiet()
                else:
                    self.id = (await self._agent.new_session(cwd=str(folder), mcp_servers=[])).session_id
        except acp.RequestError as error:
            raise self._failures.answered(error) from None
        except (TimeoutError, ConnectionError, ValidationError) as error:
            fault = self._fault(error, OPEN_SECONDS)
            raise self._failures.no_conversation(fault, self._program.error_output) from None
        self._client.session_id = self.id

    async def wait_for_quiet(self) -> None:
        await self._client.wait_for_quiet()
        if self._client.discarding_until_quiet:  # what it is still writing would pass for the next answer
            self._program.end("would not stop writing")

    async def reply(self, request: Request, approve: Approve) -> AsyncGenerator[AgentEvent, None]:
        events = asyncio.Queue[AgentEvent | None]()

        denials: asyncio.Queue[Decision] = asyncio.Queue()

        async def ask(call: ToolCall) -> Decision:
            await events.join()  # the call is on screen before its question is
            if (decision := await approve(call)).reason:
                denials.put_nowait(decision)
            return decision

        output = AcpOutput(events.put_nowait, ask, self._redactor)
        prompt = asyncio.create_task(self._prompt(request, output, denials))
        prompt.add_done_callback(lambda _: events.put_nowait(None))
        events.put_nowait(Accepted())  # the protocol has no receipt, and an open session takes every prompt
        try:
            while event := await self._next(events, output):
                yield event
                events.task_done()
            await self._check_ending(request, prompt, output)
            yield Finished()
        finally:
            await self._stop(prompt)

    async def close(self) -> None:
        self._program.end("was closed")
        await asyncio.shield(self._closing)

    async def _close_when_ended(self) -> None:
        try:
            await self._program.drained.wait()
        finally:
            self._client.abort(f"The message broke off: {self.name} {self._program.fault}.")
            await self._agent.close()

    async def _hello(self) -> AgentCapabilities:
        us = Implementation(name="saywell", title="Saywell", version=version("saywell"))
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                hello = await self._agent.initialize(acp.PROTOCOL_VERSION, client_info=us)
        except (TimeoutError, ConnectionError, ValidationError, acp.RequestError) as error:
            fault = self._fault(error, HELLO_SECONDS)
            raise self._failures.not_an_agent(fault, self._program.error_output) from None
        self._failures.introduce(hello)
        if hello.protocol_version != acp.PROTOCOL_VERSION:
            raise AgentError(
                f"{self.name} speaks version {hello.protocol_version} of the Agent Client Protocol, and "
                f"Saywell speaks version {acp.PROTOCOL_VERSION}. Update the older of the two."
            )
        return hello.agent_capabilities or AgentCapabilities()

    async def _resume(self, abilities: AgentCapabilities, folder: str, bookmark: str) -> bool:
        try:
            if abilities.session_capabilities and abilities.session_capabilities.resume:
                await self._agent.resume_session(session_id=bookmark, cwd=folder, mcp_servers=[])
            elif abilities.load_session:  # the slower way, which replays the history
                await self._agent.load_session(session_id=bookmark, cwd=folder, mcp_servers=[])
            else:
                return False
        except acp.RequestError as error:
            if isinstance(self._failures.answered(error), LoginNeeded):
                raise  # the conversation is still there
            return False
        return True

    async def _prompt(
        self, request: Request, output: AcpOutput, denials: asyncio.Queue[Decision]
    ) -> PromptResponse:
        self._client.begin_turn(output)
        try:
            response, denied = await self._until_denied(request, denials)
            while denied and not self._client.turn_stopped:
                response, denied = await self._until_denied(
                    replace(request, text=denial(denied), context=()), denials
                )
            output.messages.flush()
            if response.stop_reason == "end_turn" and (output.last or not is_slash_command(request.text)):
                await self._await_late_chunks(output)
            return response
        finally:
            output.messages.flush()
            self._client.end_turn()  # here, so that the very next update is between turns

    async def _until_denied(
        self, request: Request, denials: asyncio.Queue[Decision]
    ) -> tuple[PromptResponse, Decision | None]:
        """A refusal has no room for a reason. So the prompt is ended, and the reason goes as the next."""
        blocks = [TextContentBlock(type="text", text=request.text)]
        if told := turn_instructions(request, remembers=True):
            # Some agents join the blocks with nothing between, and some hide the assistant's from view.
            hidden = Annotations(audience=["assistant"])
            blocks.append(TextContentBlock(type="text", text=f"\n\n{told}", annotations=hidden))

        async def end_at_denial() -> None:
            denials.put_nowait(await denials.get())
            await asyncio.sleep(REFUSAL_SECONDS)
            with suppress(ConnectionError):  # the prompt fails by it too
                await self._agent.cancel(session_id=self.id)

        ending = asyncio.create_task(end_at_denial())
        try:
            response = await self._agent.prompt(session_id=self.id, prompt=[*blocks])
        finally:
            ending.cancel()
        return response, None if denials.empty() else denials.get_nowait()

    async def _await_late_chunks(self, output: AcpOutput) -> None:
        """A reply that looks whole does not wait, nor even yield to the loop."""
        self._client.expect_late_chunks()
        deadline = asyncio.get_running_loop().time() + LATEST_SECONDS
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

    async def _next(self, events: asyncio.Queue[AgentEvent | None], output: AcpOutput) -> AgentEvent | None:
        loop = asyncio.get_running_loop()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(STALL_CHECK_SECONDS):
                    return await events.get()
            patience = ambient.TOOL_STALL_SECONDS if output.busy else STALL_SECONDS
            if not output.asking and loop.time() - self._client.heard_at > patience:
                self._program.end(f"stalled, with no word for {patience / 60:g} minutes")

    async def _check_ending(
        self, request: Request, prompt: asyncio.Task[PromptResponse], output: AcpOutput
    ) -> None:
        """Raises unless the reply has ended well."""
        try:
            failure = self._failure_in(request, prompt.result(), output)
        except ConnectionError:
            failure = self._failures.broke_off(self._program.fault)
        except ValidationError:
            failure = self._failures.stopped("unknown")
        except acp.RequestError as error:
            failure = self._failures.answered(error)
        if isinstance(failure, LoginNeeded):
            await self.close()  # it reads its credentials as it starts
        if failure:
            raise failure

    def _failure_in(self, request: Request, response: PromptResponse, output: AcpOutput) -> AgentError | None:
        """Agents also say end_turn after an error, when their model gave nothing, or when it was cut off."""
        if (words := signs.error_in(response.field_meta)) is not None:
            return self._failures.failed(words)
        if output.failure is not None or signs.thread_failed(response.field_meta):
            return self._failures.failed(output.failure or output.messages.latest)
        if output.denied and response.stop_reason in ("end_turn", "cancelled"):
            return None  # Codex has no other "no", and so Claude Code ends a plan that is turned down
        if response.stop_reason != "end_turn":
            return self._failures.stopped(response.stop_reason)
        if output.retried and signs.no_stream_ended(response.field_meta):
            return self._failures.stopped("gave up")
        if output.last is None and not is_slash_command(request.text):
            return self._failures.stopped("empty")
        if isinstance(output.last, AcpToolCall) and output.last.status == "pending":
            return self._failures.stopped("call not run")
        return None

    async def _stop(self, prompt: asyncio.Task[PromptResponse]) -> None:
        prompt.add_done_callback(lambda done: done.cancelled() or done.exception())
        if prompt.done():
            return
        self._client.stop_turn()
        try:
            with suppress(ConnectionError):
                await self._agent.cancel(session_id=self.id)
            await asyncio.wait([prompt], timeout=CANCEL_SECONDS)
        finally:
            if not prompt.done():
                self._program.end("ignored a Stop")

    def _fault(self, error: Exception, seconds: float) -> str:
        if isinstance(error, TimeoutError):
            return f"gave no answer in {seconds:g} seconds"
        return self._program.fault if isinstance(error, ConnectionError) else "answered in another protocol"
