"""Conversions that need the whole corpus at once, since they choose from it or join it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters import whole
from igtassist.converters.printing.examples import section_of
from igtassist.converters.printing.publication import Publication
from igtassist.converters.registry import FORMATS
from igtassist.errors import IgtError
from igtassist.igt.model import Text
from igtassist.project import explanations, outputs
from igtassist.project.corpus import Source
from igtassist.workflows import copies
from igtassist.workflows.conversion import Conversion, Converted, ConvertReport, check_free, check_losses
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.output_names import Destination
from igtassist.workflows.publishing import site, trimming
from igtassist.workflows.publishing.main_languages import MainLanguage, main_languages
from igtassist.workflows.publishing.passages import Passage, passages_of
from igtassist.workflows.publishing.picking import picked

_SITE_TITLE = "Glossed texts"


@dataclass
class Publisher:
    texts: Mapping[Source, Sequence[Text]]
    conversion: Conversion
    inputs: set[Path]  # that no output may replace
    report: ConvertReport

    @paused_collector()
    def write_one(self, output: Path) -> None:
        """One document, website or dataset of all the files."""
        if self.conversion.is_website:
            self._write_site(output)
        else:
            self._write(self._chosen(passages_of(self.texts)), output)

    def write_each(self, destinations: Mapping[Path, Destination]) -> None:
        """A new file for each one of which something is chosen."""
        by_source: dict[Source, list[Passage]] = defaultdict(list)
        for passage in self._chosen(passages_of(self.texts)):
            by_source[passage.source].append(passage)
        for source, passages in by_source.items():
            with self.report.attempt(source.path):
                self._write(passages, destinations[source.path].whole)

    def _chosen(self, passages: Sequence[Passage]) -> list[Passage]:
        choice, is_printed = self.conversion.choice, FORMATS[self.conversion.to].printed
        trimming.check_languages(choice.lines, [passage.text for passage in passages])
        if choice.reviewed_only:
            passages = [replace(passage, text=trimming.reviewed_part(passage.text)) for passage in passages]
        chosen = picked(passages, choice, as_asked=is_printed and not self.conversion.is_website)
        if choice.lines and not is_printed:
            chosen = [replace(passage, text=trimming.with_lines(passage.text, choice.lines)) for passage in chosen]
        return chosen

    @cached_property
    def _languages(self) -> dict[Source, MainLanguage]:
        return main_languages(list(self.texts))

    def _named(self, passages: Sequence[Passage]) -> list[Text]:
        """Among the texts of other files, each needs a title, and a tag that keeps its language apart."""
        languages = [self._languages[passage.source] for passage in passages]
        are_several = len(set(languages)) > 1
        texts = []
        for passage, language in zip(passages, languages, strict=True):
            private_tag = f"qaa-x-lang{language.number}" if are_several and not language.tag else ""
            texts.append(replace(passage.text, title=passage.title, language=passage.text.language or private_tag))
        return texts

    def _word_lists(self, passages: Sequence[Passage]) -> list[str]:
        """The name of each one's word list. A language with no tag goes by its first text."""
        titles: dict[MainLanguage, list[str]] = defaultdict(list)
        for passage in passages:
            titles[self._languages[passage.source]].append(passage.title)
        names = {}
        for language, (first, *others) in titles.items():
            names[language] = language.tag or (f"{first} and others" if others else first)
        return [names[self._languages[passage.source]] for passage in passages]

    def _publication(self, passages: Sequence[Passage]) -> Publication:
        explained = explanations.of_files([source.path for source in _sources_of(passages)])
        sections = []
        for passage in passages:
            text, labels = replace(passage.text, title=passage.title), self._languages[passage.source].labels
            sections.append(section_of(text, labels, explained, self.conversion.choice.lines))
        publication = Publication(sections, explained, has_headings=not self.conversion.choice.sentences)
        if not any(publication.examples):
            raise IgtError("The chosen sentences have nothing on the chosen lines.")
        self.report.note_printed(publication)
        return publication

    def _write(self, passages: Sequence[Passage], output: Path) -> None:
        to, is_printed = self.conversion.to, FORMATS[self.conversion.to].printed
        if is_printed:
            passages = [replace(passage, text=whole.with_plain_links(passage.text)) for passage in passages]
            new = NewFile.printed([passage.text for passage in passages], self._publication(passages), output, to)
        elif self.conversion.join:
            new = NewFile.of(self._named(passages), output, to)
        else:
            new = NewFile.of([passage.text for passage in passages], output, to)
        # What a chosen example does not show was not asked for.
        losses = [] if is_printed and not self.conversion.choice.is_all else new.losses()
        check_losses(losses, self.conversion)
        first, *others = _sources_of(passages)
        self._save(new.contents, output.parent, first.path)
        for path in new.contents:
            outputs.remember(first.path, path)
        self.report.converted.append(Converted(first.path, output, losses))
        self.report.converted += [Converted(source.path, output, []) for source in others]

    def _write_site(self, folder: Path) -> None:
        silent = sum(site.link_recordings(source, texts) for source, texts in self.texts.items())
        everything = passages_of(self.texts)
        passages = self._chosen(everything)
        publication = self._publication(passages)
        copied, withheld = site.sorted_recordings(passages, everything) if self.conversion.sound else ([], [])
        sections = list(zip(publication.sections, self._word_lists(passages), strict=True))
        title = self.conversion.title or _SITE_TITLE
        contents = site.site_files(folder, title, sections, copied, publication.explanations)
        # A text that could not be read has not been withdrawn.
        left_over = [] if self.report.failed else site.left_over(folder, contents)
        self.inputs |= site.recordings_of(everything)
        self._save(contents, folder, passages[0].source.path)
        for path in left_over:
            with files.explained(path, "removed"):
                path.unlink()
        if self.conversion.sound:
            self.report.notes += [note.at(folder) for note in site.sound_notes(len(copied), len(withheld), silent)]
        self.report.converted += [Converted(source.path, folder / "index.html", []) for source in _sources_of(passages)]

    def _save(self, contents: Mapping[Path, files.Content], folder: Path, model: Path) -> None:
        """The receipts are in the `folder`'s name, since the sources may be others next time.

        New files are as private as the `model`.
        """
        for path, data in contents.items():
            check_free(path, data, folder, self.conversion, self.inputs)
        files.write_together(contents, made_from=model)
        for path in contents:
            copies.give_receipt(folder, path)


def _sources_of(passages: Sequence[Passage]) -> list[Source]:
    return list(dict.fromkeys(passage.source for passage in passages))
