"""An EAF file, and filling it in place in its own shape."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Self

import msgspec

from igtassist.converters.document import NO_ROOM, OTHER_ROLES, Fillable, ReadOptions, Template
from igtassist.converters.eaf import declarations, extras, first_words, fitting, header_record, remainder, rewording
from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.annotator import Annotator, Rank
from igtassist.converters.eaf.editing import Editor
from igtassist.converters.eaf.header_record import PROPERTY, ElanRecord
from igtassist.converters.eaf.layout import Layout, layout_of, survey_of
from igtassist.converters.eaf.new_tiers import NewTiers, templates_of
from igtassist.converters.eaf.reader import LEGEND, Reader
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.legend import Legend
from igtassist.converters.lines import fitting as line_fitting
from igtassist.converters.patching import record
from igtassist.converters.patching.splice import Splice
from igtassist.converters.roles import reporting
from igtassist.converters.roles.names import Role
from igtassist.converters.xml_text import Element, Node
from igtassist.igt.edits import Edit, by_sentence
from igtassist.igt.model import Analysis, Line, Original, Place, Text, Word
from igtassist.igt.rewording import Rewording
from igtassist.messages import remedies
from igtassist.messages.problems import Message, ProblemKind


class EafDocument(Fillable):
    format = "eaf"
    takes_more_languages = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._file = file = TierFile(data)
        stored, legend = header_record.read(file), Legend.of(file.property(LEGEND), options)
        options = legend.applied_to(options)
        pinned = stored.roles if stored else {}
        siblings = {tier.name: [t.name for t in tier.parent.children] if tier.parent else [] for tier in file.tiers}
        if reporting.overturns(siblings, options.tiers, pinned):
            options, self.doubt = replace(options, tiers=()), OTHER_ROLES
        self.survey = survey = survey_of(file, options.guidance(pinned))
        survey.check_options()
        self._layouts = [layout_of(reading, survey) for reading in survey.readings]
        own = templates_of(self._layouts, file)
        self.templates = {(self.format, line): template for line, template in own.items()}
        self._plan_whole_lines()
        self._sources = Reader(file, self._layouts, options.orthography).sources
        self.texts = [self._text(survey.gloss_language or (stored.lang if stored else ""))]
        self._learn_orthography(source.sentence for source in self._sources if not (source.words or source.bundle))
        self._record, self.recorded = header_record.match(stored, self._sources)
        self._read_notation()
        self.gloss_counts = Counter(survey.gloss_sizes)
        self.doubt = self.doubt or reporting.doubt(survey)
        self._describe()
        self._cut: Collection[int] = ()  # the sentences whose words are written with any edits: see `with_words`

    @property
    def _templates(self) -> dict[str, Template]:
        """Its other speakers' tiers come before the corpus's."""
        known = {**self.options.templates, **self.templates}
        return {line: template for (kind, line), template in known.items() if kind == self.format}

    def _plan_whole_lines(self) -> None:
        """In a corpus that keeps whole lines, a speaker with only a transcription gets such lines too."""
        lines = [line for line, template in self._templates.items() if template.whole_line]
        for layout in self._layouts if Line.GLOSS in lines else ():
            if not layout.words and not layout.lines:
                layout.lines = {line: Tier(self._file.root.makeelement("TIER"), self._file) for line in lines}

    def _text(self, gloss_language: str) -> Text:
        sentences = [source.sentence for source in self._sources]
        language = next((sentence.language for sentence in sentences if sentence.language), "")
        for sentence in sentences:
            sentence.language = "" if sentence.language == language else sentence.language
        titles = (a.value for tier in self._file.tiers if tier.is_title for a in tier.filled)
        text = Text(next(titles, ""), sentences, language, gloss_language)
        for descriptor in self._file.header.iterchildren("MEDIA_DESCRIPTOR"):
            nearby, offset = descriptor.get("RELATIVE_MEDIA_URL", ""), descriptor.get("TIME_ORIGIN", "")
            if url := descriptor.get("MEDIA_URL") or nearby:
                text.media.append(url)
                text.nearby_media |= {url: nearby} if nearby not in ("", url) else {}
                text.media_offsets |= {url: int(offset)} if re.fullmatch(r"-?0*[1-9]\d{0,11}", offset) else {}
        return text

    def _describe(self) -> None:
        used = [(line, tier) for layout in self._layouts for line, tier in layout.roles() if tier.name]
        assert self.survey
        used += [(Role.SPELLING, self._file.by_name[name]) for name in self.survey.spellings]
        self.roles = reporting.listed((tier.name, line) for line, tier in used)
        read = {tier for _, tier in used} | {layout.sentence for layout in self._layouts}
        self.unread = [f"tier {t.name}" for t in self._file.tiers if t not in read and t.filled and not t.is_title]
        self.problems = self._file.problems
        if flat := next((words.tier for layout in self._layouts for words in layout.words if words.of_morphs), None):
            cause = f"its tier {flat.name} holds morphemes with no tier of words above them"
        elif broken := next((t for layout in self._layouts for _, t in layout.analysis_tiers() if t.misplaced), None):
            cause = f"the annotations of its tier {broken.name} do not point at that tier's parent"
        else:
            return
        detail = f"{cause}, so it is learned from, but not filled."
        self.unfillable = Message(detail, remedies.FILL_NEW_TIERS, ProblemKind.FORMAT)

    def voice_of(self, number: int) -> str:
        return self._sources[number].layout.sentence.name

    def name_of(self, number: int, line: str) -> str:
        return self._names[self._sources[number].layout].get(line, "")

    @cached_property
    def _names(self) -> dict[Layout, dict[str, str]]:
        return {
            layout: {line: tier.name for line, tier in reversed(list(layout.roles()))}
            | {f"{Role.TRANSLATION}:{tag}": tier.name for tag, tier in layout.translations.items()}
            for layout in self._layouts
        }

    def translation_language(self, number: int) -> str:
        return next(iter(self._sources[number].layout.translations), "")

    def unpaired_lines(self, number: int) -> list[tuple[str, str]]:
        bundle = self._sources[number].bundle
        return bundle.unpaired() if bundle else []

    def attach_extras(self) -> None:
        extras.attach(self._file, self._layouts, self._sources, self.texts[0], self._cell_holders)

    def originals(self) -> list[Original]:
        return [Original(self.format, "", extras.source_of(self.data, self._file.root))]

    @cached_property
    def lines(self) -> set[str]:
        found = {line for layout in self._layouts for line, _ in layout.analysis_tiers()}
        return found | {line for layout in self._layouts for words in layout.words for line in words.lines}

    def waiting_for_morphs(self) -> list[str]:
        """The empty tiers without a role that divide words and have their glosses beneath, whatever they are called."""
        found = []
        for words in (words for layout in self._layouts for words in layout.words if not words.morphs):
            parents = {tier.parent for tier in words.lines.get(Line.WORD_GLOSS, ()) if not tier.filled}
            found += [own.name for own in words.tier.children if own in parents and own.divides and not own.filled]
        return found

    def flags_words(self, number: int) -> bool:
        """Whether each word of a sentence has a flag of its own."""
        return not self._sources[number].bundle

    def lacks_words(self, number: int) -> bool:
        """Whether a sentence's words are only cut from its transcription, until an edit puts them on a tier."""
        source = self._sources[number]
        return not source.words and not source.bundle

    def has_our_words(self, number: int) -> bool:
        """Whether a sentence's words were cut for our suggestions, and may go when those do."""
        return number in self.recorded.records and self.recorded.records[number].made

    def with_words(self, cuts: Mapping[int, Sequence[Word]]) -> "EafDocument":
        """The same file, in which some sentences that lack words are cut into these. `apply` puts them on their tier.

        Their morphs count only for a tier that has hyphenated words.
        """
        twin = EafDocument(self.data, self.as_read)
        twin._cut = {number for number in cuts if fitting.has_room_for_words(self._sources[number])}
        first_words.cut([(twin._sources[number], cuts[number]) for number in twin._cut], self.options.kept_lines)
        return twin

    def _has_morph_cells(self, place: Place) -> bool:
        return fitting.has_morph_cells(self._sources[place.sentence], place.word)

    def _fit(self, place: Place, word: Word, analysis: Analysis) -> Analysis | None:
        source = self._sources[place.sentence]
        if source.bundle:
            return line_fitting.fit_in(source.bundle, word, analysis, self._spaced)
        return fitting.fit(source, place.word, word, analysis, keeps_morphs=Line.MORPH in self.options.kept_lines)

    def _refusals(self, number: int, edits: Mapping[int, Edit]) -> dict[int, str]:
        source = self._sources[number]
        if not source.bundle:
            return {i: reason for i, edit in edits.items() if (reason := fitting.refusal(source, i, edit))}
        if any(tier.parent and tier.timed and len(source.on(tier)) != 1 for tier in source.layout.lines.values()):
            return dict.fromkeys(edits, NO_ROOM)  # a new annotation there would need times
        return line_fitting.refusals(source.bundle, edits)

    def _apply(self, edits: Sequence[Edit]) -> bytes:
        language = self.gloss_language or self.options.gloss_language
        annotator, new = Annotator(self._file, self._ranks()), NewTiers(self._file, self._templates, language)
        editor = Editor(annotator, new, self._layouts, self.entries)
        grouped, entries = by_sentence(edits), self.recorded.after(edits)
        whole = deepcopy(msgspec.structs.replace(self._record, sentences=[]))
        if edits and not self.entries:
            # A file that was copied as a template has our old record, but its tiers are the linguist's now.
            whole = ElanRecord(header=whole.header)
        for number in sorted({*grouped, *entries, *self.recorded.set_aside, *self._cut}):
            source, own = self._sources[number], entries.get(number, {})
            if source.bundle and number in self.recorded.set_aside:
                whole.sentences.append(self.recorded.set_aside[number])
                continue
            renewed = header_record.new_sentence(source)
            if old := self.recorded.records.get(number):
                renewed.made, renewed.undo = old.made, old.undo
            if number in grouped:
                edit = editor.edit_lines if source.bundle else editor.edit_words
                edit(source, number, grouped[number], own, renewed)
            elif number in self._cut:
                editor.add_words(source, number, renewed)
            if own:
                renewed.set_entries(source.sentence.words, own)
                whole.sentences.append(renewed)
        for layout in dict.fromkeys(self._sources[number].layout for number in grouped if number in entries):
            whole.roles |= self._pins(layout)
            whole.lang = language
        annotator.finish(whole.endings)
        declarations.add(annotator, new, whole)
        declarations.remove_unused(annotator, new, whole)
        declarations.update_counter(annotator, whole)
        self._write_record(annotator.splice, whole)
        return annotator.splice.result()

    def keeps_the_rest(self, new: Self, edits: Sequence[Edit]) -> bool:
        def holder(document: EafDocument, place: Place) -> Annotation:
            """The sentence stands for a word that has no annotation, before the edits or after them."""
            source = document._sources[place.sentence]
            has_words = self._sources[place.sentence].words and new._sources[place.sentence].words
            return source.words[place.word].annotation if has_words else source.annotation

        def annotations(document: EafDocument) -> remainder.Annotations:
            changed = {holder(document, edit.place) for edit in edits}
            changed |= {document._sources[number].annotation for number in self._cut}
            recut = {holder(document, edit.place) for edit in edits if edit.recuts}
            return remainder.annotations(document._file, remainder.analysis_tiers(document._layouts), changed, recut)

        return (
            remainder.keeps_declarations(self._file, self._record, new._file, remainder.analysis_tiers(new._layouts))
            and remainder.rest(self._file) == remainder.rest(new._file)
            and annotations(self).agrees_with(annotations(new))
        )

    def _rewording_refusal(self, change: Rewording) -> str:
        return rewording.refusal(self._sources[change.sentence], change)

    def reword(self, changes: Sequence[Rewording]) -> bytes:
        annotator = Annotator(self._file, self._ranks())
        for change in changes:
            rewording.reword(annotator, self._sources[change.sentence], change.sentence, change)
        annotator.finish({})
        declarations.update_counter(annotator, ElanRecord())
        return annotator.splice.result()

    def besides(self, changes: Sequence[Rewording]) -> list[object]:
        touched = {a for change in changes for a in rewording.touched(self._sources[change.sentence], change)}
        return remainder.besides(self._file, touched)

    def _pins(self, layout: Layout) -> dict[str, str]:
        """Suggestions can only be told from edits on the tiers that they were written to."""
        assert self.survey
        pins = self.survey.pins
        used = (
            tier for role, tier in layout.roles() if role not in (Role.ID, Role.TRANSLATION, Role.NOTE, Role.REVIEW)
        )
        return {tier.name: pins[tier.name] for tier in used if tier.name}

    def _ranks(self) -> dict[Annotation, Rank]:
        ranks: dict[Annotation, Rank] = {}
        for number, source in enumerate(self._sources):
            ranks[source.annotation] = (number,)
            for index, word in enumerate(source.words):
                ranks[word.annotation] = (number, index)
                ranks |= {part: (number, index, place) for place, part in enumerate(word.parts)}
        return ranks

    def _write_record(self, splice: Splice, renewed: ElanRecord) -> None:
        header: Element = self._file.header
        old = self._file.properties.get(PROPERTY)
        if old is None and not len(header) and not header.text:
            renewed.header = splice.ending(header)
        if old is None and renewed.sentences:
            splice.append(header, [Node("PROPERTY", {"NAME": PROPERTY}, record.dumps(renewed))])
        elif old is None:
            return
        elif renewed.sentences:
            splice.set_text(old, record.dumps(renewed))
        elif renewed.header and len(header) == 1:
            splice.set_ending(header, renewed.header)
        else:
            splice.remove(old)
