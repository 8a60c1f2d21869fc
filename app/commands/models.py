"""`saywell models`: what a server has to choose from."""

from argparse import Namespace
from contextlib import AsyncExitStack

from saywell.agent.errors import BadInput
from saywell.app import adapters, agents, folders
from saywell.app.logs import start_logging
from saywell.app.runtime.loop import run_async
from saywell.app.settings.file import load_settings
from saywell.app.terminal import warn, write


def run(arguments: Namespace) -> int:
    start_logging(folders.log_file())
    names = run_async(_list(agents.in_front(load_settings(folders.settings_file()), arguments)))
    write("\n".join(names))
    if not names:
        warn("The server lists none.")
    return 0


async def _list(choice: agents.Choice) -> list[str]:
    async with AsyncExitStack() as stack:
        if choice.settings.protocol == "letta":
            letta = adapters.letta_agent(choice, warn, bookmark=None)
            stack.push_async_callback(letta.close)
            return await letta.list_agents()
        if choice.settings.protocol in ("openai", "anthropic"):
            chat = adapters.chat(choice)
            stack.push_async_callback(chat.close)
            return await chat.list_models()
    raise BadInput(
        f"{choice.name} is not a server with a list of models. Choose one with --agent or --base-url."
    )
