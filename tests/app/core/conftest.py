import pytest

from tests.rig.chat import Chat


@pytest.fixture
def chat():
    return Chat(colleague="colleague")
