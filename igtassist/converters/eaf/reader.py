"""Reading an EAF file's sentences by their layouts, keeping hold of the annotations behind each word."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from igtassist.converters import clues
from igtassist.converters.eaf.evidence import related
from igtassist.converters.eaf.layout import Layout, Morphs, Words, language_of
from igtassist.converters.eaf.tiers import Annotation, Tier, TierFile
from igtassist.converters.lines import bundle as lines
from igtassist.converters.lines.columns import Style
from igtassist.converters.patching import record
from igtassist.converters.patching.record import CONFIRMED, GUESS, Entry
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Kind, Morpheme, Sentence, Status, Word
from igtassist.igt.spelling import join_words, kind_of, tokenise

# Header properties of files that we write anew, for what EAF itself cannot say.
UNTIMED, IN_ORDER = "igtassist-untimed-from", "igtassist-in-order"
PLACEHOLDER = 1000  # milliseconds given to a sentence that has no times
PUNCTUATION = "http://www.isocat.org/datcat/DC-1372"  # how ELAN marks what FLEx took for punctuation


@dataclass(slots=True)
class WordSource:
    annotation: Annotation
    words: Words
    morphs: Morphs | None = None  # the tier that has its morphemes, or blank annotations for them
    parts: list[Annotation] = field(default_factory=list)  # one for each morpheme
    review: Annotation | None = None


@dataclass
class SentenceSource:
    layout: Layout
    annotation: Annotation
    sentence: Sentence
    words: list[WordSource] = field(default_factory=list)  # empty if the words come from the text
    bundle: lines.Bundle | None = None
    entries: dict[int, Entry] = field(default_factory=dict)
    lost_flags: int = 0  # ours, but not on record

    def on(self, tier: Tier | None) -> Annotation | None:
        """This sentence's annotation on a tier."""
        return next(iter(related(self.annotation, self.layout.sentence, tier)), None) if tier else None

    @cached_property
    def _keys(self) -> list[str]:
        return record.word_keys(self.sentence.words)

    def key(self, index: int) -> str:
        """A word's name in the record."""
        return f"{self.annotation.id}/{self._keys[index]}" if self.bundle else self.words[index].annotation.id

    def value(self, tier: Tier | None) -> str:
        return annotation.value if (annotation := self.on(tier)) else ""


def below(annotation: Annotation, tier: Tier, wanted: Tier | None) -> list[Annotation]:
    if wanted is None:
        return []
    return wanted.under(annotation) if wanted.parent is tier else related(annotation, tier, wanted)


def _value(annotation: Annotation, tier: Tier, wanted: Tier | None) -> str:
    found = below(annotation, tier, wanted)
    return found[0].value if len(found) == 1 else ".".join(a.value for a in found if a.value)


def holds_content(annotation: Annotation, tier: Tier, but: Tier | None = None) -> bool:
    """Whether anything is written beneath an annotation, apart from on one tier."""
    return any(
        (child.value and t is not but) or holds_content(child, t, but)
        for t in tier.children
        for child in t.under(annotation)
    )


class Reader:
    def __init__(self, file: TierFile, layouts: list[Layout], state: dict[str, Any]) -> None:
        self.file, self.entries = file, state.get("words", {})
        self.gloss_counts: Counter[str] = Counter()
        self._punctuation = {
            e.get("EXT_REF_ID") for e in file.root.iterchildren("EXTERNAL_REF") if e.get("VALUE") == PUNCTUATION
        }
        self._line_entries: dict[str, dict[str, Entry]] = {}
        for key, entry in self.entries.items():
            sentence, _, word = key.partition("/")
            self._line_entries.setdefault(sentence, {})[word] = entry
        self.sources = [source for layout in layouts for source in self._layout(layout)]
        if file.property(IN_ORDER):
            self.sources.sort(key=lambda source: (len(source.annotation.id), source.annotation.id))
        else:
            self.sources.sort(key=lambda source: source.sentence.start or 0)
        untimed = file.property(UNTIMED)
        for sentence in (source.sentence for source in self.sources if untimed.isdecimal()):
            if (
                sentence.start is not None
                and sentence.start >= int(untimed)
                and sentence.start % PLACEHOLDER == 0
                and sentence.end == sentence.start + PLACEHOLDER
            ):
                sentence.start = sentence.end = None

    def _layout(self, layout: Layout) -> list[SentenceSource]:
        above: Tier | None = layout.sentence
        while above:
            above = above.parent if above.by_parent else None  # which links each annotation to its parent
        spoken = layout.words[0].tier if layout.words else layout.text
        language = language_of(spoken) or language_of(layout.text)
        # In CorpAfroAs's transcriptions `/` ends a prosodic unit, and a number is a pause in milliseconds.
        pauses = any(a.value.endswith("/") for a in (spoken.filled[:200] if spoken else ()))
        keys = _translation_keys(layout.translations)
        style, sources = _style(layout), []
        for annotation in layout.sentence.annotations:
            sentence = Sentence(speaker=layout.speaker, language=language)
            source = SentenceSource(layout, annotation, sentence)
            sentence.start, sentence.end = annotation.times
            sentence.text, sentence.id = source.value(layout.text), source.value(layout.reference)
            for tier, key in zip(layout.translations, keys, strict=True):
                translation = source.value(tier) if tier.parent or tier is layout.sentence else _at(tier, sentence)
                if kind_of(translation) is not Kind.FILLER:
                    sentence.translations[key] = translation
            sentence.notes = [note for tier in layout.notes if (note := source.value(tier))]
            if layout.in_lines:
                self._lines(source, style)
            else:
                self._tiers(source)
            if pauses:
                for word in sentence.words:
                    if word.form.isdecimal():
                        word.kind = Kind.FILLER
                        lines.drop_trivial(word)
            sentence.text = sentence.text or join_words(sentence.words)
            if sentence.text or sentence.translations or sentence.notes or self.file.property(IN_ORDER):
                sources.append(source)
        for morphs in (morphs for words in layout.words for morphs in words.morphs):
            for tier in filter(None, (morphs.gloss, *morphs.other_glosses)):
                self.gloss_counts[language_of(tier)] += len(tier.filled)
        return sources

    def _lines(self, source: SentenceSource, style: Style) -> None:
        layout, sentence = source.layout, source.sentence
        morphs, glosses = (
            (a.value_element.text or "") if (a := source.on(t)) else "" for t in (layout.morph_line, layout.gloss_line)
        )
        source.bundle = lines.Bundle(sentence.text, morphs, glosses, "", style)
        sentence.words, sentence.problem = source.bundle.words, source.bundle.problem
        if not _is_flag(source.value(layout.review)):
            return
        source.entries = (
            {} if sentence.problem else record.match(sentence.words, self._line_entries.get(source.annotation.id, {}))
        )
        for index, entry in source.entries.items():
            record.judge(sentence.words[index], entry)
        if not source.entries:
            source.lost_flags = not sentence.problem and source.value(layout.review).lower() != GUESS
            for word in sentence.words:
                record.mark_as_guess(word)

    def _tiers(self, source: SentenceSource) -> None:
        sentence = source.sentence
        for words in source.layout.words:
            annotations = related(source.annotation, source.layout.sentence, words.tier)
            if not any(a.value or holds_content(a, words.tier) for a in annotations):
                continue
            source.words = [WordSource(annotation, words) for annotation in annotations]
            sentence.words = [self._word(word) for word in source.words]
            if self.file.broken.intersection((annotations[0].parent, *annotations)):
                sentence.problem = "the order of its words or morphemes is lost (broken PREVIOUS_ANNOTATION links)"
            for index, word in enumerate(source.words):
                if not (word.review and _is_flag(word.review.value)):
                    continue
                if entry := self._judge(word, sentence.words[index]):
                    source.entries[index] = entry
                elif word.review.value.lower() != GUESS:
                    source.lost_flags += 1
            if words.of_morphs and not source.entries:
                _join_morphs(source)
            return
        sentence.words = tokenise(sentence.text)

    def _word(self, source: WordSource) -> Word:
        annotation, words = source.annotation, source.words
        word = Word(
            annotation.value, kind=kind_of(annotation.value), category=_value(annotation, words.tier, words.category)
        )
        if word.is_word and self._punctuation and annotation.element.get("EXT_REF") in self._punctuation:
            word.kind = Kind.FILLER
        gloss = _value(annotation, words.tier, words.gloss)
        if words.forms:
            lines.analyse(
                word,
                annotation.value if words.forms is words.tier else _value(annotation, words.tier, words.forms),
                gloss,
            )
            word.form = lines.unsegmented(word.form) if words.forms is words.tier else word.form
        else:
            word.gloss = leipzig.value(gloss)
        for morphs in words.morphs:
            parts = morphs.tier.under(annotation)
            source.morphs = source.morphs or (morphs if parts else None)
            read = [(part, self._morpheme(part, morphs)) for part in parts]
            while read and not (read[-1][0].value or read[-1][1].form or read[-1][1].gloss):
                read.pop()
            if any(m.marked or m.gloss or m.other_glosses for _, m in read):
                source.morphs, source.parts, word.morphemes = (morphs, [part for part, _ in read], [m for _, m in read])
                break
        # DoReCo's `****` says that there is no analysis to be had.
        if any(m.form.startswith("****") or m.gloss.startswith("****") for m in word.morphemes):
            word.declined = True
            word.morphemes = [m for m in word.morphemes if not m.form.startswith("****")]
            for morpheme in word.morphemes:
                morpheme.gloss = morpheme.gloss.strip("*")
        source.review = next(iter(below(annotation, words.tier, words.review)), None)
        lines.drop_trivial(word)
        return word

    def _morpheme(self, annotation: Annotation, morphs: Morphs) -> Morpheme:
        tier, details = morphs.tier, morphs.details
        form = annotation.value or next(
            (a.value for t in tier.children if self._respells(t, morphs) for a in t.under(annotation)), ""
        )
        morpheme = leipzig.morpheme(form, _value(annotation, tier, morphs.gloss))
        for name, detail in details.items():
            setattr(morpheme, name, leipzig.value(_value(annotation, tier, detail)))
        for other in morphs.other_glosses:
            if gloss := leipzig.morpheme("", _value(annotation, tier, other)).gloss:
                morpheme.other_glosses[language_of(other) or _private_tag(other)] = gloss
        return morpheme

    @staticmethod
    def _respells(tier: Tier, morphs: Morphs) -> bool:
        return tier is morphs.details.get("citation") or clues.hint(tier.id) == "morph"

    def _judge(self, source: WordSource, word: Word) -> Entry | None:
        entry: Entry | None = self.entries.get(source.annotation.id)
        if entry is None or (source.review and source.review.value.lower() == GUESS):
            record.mark_as_guess(word)
            return None
        record.judge(word, entry)
        morphs = source.morphs
        if morphs and any(holds_content(part, morphs.tier, but=morphs.gloss) for part in source.parts):
            word.segmentation_status = Status.HUMAN  # someone has built on it
        return entry


def _join_morphs(source: SentenceSource) -> None:
    """Make words of tokens that are really morphemes."""
    sources: list[WordSource] = []
    words: list[Word] = []
    for own, token in zip(source.words, source.sentence.words, strict=True):
        morpheme = replace(
            leipzig.morpheme(token.form, token.gloss), category=token.category, status=token.gloss_status
        )
        if token.is_word and words and words[-1].morphemes and (morpheme.lead or words[-1].morphemes[-1].trail):
            words[-1].morphemes.append(morpheme)
            words[-1].form += morpheme.form
        else:
            sources.append(own)
            words.append(Word(morpheme.form, [morpheme]) if token.is_word else token)
    source.words, source.sentence.words = sources, words


def _is_flag(value: str) -> bool:
    return value.lower().rstrip(".!") not in ("", CONFIRMED)


def _private_tag(tier: Tier) -> str:
    return "und-x-" + (
        "".join(c for c in tier.id.partition("@")[0].lower() if c.isascii() and c.isalnum())[:8] or "tier"
    )


def _translation_keys(tiers: list[Tier]) -> list[str]:
    keys: list[str] = []
    for tier in tiers:
        key = language_of(tier) or language_tags.recognise(a.value for a in clues.sample(tier.filled))
        keys.append(key if key not in keys else f"{key or 'und'}-x-{len(keys) + 1}")
    return keys


def _at(tier: Tier, sentence: Sentence) -> str:
    """The translation that is linked to a sentence only by its times."""
    if sentence.start is None or sentence.end is None:
        return ""
    return " ".join(annotation.value for annotation in tier.during(sentence.start, sentence.end))


def _style(layout: Layout) -> Style:
    values = [a.value for tier in (layout.morph_line, layout.gloss_line) if tier for a in clues.sample(tier.filled)]
    text = "".join(values)
    hyphen = leipzig.EN_DASH if text.count(leipzig.EN_DASH) > text.count("-") else "-"
    return Style(separator="\t" if text.count("\t") > text.count(" ") else " ", hyphen=hyphen)
