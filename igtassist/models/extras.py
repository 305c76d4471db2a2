"""The optional parts of the install: `neural` adds torch, and `pretrained` adds transformers too."""

from importlib.util import find_spec

from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.models.settings import Settings

_PACKAGES = {"neural": ("torch",), "pretrained": ("torch", "transformers")}
_EXTRA_OF_ENGINE = {"hard-attention": "neural", "translation-attention": "neural", "baseline": "pretrained"}


def missing(extra: str) -> list[str]:
    """The packages of an extra that are not installed. Nothing is imported, since torch takes seconds."""
    return [package for package in _PACKAGES[extra] if find_spec(package) is None]


def require(extra: str, purpose: str) -> None:
    """Say what to install, unless the extra is there. `purpose` names what needs it, and starts the sentence."""
    if packages := missing(extra):
        raise IgtError(f"{purpose} needs {' and '.join(packages)}, which this install lacks.", remedies.install(extra))


def require_for(settings: Settings) -> None:
    """Check for all that a model with these settings needs. The larger extra comes first, so one install will do."""
    if settings.engine == "lookup":
        return
    if settings.translation_encoder:
        require("pretrained", "A translation encoder")
    if settings.engine in _EXTRA_OF_ENGINE:
        require(_EXTRA_OF_ENGINE[settings.engine], f"The engine {settings.engine}")
    if settings.device == "cuda":
        require("neural", "Using a CUDA graphics card")
