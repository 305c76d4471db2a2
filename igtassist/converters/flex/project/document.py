"""A project's texts, and the analyses that the linguist has approved or rejected."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.flex.items import is_audio
from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.analyses import Analyses
from igtassist.converters.flex.project.guids import nfd
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.objects import Objects, Record, number, string
from igtassist.converters.flex.project.words import cut, letters_of
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.igt import language_tags, slots
from igtassist.igt.model import Extra, Lexicon, Place, Sentence, Text, Word
from igtassist.igt.spelling import fold, join_words, nfc
from igtassist.messages import remedies


class Tokens(NamedTuple):
    """Where a sentence's words come from."""

    writing_system: str
    paragraph: str
    guids: tuple[str, ...]  # that its segment lists; none if FLEx has not yet split it into words
    listed: Sequence[int]  # the words that those stand for, or that would have to be listed

    def guid_at(self, index: int) -> str:
        """What a word points at, or ""."""
        return self.guids[self.listed.index(index)] if self.guids and index in self.listed else ""


class ProjectDocument(Document):
    format = "fwdata"
    knows_choices = takes_more_languages = True
    how_to_fill = remedies.FILL_A_BACKUP
    how_to_settle = "Approve its guesses in FLEx."

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(b"", options)
        self.stamp = files.stamp(path)
        self.objects = objects = Objects(path)
        settings = next(iter(objects.all("LangProject")), {})
        self.vernaculars = [
            ws for ws in f"{settings.get('CurVernWss', '')} {settings.get('VernWss', '')}".split() if not is_audio(ws)
        ]
        spelled = Counter(ws for record in objects.all("WfiWordform") for ws in record.get("Form") or ())
        self.language = next((ws for ws in [*self.vernaculars, *spelled] if spelled[ws] or not spelled), "")
        senses = (objects.linked(bundle, "Sense") for bundle in objects.all("WfiMorphBundle"))
        self.gloss_counts = Counter(ws for sense in senses for ws in sense.get("Gloss") or ()) or Counter(
            ws for gloss in objects.all("WfiGloss") for ws in gloss.get("Form") or ()
        )
        self.analysis_languages = f"{settings.get('CurAnalysisWss', '')} {settings.get('AnalysisWss', '')}".split()
        listed = Counter(ws for sense in objects.all("LexSense") for ws in sense.get("Gloss") or ())
        tags = [*(tag for tag, _ in (self.gloss_counts or listed).most_common()), *self.analysis_languages]
        wanted = language_tags.primary(options.gloss_language)
        self._gloss_language = next(
            (t for t in tags if wanted in ("", language_tags.primary(t))), options.gloss_language
        )
        self.analyses = Analyses(objects, self._gloss_language)
        self.senses = self.analyses.senses
        self._word = cache(self.analyses.word)
        self._letters = cache(lambda ws: letters_of(archive.writing_system(path, ws)))

        self.tokens: list[Tokens] = []  # for each sentence
        self._damaged = 0
        self.texts = [*map(self._text, objects.all("Text")), *map(self._scripture, objects.all("ScrSection"))]
        if self._damaged:
            self.problems.append(
                f"{self._damaged} word(s) of its texts point at nothing, or have no spelling, and were left out. "
                "In FLEx, run Tools > Utilities > Find and fix errors"
            )
        self._read_knowledge()
        self._word.cache_clear()

    @property
    def gloss_language(self) -> str:
        return self._gloss_language

    def _read_knowledge(self) -> None:
        """What the project knows beside its texts."""
        morpheme_of = self.analyses.morpheme
        self.links = [(morpheme_of(link, ws), link) for link in self.senses.links() for ws in self._scripts(link)]
        entries = [morpheme for morpheme, _ in self.links if morpheme.form and morpheme.gloss]
        self.lexicon = Lexicon(entries, self.language, self._gloss_language)
        for analysis in self.objects.all("WfiAnalysis"):
            is_rejected = self.analyses.is_rejected(analysis)
            if is_rejected or self.analyses.is_approved(analysis):
                for guid in analysis.get("Meanings") or [analysis["guid"]]:
                    word = self._word(guid, self.language) if guid in self.objects.records else Word("")
                    (self.rejected if is_rejected else self.approved).extend([word] if word.form else [])

    @cached_property
    def _baselines(self) -> list[str]:
        used = (
            tokens.writing_system for tokens in self.tokens if language_tags.agree(tokens.writing_system, self.language)
        )
        return list(dict.fromkeys(used)) or [self.language]

    def _scripts(self, link: Link) -> list[str]:
        """Those of the baselines' writing systems in which an allomorph is spelled."""
        forms = self.objects.records[link.morph].get("Form") or {}
        return [ws for ws in self._baselines if forms.get(ws)]

    @cached_property
    def uses(self) -> Counter[str]:
        """How many tokens point at each object. Those that point at a word gloss count for its analysis too."""
        uses = Counter(guid for segment in self.objects.all("Segment") for guid in segment.get("Analyses") or ())
        for gloss in self.objects.all("WfiGloss"):
            if gloss["guid"] in uses:
                uses[gloss["owner"]] += uses[gloss["guid"]]
        return uses

    def _text(self, record: Record) -> Text:
        title = string(record, "Name", self._gloss_language)
        return self._of_paragraphs(title, record["guid"], self.objects.links(record, "Contents"))

    def _scripture(self, section: Record) -> Text:
        title = string(self.objects.owner(section), "Name", self._gloss_language) or "Scripture"
        return self._of_paragraphs(
            title, "", self.objects.links(section, "Heading") + self.objects.links(section, "Content")
        )

    def _of_paragraphs(self, title: str, guid: str, contents: list[Record]) -> Text:
        text = Text(title, [], self.language, self._gloss_language, guid)
        first = len(self.tokens)
        for paragraph in (each for own in contents for each in self.objects.links(own, "Paragraphs")):
            # Offsets count the UTF-16 units of the decomposed text, whichever form it was saved in.
            runs = [(ws, nfd(run)) for ws, run in paragraph.get("Contents") or ()]
            units = "".join(run for _, run in runs).encode("utf-16-le")
            sizes = Counter[str]()
            for ws, run in runs:
                sizes[ws] += len(run) * (ws in self.vernaculars or not self.vernaculars)
            ws = next((ws for ws, size in sizes.most_common() if ws and size), self.language)
            segments = self.objects.links(paragraph, "Segments") or [{}]
            starts = [2 * number(segment.get("BeginOffset")) for segment in segments]
            for segment, start, end in zip(segments, starts, [*starts[1:], len(units)], strict=True):
                baseline = nfc(units[start:end].decode("utf-16-le", "replace")).strip()
                if baseline or segment:
                    words = self._words(paragraph, segment, baseline, ws, _characters(runs, start, end))
                    text.sentences.append(self._sentence(segment, baseline, words))
        systems = [tokens.writing_system for tokens in self.tokens[first:]]
        text.language = max(systems[:200], key=systems[:200].count, default=self.language)
        for sentence, ws in zip(text.sentences, systems, strict=True):
            sentence.language = ws if ws != text.language else ""
        text.media = list(dict.fromkeys(sentence.media for sentence in text.sentences if sentence.media))
        return text

    def _words(
        self, paragraph: Record, segment: Record, baseline: str, ws: str, characters: Iterator[tuple[str, str]]
    ) -> list[Word]:
        """A sentence's words. Where they come from is added to `tokens`."""
        pointed = segment.get("Analyses") or ()
        guids = tuple(guid for guid in pointed if guid in self.objects.records and self._word(guid, ws).form)
        self._damaged += len(pointed) - len(guids)
        words = _as_in_baseline([self._word(guid, ws) for guid in guids], baseline)
        listed: Sequence[int] = range(len(words))
        if not pointed:
            words, listed = cut(characters, ws, self._letters(ws))
        elif paragraph.get("ParseIsCurrent") != "True":
            # After a review, a segment may list only its words until FLEx adds the punctuation.
            whole, positions = cut(characters, ws, self._letters(ws))
            if [fold(whole[index].form) for index in positions] == [fold(word.form) for word in words]:
                for index, word in zip(positions, words, strict=True):
                    whole[index] = word
                words, listed = whole, positions
        self.tokens.append(Tokens(ws, paragraph["guid"], pointed if guids == pointed else guids, listed))
        return words

    def _sentence(self, segment: Record, baseline: str, words: list[Word]) -> Sentence:
        objects, language = self.objects, self._gloss_language
        sentence = Sentence(baseline or join_words(words), words, guid=segment.get("guid", ""))
        tags = sorted(segment.get("FreeTranslation") or (), key=lambda tag: tag != language)
        sentence.translations = {
            tag: t for tag in tags if (t := string(segment, "FreeTranslation", tag, strictly=True))
        }
        literal = segment.get("LiteralTranslation") or {}
        sentence.extras = tuple(Extra("lit", nfc(words), tag) for tag, words in literal.items() if words)
        notes = (string(note, "Content", language) for note in objects.links(segment, "Notes"))
        sentence.notes = [note for note in notes if note and not note.startswith(NOTE_PREFIX)]
        sentence.speaker = string(objects.linked(segment, "Speaker"), "Name", language)
        sentence.media = string(objects.linked(segment, "MediaURI"), "MediaURI", "")
        if number(segment.get("EndTimeOffset")):
            sentence.start, sentence.end = number(segment.get("BeginTimeOffset")), number(segment["EndTimeOffset"])
        return sentence

    def attach_extras(self) -> None:
        """The texts are about to be handed out, so no token may go on sharing its word with the like ones."""
        for sentence in self.sentences:
            sentence.words = list(map(slots.copy, sentence.words))

    def analysis_at(self, place: Place) -> Record:
        """The analysis that a token points at, itself or by way of a word gloss. It is empty if there is none."""
        record = self.objects.records.get(self.tokens[place.sentence].guid_at(place.word), {})
        record = self.objects.owner(record) if record.get("class") == "WfiGloss" else record
        return record if record.get("class") == "WfiAnalysis" else {}

    def chosen(self, place: Place) -> Word:
        """A word as the project itself has it, whatever a review has put in its place in the texts."""
        tokens, word = self.tokens[place.sentence], self.word(place)
        guid = tokens.guid_at(place.word)
        found = self.analyses.word(guid, tokens.writing_system) if guid else Word("", kind=word.kind)
        return replace(found, form=word.form)

    def unimportable(self) -> Counter[str]:
        """What its texts link to, but FLEx's importer cannot link to again."""
        objects, found = self.objects, Counter[str]()
        analyses = (a for a in objects.all("WfiAnalysis") if a["guid"] in self.uses)
        for bundle in (bundle for analysis in analyses for bundle in objects.links(analysis, "MorphBundles")):
            sense, morph = objects.linked(bundle, "Sense"), objects.linked(bundle, "Morph")
            found["subsenses"] += objects.owner(sense).get("class") == "LexSense"
            found["variants"] += bool(sense and morph) and self.senses.entry_of(sense) is not objects.owner(morph)
        return +found


def _characters(runs: list[tuple[str, str]], start: int, end: int) -> Iterator[tuple[str, str]]:
    """Each character with its writing system, between two offsets into a paragraph's UTF-16 bytes."""
    offset = 0
    for ws, run in runs:
        units = run.encode("utf-16-le")
        part = units[max(start - offset, 0) : max(end - offset, 0)]
        for character in part.decode("utf-16-le", "replace"):
            yield ws, character
        offset += len(units)


def _as_in_baseline(words: list[Word], baseline: str) -> list[Word]:
    """Spelled as FLEx shows them: `Go` may point at the wordform `go`. Like tokens share one `Word`."""
    found, done = [], 0
    for word in words:
        start = baseline.find(word.form, done, done + len(word.form) + 1)
        if start < 0 and (match := re.compile(re.escape(word.form), re.IGNORECASE).search(baseline, done)):
            start = match.start()
        done = done if start < 0 else start + len(word.form)
        form = word.form if start < 0 else baseline[start:done]
        found.append(word if form == word.form else replace(word, form=form))
    return found
