"""Conversions that need the whole corpus at once, since they choose from it or join it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters import whole
from igtassist.converters.printing.examples import Section, section_of
from igtassist.converters.printing.publication import Publication
from igtassist.converters.registry import FORMATS
from igtassist.errors import IgtError
from igtassist.igt.model import Text
from igtassist.project import explanations
from igtassist.project.corpus import Source
from igtassist.project.indexing import cited_title, titles_of
from igtassist.workflows import copies
from igtassist.workflows.conversion import Conversion, Converted, ConvertReport, check_free, check_losses
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.output_names import Destination
from igtassist.workflows.publishing import site, trimming
from igtassist.workflows.publishing.main_languages import MainLanguage, main_languages
from igtassist.workflows.publishing.picking import Passage, picked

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
            self._write(self._chosen(self._passages()), output)

    def write_each(self, destinations: Mapping[Path, Destination]) -> None:
        """A new file for each one of which something is chosen."""
        by_source: dict[Source, list[Passage]] = defaultdict(list)
        for passage in self._chosen(self._passages()):
            by_source[passage.source].append(passage)
        for source, passages in by_source.items():
            with self.report.attempt(source.path):
                self._write(passages, destinations[source.path].whole)

    def _passages(self) -> list[Passage]:
        titles = titles_of(list(self.texts))
        return [
            Passage(source, text, cited_title(titles[source.path, text.title], source.path))
            for source, texts in self.texts.items()
            for text in texts
        ]

    def _chosen(self, passages: Sequence[Passage]) -> list[Passage]:
        choice, is_printed = self.conversion.choice, FORMATS[self.conversion.to].printed
        trimming.check_languages(choice.lines, [passage.text for passage in passages])
        if choice.reviewed_only:
            passages = [replace(own, text=trimming.reviewed_part(own.text)) for own in passages]
        chosen = picked(passages, choice, as_asked=is_printed and not self.conversion.is_website)
        if choice.lines and not is_printed:
            chosen = [replace(own, text=trimming.with_lines(own.text, choice.lines)) for own in chosen]
        return chosen

    @cached_property
    def _languages(self) -> dict[Source, MainLanguage]:
        return main_languages(list(self.texts))

    def _named(self, passage: Passage) -> Text:
        """Among the texts of other files, one needs a title and a language."""
        language = passage.text.language or self._languages[passage.source].private_tag
        return replace(passage.text, title=passage.title, language=language)

    def _section(self, passage: Passage) -> Section:
        labels = self._languages[passage.source].labels
        return section_of(replace(passage.text, title=passage.title), labels, self.conversion.choice.lines)

    def _publication(self, passages: Sequence[Passage]) -> Publication:
        own = explanations.of_files(list(dict.fromkeys(passage.source.path for passage in passages)))
        sections = list(map(self._section, passages))
        publication = Publication(sections, own, has_headings=not self.conversion.choice.sentences)
        if not any(publication.examples):
            raise IgtError("The chosen sentences have nothing on the chosen lines.")
        self.report.note_printed(publication)
        return publication

    def _write(self, passages: Sequence[Passage], output: Path) -> None:
        to, sources = self.conversion.to, list(dict.fromkeys(passage.source for passage in passages))
        if FORMATS[to].printed:
            passages = [replace(own, text=whole.with_plain_links(own.text)) for own in passages]
            new = NewFile.printed([own.text for own in passages], self._publication(passages), output, to)
        else:
            new = NewFile.of([self._named(own) if self.conversion.join else own.text for own in passages], output, to)
        # What an example does not show was not asked for.
        losses = [] if FORMATS[to].printed and not self.conversion.choice.is_all else new.losses()
        check_losses(losses, self.conversion)
        self._save(new.contents, sources[0].path, sources[0].path)
        self.report.converted += [Converted(own.path, output, losses if own is sources[0] else []) for own in sources]

    def _write_site(self, folder: Path) -> None:
        has_sound = self.conversion.sound
        silent = sum(site.link_recordings(source, texts) for source, texts in self.texts.items())
        everything = self._passages()
        passages = self._chosen(everything)
        publication = self._publication(passages)
        whole_ones, partial = site.whole_recordings([own.text for own in passages], [own.text for own in everything])
        languages = (self._languages[passage.source].name for passage in passages)
        sections = list(zip(publication.sections, languages, strict=True))
        title = self.conversion.title or _SITE_TITLE
        contents = site.site_files(folder, title, sections, whole_ones if has_sound else [], publication.explanations)
        left_over = site.left_over(folder, contents)
        self.inputs |= {Path(sentence.media) for own in everything for sentence in own.text.sentences if sentence.media}
        self._save(contents, folder, passages[0].source.path)
        for path in left_over:
            with files.explained(path, "removed"):
                path.unlink()
        if has_sound:
            self.report.notes += [note.at(folder) for note in site.sound_notes(len(whole_ones), len(partial), silent)]
        sources = dict.fromkeys(passage.source for passage in passages)
        self.report.converted += [Converted(source.path, folder / "index.html", []) for source in sources]

    def _save(self, contents: Mapping[Path, files.Content], origin: Path, model: Path) -> None:
        """Outputs are known again as untouched ones of their `origin`, and are as private as the `model`."""
        for path, data in contents.items():
            check_free(path, data, origin, self.conversion, self.inputs)
        files.write_together(contents, made_from=model)
        for path in contents:
            copies.give_receipt(origin, path)
