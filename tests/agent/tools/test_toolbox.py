import asyncio
import json
import logging
import os
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from saywell.agent.instructions import denial
from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.chat import OpenAIChat
from saywell.agent.tools import toolbox as toolbox_module
from saywell.agent.tools.client import connection, session
from saywell.agent.tools.config import McpServer
from saywell.agent.tools.config_files.servers import read_mcp_json
from saywell.agent.tools.spec import ToolError
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.conversation.tools import Decision, ToolResult, Verdict
from saywell.app.ports.agent import Finished, Request
from saywell.app.system.text import MAX_RESULT_CHARS
from tests.rig.agents.answerer import Answerer, picks
from tests.rig.agents.mcp_server import over_http, stdio
from tests.rig.agents.mcp_stand_in import stand_in
from tests.rig.agents.scripted_model import ScriptedModel, calls, tool_names, tool_results
from tests.rig.waiting import until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
pytestmark = pytest.mark.xdist_group("toolbox")


@asynccontextmanager
async def running(allowed=lambda name: True, **entries):
    reports = []
    servers = {name: McpServer.model_validate(entry) for name, entry in entries.items()}
    toolbox = Toolbox(servers, allowed, lambda *report: reports.append(report))
    await toolbox.start()
    try:
        yield toolbox, reports
    finally:
        await toolbox.close()


def python(code, **settings):
    return {"command": sys.executable, "args": ["-c", code], **settings}


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def impatient(monkeypatch):
    """The SDK gives a server seconds to end by itself."""
    monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 0.05)
    monkeypatch.setattr("mcp.client.stdio.FORCE_KILL_TIMEOUT", 0.05)


async def test_the_sdks_server_over_stdio_from_its_start_to_its_end(tmp_path, monkeypatch, capfd, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-tools")
    monkeypatch.setenv("MY_TOKEN", "for-this-tool")
    entry = stdio("--wait-for", tmp_path / "never", "--log", tmp_path / "log", env={"TOKEN": "${MY_TOKEN}"})
    async with running(rig=entry) as (toolbox, reports):
        # Its tools are offered under its name, and their results become text.
        specs = {spec.name: spec for spec in await toolbox.specs()}
        assert specs["rig__add"].description == "Add two numbers."
        assert specs["rig__add"].parameters["required"] == ["a", "b"]
        assert await toolbox.call("rig__add", {"a": 2, "b": 3}) == "5"
        assert await toolbox.call("rig__picture", {}) == "[Content of type image/png, not shown.]"
        with pytest.raises(ToolError, match="The disk is full"):
            await toolbox.call("rig__fail", {})
        with pytest.raises(ToolError, match="integer"):
            await toolbox.call("rig__add", {"a": "two", "b": 3})
        await cancel_a_search(toolbox, tmp_path / "log")
        environment = await toolbox.call("rig__environment", {})
    assert reports == []
    # It got only the keys that it names, and its standard error went nowhere.
    assert "TOKEN=for-this-tool" in environment
    assert "not-for-tools" not in environment
    assert capfd.readouterr().err == ""
    assert "private remark" not in caplog.text
    assert "for-this-tool" not in caplog.text


@pytest.mark.parametrize(
    ("entry", "tool"), [(stdio(), "rig__unlock"), (stand_in(), "rig__swap")], ids=["new", "old"]
)
async def test_a_tool_that_a_server_adds_is_offered_within_the_same_reply(entry, tool):
    async with running(rig=entry) as (toolbox, reports):
        with ScriptedModel([calls(tool), calls("rig__vault"), "Done."]) as model:
            agent = ModelAgent(OpenAIChat(model.url, model.name), toolbox)
            events = [event async for event in agent.reply(Request("Go"), None)]
            await agent.close()
    assert ["rig__vault" in tool_names(body) for body in model.requests] == [False, True, True]
    assert "rig__pid" not in tool_names(model.requests[-1])
    assert ([event.ok for event in events if isinstance(event, ToolResult)], reports) == ([True, True], [])


async def test_a_server_of_an_older_version_asks_the_user_who_may_take_their_time_or_stop():
    async with running(rig=stand_in(tool_seconds=0.5)) as (toolbox, _):
        user = Answerer()
        call = asyncio.create_task(toolbox.call("rig__ask", {}, user.ask))
        await until(lambda: user.forms)
        await asyncio.sleep(0.6)
        user.waiting.set_result(picks("2027"))
        assert json.loads(await call) == {"action": "accept", "content": {"year": 2027}}
        assert (user.forms[0].server, user.forms[0].questions[0].text) == ("rig", "Which year?")

        call = asyncio.create_task(toolbox.call("rig__ask", {}, user.ask))
        await until(lambda: user.forms[1:])
        call.cancel()
        await until(lambda: user.withdrawn)
        assert json.loads(await toolbox.call("rig__ask", {})) == {"action": "cancel"}


async def test_a_tool_asks_unless_it_is_allowed_and_the_model_hears_of_a_denial(tmp_path):
    asked, answers, log = [], [Verdict.DENIED, Verdict.ALWAYS], tmp_path / "log"
    remembered = []

    async def approve(call):
        asked.append(call.arguments)
        return Decision(answers.pop(0))

    first = [
        calls("rig__add", a=1, b=1),
        calls("rig__search", query="secrets"),
        calls("rig__search", '{"query": '),
        calls("rig__search", query="news"),
        calls("rig__flood", characters=2_000_000),
    ]
    async with running(lambda name: name != "rig__search", rig=stdio("--log", log)) as (toolbox, _):
        toolbox.allow = remembered.append
        with ScriptedModel([first, "Done."]) as model:
            agent = ModelAgent(OpenAIChat(model.url, model.name), toolbox)
            events = [event async for event in agent.reply(Request("Go"), approve)]
            await agent.close()
        assert await toolbox.call("rig__add", {"a": 1, "b": 2}) == "3"  # the agent did not close it

    results = [event for event in events if isinstance(event, ToolResult)]
    assert "rig__search" in tool_names(model.requests[0])
    assert asked == ['{"query": "secrets"}', '{"query": "news"}']
    assert log.read_text() == "search news\n"
    assert remembered == ["rig__search"]
    assert [result.ok for result in results] == [True, False, False, True, True]
    assert tool_results(model.requests[1])[:2] == ["2", f"Error: {denial(Decision(Verdict.DENIED))}"]
    kept = results[-1].output.split("\n[Cut here: the result had 2,000,000 characters.]\n")
    assert list(map(len, kept)) == [MAX_RESULT_CHARS // 2] * 2
    assert events[-1] == Finished()


async def test_a_server_that_crashes_is_reported_and_started_again_on_next_use():
    async with running(rig=stand_in()) as (toolbox, reports):
        with pytest.raises(ToolError, match="stopped during the call"):
            await toolbox.call("rig__crash", {})
        assert "rig__pid" in [spec.name for spec in await toolbox.specs()]
        assert await toolbox.call("rig__pid", {})
    assert [message[:33] for _, message in reports] == ['The MCP server "rig" has stopped.', ""]


@linux_only
async def test_a_server_that_keeps_dying_between_calls_costs_no_call_and_leaves_nothing_behind():
    def held():
        return len(asyncio.all_tasks()), psutil.Process().num_fds()

    async with running(rig=stand_in()) as (toolbox, reports):
        tasks, descriptors = held()
        for _ in range(5):
            os.kill(int(await toolbox.call("rig__pid", {})), signal.SIGTERM)
            await until(lambda: reports and reports[-1] != ("rig", ""))
        assert await toolbox.call("rig__pid", {})
        await until(lambda: held()[0] <= tasks and held()[1] <= descriptors)


async def test_a_hung_tool_is_given_up_and_only_a_stuck_server_is_replaced(monkeypatch, impatient):
    async with running(rig=stand_in(tool_seconds=0.5)) as (toolbox, _):
        first = await toolbox.call("rig__pid", {})
        with pytest.raises(ToolError, match=r"did not answer within 0\.5 seconds"):
            await toolbox.call("rig__ignore", {})
        assert await toolbox.call("rig__pid", {}) == first
        monkeypatch.setattr(connection, "PROBE_SECONDS", 0.05)
        with pytest.raises(ToolError, match="did not answer"):
            await toolbox.call("rig__freeze", {})
        assert await toolbox.call("rig__pid", {}) != first


async def cancel_a_search(toolbox, log):
    call = asyncio.create_task(toolbox.call("rig__search", {"query": "x"}))
    await until(log.exists)
    call.cancel()
    await until(lambda: log.read_text() == "search x\ncancelled\n")
    assert await toolbox.call("rig__add", {"a": 1, "b": 1}) == "2"


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"command": "no-such-program"}, 'The program "no-such-program" was not found'),
        (stdio(cwd="/no/such/folder"), "Its folder /no/such/folder does not exist"),
        (stdio(env={"KEY": "${SAYWELL_UNSET}"}), "${SAYWELL_UNSET}, which is neither in its"),
        (python("import no_such_module"), "No module named 'no_such_module'"),
        (python("import os; exit('bad ' + os.environ['K'])", env={"K": "sk-1234567"}), "said: bad [hidden]."),
        (python("print('hello')"), "It gave no reason"),
        ({"url": "http://127.0.0.1/mcp", "headers": {"A": "Bearer\xa0key"}}, '"A" holds stray characters'),
        ({"url": "localhost/mcp"}, "not a valid URL"),
        ({"url": "http://127.0.0.1/sse", "type": "sse"}, "old SSE transport"),
    ],
)
async def test_a_server_that_will_not_start_says_why(entry, reason):
    async with running(broken=entry) as (toolbox, reports):
        assert await toolbox.specs() == []
    [(server, message)] = reports
    assert server == "broken"
    assert message.startswith('The MCP server "broken" would not start.')
    assert reason in message


async def test_a_server_with_an_unknown_switch_offers_nothing_and_says_why_while_the_others_work():
    async with running(odd=stand_in(unknown_switches=["toolFilter"]), rig=stand_in()) as (toolbox, reports):
        assert {spec.name.partition("__")[0] for spec in await toolbox.specs()} == {"rig"}
    [(server, message)] = reports
    assert (server, 'have "toolFilter", which Saywell does not know' in message) == ("odd", True)


async def test_a_silent_server_holds_up_no_turn_and_is_given_up(monkeypatch):
    monkeypatch.setattr(toolbox_module, "FIRST_START_SECONDS", 0)
    monkeypatch.setattr(session, "START_SECONDS", 0.3)
    async with running(mute=python("import sys; sys.stdin.read()")) as (toolbox, reports):
        assert (await toolbox.specs(), reports) == ([], [])
        await until(lambda: reports)
    assert "did not answer within 0.3 seconds" in reports[0][1]


async def test_a_server_that_was_mended_joins_at_a_later_turn(monkeypatch, tmp_path):
    monkeypatch.setattr(connection, "RETRY_START_SECONDS", 0)
    async with running(rig=stand_in(cwd=str(tmp_path / "late"))) as (toolbox, reports):
        (tmp_path / "late").mkdir()
        await toolbox.specs()
        await until(lambda: reports[-1] == ("rig", ""))
        assert await toolbox.specs()


async def test_a_server_over_http_works_past_any_proxy_and_again_once_it_is_back(monkeypatch, tmp_path):
    log = tmp_path / "log"
    with (
        over_http("--key", "k", "--wait-for", tmp_path / "never", "--log", log) as url,
        ScriptedModel() as proxy,
    ):
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        entries = {"rig": {"url": url, "headers": {"Authorization": "Bearer k"}}, "keyless": {"url": url}}
        async with running(**entries) as (toolbox, reports):
            assert len(await toolbox.call("rig__flood", {"characters": 2_000_000})) == 2_000_000
            await cancel_a_search(toolbox, log)
            [(server, message)] = reports
            assert (server, 'a valid key in its "headers"' in message) == ("keyless", True)

            with pytest.raises(ToolError, match="stopped during the call"):
                await toolbox.call("rig__crash", {})
            await until(lambda: not listening(url))
            with pytest.raises(ToolError, match="cannot be reached"):
                await toolbox.call("rig__add", {"a": 1, "b": 1})
            with over_http(port=port_of(url)):
                assert await toolbox.call("rig__add", {"a": 1, "b": 1}) == "2"
                assert reports[-1] == ("rig", "")


def port_of(url):
    return int(url.removesuffix("/mcp").rpartition(":")[2])


def listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port_of(url))) == 0


@linux_only
async def test_closing_ends_even_a_stubborn_server(impatient):
    async with running(rig=stand_in("--stubborn")) as (toolbox, _):
        pid = await toolbox.call("rig__pid", {})
    assert not alive(pid)


APP = """
import asyncio, sys
from saywell.agent.tools.config import McpServer
from saywell.agent.tools.toolbox import Toolbox

async def main():
    toolbox = Toolbox({"rig": McpServer.model_validate_json(sys.argv[1])}, bool, print)
    await toolbox.start()
    print(await toolbox.call("rig__pid", {}) if await toolbox.specs() else "mcp" in sys.modules, flush=True)
    await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


def start_app(entry):
    command = [sys.executable, "-c", APP, json.dumps(entry)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@linux_only
async def test_a_stubborn_server_does_not_outlive_a_killed_app():
    with start_app(stand_in("--stubborn")) as app:
        pid = int(app.stdout.readline())
        assert alive(pid)
        app.kill()
    await until(lambda: not alive(pid))


def test_the_sdk_is_not_imported_when_every_server_is_disabled():
    with start_app(stdio(disabled=True)) as app:
        assert app.stdout.readline() == "False\n"


async def test_an_excluded_tool_is_neither_offered_nor_run_even_if_it_is_allowed(tmp_path):
    entry = stdio("--log", tmp_path / "log", includeTools=["add", "search"], excludeTools=["search"])
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"rig": entry}}))
    async with running(**read_mcp_json(tmp_path / "mcp.json")) as (toolbox, _):
        assert [spec.name for spec in await toolbox.specs()] == ["rig__add"]
        with pytest.raises(ToolError, match="on offer"):
            await toolbox.call("rig__search", {"query": "cats"})
    assert not (tmp_path / "log").exists()
