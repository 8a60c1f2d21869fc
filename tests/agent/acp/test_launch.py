import json
import sys

import pytest
from acp.schema import AgentCapabilities

from saywell.agent.acp.description import AcpSettings
from saywell.agent.acp.launch import presets
from saywell.agent.acp.launch.mcp_servers import passable
from saywell.agent.acp.launch.opencode import asking_env
from saywell.agent.acp.launch.program import Launch
from saywell.agent.tools.config import McpServer, ToolFilter
from saywell.app.system.errors import SaywellError

ASKS = dict.fromkeys(("bash", "edit", "webfetch"), "ask")


async def test_a_user_who_has_the_agent_but_not_its_adapter_is_told_the_line(user_of, tmp_path, monkeypatch):
    (tmp_path / "codex").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    [preset] = presets.found()
    assert await user_of(preset.command, tmp_path).is_told() == (
        "Codex is installed, but it needs its adapter, which needs Node 22 or later. "
        'Run "npm install -g @agentclientprotocol/codex-acp@latest" in a terminal, then try again.'
    )


async def test_the_agents_variables_may_be_numbers_and_name_others(meet, monkeypatch):
    monkeypatch.setenv("WORK_KEY", "secret")
    settings = AcpSettings(command="x", env={"Debug": True, "N": 3, "KEY": "${WORK_KEY}", "PASS": "a$b"})
    [env] = (await meet(env=settings.env)).peer.noted("env")
    assert [env[name] for name in settings.env] == ["true", "3", "secret", "a$b"]
    with pytest.raises(SaywellError, match="NOT_SET"):
        await meet(env={"KEY": "${NOT_SET}"})
    with pytest.raises(ValueError, match="'A=B' cannot be an environment variable"):
        AcpSettings(command="x", env={"A=B": "c"})


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"filters": [ToolFilter((("mcp__other__*", False),), "mcp__home__")]}, ""),
        ({"filters": [ToolFilter((("mcp__home__unlock", False),), "mcp__home__")]}, "excluded"),
        ({"filters": [ToolFilter((("mcp__*", False),), "mcp__home__")]}, "excluded"),
        ({"filters": [ToolFilter((("*", False), ("lamp", True)))]}, "excluded"),
        ({"cwd": "/srv"}, "folder"),
        ({"command": "no-such-server"}, "not found"),
        ({"env": {"KEY": "${NOT_SET}"}}, "NOT_SET"),
        ({"command": None, "url": "http://127.0.0.1:1/sse", "type": "sse"}, "SSE"),
        ({"command": None, "url": "http://127.0.0.1:1/mcp"}, ""),
    ],
)
def test_an_mcp_server_is_passed_on_only_as_the_user_has_set_it_up(tmp_path, fields, why):
    server = McpServer(**{"command": sys.executable} | fields)
    abilities = AgentCapabilities.model_validate({"mcpCapabilities": {"http": True}})
    passed, left_out = passable(Launch(["x"], tmp_path, {}, {"home": server}), abilities)
    assert (len(passed), [why in each for each in left_out]) == ((0, [True]) if why else (1, []))


@pytest.mark.parametrize("place", [".config/opencode/opencode.jsonc", "shop/opencode.json"])
@pytest.mark.parametrize(
    ("config", "added"),
    [
        ({}, ASKS),
        ({"permission": "allow"}, None),
        ({"permission": {"*": "deny"}}, None),
        ({"permission": {"bash": "allow", "web*": "deny"}}, {"edit": "ask"}),
        ({"tools": {"bash": False, "write": False}}, {"webfetch": "ask"}),
        ({"permission": {"bash": {"git push*": "deny"}}}, ASKS | {"bash": {"*": "ask", "git push*": "deny"}}),
        (
            {"permissions": [{"action": "shell", "resource": "ls*", "effect": "allow"}]},
            ASKS | {"bash": {"*": "ask", "ls*": "allow"}},
        ),
        ({"agent": {"build": {"permission": {"edit": "allow"}}}}, {"bash": "ask", "webfetch": "ask"}),
        (["not a table"], ASKS),
    ],
)
def test_opencode_asks_about_what_the_users_configuration_leaves_open(tmp_path, place, config, added):
    (tmp_path / place).parent.mkdir(parents=True)
    (tmp_path / place).write_text(f"// mine\n{json.dumps(config)}", "utf-8-sig")
    env = {"HOME": str(tmp_path), "OPENCODE_CONFIG_CONTENT": '{"model": "mine"}'}
    told = json.loads(
        asking_env(Launch(["opencode", "acp"], tmp_path / "shop/src", env, {}))["OPENCODE_CONFIG_CONTENT"]
    )
    assert json.dumps(told["agent"].get("build", {}).get("permission")) == json.dumps(
        added
    )  # the order counts
    assert (told["model"], "edit" in told["agent"].get("plan", {}).get("permission", {})) == ("mine", False)


def build_permission(home, servers=()):
    launch = Launch(["opencode", "acp"], home, {"HOME": str(home)}, dict.fromkeys(servers))
    return json.loads(asking_env(launch)["OPENCODE_CONFIG_CONTENT"])["agent"]["build"]["permission"]


def test_opencode_asks_about_a_servers_tools_under_the_name_that_it_gives_them(tmp_path):
    permission = build_permission(tmp_path, ["io.github/my files", "météo"])
    assert permission == ASKS | {"io_github_my_files_*": "ask", "m_t_o_*": "ask"}


@pytest.mark.parametrize(
    "config",
    [
        '{"permission": {"bash": {"rm *": "allow", "rm *": "deny"}}}',
        '{"permission": {"edit": "allow"}, "permission": {"bash": {"rm *": "deny"}}}',
    ],
)
def test_of_a_rule_that_is_written_twice_for_opencode_the_last_holds(tmp_path, config):
    (tmp_path / "opencode.json").write_text(config)
    assert build_permission(tmp_path) == ASKS | {"bash": {"*": "ask", "rm *": "deny"}}
