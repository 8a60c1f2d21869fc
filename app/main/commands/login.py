"""`saywell login` and `saywell logout`: the sign-in to an MCP server."""

import webbrowser
from argparse import Namespace

from saywell.agent.tools.client.streamable_http import HttpTransport
from saywell.app.main.config import load_mcp_servers
from saywell.app.runtime.loop import run_async
from saywell.app.system import folders
from saywell.app.system.errors import BadInput
from saywell.app.system.logs import start_logging
from saywell.app.system.printing import one_line, write
from saywell.app.system.threads import in_daemon_thread


def run(arguments: Namespace) -> int:
    start_logging(folders.log_file())
    servers = {name: server for name, server in load_mcp_servers(arguments).items() if server.url}
    spellings = {name.casefold(): name for name in servers} | {name: name for name in servers}
    if not (name := spellings.get(arguments.server) or spellings.get(arguments.server.casefold())):
        known = f"There are: {', '.join(servers)}." if servers else "Add one to mcp.json first."
        raise BadInput(f'There is no MCP server "{arguments.server}" at an address. {known}')
    if not (sign_in := HttpTransport(servers[name].expanded()).sign_in):
        raise BadInput(f'"{name}" has a key of its own, in its headers or its address. Remove that first.')
    if arguments.out:
        revoked = run_async(sign_in.log_out())
        write(one_line(f'Signed out of "{name}".' + ("" if revoked else " The server has revoked no token.")))
    else:
        run_async(sign_in.log_in(_open))
        write(one_line(f'Signed in to "{name}".'))
    return 0


async def _open(url: str) -> None:
    write(f"Sign in in your browser. If none opens, visit {url}")
    in_daemon_thread(lambda: webbrowser.open(url), "browser")  # some browsers block
