"""A company's own authority, which is in the system's store and not in certifi's."""

import asyncio
import ssl
import subprocess

import aiohttp
import edge_tts.communicate
import httpx
import httpx2
import pytest
from aiohttp import web

from saywell.agent.tools.client.sign_in import http_client
from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.network import certificates
from saywell.app.system.network.connections import new_client
from saywell.app.system.network.websocket import open_websocket
from saywell.audio.voices.edge.voice import EdgeVoice
from tests.rig import needs


async def answer(request):
    socket = web.WebSocketResponse()
    if not socket.can_prepare(request):
        return web.json_response({"siblings": []})
    await socket.prepare(request)
    return socket


@pytest.fixture
async def server(tmp_path, monkeypatch):
    """Its address, and its certificate."""
    certificate, key = tmp_path / "company.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Company -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([needs.program("openssl", "openssl"), *request.split(), *files], check=True)  # noqa: ASYNC221
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
    url = f"https://127.0.0.1:{runner.addresses[0][1]}"
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.setattr(edge_tts.communicate, "_SSL_CTX", None)
    certificates._context.cache_clear()
    yield url, str(certificate)
    certificates._context.cache_clear()
    await runner.cleanup()


async def an_agents_server(url):
    async with new_client(httpx.AsyncClient, httpx.URL(url), {}, httpx.Timeout(30)) as client:
        await client.get(url)


async def a_tool_server(url):
    async with http_client(httpx2.URL(url)) as client:
        await client.get(url)


async def a_websocket(url):
    async with open_websocket(httpx.URL(url), {}):
        pass


async def the_model_hub(url):
    await asyncio.to_thread(hub.list_files, "owner/model")


async def the_online_voice(url):
    await EdgeVoice(None).start()
    async with aiohttp.ClientSession() as client:
        await client.get(url, ssl=edge_tts.communicate._SSL_CTX)


@pytest.mark.parametrize(
    "reach", [an_agents_server, a_tool_server, a_websocket, the_model_hub, the_online_voice]
)
async def test_it_is_trusted_once_the_system_trusts_it(server, reach, monkeypatch):
    url, certificate = server
    refusals = (httpx.ConnectError, httpx2.ConnectError, aiohttp.ClientError, SaywellError)
    with pytest.raises(refusals, match="CERTIFICATE_VERIFY_FAILED"):
        await reach(url)
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile=certificate)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    certificates._context.cache_clear()
    await reach(url)


async def test_a_file_that_the_user_names_stands_in_place_of_all_others(server, monkeypatch):
    url, certificate = server
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    await an_agents_server(url)
    assert certificates.trusted().cert_store_stats()["x509"] == 1
