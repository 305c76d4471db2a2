"""The optional parts of the install: `neural` adds torch, and `pretrained` adds transformers too."""

import platform
import shlex
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.messages.remedies import Remedy
from igtassist.models.settings import Settings

PACKAGES = {"neural": ("torch",), "pretrained": ("torch", "transformers")}
# As in setup.cfg. The advice names these and not `igtassist[neural]`, which pip might look for on PyPI, where that
# name is not ours.
REQUIREMENTS = {"torch": "torch>=2.4,<3", "transformers": "transformers>=4.45"}
_EXTRA_OF_ENGINE = {"hard-attention": "neural", "translation-attention": "neural", "baseline": "pretrained"}


class MissingExtraError(IgtError):
    """Something was asked for that needs an extra, and the extra is not installed."""


def missing(extra: str) -> list[str]:
    """The packages of an extra that are not installed. Nothing is imported, since torch takes seconds."""
    return [package for package in PACKAGES[extra] if not _is_installed(package)]


def require(extra: str, purpose: str, further: Sequence[Remedy] = ()) -> None:
    """Say what to install, unless the extra is there.

    `purpose` names what needs it, and starts the sentence. The `further` advice follows that on installing.
    """
    packages = missing(extra)
    if packages:
        detail = f"{purpose} needs {' and '.join(packages)}, which this install lacks."
        raise MissingExtraError(detail, remedies.joined([_how_to_install(extra, packages), *further]))


def require_for(settings: Settings) -> None:
    """Check for all that a model with these settings needs. The larger extra comes first, so one install will do."""
    if settings.engine == "lookup":
        return
    warnings = []
    if settings.device == "cuda" and platform.system() == "Windows" and missing("neural"):
        warnings.append(remedies.TAKE_THE_CUDA_BUILD)
    if settings.translation_encoder:
        require("pretrained", "A translation encoder", [*warnings, remedies.OR_NO_ENCODER])
    if settings.engine in _EXTRA_OF_ENGINE:
        extra = _EXTRA_OF_ENGINE[settings.engine]
        require(extra, f"The engine {settings.engine}", [*warnings, remedies.OR_THE_DEFAULT_ENGINE])
    if settings.device == "cuda":
        require("neural", "Using a CUDA graphics card", [*warnings, remedies.OR_THE_CPU])


def _is_installed(package: str) -> bool:
    spec = find_spec(package)
    # A bare folder of that name, such as uninstalling may leave, is found too, but has no origin.
    return spec is not None and spec.origin is not None


def _how_to_install(extra: str, packages: Sequence[str]) -> Remedy:
    if "torch" in packages and platform.system() == "Darwin" and platform.machine() == "x86_64":
        return remedies.NO_TORCH_FOR_INTEL_MACS
    if _is_download():
        return remedies.install_with_pip(extra)
    requirements = " ".join(f'"{REQUIREMENTS[package]}"' for package in packages)
    if _is_installed("pip"):
        return remedies.install(extra, f"{_this_python()} -m pip install {requirements}")
    # The environments that uv makes have no pip.
    return remedies.install(extra, f"uv pip install -p {_this_python()} {requirements}")


def _is_download() -> bool:
    """Whether this is the Python of a download, which scripts/build_download.py seals off with this file."""
    return Path(sys.executable).with_name("python._pth").is_file()


def _this_python() -> str:
    """Its full path, as a terminal takes it. A bare `pip` is another Python's, unless the environment is activated."""
    if platform.system() != "Windows":
        return shlex.quote(sys.executable)
    # pythonw.exe would show nothing of what pip says.
    program = sys.executable.replace("pythonw.exe", "python.exe")
    # Quotes only where they are needed, since PowerShell takes a quoted path for a string and not for a program.
    if any(character in program for character in " &(),;=^"):
        return f'"{program}"'
    return program
