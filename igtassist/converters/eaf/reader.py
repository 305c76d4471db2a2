"""Reading an EAF file's sentences by their layouts, keeping hold of the annotations behind each word."""

from dataclasses import dataclass, field, replace

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.layout import Layout, Morphs, Words
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.lines import bundle
from igtassist.converters.lines.bundle import GLOSS, Bundle
from igtassist.converters.lines.columns import Style
from igtassist.converters.patching import flag_text
from igtassist.igt import leipzig, slots
from igtassist.igt.model import AFFIX, Kind, Line, Morpheme, Sentence, Word, is_word_line
from igtassist.igt.orthography import Orthography
from igtassist.igt.sampling import sample
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import join_words, kind_of

# Header properties of files that we write anew, for what EAF itself cannot say.
UNTIMED, IN_ORDER = "igtassist-untimed-from", "igtassist-in-order"
LEGEND = "igtassist-tiers"
PLACEHOLDER = 1000  # milliseconds given to a sentence that has no times
PUNCTUATION = "http://www.isocat.org/datcat/DC-1372"  # how ELAN marks what FLEx took for punctuation
_NO_ANALYSIS = "****"  # DoReCo's sign that there is none to be had


@dataclass(slots=True)
class WordSource:
    annotation: Annotation
    words: Words
    morphs: Morphs | None = None  # the tier that has its morphemes, or blank annotations for them
    parts: list[Annotation] = field(default_factory=list)  # one for each morpheme
    review: Annotation | None = None

    def on(self, tier: Tier | None) -> list[Annotation]:
        return self.words.tier.related(self.annotation, tier)


@dataclass
class SentenceSource:
    layout: Layout
    annotation: Annotation
    sentence: Sentence
    words: list[WordSource] = field(default_factory=list)  # empty if the words come from the text
    bundle: Bundle | None = None

    def on(self, tier: Tier | None) -> list[Annotation]:
        """This sentence's annotations on a tier."""
        return self.layout.sentence.related(self.annotation, tier)

    def value(self, tier: Tier | None) -> str:
        sentences = self.layout.sentence
        if tier and tier is not sentences and (not tier.is_attached or tier.top is not sentences.top):
            start, end = self.annotation.times
            found = tier.during(start, end) if start is not None and end is not None else []
        else:
            found = self.on(tier)
        return " ".join(annotation.value for annotation in found if annotation.value)


def _value(unit: Tier, annotation: Annotation, tiers: list[Tier], joiner: str = ".") -> str:
    for tier in tiers:
        found = unit.related(annotation, tier)
        if value := found[0].value if len(found) == 1 else joiner.join(a.value for a in found if a.value):
            return value
    return ""


def holds_content(annotation: Annotation, tier: Tier, but: tuple[Tier, ...] = ()) -> bool:
    """Whether anything is written beneath an annotation, apart from on some tiers."""
    return any(
        (child.value and below not in but) or holds_content(child, below, but)
        for below in tier.children
        for child in below.under(annotation)
    )


class Reader:
    def __init__(self, file: TierFile, layouts: list[Layout], orthography: Orthography) -> None:
        self.file, self._orthography = file, orthography
        references = file.root.iterchildren("EXTERNAL_REF")
        self._punctuation = {element.get("EXT_REF_ID") for element in references if element.get("VALUE") == PUNCTUATION}
        self.sources = [source for layout in layouts for source in self._layout(layout)]
        if file.property(IN_ORDER):
            self.sources.sort(key=lambda source: (len(source.annotation.id), source.annotation.id))
        else:
            self.sources.sort(key=lambda source: source.sentence.start or 0)
        untimed = file.property(UNTIMED)
        for sentence in (source.sentence for source in self.sources if untimed.isdecimal()):
            start = sentence.start
            if (
                start is not None
                and start >= int(untimed)
                and (start % PLACEHOLDER, sentence.end) == (0, start + PLACEHOLDER)
            ):
                sentence.start = sentence.end = None

    def _layout(self, layout: Layout) -> list[SentenceSource]:
        layout.sentence.link_to_parents()
        spoken = layout.words[0].tier if layout.words else layout.text
        # In CorpAfroAs's transcriptions `/` ends a prosodic unit, and a number is a pause in milliseconds.
        has_pauses = any(a.value.endswith("/") for a in (spoken.filled[:200] if spoken else ()))
        style, sources = _style(layout), []
        for annotation in layout.sentence.cells:
            sentence = Sentence(speaker=layout.speaker, language=layout.language)
            source = SentenceSource(layout, annotation, sentence)
            sentence.start, sentence.end = annotation.times
            sentence.text, sentence.id = source.value(layout.text), source.value(layout.reference)
            for language, tier in layout.translations.items():
                if kind_of(translation := source.value(tier)) is not Kind.FILLER:
                    sentence.translations[language] = translation
            notes = map(source.value, layout.notes)
            sentence.notes = [note for note in notes if note and not flag_text.looks_like_ours(note)]
            if layout.lines:
                self._lines(source, style)
            else:
                self._tiers(source)
            for word in sentence.words if has_pauses else ():
                if word.form.isdecimal():
                    word.kind = Kind.FILLER
                    bundle.drop_trivial(word)
            sentence.text = sentence.text or join_words(sentence.words)
            if sentence.text or sentence.translations or sentence.notes or self.file.property(IN_ORDER):
                sources.append(source)
        return sources

    def _lines(self, source: SentenceSource, style: Style) -> None:
        found = ((line, source.on(tier)) for line, tier in source.layout.lines.items())
        lines = {line: " ".join(a.text for a in annotations) for line, annotations in found}
        source.bundle = Bundle(source.sentence.text, lines, style)
        source.sentence.words, source.sentence.problem = source.bundle.words, source.bundle.problem

    def _tiers(self, source: SentenceSource) -> None:
        sentence = source.sentence
        for words in source.layout.words:
            annotations = source.on(words.tier)
            if not any(a.value or holds_content(a, words.tier) for a in annotations):
                continue
            source.words = [WordSource(annotation, words) for annotation in annotations]
            sentence.words = [self._word(word) for word in source.words]
            if self.file.broken.intersection((annotations[0].parent, *annotations)):
                sentence.problem = "the order of its words or morphemes is lost (broken PREVIOUS_ANNOTATION links)"
            if words.of_morphs:
                _join_morphs(source)
            return
        sentence.words = self._orthography.tokenise(sentence.text)

    def _word(self, source: WordSource) -> Word:
        annotation, words = source.annotation, source.words
        word = Word(annotation.value, kind=kind_of(annotation.value))
        if word.is_word and self._punctuation and annotation.external in self._punctuation:
            word.kind = Kind.FILLER
        if words.forms:
            forms = annotation.value if words.forms is words.tier else _value(words.tier, annotation, [words.forms])
            bundle.analyse(word, forms, _hyphenated(source, GLOSS))
            word.form = bundle.unsegmented(word.form) if words.forms is words.tier else word.form
        self._morphemes(source, word)
        for line, tiers in words.lines.items():
            if is_word_line(line):
                if value := leipzig.value(_value(words.tier, annotation, tiers)):
                    slots.put(word, Slot(line), value)
            elif line != GLOSS:
                bundle.add_hyphenated(word, line, _hyphenated(source, line))
            elif not words.forms and (glosses := _hyphenated(source, GLOSS)):
                _pair_glosses(word, glosses)
        if any(m.form.startswith(_NO_ANALYSIS) or m.gloss.startswith(_NO_ANALYSIS) for m in word.morphemes):
            word.declined = True
            word.morphemes = [m for m in word.morphemes if not m.form.startswith(_NO_ANALYSIS)]
            for morpheme in word.morphemes:
                morpheme.gloss = morpheme.gloss.strip("*")
        source.review = next(iter(source.on(words.review)), None)
        bundle.drop_trivial(word)
        return word

    def _morphemes(self, source: WordSource, word: Word) -> None:
        for morphs in source.words.morphs:
            parts = source.on(morphs.tier)
            source.morphs = source.morphs or (morphs if parts else None)
            read: list[tuple[Annotation, Morpheme]] = []
            for part in parts:
                if leipzig.is_lone_mark(part.value) and read and part is not parts[-1]:
                    read[-1][1].trail = AFFIX if part.value == leipzig.EN_DASH else part.value
                else:
                    read.append((part, _morpheme(part, morphs)))
            while read and not (read[-1][0].value or read[-1][1].form or read[-1][1].gloss):
                read.pop()
            if any(m.marked or m.gloss or m.other_glosses for _, m in read):
                source.morphs, source.parts, word.morphemes = morphs, [part for part, _ in read], [m for _, m in read]
                return


def _morpheme(annotation: Annotation, morphs: Morphs) -> Morpheme:
    tier = morphs.tier
    form = _value(tier, annotation, morphs.lines.get(Line.MORPH, [])) or annotation.value
    form = form or _value(tier, annotation, morphs.lines.get(Line.CITATION, []))
    morpheme = leipzig.morpheme(form, _value(tier, annotation, morphs.lines.get(GLOSS, [])))
    for line, tiers in morphs.lines.items():
        if line in (Line.MORPH, GLOSS):
            continue
        if (value := _value(tier, annotation, tiers)) and not value.startswith(_NO_ANALYSIS):
            morpheme.set_detail(line, leipzig.bare(value) if line.startswith(GLOSS) else leipzig.value(value))
    return morpheme


def _hyphenated(source: WordSource, line: str) -> str:
    """A line of morphemes that is kept under the word, in one annotation or in one for each morpheme."""
    for tier in source.words.lines.get(line, ()):
        values = [annotation.value for annotation in source.on(tier)]
        if len(values) > 1 and any(values):
            return AFFIX.join(leipzig.bare(value).replace(AFFIX, ".") or leipzig.EMPTY for value in values)
        if any(values):
            return values[0]
    return ""


def _pair_glosses(word: Word, glosses: str) -> None:
    values = leipzig.split(glosses, word.morphemes) if word.morphemes else None
    if values is None:
        word.gloss, word.misaligned = leipzig.value(glosses), bool(word.morphemes)
    for morpheme, value in zip(word.morphemes, values or (), strict=False):
        morpheme.gloss = value


def _join_morphs(source: SentenceSource) -> None:
    """Make words of tokens that are really morphemes."""
    sources: list[WordSource] = []
    words: list[Word] = []
    for own, token in zip(source.words, source.sentence.words, strict=True):
        morpheme = leipzig.morpheme(token.form, token.gloss)
        morpheme = replace(morpheme, category=token.category, other_glosses=token.other_glosses)
        if token.is_word and words and words[-1].morphemes and (morpheme.lead or words[-1].morphemes[-1].trail):
            words[-1].morphemes.append(morpheme)
            words[-1].form += morpheme.form
        else:
            sources.append(own)
            words.append(Word(morpheme.form, [morpheme]) if token.is_word else token)
    source.words, source.sentence.words = sources, words


def _style(layout: Layout) -> Style:
    text = "".join(cell.value for tier in layout.lines.values() for cell in sample(tier.filled, 100))
    # Toolbox's `ev -ler`, in a file that was imported line by line.
    morphs = layout.lines.get(Line.MORPH)
    tokens = [token for cell in sample(morphs.filled, 100) for token in cell.value.split()] if morphs else []
    loose = sum(token[0] == AFFIX or token[-1] == AFFIX for token in tokens)
    in_columns = loose > sum(AFFIX in token[1:-1] for token in tokens)
    return Style(in_columns, separator="\t" if text.count("\t") > text.count(" ") else " ", hyphen=layout.hyphen)
