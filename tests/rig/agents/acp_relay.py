"""Lends one running ACP agent to one client after another, since a real one takes seconds to start.

Run as a program, this is what a client starts: it joins its own input and output to the agent's.
"""

import os
import select
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def lent(command, folder, env=None):
    """Starts the agent, and gives the command that reaches it."""
    pipes = [folder / "input", folder / "output"]
    for pipe in pipes:
        os.mkfifo(pipe)
    # Both pipes stay open at both ends, so that clients can come and go. The agent's input ends with us.
    with (
        pipes[0].open("r+b", buffering=0),
        pipes[0].open("rb") as stdin,
        pipes[1].open("r+b", buffering=0) as stdout,
        subprocess.Popen(
            command, cwd=folder, env=env, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL
        ) as agent,
    ):
        try:
            yield [sys.executable, "-I", "-S", __file__, *map(str, pipes)]
        finally:
            agent.kill()


def relay(agent_input, agent_output):
    routes = {0: os.open(agent_input, os.O_WRONLY), os.open(agent_output, os.O_RDONLY): 1}
    while True:
        for source in select.select(list(routes), [], [])[0]:
            if not (data := os.read(source, 65536)):
                return
            os.write(routes[source], data)


if __name__ == "__main__":
    relay(*sys.argv[1:])
