"""Runs each test that takes `peer` against every peer that has what it `needs`."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.contracts.peer import peers
from tests.rig.scripted_model import ScriptedModel


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(can): deselected for a peer that lacks these capabilities")


def pytest_generate_tests(metafunc):
    if "peer_class" in metafunc.fixturenames:
        metafunc.parametrize("peer_class", list(peers()), ids=lambda found: found.name)


def pytest_collection_modifyitems(config, items):
    if unmet := [item for item in items if _lacks_something(item)]:
        config.hook.pytest_deselected(items=unmet)
        items[:] = [item for item in items if item not in unmet]


def _lacks_something(item):
    found = item.callspec.params.get("peer_class") if hasattr(item, "callspec") else None
    return found and any(mark.args[0] not in found.can for mark in item.iter_markers("needs"))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Starts each peer on first need and keeps it, since real ones are slow to start."""
    with ExitStack() as stack:

        @cache
        def running(peer_class):
            model = stack.enter_context(ScriptedModel())
            peer = peer_class(model, tmp_path_factory.mktemp(peer_class.name))
            model.side_reply = peer.side_reply
            stack.enter_context(peer.running())
            return peer

        yield running


@pytest.fixture
def peer(running, peer_class):
    peer = running(peer_class)
    peer.model.play()
    return peer
