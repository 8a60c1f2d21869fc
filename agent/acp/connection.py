"""A running program and the protocol spoken with it: the greeting, and the requests of one conversation."""

import asyncio
import logging
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import acp
from acp.schema import (
    AgentCapabilities,
    ClientCapabilities,
    Implementation,
    PromptResponse,
)
from pydantic import ValidationError

from saywell.agent.acp.client import AcpClient
from saywell.agent.acp.failures import AcpFailures
from saywell.agent.acp.launch.program import AcpProgram
from saywell.agent.acp.prompts import PromptBlock, prompt_blocks
from saywell.agent.acp.reply import extensions
from saywell.app.ports.agent import Request
from saywell.app.system.errors import AgentError

log = logging.getLogger(__name__)

HELLO_SECONDS = 60.0  # npx may have to fetch the agent first

_CAPABILITIES = {
    "auth": {"terminal": True},  # which makes it name the arguments that log in
    "elicitation": {"form": {}},  # or it cannot ask the user a question
    "session": {"notices": {}},  # or they come as part of the response
    "subagents": {},  # or one in the background holds the turn open
    "_meta": {"terminal_output_delta": True},
}

# The SDK logs each update that it does not know, with the words in it.
logging.getLogger("acp").setLevel(logging.CRITICAL + 1)


class AcpConnection:
    def __init__(self, program: AcpProgram, client: AcpClient, failures: AcpFailures, folder: Path) -> None:
        self.program, self.client, self.failures = program, client, failures
        self.session_id = ""
        self.steers = False
        self.abilities = AgentCapabilities()
        self._folder, self._is_gemini = folder, False
        self.sdk = acp.connect_to_agent(cast("acp.Client", client), program, use_unstable_protocol=True)
        self._closing = asyncio.create_task(self._close_when_ended())

    async def initialize(self) -> None:
        us = Implementation(name="saywell", title="Saywell", version=version("saywell"))
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                hello = await self.sdk.initialize(
                    acp.PROTOCOL_VERSION, ClientCapabilities.model_validate(_CAPABILITIES), client_info=us
                )
        except (TimeoutError, ConnectionError, ValidationError, acp.RequestError) as error:
            fault = self.fault(error, HELLO_SECONDS)
            raise self.failures.not_an_agent(fault, self.program.error_output) from None
        self.failures.identify(hello)
        if hello.protocol_version != acp.PROTOCOL_VERSION:
            raise AgentError(
                f"{self.failures.name} speaks version {hello.protocol_version} of the Agent Client Protocol, "
                f"and Saywell speaks version {acp.PROTOCOL_VERSION}. Update the older of the two."
            )
        self.steers = extensions.offers_steering(hello.field_meta)
        self.abilities = hello.agent_capabilities or self.abilities
        self._is_gemini = bool(hello.agent_info and hello.agent_info.name == "gemini-cli")

    @property
    def resumes(self) -> bool:
        """Whether it can go back to a conversation without replaying it, as loading does."""
        return bool(self.abilities.session_capabilities and self.abilities.session_capabilities.resume)

    @property
    def takes_images(self) -> bool:
        return bool(self.abilities.prompt_capabilities and self.abilities.prompt_capabilities.image)

    async def request(self, method: str, params: dict[str, Any]) -> Any:
        """With the answer as it came, since the SDK's own methods drop fields that agents still use."""
        about = {"sessionId": self.session_id} if self.session_id else {}
        return await self.sdk._conn.send_request(method, about | params)

    async def prompt(self, request: Request) -> PromptResponse:
        return await self.sdk.prompt(session_id=self.session_id, prompt=[*self._blocks(request)])

    async def steer(self, request: Request, *, or_prompt: bool = False) -> bool:
        """Add words to the running reply. With none running they are refused, unless `or_prompt`."""
        blocks = [block.model_dump(by_alias=True, exclude_none=True) for block in self._blocks(request)]
        meta = {} if or_prompt else {"_meta": {"steering": {"idleBehavior": "promptRequired"}}}
        try:
            answer = await self.request("_session/steering", {"prompt": blocks, **meta})
        except (ConnectionError, acp.RequestError) as error:
            log.info("An agent could not be steered: %s", type(error).__name__)
            return False
        return isinstance(answer, dict) and answer.get("outcome") in ("injected", "startedNewTurn")

    async def cancel(self, subagent: str | None = None) -> None:
        with suppress(ConnectionError):  # then its work has ended too
            await self.sdk.cancel(session_id=subagent or self.session_id)

    async def close(self) -> None:
        self.program.end("was closed")
        await asyncio.shield(self._closing)

    def fault(self, error: Exception, seconds: float) -> str:
        """What the program did, to follow its name."""
        if isinstance(error, TimeoutError):
            return f"gave no answer in {seconds:g} seconds"
        return self.program.fault if isinstance(error, ConnectionError) else "answered in another protocol"

    def _blocks(self, request: Request) -> list[PromptBlock]:
        return prompt_blocks(request, self._folder, for_gemini=self._is_gemini)

    async def _close_when_ended(self) -> None:
        try:
            await self.program.drained.wait()
        finally:
            self.client.abort(f"{self.failures.name} {self.program.fault}.")
            await self.sdk.close()
