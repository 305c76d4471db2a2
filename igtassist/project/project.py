"""A project as one value. Each door opens it once and hands it whole to a workflow, so all doors do the same."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from igtassist.converters.document import ReadOptions
from igtassist.errors import IgtError
from igtassist.files import absolute
from igtassist.messages import remedies
from igtassist.messages.problems import Problem
from igtassist.models.settings import Settings
from igtassist.project import corpus, marks
from igtassist.project.corpus import Input, Paths
from igtassist.project.marks import Mark
from igtassist.project.outcome import Outcome
from igtassist.project.selection import Selection
from igtassist.project.settings_lookup import SettingsLookup, StoredSettings

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

_ENGINE_SETTINGS = ("engine", "translation_encoder", "ensemble", "seed", "device")


class UnusedOptionError(IgtError):
    """Settings that contradict each other."""


@dataclass(frozen=True)
class Project:
    """Some files and folders, with all the settings that hold for them."""

    paths: Sequence[Path]
    train: Sequence[Path] = ()  # more glossed files and folders, which are only read
    lexicon: Sequence[Path] = ()
    model: "Glosser | str | Path | None" = None
    language: str = ""  # of files that declare none
    min_confidence: float = 0.0  # below which words are left empty
    engine: Settings = field(default_factory=Settings)
    afresh: bool = False  # nothing of an earlier model may be reused, so that the run can be repeated
    reading: ReadOptions = field(default_factory=ReadOptions)  # as a whole; `reading_of` has a single file's
    selection: Selection = field(default_factory=Selection)
    marks: Mapping[str, Mark] = field(default_factory=dict)  # by kind
    settings_files: Sequence[Path] = ()  # that some of this comes from
    _opened: frozenset[Path] = frozenset()  # the paths that its settings were looked up for
    _general: StoredSettings = field(default_factory=dict)
    _given: frozenset[str] = frozenset()
    _lookup: SettingsLookup = field(default_factory=SettingsLookup)

    @classmethod
    def open(cls, paths: Paths, given: Mapping[str, Any] | None = None) -> "Project":
        """`given` are options by name. They prevail over `igtassist.toml`, unless they are None."""
        paths, lookup = corpus.as_paths(paths), SettingsLookup()
        given = {name: value for name, value in (given or {}).items() if value is not None}
        stored = {name: setting for name, setting in lookup.of_project(paths).items() if name not in given}
        values = {name: setting.value for name, setting in stored.items()} | given
        return cls(
            paths=paths,
            train=corpus.as_paths(values.get("train", ())),
            lexicon=corpus.as_paths(values.get("lexicon", ())),
            model=values.get("model"),
            language=values.get("language", ""),
            min_confidence=values.get("min_confidence", 0.0),
            engine=Settings(**{name: values[name] for name in _ENGINE_SETTINGS if name in values}),
            afresh="seed" in values,
            reading=ReadOptions(
                encoding=values.get("encoding", ""),
                gloss_language=values.get("gloss_lang", ""),
                tiers=tuple(values.get("tier", ())),
            ),
            selection=Selection(values.get("text", ()), values.get("speaker", ())),
            marks=marks.from_settings(values),
            settings_files=list(dict.fromkeys(setting.file for setting in stored.values())),
            _opened=frozenset(map(absolute, paths)),
            _general=lookup.general(paths[0]) if paths else {},
            _given=frozenset(given),
            _lookup=lookup,
        )

    def stored_settings(self) -> StoredSettings:
        """What `igtassist.toml` held for these paths when they were opened, whichever options were given."""
        return self._lookup.of_project(self.paths)

    def reading_of(self, path: Path) -> ReadOptions:
        """The roles, lines and code page that were chosen for a file hold in whichever project it is read."""
        own = {name: setting.value for name, setting in self._describing(path).items() if name not in self._given}
        reading = replace(self.reading, encoding=own.get("encoding", self.reading.encoding))
        if "tier" not in self._given:
            reading = replace(reading, tiers=tuple(own.get("tier", ())), tiers_optional=True)
        return replace(reading, kept_lines=tuple(own.get("lines", ())))

    def _describing(self, path: Path) -> StoredSettings:
        """What was chosen for the opened files says nothing about others that are learned from."""
        found = dict(self._general)
        for folder in absolute(path).parents:
            if folder in self._opened:
                found |= self._lookup.made_for(folder)
        return found | self._lookup.made_for(path)

    def training_inputs(self, inputs: Sequence[Input], outcome: Outcome) -> list[Input]:
        """The files that are learned from besides these."""
        own = {item.path.resolve() for item in inputs}
        return [item for item in corpus.find(self.train, outcome, beside=own) if item.path.resolve() not in own]

    def missing(self) -> list[Problem]:
        """The texts and dictionaries that it is to learn from, but that have been moved or deleted."""
        found = []
        for key, role, paths in (
            ("train", "a text to learn from", self.train),
            ("lexicon", "a dictionary", self.lexicon),
        ):
            for path in paths:
                if not os.path.lexists(path):
                    detail = f"it is named as {role}, but there is no such file or folder."
                    found.append(Problem(path, detail, remedies.find_or_remove(key)))
        return found

    def check_engine(self) -> None:
        if self.engine.translation_encoder and self.engine.engine not in ("default", "translation-attention"):
            detail = f"The {self.engine.engine} engine has no use for a translation encoder."
            raise UnusedOptionError(detail, remedies.LEAVE_ENCODER_OUT)
