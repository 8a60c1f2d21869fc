import socket

import httpx

from saywell.app.system.network.connections import LOST_PROBES, Pool
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.waiting import sleep_an_hour


async def port_used(pool, url):
    async with pool.request("GET", url) as response:
        port = response.extensions["network_stream"].get_extra_info("client_addr")[1]
        await response.aread()
    return port


async def test_a_connection_from_before_a_sleep_is_not_used_again_and_a_running_reply_is_left(monkeypatch):
    monkeypatch.setattr("saywell.app.system.network.connections.LOCAL_IDLE_SECONDS", 3600)
    with ScriptedModel() as server:
        url = httpx.URL(f"{server.url}/models")
        pool = Pool(url, {}, httpx.Timeout(30))
        before = await port_used(pool, url)
        assert await port_used(pool, url) == before
        async with pool.request("GET", url) as running:
            sleep_an_hour(monkeypatch)
            beside = await port_used(pool, url)
            assert b"scripted" in await running.aread()
        assert await port_used(pool, url) not in (before, beside)
        await pool.close()


async def test_a_silent_connection_is_probed():
    with ScriptedModel() as server:
        url = httpx.URL(f"{server.url}/models")
        pool = Pool(url, {}, httpx.Timeout(30))
        async with pool.request("GET", url) as response:
            connection = response.extensions["network_stream"].get_extra_info("socket")
            assert connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == LOST_PROBES
        await pool.close()
