"""Finds out whether an agent would answer, without giving it a turn."""

import asyncio

from saywell.app.main.agents import AgentConfig
from saywell.app.main.setup import downloads
from saywell.app.ports.agent_description import ServerAgentSettings
from saywell.app.system.errors import AgentError, BadInput
from saywell.app.system.keys import in_environment
from saywell.ui.settings.wording import listed

DEADLINE_SECONDS = 45.0  # a coding agent may take half a minute over its first start

_UNSET = "That variable is not set for Saywell; a key can also be entered in Settings."


async def try_agent(agent: AgentConfig) -> str:
    """What was found to work, or SaywellError."""
    settings = agent.settings
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            found = await settings.test()
    except TimeoutError:
        raise AgentError(
            f"The agent did not answer within {DEADLINE_SECONDS:g} seconds. Check that it works by itself."
        ) from None
    except AgentError as error:
        variable = (
            isinstance(settings, ServerAgentSettings)
            and not in_environment(settings)
            and settings.api_key_env
        )
        if variable and f" in {variable}." in str(error):
            raise AgentError(f"{error} {_UNSET}") from None
        raise
    if missing := downloads.of_agent(agent):
        return f"Its model is not here yet. The first use downloads {listed(missing)}."
    return found


async def list_names(agent: AgentConfig) -> list[str]:
    """A model server's models, or a Letta server's agents."""
    if (names := await agent.settings.list_names()) is None:
        raise BadInput(
            f"{agent.name} is not a server with a list of models. Choose one with --agent or --base-url."
        )
    return names
