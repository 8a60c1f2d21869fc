"""Starts and stops the child process that runs a GGUF file."""

import asyncio
import json
import re
import secrets
from asyncio.subprocess import PIPE, Process
from collections import deque
from contextlib import suppress
from pathlib import Path

from saywell.agent.builtin.child import COMMAND, NO_ENGINE
from saywell.app.system.children import NO_CONSOLE
from saywell.app.system.errors import AgentError

LOAD_SECONDS = 600  # tens of gigabytes from a slow disk
EXIT_SECONDS = 5  # the guard ends its server at once, so this is for a guard that is itself stuck
KEPT_ERROR_LINES = 50  # a failure to load is a dozen lines, and the first names the cause

_LOG_PREFIX = re.compile(r"^[\d.]+ E +\w+: ")
_ENGINE_REMEDIES = {
    "libgomp": "It needs the OpenMP library: sudo apt install libgomp1",
    "DLL load": "It needs the Visual C++ runtime: winget install Microsoft.VCRedist.2015+.x64",
}
_REINSTALL = "Install Saywell again."


class LlamaServer:
    """One run of the child. It is started once, and cannot be started again."""

    def __init__(self, process: Process) -> None:
        self.key = secrets.token_urlsafe()
        self.address = ""
        self._process = process
        self._errors: deque[bytes] = deque(maxlen=KEPT_ERROR_LINES)
        self._draining = asyncio.create_task(self._drain())

    @classmethod
    async def start(cls, path: Path, context_tokens: int, threads: int) -> "LlamaServer":
        try:
            process = await asyncio.create_subprocess_exec(
                *COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=NO_CONSOLE
            )
        except OSError as error:
            raise AgentError(f"Could not start the built-in model: {error.strerror}. Try again.") from error
        server = cls(process)
        try:
            await server._load(path, context_tokens, threads)
        except BaseException:
            await server.stop()
            raise
        return server

    @property
    def running(self) -> bool:
        return self._process.returncode is None

    async def ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), seconds)
        return not self.running

    async def stop(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        if not await self.ends_within(EXIT_SECONDS):
            self._process.kill()
        self._draining.cancel()

    async def _load(self, path: Path, context_tokens: int, threads: int) -> None:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        settings = {"path": str(path), "key": self.key, "context_tokens": context_tokens, "threads": threads}
        self._process.stdin.write(json.dumps(settings).encode() + b"\n")
        try:
            async with asyncio.timeout(LOAD_SECONDS):
                async for line in self._process.stdout:
                    if line.startswith(b"http://127.0.0.1:"):
                        self.address = line.decode().strip()
                        return
                await self._draining
        except TimeoutError:
            raise AgentError(
                f"{path} did not load in {LOAD_SECONDS} seconds. Choose a smaller model."
            ) from None
        cause = (
            self._errors[0].decode(errors="replace").strip()
            if self._errors
            else "it ran out of memory or crashed"
        )
        if cause.startswith(NO_ENGINE):
            remedy = next((text for word, text in _ENGINE_REMEDIES.items() if word in cause), _REINSTALL)
            raise AgentError(
                f"The built-in model's engine cannot run ({cause.removeprefix(NO_ENGINE)}). {remedy}"
            )
        raise AgentError(
            f"The built-in model could not load {path} ({_LOG_PREFIX.sub('', cause)}). "
            "If the file is damaged, delete it and download it again; otherwise choose another GGUF model."
        )

    async def _drain(self) -> None:
        """A full pipe would stall the child. None of this is logged, since an error can quote a prompt."""
        assert self._process.stderr is not None
        while chunk := await self._process.stderr.read(1 << 16):
            unfinished = self._errors.pop() if self._errors and not self._errors[-1].endswith(b"\n") else b""
            self._errors.extend((unfinished[-(1 << 16) :] + chunk).splitlines(keepends=True))
