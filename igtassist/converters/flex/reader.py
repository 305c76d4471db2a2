"""Reading FLExText into the object model, keeping hold of the elements that each word came from."""

from collections import Counter
from dataclasses import dataclass, field

from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.items import ITEMS, STATUS, is_audio
from igtassist.converters.patching import record
from igtassist.converters.patching.flag_text import NOTE_PREFIX, REVIEW_ITEM, is_flag
from igtassist.converters.xml_text import Element, text_of
from igtassist.igt import language_tags, leipzig, slots
from igtassist.igt.model import AFFIX, MARKS, Kind, Line, Sentence, Status, Text, Word, is_word_line
from igtassist.igt.slots import SEGMENTATION, Slot, slot_of
from igtassist.igt.spelling import join_words, kind_of

_WORD_LINES = {kind: line for line, kind in ITEMS.items() if is_word_line(line)}
_MORPH_LINES = {kind: line for line, kind in ITEMS.items() if not is_word_line(line)}
_READ = {
    "morph": ("txt", "cf", "hn", "gls", "msa"),
    "word": ("txt", "punct", "gls", "pos", REVIEW_ITEM),
    "phrase": ("txt", "segnum", "gls", "note"),
}


@dataclass(slots=True)
class WordSource:
    element: Element
    language: str
    morphs: list[Element] = field(default_factory=list)  # one for each morpheme
    slots: dict[Slot, Element] = field(default_factory=dict)  # what stands in each slot, even if it is blank


@dataclass(slots=True)
class PhraseSource:
    element: Element
    language: str
    note_language: str
    words: list[WordSource] = field(default_factory=list)  # empty if the sentence has only its text
    notes: list[Element] = field(default_factory=list)  # ours


def is_guess(element: Element | None) -> bool:
    return element is not None and element.get(STATUS, "").startswith("guess")


def _status(element: Element | None) -> Status:
    return Status.GUESS if is_guess(element) else Status.HUMAN


def count_glosses(root: Element) -> Counter[str]:
    """Glosses by language. Guesses only break ties."""
    counts: Counter[str] = Counter()
    for element in root.iter("item"):
        parent = element.getparent() if element.get("type") == "gls" else None
        if parent is None or parent.tag == "phrase" or not text_of(element):
            continue
        if parent.tag == "morph" or parent.find("words") is None:
            human = not is_guess(element) and not is_guess(parent.getparent())
            counts[element.get("lang", "")] += human
    return counts


class Reader:
    def __init__(self, root: Element, options: ReadOptions, counts: Counter[str]) -> None:
        gloss_language = options.gloss_language
        tags = [
            *(tag for tag, _ in counts.most_common()),
            *(e.get("lang", "") for e in root.iter("language") if e.get("vernacular") != "true"),
        ]
        wanted = language_tags.primary(gloss_language)
        matching = [tag for tag in tags if not gloss_language or language_tags.primary(tag) == wanted]
        translated = [e.get("lang", "") for e in root.iterfind(".//phrase/item[@type='gls']")][:1]
        self.gloss_language = gloss_language if gloss_language in tags else next(iter(matching), gloss_language)
        if not gloss_language and not counts:
            self.gloss_language = next(iter(translated), self.gloss_language) or "en"
        # Suggestions stay in the language that they were written in, though it may have been renamed since.
        stored = (record.find(text_of(note)) for note in root.iterfind(".//item[@type='note']"))
        if recorded := next((str(its.content["lang"]) for its in stored if its and "lang" in its.content), ""):
            renamed = (tag for tag in counts if language_tags.primary(tag) == language_tags.primary(recorded))
            self.gloss_language = recorded if recorded in counts or not counts else next(renamed, self.gloss_language)
        self._orthography, self._bare_wordforms = options.orthography, options.bare_wordforms
        self.phrases: list[PhraseSource] = []
        self.unread: set[str] = set()
        self._language = ""
        self.texts = [self._text(element) for element in root.iterfind("interlinear-text")]

    def _text(self, element: Element) -> Text:
        spelled = Counter(i.get("lang", "") for i in element.iterfind(".//words/word/item[@type='txt']") if text_of(i))
        spelled = spelled or Counter(i.get("lang", "") for i in element.iterfind(".//item[@type='txt']"))
        self._language = next((tag for tag, _ in spelled.most_common()), "")
        declared = [e.get("lang", "") for e in element.iterfind("languages/language") if e.get("vernacular") != "true"]
        note_language = self.gloss_language if self.gloss_language in declared or not declared else declared[0]
        media = {e.get("guid"): e.get("location", "") for e in element.iterfind("media-files/media")}
        titles = {i.get("lang"): title for i in element.iterfind("item[@type='title']") if (title := text_of(i))}
        self.unread |= {
            f"text {i.get('type')} items" for i in element.iterfind("item") if i.get("type") != "title" and text_of(i)
        }
        title = titles.get(self.gloss_language) or next(iter(titles.values()), "")
        text = Text(
            title,
            [],
            _declared(self._language),
            _declared(self.gloss_language),
            element.get("guid", ""),
            list(media.values()),
        )
        for phrase in element.iterfind("paragraphs/paragraph/phrases/*"):
            source = PhraseSource(phrase, self._language, note_language)
            self.phrases.append(source)
            text.sentences.append(self._sentence(source))
            text.sentences[-1].media = media.get(phrase.get("media-file"), "") if len(media) > 1 else ""
        return text

    def _items(self, element: Element, level: str) -> dict[str, dict[str, Element]]:
        """An element's items by type and language. A blank one gives way to any other."""
        items: dict[str, dict[str, Element]] = {}
        for child in element.iterchildren("item"):
            kind = child.get("type", "")
            by_language = items.setdefault(kind, {})
            language = child.get("lang", "")
            if language not in by_language or not text_of(by_language[language]):
                by_language[language] = child
            if kind not in _READ[level] and text_of(child):
                self.unread.add(f"{level} {kind} items")
        return items

    def _pick(self, items: dict[str, Element] | None, language: str) -> tuple[str, str]:
        """The text in a language or else in any, and the language that it is in."""
        if not items:
            return "", language
        found = {tag: text for tag, element in items.items() if (text := text_of(element)) and not is_audio(tag)}
        if len(set(found.values())) > 1:
            self.unread.add("other writing systems")
        tag = language if language in found else next(iter(found), language)
        return found.get(tag, ""), tag

    def _sentence(self, source: PhraseSource) -> Sentence:
        element = source.element
        items = self._items(element, "phrase")
        text, source.language = self._pick(items.get("txt"), self._language)
        sentence = Sentence(
            text,
            id=self._pick(items.get("segnum"), "")[0],
            guid=element.get("guid", ""),
            speaker=element.get("speaker", ""),
        )
        start, end = element.get("begin-time-offset", ""), element.get("end-time-offset", "")
        if start.isdecimal() and end.isdecimal():
            sentence.start, sentence.end = int(start[:12]), int(end[:12])
        translations = {_declared(tag): words for tag, item in items.get("gls", {}).items() if (words := text_of(item))}
        sentence.translations = dict(sorted(translations.items(), key=lambda pair: pair[0] != self.gloss_language))
        if "note" in items:
            for note in element.iterfind("item[@type='note']"):
                said = text_of(note)
                if not said.startswith(NOTE_PREFIX):
                    sentence.notes += [said] if said else []
                else:
                    source.notes.append(note)
        for child in element.iterfind("words/word"):
            source.words.append(WordSource(child, self._language))
            sentence.words.append(self.word(source.words[-1]))
        if not source.words:
            sentence.words = self._orthography.tokenise(text)
        tags = {word.language for word, read in zip(source.words, sentence.words, strict=False) if read.is_word} or {
            source.language
        }
        if len(tags) == 1 and language_tags.primary(min(tags)) != language_tags.primary(self._language):
            sentence.language = _declared(min(tags))
        sentence.text = text or join_words(sentence.words)
        return sentence

    def word(self, source: WordSource) -> Word:
        items = self._items(source.element, "word")
        form, source.language = self._pick(items.get("txt"), self._language)
        word = Word(form, kind=kind_of(form))
        if not form:
            word.form = self._pick(items.get("punct"), self._language)[0]
            word.kind = Kind.FILLER if kind_of(word.form) is not Kind.PUNCTUATION else Kind.PUNCTUATION
        self._slots(source, word, items, None, Status.HUMAN)
        morphemes = source.element.find("morphemes")
        if morphemes is not None:
            source.slots[SEGMENTATION] = morphemes
            if any(text_of(item) for item in morphemes.iter("item")):
                word.segmentation_status = _status(morphemes)
                for element in morphemes.iterchildren("morph"):
                    self._morpheme(source, element, word)
        if source.element.get("guid", "").lower() in self._bare_wordforms and not _was_accepted(source, word):
            slots.mark_as_guess(word)
        if is_flag(flag := self._pick(items.get(REVIEW_ITEM), "")[0]):
            slots.mark_as_guess(word, doubtful=flag != record.GUESS)
        return word

    def _morpheme(self, source: WordSource, element: Element, word: Word) -> None:
        items = self._items(element, "morph")
        spelled, language = self._pick(items.get("txt"), source.language)
        form = spelled or self._pick(items.get("cf"), source.language)[0]
        if leipzig.is_lone_mark(form) and word.morphemes and element.getnext() is not None:
            word.morphemes[-1].trail = form if form in MARKS else AFFIX
            return
        gloss = items.get("gls", {}).get(self.gloss_language)
        word.morphemes.append(morpheme := leipzig.morpheme(form, "" if gloss is None else text_of(gloss)))
        morpheme.set_detail(Line.TYPE, element.get("type", ""), word.segmentation_status)
        if spelled:
            source.slots[slot_of(SEGMENTATION.line, len(source.morphs))] = items["txt"][language]
        source.morphs.append(element)
        self._slots(source, word, items, len(word.morphemes) - 1, word.segmentation_status)

    def _slots(
        self, source: WordSource, word: Word, items: dict[str, dict[str, Element]], index: int | None, usual: Status
    ) -> None:
        """Read the items of a word, or of one of its morphemes. `usual` is the status of those that are no guess."""
        for kind, by_language in items.items():
            line = (_WORD_LINES if index is None else _MORPH_LINES).get(kind)
            if line is None:
                continue
            if kind == "gls":
                found = {
                    line if tag == self.gloss_language else f"{line}:{tag}": its for tag, its in by_language.items()
                }
            else:
                tag = self._pick(by_language, source.language if kind == "cf" else self.gloss_language)[1]
                found = {line: by_language[tag]} if tag in by_language else {}
            for name, element in found.items():
                slot = slot_of(name, index)
                source.slots[slot] = element
                text = text_of(element)
                if value := leipzig.bare(text) if line == Line.GLOSS else leipzig.value(text):
                    slots.put(word, slot, value, Status.GUESS if is_guess(element) else usual)


def _was_accepted(source: WordSource, word: Word) -> bool:
    """FLEx gives each morph that has a gloss the guid of its type. The morphs that we write have none."""
    return word.analysed and not any(morph.get("guid") for morph in source.morphs)


def _declared(tag: str) -> str:
    return "" if tag in ("und", "und-x-gloss") else tag
