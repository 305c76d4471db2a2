"""A project as the revising screen has read it, and that screen's work."""

import glob
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files
from igtassist.app.results import Result
from igtassist.models.settings import Progress
from igtassist.project.indexing import Titles
from igtassist.project.project import Project
from igtassist.project.uses import Level
from igtassist.workflows.revising import findings, summaries
from igtassist.workflows.revising.findings import Finding
from igtassist.workflows.revising.inventory import Item, items_of
from igtassist.workflows.revising.lexicon import add_to_lexicon, write_lexicon
from igtassist.workflows.revising.replace import replace_in
from igtassist.workflows.revising.replacements import Replacement
from igtassist.workflows.revising.texts import Texts


@dataclass
class Revision:
    texts: Texts
    stamps: dict[Path, files.Stamp]  # of the files, as they were read
    found: list[Finding] | None = None  # until they have been looked for
    _items: dict[tuple[int, Level], list[Item]] = field(default_factory=dict)

    @classmethod
    def read(
        cls, project: Project, stamps: dict[Path, files.Stamp], earlier: "Revision | None", progress: Progress
    ) -> "Revision":
        """The `earlier` findings are kept where they still hold, since looking for them takes a while."""
        revision = cls(Texts.read(project, progress, with_training=True), stamps)
        for done, language in enumerate(revision.texts.languages):
            progress("Indexing", done, len(revision.texts.languages))
            language.index  # noqa: B018 (so that no list has to wait for it)
        if earlier and earlier.found is not None:
            left = (replace(own, places=findings.still_there(own, revision.texts)) for own in earlier.found)
            revision.found = [finding for finding in left if finding.places]
        return revision

    @property
    def text_names(self) -> Titles:
        """What each of the project's own texts is called. One with no title goes by its file's name."""
        own = {source.path for source in self.texts.sources}
        return {key: name for key, name in self.texts.titles.items() if key[0] in own}

    def narrowed(self, text: str, speaker: str) -> Texts:
        """The texts with the page's choice of a text and a speaker, or else with the project's own."""
        texts, selection = self.texts, self.texts.project.selection
        if text:
            [(path, title)] = [key for key, name in self.text_names.items() if name == text]
            texts = replace(texts, sources=[source for source in texts.sources if source.path == path])
            selection = replace(selection, texts=[glob.escape(title)])
        if speaker:
            selection = replace(selection, speakers=[glob.escape(speaker)])
        return replace(texts, project=replace(texts.project, selection=selection))

    def items(self, language: int, level: Level) -> list[Item]:
        if (language, level) not in self._items:
            self._items[language, level] = items_of(self.texts.languages[language], level)
        return self._items[language, level]

    def dismiss(self, name: str) -> None:
        findings.dismiss(self.texts.project, findings.named(self.found or (), [name]))
        self.found = [finding for finding in self.found or () if finding.id != name]

    def find(self, progress: Progress, *, with_dismissed: bool) -> Result:
        if with_dismissed:
            findings.forget_dismissals(self.texts.project)
        self.found = findings.find_inconsistencies(self.texts, progress)
        return Result()

    def fix(self, progress: Progress, *, names: Sequence[str], skip: Collection[str]) -> Result:
        report = findings.fix(self.texts, findings.named(self.found or (), names), skip=skip, progress=progress)
        return Result("Fixes", summaries.of_replacing(report), report)

    def replace(
        self, progress: Progress, *, replacement: Replacement, narrowed: Texts, skip: Collection[str]
    ) -> Result:
        report = replace_in(narrowed, replacement, skip=skip, progress=progress)
        return Result("Replacement", summaries.of_replacing(report), report)

    def write_dictionary(self, progress: Progress, *, suffix: str) -> Result:
        path = files.free_name(files.app_folders().exports / f"{self.texts.project.paths[0].stem} dictionary", suffix)
        report = write_lexicon(self.texts, path)
        return Result("Dictionary", summaries.of_lexicon(report, adding=False), report, path)

    def add_entries(self, progress: Progress, *, path: Path) -> Result:
        report = add_to_lexicon(self.texts, path)
        return Result("Dictionary", summaries.of_lexicon(report, adding=True), report)
