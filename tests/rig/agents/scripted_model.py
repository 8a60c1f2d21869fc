"""An OpenAI-compatible server on loopback that says what a test tells it to.

    script = ["Hello.", [text("Looking. "), calls("files__search", query="x")], [text("Ha"), cut()]]
    with ScriptedModel(script) as model:
        run("saywell", "talk", "--base-url", model.url, "--model", model.name, ...)
        assert model.requests[0]["messages"][-1]["content"] == "Hi"

The script is a list with one reply for each request, or a function from a request's body to its reply.
The same script serves the dialects of Anthropic, Gemini and OpenAI's Responses API, each at its own path.
A reply is a string, a step, or a list of them. It ends well unless one of its steps ends it otherwise.
"""

import itertools
import json
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.rig.agents import anthropic_dialect, gemini_dialect, responses_dialect

POLL_SECONDS = 0.01
_call_numbers = itertools.count(1)
_DIALECTS = {
    "/v1/messages": anthropic_dialect.Stream,
    "/v1/responses": responses_dialect.Stream,
    ":streamGenerateContent": gemini_dialect.Stream,
}


def text(*chunks):
    return [delta(content=chunk) for chunk in chunks]


def reasoning(*chunks):
    return [delta(reasoning_content=chunk) for chunk in chunks]


def calls(name, raw_arguments=None, /, **arguments):
    """One tool call, with its arguments in two pieces. Several in one reply are parallel calls."""
    written = json.dumps(arguments) if raw_arguments is None else raw_arguments

    def step(out):
        index, out.calls, half = out.calls, out.calls + 1, len(written) // 2
        function = {"name": name, "arguments": written[:half]}
        first = {
            "index": index,
            "id": f"call_{next(_call_numbers)}",
            "type": "function",
            "function": function,
        }
        out.chunk({"tool_calls": [first]})
        out.chunk({"tool_calls": [{"index": index, "function": {"arguments": written[half:]}}]})

    return step


def delta(**fields):
    return lambda out: out.chunk(fields)


def raw(data):
    """Bytes, or text, written into the stream as they are."""
    return lambda out: out.write(data if isinstance(data, bytes) else data.encode())


def wait(event):
    """Hold the stream until a threading.Event is set, the client hangs up or the server closes."""
    return lambda out: out.wait(event)


def signal(event):
    """Set a threading.Event when the reply gets this far."""
    return lambda out: event.set()


def finish(reason="stop"):
    """Send a finish reason; later steps still follow it."""
    return lambda out: out.finish_reply(reason)


def token_limit():
    return finish("length")


def error(message="The model crashed", **fields):
    """An error inside the 200 stream, which then ends."""
    return [lambda out: out.error({"message": message, **fields}), end()]


def end(done=False):
    """End the HTTP response properly, with no finish reason unless one was sent."""
    return lambda out: out.end(done)


def empty():
    return end()


def cut():
    """Drop the connection; as the first step, before any response."""
    return lambda out: out.cut()


def status(code, body="Something went wrong", content_type="application/json", headers=None):
    """A whole HTTP response. A string with the JSON type is wrapped as OpenAI wraps its errors."""
    if content_type == "application/json":
        body = json.dumps({"error": {"message": body}} if isinstance(body, str) else body)
    return lambda out: out.respond(code, body, content_type, headers)


def last_user_text(body):
    content = _last_user_content(body)
    return content[-1]["text"] if aside(body) else content


def aside(body):
    """What Saywell tells for this turn alone, in a part of its own before the user's words."""
    match _last_user_content(body):
        case [{"text": str(told)}, _] if told.startswith(
            "<system-reminder>\nWhat follows comes from Saywell"
        ):
            return told
    return ""


def _last_user_content(body):
    return next(m["content"] for m in reversed(body["messages"]) if m["role"] == "user")


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def system_text(body):
    return "".join(m["content"] for m in body["messages"] if m["role"] == "system")


def tool_names(body):
    return [tool["function"]["name"] for tool in body.get("tools", ())]


def tool_results(body):
    """The results that this request brings back; empty unless it is a continuation."""
    tail = itertools.takewhile(lambda m: m["role"] == "tool", reversed(body["messages"]))
    return [message["content"] for message in tail][::-1]


class ScriptedModel:
    """`key` is required of every request. With `models`, names or /models entries, others are a 404.

    `pages` maps further paths to their JSON, or to a step.
    """

    def __init__(self, script=(), *, key=None, models=None, pages=None, port=0):
        self.requests = []  # the body of each completion request
        self.headers = []  # and its headers
        self.connections = []  # and the client's port
        self.hung_up = threading.Event()  # a client left in the middle of a reply
        self.key, self.pages = key, pages or {}
        self.strict = models is not None
        self.models = [{"id": m} if isinstance(m, str) else m for m in models or ["scripted"]]
        self.name = self.models[0]["id"]
        self.closing = threading.Event()
        self.sockets = set()
        self.checks_rules = True  # those of Anthropic's API, without its betas
        self.side_reply = lambda body: None  # answers a request apart from the script and the records
        self._script = script if callable(script) else list(script)
        self._then = status(500, "The script has run out")
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.model = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        self.drop_connections()

    def serve(self, connection, address):
        """One that was accepted elsewhere."""
        self._server.process_request(connection, address)

    def drop_connections(self):
        for connection in list(self.sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def play(self, *script, then=None):
        """Swap the script and forget the requests so far. `then` answers all that come after its end."""
        with self._lock:
            self._script, self._then = list(script), then or status(400, "The script has run out")
            self.requests, self.headers, self.connections = [], [], []
            self.hung_up = threading.Event()

    def answer_by(self, reply):
        """Swap the script for a function from a request's body to its reply."""
        self.play()
        self._script = reply

    def next_reply(self, body):
        if callable(self._script):
            return self._script(body)
        with self._lock:
            return self._script.pop(0) if self._script else self._then


def _steps(reply):
    if isinstance(reply, str):
        yield from text(reply)
    elif callable(reply):
        yield reply
    else:
        for part in reply:
            yield from _steps(part)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        self.model = self.server.model
        self.model.sockets.add(self.connection)
        with suppress(OSError):
            super().handle()
        self.model.sockets.discard(self.connection)

    def do_GET(self):
        self.dialect = None
        pages = {"/v1/models": {"object": "list", "data": self.model.models}, **self.model.pages}
        page = pages.get(self.path.partition("?")[0], status(404, "Not found"))
        self.play(self.wrong_key() or (page if callable(page) else status(200, page)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        route = self.path.partition("?")[0]
        self.dialect = next(
            (s(body, self.write) for end, s in _DIALECTS.items() if route.endswith(end)), None
        )
        if route in self.model.pages:
            self.do_GET()
            return
        if (side := self.model.side_reply(body)) is not None:
            self.play(side)
            return
        self.model.headers.append(self.headers)
        self.model.connections.append(self.client_address[1])
        self.model.requests.append(body)
        self.play(self.wrong_key() or self.wrong_target(body) or self.model.next_reply(body))

    def wrong_key(self):
        given = self.headers.get("authorization", "").removeprefix("Bearer ")
        if self.model.key and given != self.model.key:
            return status(401, f"Incorrect API key provided: {given}")
        return None

    def wrong_target(self, body):
        if isinstance(self.dialect, anthropic_dialect.Stream) and self.model.checks_rules:
            if broken := anthropic_dialect.broken_rule(body, self.headers):
                return status(400, broken)
        elif not self.dialect and self.path.partition("?")[0] != "/v1/chat/completions":
            return status(404, "404 page not found", "text/plain")
        if self.model.strict and body["model"] not in [entry["id"] for entry in self.model.models]:
            return status(404, f"The model `{body['model']}` does not exist")
        return None

    def play(self, reply):
        self.started = self.finished = self.ended = False
        self.calls = 0
        hung_up = self.model.hung_up  # of the script that this reply belongs to
        try:
            for step in _steps(reply):
                step(self)
                if self.ended:
                    return
            if not self.finished:
                self.finish_reply("tool_calls" if self.calls else "stop")
            self.end(done=True)
        except OSError:
            hung_up.set()
            raise

    def respond(self, code, body, content_type, headers):
        encoded = body.encode()
        self.send_response_only(code)
        for name, value in {
            "content-type": content_type,
            "content-length": len(encoded),
            **(headers or {}),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(encoded)
        self.ended = True

    def write(self, data):
        if not self.started:
            self.started = True
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.send_header("transfer-encoding", "chunked")
            self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def error(self, fields):
        if self.dialect:
            self.dialect.error(fields)
        else:
            self.write(f"data: {json.dumps({'error': fields})}\n\n".encode())

    def chunk(self, fields, finish_reason=None):
        if self.dialect:
            self.dialect.chunk(fields, finish_reason)
            return
        choice = {"index": 0, "delta": fields, "finish_reason": finish_reason}
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": [choice]}
        line = json.dumps(chunk, ensure_ascii=False)
        self.write(f"data: {line}\n\n".encode("utf-8", "backslashreplace"))

    def finish_reply(self, reason):
        self.finished = True
        self.chunk({}, reason)

    def end(self, done):
        if done and self.dialect:
            self.dialect.done()
        elif done:
            self.write(b"data: [DONE]\n\n")
        self.write(b"")
        self.ended = True

    def cut(self):
        self.ended = self.close_connection = True

    def wait(self, event):
        while not event.wait(POLL_SECONDS):
            if self.model.closing.is_set() or select.select([self.connection], [], [], 0)[0]:
                raise ConnectionAbortedError
