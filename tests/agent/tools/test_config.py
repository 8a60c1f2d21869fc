import json

import pytest

from saywell.agent.errors import SaywellError
from saywell.agent.tools.config import McpServer, read_mcp_json


@pytest.fixture
def read(tmp_path):
    def read(document):
        path = tmp_path / "mcp.json"
        path.write_text(document if isinstance(document, str) else json.dumps(document), "utf-8-sig")
        return read_mcp_json(path)

    return read


def test_other_programs_files_are_read_as_they_are(read):
    servers = {
        "files": {"command": "npx", "args": ["-y", 8080], "env": {"PORT": 1}, "autoApprove": ["all"]},
        "web": {"type": "http", "url": "https://example.com/mcp", "headers": {"A": "b"}, "disabled": True},
        "gemini": {"httpUrl": "https://example.com/mcp", "timeout": 5000, "trust": True},
    }
    assert read({"theme": "dark", "mcpServers": servers}) == {
        "files": McpServer(command="npx", args=("-y", "8080"), env={"PORT": "1"}),
        "web": McpServer(type="http", url="https://example.com/mcp", headers={"A": "b"}, disabled=True),
        "gemini": McpServer(url="https://example.com/mcp"),
    }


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
    ],
)
def test_a_broken_file_names_itself_and_the_cause(read, document, cause):
    with pytest.raises(SaywellError, match=r"mcp\.json") as failure:
        read(document)
    assert cause in str(failure.value)


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(SaywellError, match=r"Cannot read .*: No such file"):
        read_mcp_json(tmp_path / "mcp.json")
