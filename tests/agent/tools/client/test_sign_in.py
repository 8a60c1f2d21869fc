"""OAuth against the MCP SDK's own authorization server, with the real keyring."""

import asyncio
import shlex
import sys

import httpx
import httpx2
import pytest

from saywell.agent.tools.client.sign_in import SignIn
from saywell.agent.tools.spec import ToolError
from saywell.app.system import keys
from saywell.app.system.errors import SaywellError
from tests.agent.tools.test_toolbox import running
from tests.rig.agents.mcp_server import over_http
from tests.rig.app import Saywell
from tests.rig.desktop.keyring import secret_service

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="starts GNOME Keyring")

# It follows the redirects, as a browser does whose user is signed in and agrees.
VISIT = "import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])"


@pytest.fixture
def saywell(tmp_path, monkeypatch):
    with secret_service(tmp_path / "keyring") as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus)
        monkeypatch.setenv("SAYWELL_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("BROWSER", shlex.join([sys.executable, "-c", VISIT, "%s"]))
        yield Saywell(tmp_path / "home")


async def visit(url):
    async with httpx.AsyncClient(trust_env=False, follow_redirects=True) as browser:
        await browser.get(url)


async def test_the_user_signs_in_when_they_choose_and_stays_signed_in_until_they_sign_out(saywell, tmp_path):
    log = tmp_path / "log"
    with over_http("--oauth", "--log", log) as url:
        saywell.configure(Tracker={"url": url})
        async with running(Tracker={"url": url}) as (toolbox, reports):
            assert await toolbox.specs() == []
            assert "needs you to sign in. Run `saywell login Tracker`" in reports[-1][1]
            assert not log.exists()

            done = await asyncio.to_thread(saywell.run, "login", "tracker")
            assert done.stdout.endswith('Signed in to "Tracker".\n')
            assert "Tracker__add" in [spec.name for spec in await toolbox.specs()]
            assert reports[-1] == ("Tracker", "")

            await toolbox.call("Tracker__expire", {})
            assert await toolbox.call("Tracker__add", {"a": 1, "b": 2}) == "3"
            assert log.read_text().split() == ["authorize", "refresh"]
            assert not [f for f in saywell.home.rglob("*") if f.is_file() and b"secret-" in f.read_bytes()]

        async with running(Tracker={"url": url}) as (toolbox, reports):
            assert (await toolbox.call("Tracker__add", {"a": 2, "b": 2}), reports) == ("4", [])
            await asyncio.to_thread(saywell.run, "logout", "Tracker")
            with pytest.raises(ToolError, match="saywell login Tracker"):
                await toolbox.call("Tracker__add", {"a": 2, "b": 2})
    assert log.read_text().split()[2:3] == ["revoke"]


async def test_a_tool_that_needs_more_rights_gets_them_at_the_next_sign_in(saywell, tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "LONGEST_ENTRY", 400)  # so that the tokens take several, as on Windows
    with over_http("--oauth", "--log", tmp_path / "log") as url:
        await SignIn(httpx2.URL(url)).log_in(visit)
        async with running(rig={"url": url}) as (toolbox, reports):
            with pytest.raises(ToolError, match="saywell login rig"):
                await toolbox.call("rig__search", {"query": "plans"})
            await SignIn(httpx2.URL(url)).log_in(visit)
            assert "discuss plans" in await toolbox.call("rig__search", {"query": "plans"})
            assert reports[-1] == ("rig", "")


async def test_with_no_keyring_no_browser_is_opened(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    with pytest.raises(SaywellError, match=r'no usable keyring.*"headers"'):
        await SignIn(httpx2.URL("http://127.0.0.1:1/mcp")).log_in(pytest.fail)


def test_a_server_that_cannot_be_signed_in_to_is_named(tmp_path):
    saywell = Saywell(tmp_path / "home")
    saywell.configure(
        files={"command": "x"}, keyed={"url": "http://127.0.0.1:1", "headers": {"Authorization": "k"}}
    )
    assert "at an address. There are: keyed." in saywell.run("login", "files", code=2).stderr
    assert "has a key of its own" in saywell.run("login", "keyed", code=2).stderr
