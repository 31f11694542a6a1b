"""Settings for a process that is nbbot's alone. The library never touches them."""

import ctypes
import io
import os
import sys
from importlib.abc import MetaPathFinder

# While a thread computes, the event loop waits this long for each turn.
_SWITCH_INTERVAL_SECONDS = 0.0005
_M_ARENA_MAX = -8


class _NoPandas(MetaPathFinder):
    """Arrow imports pandas wherever it is installed, which doubles the start-up time."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def prepare() -> None:
    """Call it before NumPy and Arrow are imported."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.meta_path.insert(0, _NoPandas())
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    # BLAS threads spin while they wait, on the cores that other users' replies need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator would keep a second store of freed memory beside NumPy's.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # glibc would keep yet another for each thread.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
