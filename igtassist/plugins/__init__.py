"""What gets installed into other programs."""

from importlib import import_module
from types import ModuleType

PROGRAMS = ("elan", "flex")


def installer(program: str) -> ModuleType:
    """Each has `install`, `uninstall` and `NEXT_STEP`."""
    return import_module(f"{__name__}.{program}")
