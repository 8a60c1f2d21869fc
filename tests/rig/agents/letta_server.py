"""Letta's real App Server on loopback, with a scripted model and a home of its own."""

import asyncio
import itertools
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

import aiohttp

from saywell.app.system.children import watched
from tests.rig import needs

_numbers = itertools.count(1)


class LettaServer:
    def __init__(self, model, folder, key=None):
        self.model, self.folder, self.key = model, folder, key
        self.work = folder / "work"  # where its tools run
        self.url = "ws://127.0.0.1:0"  # started again, it keeps the port that it got

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.work.mkdir(exist_ok=True)
        command = [needs.peer("letta", "bin/letta"), "server", "--backend", "local", "--listen", self.url]
        if self.key:
            (self.folder / "token").write_text(self.key)
            command += ["--ws-auth", "capability-token", "--ws-token-file", self.folder / "token"]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                watched(command),
                cwd=self.work,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        announced = next((line for line in self._process.stdout if line.startswith("Listening on")), None)
        assert announced, (self.folder / "log").read_text()
        self.url = announced.split()[-1]

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._process.stdout.close()

    def _environment(self):
        nowhere = f"http://127.0.0.1:{self.model.port}/nowhere"
        return {
            "PATH": os.defpath,
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            "DO_NOT_TRACK": "1",
            "LETTA_CODE_TELEM": "0",
            "DISABLE_AUTOUPDATER": "1",
            "LETTA_DISABLE_LSP_DOWNLOAD": "1",
            "LETTA_SKIP_KEYCHAIN_CHECK": "1",
            "LMSTUDIO_BASE_URL": self.model.url,
            # Left alone, it would look for its cloud, and for model servers on their usual ports.
            "LETTA_BASE_URL": nowhere,
            "OLLAMA_BASE_URL": nowhere,
            "OLLAMA_CLOUD_BASE_URL": nowhere,
            "LLAMA_CPP_BASE_URL": nowhere,
        }

    @asynccontextmanager
    async def client(self):
        """Another program of the user's, on the same server."""
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        async with aiohttp.ClientSession() as http, http.ws_connect(self.url, headers=headers) as socket:
            yield Client(socket)

    def create_agent(self, name):
        with ThreadPoolExecutor() as apart:  # from any event loop that a test has
            return apart.submit(asyncio.run, self._create_agent(name)).result()

    async def _create_agent(self, name):
        body = {"name": name, "model": f"lmstudio/{self.model.name}", "system": "You help."}
        async with self.client() as client:
            started = await client.ask("runtime_start", create_agent={"body": body, "memfs": False})
        return started["runtime"]["agent_id"]


class Client:
    def __init__(self, socket):
        self._socket = socket
        self._runtime = self._mode = None

    async def ask(self, kind, **fields):
        request_id = f"other-{next(_numbers)}"
        await self._socket.send_json({"type": kind, "request_id": request_id, **fields})
        answer = await self.next(request_id=request_id)
        assert not answer.get("error"), answer["error"]
        return answer

    async def join(self, agent_id, conversation_id, **fields):
        """Gives the conversation's permission mode."""
        self._runtime = {"agent_id": agent_id, "conversation_id": conversation_id}
        await self.ask("runtime_start", **self._runtime, **fields, wait_for_replay=True)
        return self._mode

    async def say(self, words):
        message = {"role": "user", "content": words, "client_message_id": f"other-{next(_numbers)}"}
        await self._input(kind="create_message", messages=[message])

    async def allow(self):
        asked = await self.next(type="control_request")
        await self._input(
            kind="approval_response", request_id=asked["request_id"], decision={"behavior": "allow"}
        )

    async def _input(self, **payload):
        await self.ask("input", runtime=self._runtime, payload=payload)

    async def next(self, **wanted):
        while not wanted.items() <= (frame := await self._socket.receive_json()).items():
            if frame["type"] == "update_device_status":
                self._mode = frame["device_status"]["current_permission_mode"]
        return frame
