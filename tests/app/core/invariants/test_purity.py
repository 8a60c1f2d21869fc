"""The core opens no file, not even on first use. It runs in a new process, where nothing is cached yet."""

import subprocess
import sys
from pathlib import Path

CONVERSATION = r"""
import sys
from saywell.app.runtime.lexicon import LEXICON
from tests.rig.chat import Chat

# What the runtime lends the core, it also loads.
LEXICON.is_distinct("word"), LEXICON.language_of("Das ist ein ganzer Satz auf Deutsch, oder nicht?", "en")
sys.addaudithook(lambda event, about: event in ("open", "os.listdir", "os.scandir") and print(about[0]))
for language, answer in [("en", "It is $20."), ("de", "Es kostet 20 $ und nicht mehr, also ≤ 5 %.")]:
    chat = Chat(language=language, folder="/shop", has_window=True)
    chat.user_says("Mend the total")
    chat.agent_asks_to_run("pytest -q tests/cart.py")
    chat.listen()
    chat.user_says("Approve")
    chat.agent_answers(f"# Total\n\n{answer}\n\n```python\nprint(1)\n```\n\n```sh\nls\n```")
    for command in ("Read the full response", "Copy the command", "Status", "What did it change?"):
        chat.user_says(command)
        chat.listen()
    assert chat.verdicts == ["approved"]
"""


def test_a_whole_conversation_opens_no_file():
    root = Path(__file__).parents[4]
    ran = subprocess.run(
        [sys.executable, "-c", CONVERSATION], cwd=root, capture_output=True, text=True, check=False
    )
    assert (ran.returncode, ran.stderr, ran.stdout) == (0, "", "")
