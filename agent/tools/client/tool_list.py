"""An MCP server's tools, listed again when it announces that they have changed."""

import asyncio
import logging

from mcp import Client
from mcp.client.oauth import OAuthError
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import MCPError
from mcp_types import ToolListChangedNotification

from saywell.agent.tools.spec import ToolSpec

RELIST_SECONDS = 2.0  # that a turn waits for it; a slower list serves the next request

log = logging.getLogger(__name__)


class ToolList:
    """It sends nothing between turns, however often the server announces a change."""

    def __init__(self) -> None:
        self.tools: list[ToolSpec] | None = None  # once it has been listed
        self._announced = False
        self._doubtful = False  # an announcement may have been missed, which is not worth a turn's wait
        self._listing: asyncio.Task[None] | None = None
        self._subscription: asyncio.Task[None] | None = None

    async def on_message(self, message: object) -> None:
        self._announced |= isinstance(message, ToolListChangedNotification)

    async def load(self, client: Client) -> None:
        offers = client.server_capabilities.tools
        if offers and offers.list_changed and (self._subscription is None or self._doubtful):
            self._subscribe(client)
        self._announced = self._doubtful = False
        tools: list[ToolSpec] = []
        cursor = None
        while offers is not None:
            page = await client.list_tools(cursor=cursor)
            tools += [ToolSpec(tool.name, tool.description or "", tool.input_schema) for tool in page.tools]
            if not (cursor := page.next_cursor):
                break
        self.tools = tools

    async def refresh(self, client: Client) -> None:
        if (self._announced or self._doubtful) and (self._listing is None or self._listing.done()):
            self._listing = asyncio.create_task(self._reload(client))
            await asyncio.wait([self._listing], timeout=RELIST_SECONDS if self._announced else 0)

    def close(self) -> None:
        for task in filter(None, (self._listing, self._subscription)):
            task.cancel()

    async def _reload(self, client: Client) -> None:
        try:
            await self.load(client)
        except Exception as error:  # the SDK raises several kinds for a result that breaks the protocol
            log.info("An MCP server did not list its tools again: %s", type(error).__name__)
            self._doubtful = True

    def _subscribe(self, client: Client) -> None:
        """Since the protocol's version 2026-07-28, a server announces changes only to those who ask."""

        async def listen() -> None:
            try:
                async with client.listen(tools_list_changed=True) as changes:
                    async for _ in changes:
                        self._announced = True
            except ListenNotSupportedError:
                return
            except (SubscriptionLost, MCPError, OAuthError) as error:
                log.info("An MCP server's announcements ended: %s", type(error).__name__)
            self._doubtful = True

        if self._subscription is None or self._subscription.done():
            self._subscription = asyncio.create_task(listen())
