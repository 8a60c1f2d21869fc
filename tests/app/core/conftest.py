import pytest

from tests.rig.chat import Chat

pytest.register_assert_rewrite("tests.app.core.invariants.watched")


@pytest.fixture
def chat():
    return Chat(colleague="colleague")
