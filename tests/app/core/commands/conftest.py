import pytest

from tests.rig.chat import Chat


@pytest.fixture
def chat():
    """A coding agent, at work in /shop."""
    chat = Chat(folder="/shop", has_window=True)
    chat.user_says("Mend the total")
    return chat
