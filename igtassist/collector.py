"""Python's cycle collector rescans every live object as more are made, which can double the time of bulk work."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_collector() -> Iterator[None]:
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running and gc.get_count()[0] > 1_000_000 and not gc.get_freeze_count():
            # This files the new objects as old, so that the next allocation does not scan them all.
            gc.freeze()
            gc.unfreeze()
        if running:
            gc.enable()


def release_memory() -> None:
    """On Linux, what a thread has freed is otherwise kept for that thread, and the next stage comes on top of it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
