import json

import pytest

from saywell.agent.tools.config import McpServer
from saywell.agent.tools.config_files.servers import read_mcp_json
from saywell.app.system.errors import SaywellError

RUN = {"command": "run", "args": ["-v"], "env": {"DEBUG": "true"}}
TOOLS = ["read", "read.all", "write"]


def listing(entry):
    return {"mcpServers": {"s": entry}}


@pytest.fixture
def read(tmp_path):
    def read(document, name="mcp.json"):
        path = tmp_path / name
        path.write_text(document if isinstance(document, str) else json.dumps(document), "utf-8-sig")
        return read_mcp_json(path)

    return read


def test_other_programs_files_are_read_as_they_are(read):
    servers = {
        "files": {"command": "npx", "args": ["-y", 8080], "env": {"PORT": 1}, "autoApprove": ["all"]},
        "web": {"type": "http", "url": "https://example.com/mcp", "headers": {"A": "b"}},
        "gemini": {"httpUrl": "https://example.com/mcp", "timeout": 5000, "trust": True},
    }
    assert read({"theme": "dark", "mcpServers": servers}) == {
        "files": McpServer(command="npx", args=("-y", "8080"), env={"PORT": "1"}),
        "web": McpServer(type="http", url="https://example.com/mcp", headers={"A": "b"}),
        "gemini": McpServer(url="https://example.com/mcp"),
    }


@pytest.mark.parametrize(
    "document",
    [
        listing(RUN | {"env": {"DEBUG": True, "UNSET": None}, "url": None, "cwd": "", "headers": None}),
        {"mcpServers": {"_comment": "Mine", "//": ["two", "lines"], "gone": None, "_old": {}, "s": RUN}},
        '{"a": 1, "a": 2, "mcpServers": {"//": "a", "//": "b", "s": ' + json.dumps(RUN) + "}}",
        {"MCP_Servers": {"s": {"Command": "run", "Args": ["-v"], "ENV": {"DEBUG": "true"}}}},
        {"editor.fontSize": 14, "mcp": {"inputs": [], "servers": {"s": RUN}}},
        json.dumps(listing(RUN | {"command": " run "}), indent="\xa0"),
        {"mcp.servers": {"s": RUN}},
        {"$schema": "…", "s": RUN},
        {"mcp": {"s": {"command": ["run", "-v"], "environment": {"DEBUG": "true"}, "enabled": True}}},
        {"context_servers": {"s": RUN, "an extension's": {"source": "extension", "settings": {}}}},
        {"context_servers": {"s": {"command": {"path": "run", "args": ["-v"], "env": {"DEBUG": "true"}}}}},
        listing({"transport": RUN, "disabled": False}),
        {"projects": {"/nowhere/a": {"mcpServers": {}}, "/nowhere/b": listing(RUN)}},
    ],
)
def test_each_way_to_write_a_server_means_the_same(read, document):
    assert read(document) == {"s": McpServer(**RUN)}


@pytest.mark.parametrize("document", ["", "// none yet\n", {}, {"mcpServers": None}, {"servers": {}}])
def test_a_file_may_list_no_server_yet(read, document):
    assert read(document) == {}


def test_a_null_is_a_field_left_out(read):
    assert read(listing({"command": "run", "args": None, "env": None})) == {"s": McpServer(command="run")}


def test_claude_codes_file_gives_the_users_servers_and_the_current_projects(read, tmp_path, monkeypatch):
    (tmp_path / "site/src").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "site/src")
    here = {"mcpServers": {"db": {"command": "./db"}}, "disabledMcpServers": ["mail"]}
    projects = {str(tmp_path): listing(RUN), str(tmp_path / "site"): here, "/other": listing(RUN)}
    assert read({"mcpServers": {"mail": RUN, "web": RUN}, "projects": projects}) == {
        "mail": McpServer(disabled=True),
        "web": McpServer(**RUN),
        "db": McpServer(command="./db", cwd=str(tmp_path / "site")),
    }


def test_claude_codes_file_is_read_when_the_current_folder_has_been_deleted(read, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert read(listing(RUN) | {"projects": {"/other": {}}}) == {"s": McpServer(**RUN)}


@pytest.mark.parametrize(
    "document",
    [
        listing(RUN | {"disabled": True}),
        listing(RUN | {"enabled": False}),
        listing(RUN | {"isActive": False}),
        listing(RUN | {"is_active": True, "disable": "true"}),
        listing(RUN | {"Enabled": "False", "disabled": False}),
        listing({"disabled": True, "args": "a draft"}),
        {"mcp": {"s": {"type": "remote", "url": "https://example.com", "enabled": False}}},
        listing(RUN) | {"mcp": {"excluded": ["s"]}},
        listing(RUN) | {"mcp": {"allowed": ["another"]}},
        listing(RUN) | {"disabledMcpjsonServers": ["s"]},
        listing(RUN) | {"deniedMcpServers": [{"serverName": "s"}]},
        listing(RUN) | {"permissions": {"deny": ["Bash(rm:*)", "mcp__s"]}},
    ],
)
def test_a_server_that_any_client_turns_off_is_off(read, document):
    assert read(document)["s"].disabled


def in_zed(**agent):
    return {"context_servers": {"s": RUN}, "agent": agent}


@pytest.mark.parametrize(
    "document",
    [
        listing(RUN | {"excludeTools": ["write"]}),
        listing(RUN | {"includeTools": ["read(path)", "read.all", "write"], "excludeTools": "write"}),
        listing(RUN | {"isActive": True, "excludedTools": ["write"]}),
        listing(RUN) | {"excludedTools": ["s__write"]},
        listing(RUN | {"disabledTools": ["wr*"]}),
        listing(RUN | {"enabled_tools": "read, read.all"}),
        listing(RUN | {"tools": ["read", "read_all"]}),
        listing(RUN) | {"tools": {"exclude": ["write", "mcp_other_read"]}},
        listing(RUN) | {"tools": {"exclude": ["mcp_s_write"]}},
        listing(RUN) | {"permissions": {"deny": ["mcp__s__write", "mcp__other__*", "Read(*)"]}},
        {"mcp": {"s": RUN}, "tools": {"s*": False, "s_read*": True}},
        {"mcp": {"s": RUN}, "permission": {"*": "ask", "s_write": "deny", "bash": {"rm *": "deny"}}},
        in_zed(profiles={"write": {"context_servers": {"s": {"tools": {"write": False}}}}}),
        in_zed(
            default_profile="mine",
            profiles={"mine": {"context_servers": {"s": {"tools": {"read": True, "read.all": True}}}}},
        ),
        in_zed(tool_permissions={"tools": {"mcp:s:write": {"default": "deny"}}}),
    ],
)
def test_a_tool_that_any_client_excludes_is_not_offered(read, document):
    assert list(filter(read(document)["s"].offers, TOOLS)) == ["read", "read.all"]
    assert not read(document)["s"].unknown_switches


@pytest.mark.parametrize(
    ("document", "key"),
    [
        (listing(RUN | {"paused": True}), "paused"),
        (listing(RUN | {"serverEnabled": "no"}), "serverEnabled"),
        (listing(RUN | {"status": "disabled"}), "status"),
        (listing(RUN | {"deny_list": ["write"]}), "deny_list"),
        (listing(RUN | {"hiddenTools": "write"}), "hiddenTools"),
        (listing(RUN | {"whitelist": []}), "whitelist"),
        (listing(RUN | {"toolPermissions": {"write": False}}), "toolPermissions"),
        (listing(RUN | {"tools": {"exclude": ["write"]}}), "tools"),
        (listing(RUN | {"options": {"toolFilter": {"mode": "block"}}}), "options.toolFilter"),
        (listing(RUN) | {"blockedMCPServers": ["s"]}, "blockedMCPServers"),
    ],
)
def test_a_key_that_may_turn_something_off_is_noticed_though_it_is_unknown(read, document, key):
    assert read(document)["s"].unknown_switches == (key,)


@pytest.mark.parametrize(
    "document",
    [
        listing(RUN | {"paused": False, "hiddenTools": [], "status": "running", "serverEnabled": True}),
        listing(RUN | {"alwaysAllow": ["read"], "disabledAutoApproveTools": ["write"], "trust": False}),
        listing(RUN | {"disableSslCheck": True, "oauth": {"enabled": False}, "includeInstructions": False}),
        listing(RUN | {"tool_timeout_sec": 60, "description": "Blocks nothing", "名前": "off"}),
        listing(RUN | {"env": {"DISABLED_TOOLS": "write"}}),
        listing(RUN) | {"files.exclude": {"*.o": True}, "hideTips": True, "ignore": ["dist"]},
        listing(RUN) | {"allowedTools": ["Bash"], "enabledMcpjsonServers": [], "disabledServers": []},
    ],
)
def test_a_key_that_turns_no_tool_off_is_passed_over(read, document):
    assert not read(document)["s"].unknown_switches


def test_an_empty_list_of_tools_to_include_offers_none(read):
    assert not any(map(read(listing(RUN | {"includeTools": []}))["s"].offers, TOOLS))


def test_what_a_client_turns_off_in_a_file_beside_the_list_is_off_too(read, tmp_path):
    (tmp_path / ".claude").mkdir()
    read({"permissions": {"deny": ["mcp__s__write"]}, "mcpServers": {}}, ".claude/settings.local.json")
    (tmp_path / "mcp-server-enablement.json").write_text('{"mail": {"enabled": false}}')
    servers = read({"mcpServers": {"s": RUN, "Mail": RUN}}, ".mcp.json")
    assert (servers["Mail"].disabled, list(filter(servers["s"].offers, TOOLS))) == (True, TOOLS[:2])


@pytest.mark.parametrize("written", ["${workspaceFolder}/.env", ".env"])
def test_an_env_file_is_read_when_the_server_starts_and_its_own_env_wins(tmp_path, written):
    entry = {
        "command": "x",
        "args": ["${workspaceFolder}/src", "${KEY}"],
        "envFile": written,
        "env": {"B": "2"},
    }
    (tmp_path / ".vscode").mkdir()
    (tmp_path / ".vscode/mcp.json").write_text(json.dumps({"servers": {"s": entry}}))
    server = read_mcp_json(tmp_path / ".vscode/mcp.json")["s"]
    with pytest.raises(SaywellError, match=r'"envFile" .*\.env cannot be read'):
        server.expanded()
    (tmp_path / ".env").write_bytes(b'\xef\xbb\xbfexport KEY="a ${b}"\r\n# a comment\r\nB=1\r\n')
    assert server.expanded().env == {"KEY": "a ${b}", "B": "2"}
    assert server.expanded().args == (f"{tmp_path}/src", "a ${b}")


def test_a_variable_may_come_from_the_servers_own_env(read, monkeypatch):
    monkeypatch.setenv("TOKEN", "secret")
    entry = {"command": "npx", "env": {"AUTH": "Bearer {env:TOKEN}", "TOKEN": "${TOKEN}!"}}
    header = ["--header", "Authorization:${AUTH}"]
    server = read(listing(entry | {"args": header}))["s"].expanded()
    assert server.args == ("--header", "Authorization:Bearer secret")
    assert server.env == {"AUTH": "Bearer secret", "TOKEN": "secret!"}
    # This program fills it in itself, so the key need not stand in the list of processes.
    assert read(listing(entry | {"args": ["mcp-remote", *header]}))["s"].expanded().args[2] == header[1]


def test_a_vs_code_file_may_have_comments_and_trailing_commas(read):
    text = """{
      // the team's "servers
      "servers": {"web": {"url": "https://example.com/*a*/,]", /* for now */ }, },
    }"""
    assert read(text) == {"web": McpServer(url="https://example.com/*a*/,]")}


def test_variables_are_filled_in_only_when_the_server_starts(read, monkeypatch):
    monkeypatch.setenv("TOKEN", "secret")
    env = {"A": "${TOKEN}", "B": "x${env:TOKEN}", "C": "$TOKEN", "D": "${SAYWELL_UNSET:-d}", "E": "pa$TOKEN"}
    server = read({"mcpServers": {"s": {"command": "./run", "env": env}}})["s"]
    assert "secret" not in server.model_dump_json()
    assert server.expanded().env == {"A": "secret", "B": "xsecret", "C": "secret", "D": "d", "E": "pa$TOKEN"}
    assert server.expanded().command == "./run"


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ('/* a\nb */ {"mcpServers": oops}', "is not valid JSON: Expecting value: line 2"),
        ([], "lists no MCP servers"),
        ({"mcpServers": []}, "lists no MCP servers"),
        ({"mcpServers": {"s": {}}}, 'give either a "command" or a "url"'),
        ({"mcpServers": {"s": {"command": "x", "args": "-y"}}}, '"s.args"'),
        ({"mcpServers": {"s": "npx"}}, 'entry "s"'),
        ({"theme": "dark", "terminal": {"command": "bash"}}, "lists no MCP servers"),
        (listing(RUN | {"enabled": "maybe"}), '"enabled" should be true or false'),
        (listing(RUN | {"excludeTools": {"write": True}}), '"excludeTools" should be a list of names'),
        (listing(RUN | {"excludeTools": ["a"], "exclude_tools": ["b"]}), '"excludeTools" is set twice'),
        ('{"mcpServers": {"s": {"command": "a"}, "s": {"command": "b"}}}', '"s" is set twice'),
        ({"projects": {"/a": listing(RUN), "/b": listing(RUN)}}, '"projects", for /a, /b'),
    ],
)
def test_a_broken_file_names_itself_and_the_cause(read, document, cause):
    with pytest.raises(SaywellError, match=r"mcp\.json") as failure:
        read(document)
    assert cause in str(failure.value)


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(SaywellError, match=r"Cannot read .*: No such file"):
        read_mcp_json(tmp_path / "mcp.json")


def test_an_exclusion_holds_in_the_spelling_that_a_client_gives_an_accented_name(read):
    server = read({"mcp": {"météo": RUN}, "tools": {"m_t_o_write": False}})["météo"]
    assert list(filter(server.offers, TOOLS)) == ["read", "read.all"]
