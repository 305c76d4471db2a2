"""What a command is to do: as it was asked, else as `igtassist.toml` says, else by default. All doors share this."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from igtassist.converters.document import ReadOptions
from igtassist.errors import IgtError
from igtassist.models.settings import Settings
from igtassist.project import corpus, settings_file
from igtassist.project.corpus import Paths
from igtassist.workflows.targets import Selection
from igtassist.workflows.train import Learning

# The settings that each kind of work takes from `igtassist.toml`, for doors that have no options of their own.
READING: dict[str, Any] = dict.fromkeys(("tier", "gloss_lang", "encoding"))
SELECTING = READING | dict.fromkeys(("text", "speaker"))
LEARNING = READING | dict.fromkeys(
    ("train", "lexicon", "model", "language", "engine", "translation_encoder", "ensemble", "seed", "device")
)


class Options:
    def __init__(self, paths: Paths, given: Mapping[str, Any]) -> None:
        """`given` has each option that the command takes, with None for those that were left out."""
        path = settings_file.find(corpus.as_paths(paths))
        stored = settings_file.read(path) if path else {}
        self._stored = {name: value for name, value in stored.items() if name in given and given[name] is None}
        self._values = {name: value for name, value in given.items() if value is not None} | self._stored
        self.file: Path | None = path if self._stored else None  # if any of its settings apply

    def get(self, name: str, default: Any) -> Any:
        return self._values.get(name, default)

    @property
    def reading(self) -> ReadOptions:
        tiers = tuple(self.get("tier", ()))
        return ReadOptions(self.get("encoding", ""), self.get("gloss_lang", ""), tiers, "tier" in self._stored)

    @property
    def selection(self) -> Selection:
        return Selection(self.get("text", ()), self.get("speaker", ()))

    @property
    def learning(self) -> Learning:
        names = ("engine", "translation_encoder", "ensemble", "seed", "device")
        settings = Settings(**{name: self._values[name] for name in names if name in self._values})
        if settings.translation_encoder and settings.engine not in ("default", "translation-attention"):
            raise UnusedOptionError(f"The {settings.engine} engine has no use for --translation-encoder.")
        extra = (self.get("train", ()), self.get("lexicon", ()), self.get("model", None), self.get("language", ""))
        return Learning(*extra, settings, self.reading)


class UnusedOptionError(IgtError):
    """Options that contradict each other."""
