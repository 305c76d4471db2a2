"""Python's cycle collector rescans every live object as more are made, which can double the time of bulk work."""

import ctypes
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The collector has one switch for the whole process, so only the last thread to finish may turn it on again.
_lock = threading.Lock()
_pauses = 0
_was_running = False


@contextmanager
def paused_collector() -> Iterator[None]:
    global _pauses, _was_running
    with _lock:
        if not _pauses:
            _was_running = gc.isenabled()
            gc.disable()
        _pauses += 1
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses and _was_running:
                if gc.get_count()[0] > 500_000 and not gc.get_freeze_count():
                    # This files the new objects as old, so that the next allocation does not scan them all.
                    gc.freeze()
                    gc.unfreeze()
                gc.enable()


def release_memory() -> None:
    """On Linux, what a thread has freed is otherwise kept for that thread, and the next stage comes on top of it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
