"""A model hub on loopback. As on the real one, a file redirects to a store on another port."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class ScriptedHub:
    def __init__(self):
        self.repos = {}  # name -> {filename: bytes}
        self.requests = []  # (method, path, headers)
        self.cuts = []  # each download in turn ends after this many bytes
        self.added_lately = set()  # files that only the newest revision has
        self.sent = 0
        self.token = None
        self.honours_ranges = True
        self.tells_length = True  # without it, as through some proxies, a cut looks like the end
        self.damages = False
        self.sign_in_page = False
        self.store_refuses = False
        self.url = self.store_url = ""


@contextmanager
def scripted_hub(monkeypatch, folder):
    """Also points Saywell at it, with an empty models folder and none of the user's hub settings."""
    hub = ScriptedHub()
    with _serving(hub) as hub.url, _serving(hub) as hub.store_url:
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.lower(), raising=False)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(folder.parent / "token"))
        monkeypatch.setattr("saywell.app.system.models.hub_client.RETRY_SECONDS", 0)
        monkeypatch.setattr("saywell.app.system.models.hub.models_folder", lambda: folder)
        yield hub


@contextmanager
def _serving(hub):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.hub = hub
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub = self.server.hub
        hub.requests.append((self.command, self.path, self.headers))
        with suppress(ConnectionError):
            self.route(hub, unquote(urlsplit(self.path).path).split("/")[1:])

    do_HEAD = do_GET

    def route(self, hub, parts):
        # The real one, too, refuses a wrong token even for a public model.
        allowed = self.headers["authorization"] == (hub.token and f"Bearer {hub.token}")
        match parts:
            case _ if hub.sign_in_page:
                self.answer(200, b"<html>Accept our terms</html>")
            case ["store", *_] if hub.store_refuses:
                self.answer(403)
            case ["store", owner, name, *file]:
                self.send_file(hub, hub.repos[f"{owner}/{name}"]["/".join(file)])
            case ["api", "models", owner, name] if allowed and f"{owner}/{name}" in hub.repos:
                siblings = [{"rfilename": file} for file in hub.repos[f"{owner}/{name}"]]
                self.answer(200, json.dumps({"siblings": siblings}).encode())
            case [_, _, "resolve", revision, *file] if (
                revision != "main" and "/".join(file) in hub.added_lately
            ):
                self.answer(404)
            case [owner, name, "resolve", _, *file] if allowed and f"{owner}/{name}" in hub.repos:
                self.redirect(hub, f"{owner}/{name}", "/".join(file))
            case _:
                self.answer(401)

    def redirect(self, hub, repo, file):
        if file not in hub.repos[repo]:
            self.answer(404)
            return
        etag = f'"{hashlib.sha256(hub.repos[repo][file]).hexdigest()}"'
        location = f"{hub.store_url}/store/{repo}/{file}"
        self.answer(302, headers={"location": location, "x-repo-commit": "0" * 40, "x-linked-etag": etag})

    def send_file(self, hub, content):
        asked = self.headers["range"] if hub.honours_ranges else None
        body = content[int(asked.removeprefix("bytes=").rstrip("-")) :] if asked else content
        cut = hub.cuts.pop(0) if hub.cuts and self.command == "GET" else None
        hub.sent += len(body[:cut]) if self.command == "GET" else 0
        self.answer(206 if asked else 200, body[::-1] if hub.damages else body, cut=cut)

    def answer(self, status, body=b"", headers=None, cut=None):
        self.send_response(status)
        told = self.server.hub.tells_length or cut is None
        for name, value in (({"content-length": len(body)} if told else {}) | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:cut])
