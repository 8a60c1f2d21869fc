import pytest

from saywell.app.system.errors import AgentError
from saywell.app.system.network.urls import host_of, http_url, origin_of


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://Example.com/v1", "https://example.com:443"),
        ("https://me:pass@example.com:443/other?key=1", "https://example.com:443"),
        ("http://example.com/v1", "http://example.com:80"),
        ("ws://[::1]:4500", "ws://[::1]:4500"),
    ],
)
def test_a_key_belongs_to_a_scheme_a_host_and_a_port(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    ("url", "host"),
    [
        (" https://me:pass@Example.com:443/v1 ", "example.com:443"),
        ("https://Bücher.example/v1", "bücher.example"),
        ("ws://[::1]:4500", "[::1]:4500"),
        ("localhost:4500", ""),
        ("ws://[", ""),
    ],
)
def test_the_host_by_which_a_conversation_is_found_stays_as_it_was_written(url, host):
    assert host_of(url) == host


def test_only_a_websocket_may_be_given_as_one():
    assert http_url("WSS://example.com/v1?a=1", "voice", "", websocket=True) == "https://example.com/v1?a=1"
    with pytest.raises(AgentError, match="not a valid URL"):
        http_url("wss://example.com/v1", "voice", "")
