"""A stand-in for Letta's App Server, for the faults and orderings that the real one cannot be made to show.

It opens conversations by itself. A test awaits `message()`, then sends that turn's frames one by one.
"""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

SCOPE = {"agent_id": "agent-1", "conversation_id": "conv-1"}


def loop(run=None, *senders, status="PROCESSING_API_RESPONSE"):
    state = {
        "status": status,
        "active_run_ids": [run] if run else [],
        "client_message_ids_by_run_id": {run: senders} if senders else {},
    }
    return {"type": "update_loop_status", "loop_status": state}


def delta(run, kind, **fields):
    return {"type": "stream_delta", "delta": {"message_type": kind, "run_id": run, **fields}}


def says(run, text):
    return delta(run, "assistant_message", content=text)


def asks(call_id, **arguments):
    request = {"subtype": "can_use_tool", "tool_call_id": call_id, "tool_name": "Bash", "input": arguments}
    return {"type": "control_request", "request_id": f"perm-{call_id}", "request": request}


def finished(run, stop_reason="end_turn", **fields):
    return {"type": "turn_finished", "run_id": run, "stop_reason": stop_reason, **fields}


class StandIn:
    def __init__(self):
        self.agents = [{"id": "agent-1", "name": "Frita"}]
        self.mode = "unrestricted"
        self.replay = [loop(status="WAITING_ON_INPUT")]  # what a client that joins is told
        self.refusal = None  # an HTTP response in place of the websocket
        self.answers = {}  # by command, in place of the usual; None for no answer at all
        self.commands = []
        self.upgrades = []
        self.socket = None
        self.deaf_socket = None  # one on which nothing arrives any more
        self._messages = asyncio.Queue()

    @asynccontextmanager
    async def running(self):
        app = web.Application()
        app.router.add_get("/{path:.*}", self._serve)
        async with TestServer(app, host="127.0.0.1") as server:
            self.url = f"ws://127.0.0.1:{server.port}"
            yield self

    async def message(self):
        """The id of the next message that the client sends."""
        return await self._messages.get()

    async def send(self, *frames):
        for frame in frames:
            if isinstance(frame, str):
                await self.socket.send_str(frame)
            else:
                await self.socket.send_json({"runtime": SCOPE, **frame})

    def got(self, kind):
        return [command for command in self.commands if command["type"] == kind]

    async def _serve(self, request):
        self.upgrades.append(request.path)
        if self.refusal is not None:
            refusal, self.refusal = self.refusal, None
            return refusal
        socket = self.socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            if socket is not self.deaf_socket:
                await self._answer(message.json())
        return socket

    async def _answer(self, command):
        self.commands.append(command)
        kind = command["type"]
        if kind == "runtime_start":
            device = {"current_permission_mode": self.mode}
            await self.send({"type": "update_device_status", "device_status": device}, *self.replay)
        if (answer := self.answers.get(kind, self._usual(command))) is not None:
            await self.send({"type": f"{kind}_response", "request_id": command["request_id"], **answer})
        for message in command.get("payload", {}).get("messages", ()):
            self._messages.put_nowait(message["client_message_id"])

    def _usual(self, command):
        match command:
            case {"type": "agent_list", "query": query}:
                ids = [None] + [agent["id"] for agent in self.agents]
                return {
                    "success": True,
                    "agents": self.agents[ids.index(query.get("after")) :][: query["limit"]],
                }
            case {"type": "conversation_create" | "conversation_retrieve"}:
                return {"success": True, "conversation": {"id": "conv-1", "agent_id": "agent-1"}}
            case {"type": "input"}:
                return {"accepted": True, "disposition": "started"}
            case _:
                return {"success": True, "aborted": True}
