"""Runs each test that takes `peer` against every peer that has what it `needs`.

A real far end is slow to start. So the tests of each `group` run together, on one worker, and share one.
"""

from contextlib import ExitStack

import pytest

from tests.contracts.peer import peers
from tests.rig.agents.scripted_model import ScriptedModel

_stack = ExitStack()
_running = {}


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(can): deselected for a peer that lacks these capabilities")


def pytest_generate_tests(metafunc):
    chosen = any(mark.args[0] == "peer_class" for mark in metafunc.definition.iter_markers("parametrize"))
    if "peer_class" in metafunc.fixturenames and not (chosen or _group(metafunc.definition)):
        each = [pytest.param(p, id=p.name, marks=pytest.mark.xdist_group(p.group)) for p in peers()]
        metafunc.parametrize("peer_class", each)


def pytest_collection_modifyitems(config, items):
    if unmet := [item for item in items if _lacks_something(item)]:
        config.hook.pytest_deselected(items=unmet)
        items[:] = [item for item in items if item not in unmet]
    groups = {peer.group for peer in peers()}
    if grouped := [item for item in items if _group(item) in groups]:
        first, others = items.index(grouped[0]), [item for item in items if _group(item) not in groups]
        items[:] = [*others[:first], *sorted(grouped, key=_group), *others[first:]]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    try:
        return (yield)
    finally:
        if nextitem is None or _group(nextitem) != _group(item):
            _running.clear()
            _stack.close()


def pytest_sessionfinish():
    _stack.close()  # after an interruption


def _group(item):
    mark = item.get_closest_marker("xdist_group")
    return mark.args[0] if mark and mark.args else None


def _lacks_something(item):
    found = item.callspec.params.get("peer_class") if hasattr(item, "callspec") else None
    return found and any(mark.args[0] not in found.can for mark in item.iter_markers("needs"))


@pytest.fixture
def peer(peer_class, tmp_path_factory):
    """A module that is about one peer marks itself with that group, and has a `peer_class` of its own."""
    if peer_class.group not in _running:
        model = _stack.enter_context(ScriptedModel())
        model.side_reply = peer_class.side_reply
        folder = tmp_path_factory.mktemp(peer_class.group)
        _running[peer_class.group] = model, _stack.enter_context(peer_class.running(model, folder))
    peer = peer_class(*_running[peer_class.group])
    peer.model.play()
    return peer
