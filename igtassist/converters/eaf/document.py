"""An EAF file, and filling it in place in its own shape."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import msgspec

from igtassist.converters.document import OTHER_ROLES, Fillable, ReadOptions, Template, Verdict, by_sentence
from igtassist.converters.eaf import extras, filling, header_record, settling
from igtassist.converters.eaf.additions import Annotator, Rank
from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.header_record import PROPERTY, ElanRecord, ElanSentence, Recorded
from igtassist.converters.eaf.layout import Layout, layout_of, survey_of
from igtassist.converters.eaf.new_tiers import NewTiers, templates_of
from igtassist.converters.eaf.reader import LEGEND, Reader
from igtassist.converters.eaf.removals import Removals
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.legend import Legend
from igtassist.converters.lines import edits
from igtassist.converters.patching import record
from igtassist.converters.patching.splice import Splice
from igtassist.converters.roles import reporting
from igtassist.converters.roles.names import Role
from igtassist.converters.xml_text import Element, Node
from igtassist.igt.model import Analysis, Line, Original, Place, Text


class EafDocument(Fillable):
    format = "eaf"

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
        self._apply_orthography(source.sentence for source in self._sources if not (source.words or source.bundle))
        self._recorded = Recorded(stored, self._sources)
        self.entries = self._recorded.entries
        self.gloss_counts = Counter(survey.gloss_sizes)
        self.doubt = self.doubt or reporting.doubt(survey)
        self._describe()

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
        self.roles = reporting.listed((tier.name, line) for line, tier in used)
        read = {tier for _, tier in used} | {layout.sentence for layout in self._layouts}
        self.unread = [f"tier {t.name}" for t in self._file.tiers if t not in read and t.filled and not t.is_title]
        self.problems = self._file.problems
        if flat := next((words.tier for layout in self._layouts for words in layout.words if words.of_morphs), None):
            self.unfillable = (
                f"its tier {flat.name} holds morphemes with no tier of words above them, so it is learned from, but "
                "not filled. `igtassist suggest -o COPY.eaf` fills a copy with new tiers."
            )
        elif broken := next((t for layout in self._layouts for _, t in layout.analysis_tiers() if t.misplaced), None):
            self.unfillable = (
                f"the annotations of its tier {broken.name} do not point at that tier's parent, so it is learned from, "
                "but not filled. `igtassist suggest -o COPY.eaf` fills a copy with new tiers."
            )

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

    def attach_extras(self) -> None:
        extras.attach(self._file, self._layouts, self._sources, self.texts[0])

    def originals(self) -> list[Original]:
        return [Original(self.format, "", extras.source_of(self.data, self._file.root))]

    @cached_property
    def lines(self) -> set[str]:
        found = {line for layout in self._layouts for line, _ in layout.analysis_tiers()}
        return found | {line for layout in self._layouts for words in layout.words for line in words.lines}

    def can_recut(self, place: Place) -> bool:
        words = self._sources[place.sentence].words
        own = words[place.word] if words else None
        if not own or not own.morphs:
            return not own or own.words.forms is not own.words.tier
        morphs, lines = own.morphs.tier, {tier for tiers in own.morphs.lines.values() for tier in tiers}
        others = [
            tier for tier in self._file.tiers if tier is not morphs and tier.is_below(morphs) and tier not in lines
        ]
        notes = (a.value for part in own.parts for tier in others for a in morphs.related(part, tier))
        return not morphs.timed and not any(notes)

    def _fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        found: dict[Place, Analysis] = {}
        for number, places in by_sentence(fills).items():
            source = self._sources[number]
            if not source.bundle:
                found |= {place: fit for place in places if (fit := filling.fit(source, place.word, fills[place]))}
            elif all(len(source.on(tier)) == 1 or not _needs_annotation(tier) for tier in source.layout.lines.values()):
                fits = edits.fitted(source.bundle, {place.word: fills[place] for place in places})
                found |= {Place(number, index): fit for index, fit in fits.items()}
        return found

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        splice, language = self._file.splice(), self.gloss_language or self.options.gloss_language
        annotator, new = Annotator(self._file, splice, self._ranks()), NewTiers(self._file, self._templates, language)
        filler, entries, earlier = (
            filling.Filler(annotator, new, self._layouts),
            dict(self.entries),
            by_sentence(self.entries),
        )
        changes: dict[int, ElanSentence] = {}
        for number, places in by_sentence(fills).items():
            source = self._sources[number]
            merged = {place.word: self.merged(place, fills[place]) for place in places}
            entries |= {place: merged[place.word][2] for place in places}
            old = self._recorded.sentences.get(number) if number in earlier else None
            changes[number] = own = msgspec.structs.replace(old) if old else ElanSentence()
            if source.bundle:
                filler.fill_lines(
                    source, number, merged, own, [entries[p] for p in {*places, *earlier.get(number, ())}]
                )
            else:
                filler.fill(source, number, merged, own)
        renewed = self._recorded.renewed(entries, changes)
        if not self.entries:
            # A file that was copied as a template has our old record, but its tiers are the linguist's now.
            renewed = ElanRecord(sentences=renewed.sentences, header=renewed.header)
        for layout in dict.fromkeys(self._sources[number].layout for number in changes):
            renewed.roles |= self._pins(layout)
        renewed.lang = language
        annotator.finish(new, renewed)
        self._write_record(splice, renewed)
        return splice.result()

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

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        if not verdicts and (self.entries or not self._recorded.is_there):
            return self.data
        splice = self._file.splice()
        removals = Removals(self._file, splice)
        staying = {p: entry for p, entry in self.entries.items() if verdicts.get(p, Verdict.DECLINE) is Verdict.DECLINE}
        waiting = by_sentence(staying)
        for number, places in by_sentence(verdicts).items():
            source, recorded = self._sources[number], self._recorded.sentences.get(number) or ElanSentence()
            if source.bundle:
                own = {place.word: verdicts[place] for place in places}
                settling.settle_lines(removals, source, own, recorded, done=number not in waiting)
                continue
            for place in places:
                word, entry = self.word(place), self.entries[place]
                settling.settle_word(
                    removals, source.words[place.word], word, entry, verdicts[place], source.layout.hyphen
                )
            if recorded.made and number not in waiting:
                settling.remove_words(removals, source, recorded)
        renewed = self._recorded.renewed(staying, {})
        removals.finish(renewed)
        self._write_record(splice, renewed)
        return splice.result()


def _needs_annotation(tier: Tier) -> bool:
    return tier.parent is not None and tier.timed
