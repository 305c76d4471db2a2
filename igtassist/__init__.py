"""Suggests interlinear glosses in FLEx, ELAN and Toolbox files. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from igtassist.version import VERSION as __version__

if TYPE_CHECKING:
    from igtassist.api import (
        accept,
        check,
        convert,
        correct,
        dismiss,
        evaluate,
        fix,
        inventory,
        lexicon,
        load,
        merge,
        read,
        reject,
        replace,
        respell,
        save,
        set_translation,
        suggest,
        train,
        undo,
        write,
    )
    from igtassist.errors import IgtError
    from igtassist.igt.model import Analysis, Morpheme, Sentence, Status, Text, Word

__all__ = [
    "Analysis",
    "IgtError",
    "Morpheme",
    "Sentence",
    "Status",
    "Text",
    "Word",
    "__version__",
    "accept",
    "check",
    "convert",
    "correct",
    "dismiss",
    "evaluate",
    "fix",
    "inventory",
    "lexicon",
    "load",
    "merge",
    "read",
    "reject",
    "replace",
    "respell",
    "save",
    "set_translation",
    "suggest",
    "train",
    "undo",
    "write",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'igtassist' has no attribute {name!r}")
    home = "errors" if name == "IgtError" else "igt.model" if name[0].isupper() else "api"
    return getattr(import_module(f"igtassist.{home}"), name)
