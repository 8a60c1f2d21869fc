"""Lists the agents on an App Server, and finds the one that the user means."""

from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing

from saywell.agent.letta.connection import LettaConnection
from saywell.agent.letta.server import LettaServer
from saywell.agent.letta.wire import Entity
from saywell.app.system.errors import AgentError
from saywell.app.system.text import storable

PAGE_SIZE = 50  # each agent comes with its whole memory
MAX_AGENTS = 2_000  # a server with more is asked for an agent by its id


async def list_agents(server: LettaServer) -> list[str]:
    """Values for the setting `agent`, over a connection of its own."""
    async with aclosing(await LettaConnection.open(server)) as connection:
        return _labels(await _agents_on(connection))


async def _agents_on(connection: LettaConnection) -> list[Entity]:
    found: dict[str, Entity] = {}
    while len(found) < MAX_AGENTS:
        query = {"limit": PAGE_SIZE, **({"after": next(reversed(found))} if found else {})}
        page = await connection.ask("agent_list", query=query)
        if not page.success:
            raise connection.server.refused("list its agents", page.error)
        new = {agent.id: agent for agent in page.agents if agent.id not in found}
        found |= new
        if not new or len(page.agents) < PAGE_SIZE:
            break
    return list(found.values())


def _labels(agents: Sequence[Entity]) -> list[str]:
    """What picks each agent: its name, or its id where the name is shared."""
    counts = Counter(map(_folded_name, agents))
    unique = (agent.name if agent.name and counts[_folded_name(agent)] == 1 else agent.id for agent in agents)
    return sorted(map(storable, unique), key=str.casefold)


async def choose(connection: LettaConnection, wanted: str | None) -> str:
    """The id of the agent with this name or id, or with None, of the only one."""
    if (
        wanted
        and wanted.startswith("agent-")
        and (await connection.ask("agent_retrieve", agent_id=wanted)).success
    ):
        return wanted
    server, agents = connection.server, await _agents_on(connection)
    if not agents:
        raise AgentError(f"The {server.shown} has no agents. Create one with `letta`, then try again.")
    matches = [agent for agent in agents if not wanted or _folded_name(agent) == wanted.casefold()]
    if len(matches) == 1:
        return matches[0].id
    if not wanted:
        problem = "has several agents"
    else:
        problem = f'has {"several agents" if matches else "no agent"} named "{server.quote(wanted)}"'
    choices = server.quote(", ".join(_labels(matches or agents)))
    raise AgentError(f"The {server.shown} {problem}. Name one of these in Saywell's settings: {choices}.")


def _folded_name(agent: Entity) -> str:
    return (agent.name or "").strip().casefold()
