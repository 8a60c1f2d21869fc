"""The changes that Saywell makes to its whole process. Logging's hooks are set by `logs.start_logging`.

Ruff refuses these calls anywhere else (`banned-api` in pyproject.toml).
"""

import ctypes
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

# Each block of sound needs the interpreter several times. At Python's own 5 ms, a busy thread cuts the voice.
_SWITCH_SECONDS = 0.0005


def disable_onnx_telemetry() -> None:
    """Or ONNX Runtime stores a device id and reports to Microsoft as it loads."""
    os.putenv("ORT_DISABLE_TELEMETRY", "1")  # and not in os.environ, which agents inherit


def offer_cpp_runtime() -> None:
    """The models' libraries need Visual C++'s, which a new Windows lacks and Qt's wheel brings."""
    if sys.platform == "win32" and (qt := find_spec("shiboken6")) and qt.origin:
        os.add_dll_directory(str(Path(qt.origin).parent))


def switch_threads_often() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)


@contextmanager
def loading() -> Iterator[None]:
    """Keeps the collector off what is loaded meanwhile: it would slow the start, and later cut the voice."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_garbage() -> None:
    gc.collect()


def return_freed_memory() -> None:
    """glibc keeps the buffers that a model has freed, unless it is asked for them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def use_one_blas_thread() -> None:
    """NumPy's threads would spin after one small product, and halve the speed of the model that follows."""
    import threadpoolctl

    threadpoolctl.threadpool_limits(1, "blas")


def keep_openmp_from_spinning() -> None:
    """Before it loads. Threads that spin for each other are four times slower once a model wants a core."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
