"""The two requests that Saywell makes of the model hub: list a repository, and download a file.

huggingface_hub's own download throws away a partial file when it is interrupted, and a model can
be gigabytes. So only the user's stored login comes from that library.
"""

import glob
import hashlib
import math
import os
import re
import time
import tomllib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from saywell.app.system.errors import SaywellError
from saywell.app.system.models.hub import PinnedFile, is_offline, require_space
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.certificates import trusted
from saywell.resources import read_text

HUB = "https://huggingface.co"
REVISIONS: dict[str, str] = tomllib.loads(read_text("revisions.toml"))
CONNECT_SECONDS = 10  # longer than any working network needs
STALL_SECONDS = 20  # a download this quiet is dead; HF_HUB_DOWNLOAD_TIMEOUT overrides it
FRUITLESS_TRIES = 3  # a cut download is resumed at once, until this many tries have added nothing
RETRY_SECONDS = 4.0  # after such a try: Wi-Fi takes some seconds to return when the machine wakes
PAUSE_STEPS = 40  # a quit is noticed between them

_NEEDS_A_TOKEN = (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN)

OnBytes = Callable[[int, int | None], None]


class _RepoFile(BaseModel):
    rfilename: str


class _Listing(BaseModel):
    siblings: list[_RepoFile]


@dataclass(frozen=True, slots=True)
class _RemoteFile:
    url: str
    version: str
    size: int | None
    sha256: str | None


class _TokenOnDemand(httpx.Auth):
    """Asks without the token, and again with it only when the hub itself refuses."""

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        response = yield request
        refused = response.status_code in _NEEDS_A_TOKEN and response.url.netloc == request.url.netloc
        if refused and (token := ApiKey(_token(), "HF_TOKEN")):
            request.headers.update(token.headers(SaywellError))  # httpx drops it on a redirect elsewhere
            yield request


def _token() -> str | None:
    """A stored login is never read for a mirror: the library would send it there just to renew it."""
    if _endpoint() != HUB:
        return os.environ.get("HF_TOKEN")
    from huggingface_hub import get_token

    return get_token()


def list_files(repo: str) -> list[str]:
    with _client(repo) as client:
        response = client.get(f"{_endpoint()}/api/models/{repo}").raise_for_status()
    try:
        return [entry.rfilename for entry in _Listing.model_validate_json(response.content).siblings]
    except ValidationError as error:
        raise _not_the_hub() from error


def download(repo: str, filename: str, target: Path, report: OnBytes, pin: PinnedFile | None = None) -> Path:
    """The whole file, beside `target`. What has arrived is left there for the next try."""
    report(0, None)
    with _client(f"{filename} of {repo}") as client:
        remote = _find(client, repo, filename, pin)
        remote = replace(remote, sha256=pin.sha256) if pin else remote
        partial = _partial_file(target, remote)
        require_space((remote.size or 0) - partial.stat().st_size)
        _complete(client, remote, partial, report)
    if not _is_intact(partial, remote, report):
        partial.unlink()
        raise SaywellError(f"{filename} of {repo} was damaged on its way here. Try again.")
    return partial


def _endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")


@contextmanager
def _client(wanted: str) -> Iterator[httpx.Client]:
    """A client that uses the environment's proxy, and explains its failures."""
    if is_offline():
        raise SaywellError(f"{wanted} is not on this machine. Unset HF_HUB_OFFLINE to download it.")
    headers = {"User-Agent": "saywell", "Accept-Encoding": "identity"}  # ranges count stored bytes
    timeout, auth = httpx.Timeout(_stall_seconds(), connect=CONNECT_SECONDS), _TokenOnDemand()
    try:
        client = httpx.Client(
            headers=headers, timeout=timeout, auth=auth, verify=trusted(), follow_redirects=True
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        raise SaywellError(
            f"Could not download {wanted}: the proxy or certificate setting is not usable. "
            "Set HTTPS_PROXY to an http:// address, unset ALL_PROXY, and check SSL_CERT_FILE."
        ) from error
    try:
        with client:
            yield client
    except httpx.HTTPStatusError as error:
        raise _refusal(wanted, error.response) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise SaywellError(
            f"Could not download {wanted} from {_endpoint()}: {str(error) or 'no answer'}. "
            "Check the network or proxy and try again; the download goes on from where it stopped."
        ) from error


def _stall_seconds() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or STALL_SECONDS)) < math.inf:
            return seconds
    raise SaywellError("HF_HUB_DOWNLOAD_TIMEOUT must be a number of seconds above 0. Correct it or unset it.")


def _refusal(wanted: str, response: httpx.Response) -> SaywellError:
    status = response.status_code
    if status in _NEEDS_A_TOKEN and "Authorization" in response.request.headers:
        return SaywellError(
            f"The model hub refused {wanted}, with your token too (HTTP {status}). Check the name; "
            "if it is right, set HF_TOKEN to a token that is still valid and may read it."
        )
    # The hub answers 401 for a repository that does not exist, so as not to reveal private ones.
    if status in (401, 403, 404):
        return SaywellError(
            f"The model hub does not offer {wanted} (HTTP {status}). Check the name; "
            "for a private or gated model, set HF_TOKEN to a token that may read it."
        )
    return SaywellError(f"The model hub could not send {wanted} (HTTP {status}). Try again later.")


def _not_the_hub() -> SaywellError:
    return SaywellError(
        f"{_endpoint()} did not answer as a model hub does. "
        "If this network has a sign-in page, sign in and try again."
    )


def _find(client: httpx.Client, repo: str, filename: str, pin: PinnedFile | None) -> _RemoteFile:
    def at(revision: str) -> _RemoteFile:
        return _describe(client, f"{_endpoint()}/{repo}/resolve/{revision}/{quote(filename)}")

    if pin:
        return at(pin.revision)
    if repo in REVISIONS:
        try:
            return at(REVISIONS[repo])
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.NOT_FOUND:  # as for a voice that was added since
                raise
    return at("main")


def _describe(client: httpx.Client, url: str) -> _RemoteFile:
    response = client.head(url).raise_for_status()
    # The hub names a large file by its SHA-256, on the redirect to where the file is stored.
    hub = next((r for r in (*response.history, response) if "x-repo-commit" in r.headers), None)
    if hub is None:
        raise _not_the_hub()
    linked = hub.headers.get("x-linked-etag", "").strip('"')
    length = response.headers.get("content-length", "")
    return _RemoteFile(
        url=url,
        version=linked or hub.headers.get("etag") or hub.headers["x-repo-commit"],
        size=int(length) if length.isdecimal() else None,
        sha256=linked if re.fullmatch("[0-9a-f]{64}", linked) else None,
    )


def _partial_file(target: Path, remote: _RemoteFile) -> Path:
    """Named for its version, so that halves of two different uploads are never joined."""
    version = hashlib.sha256(remote.version.encode()).hexdigest()[:16]
    partial = target.with_name(f"{target.name}.{version}.part")
    for other in target.parent.glob(f"{glob.escape(target.name)}.{'?' * len(version)}.part"):
        if other != partial or remote.size is None:
            other.unlink()
    partial.touch()
    return partial


def _complete(client: httpx.Client, remote: _RemoteFile, partial: Path, report: OnBytes) -> None:
    furthest, fruitless = partial.stat().st_size, 0
    while remote.size is None or partial.stat().st_size < remote.size:
        try:
            _append(client, remote, partial, report)
            return
        except httpx.TransportError:
            size = partial.stat().st_size
            report(size, remote.size)
            furthest, fruitless = (size, 0) if size > furthest else (furthest, fruitless + 1)
            if fruitless == FRUITLESS_TRIES:
                raise
            for _ in range(PAUSE_STEPS if fruitless else 0):
                time.sleep(RETRY_SECONDS / PAUSE_STEPS)
                report(size, remote.size)


def _append(client: httpx.Client, remote: _RemoteFile, partial: Path, report: OnBytes) -> None:
    start = partial.stat().st_size
    with client.stream("GET", remote.url, headers={"Range": f"bytes={start}-"} if start else {}) as response:
        resumed = response.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                report(file.tell(), remote.size)
    if partial.stat().st_size < (remote.size or 0):  # a proxy may end a cut response as if it were whole
        raise httpx.ReadError("the connection was cut")


def _is_intact(partial: Path, remote: _RemoteFile, report: OnBytes) -> bool:
    if remote.size not in (None, partial.stat().st_size):
        return False
    return remote.sha256 is None or sha256_of(partial, report) == remote.sha256


def sha256_of(path: Path, report: OnBytes) -> str:
    digest, size = hashlib.sha256(), path.stat().st_size
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
            report(size, size)  # gigabytes take seconds, and a quit should not wait for them
    return digest.hexdigest()
