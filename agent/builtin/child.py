"""The child process: llama.cpp's server on a loopback port, for as long as standard input is open.

It reads its settings as one line of JSON, which keeps the key out of every process list, and
prints its address once the model is loaded. The system closes the pipe however the app ends.

It is two processes. Loading a model holds Python's global lock, for minutes on a slow disk, and
meanwhile no thread could notice the pipe closing. So a small guard watches it for the server.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from typing import Any, NoReturn

from saywell.app.system.process import keep_openmp_from_spinning, offer_cpp_runtime

COMMAND = (sys.executable, "-P", "-m", "saywell.agent.builtin.child")  # -P: import nothing from the cwd

NO_ENGINE = "no engine: "  # begins an error that is not the model's fault

ERRORS_ONLY = 1  # llama.cpp's higher levels can quote a prompt
PROMPT_CACHE_MIB = 512  # keeps the conversation's prompt across a narration; the default is 8 GiB
BATCH_TOKENS = 256  # a Stop is noticed between batches, and two cores read this many in two seconds
HTTP_THREADS = 4  # a turn, a narration, a job and a spare


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, which then closes the pipe
    settings = sys.stdin.buffer.readline()
    if sys.argv[1:] == ["serve"]:
        _serve(settings)
    _guard(settings)


def _guard(settings: bytes) -> NoReturn:
    server = subprocess.Popen(
        [*COMMAND, "serve"], stdin=subprocess.PIPE, stdout=sys.stdout, stderr=sys.stderr, bufsize=0
    )
    assert server.stdin is not None
    server.stdin.write(settings)

    def end_with_the_app() -> None:
        sys.stdin.buffer.read()
        server.kill()

    threading.Thread(target=end_with_the_app).start()
    os._exit(abs(server.wait()))


def _serve(settings: bytes) -> NoReturn:
    try:
        server = _load(**json.loads(settings))
        print(server.listening_address, flush=True)
        sys.stdin.buffer.read()
    except Exception as error:
        print(f"{NO_ENGINE if isinstance(error, ImportError) else ''}{error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # an orderly shutdown would wait for the reply in progress


def _load(path: str, key: str, context_tokens: int, threads: int) -> Any:
    keep_openmp_from_spinning()
    offer_cpp_runtime()
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    params.verbosity = ERRORS_ONLY
    params.n_ctx = context_tokens
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.n_threads_http = HTTP_THREADS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    return xllamacpp.Server(params)


if __name__ == "__main__":
    main()
