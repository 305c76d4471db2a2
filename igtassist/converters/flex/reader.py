"""Reading FLExText into the object model, keeping hold of the elements that each word came from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from igtassist.converters.flex.items import NOTE_PREFIX, STATUS
from igtassist.converters.patching import record
from igtassist.converters.patching.record import SEGMENTATION, WORD_GLOSS, Entry
from igtassist.converters.xml_text import Element, text_of
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Kind, Morpheme, Sentence, Status, Text, Word
from igtassist.igt.spelling import join_words, kind_of, tokenise

_READ = {
    "morph": ("txt", "cf", "hn", "gls", "msa"),
    "word": ("txt", "punct", "gls", "pos"),
    "phrase": ("txt", "segnum", "gls", "note"),
}


@dataclass(slots=True)
class WordSource:
    element: Element
    language: str
    morphemes: Element | None = None
    morphs: list[Element] = field(default_factory=list)
    slots: dict[str, Element] = field(default_factory=dict)  # what stands in each slot, even if it is blank


@dataclass(slots=True)
class PhraseSource:
    element: Element
    language: str
    note_language: str
    words: list[WordSource] = field(default_factory=list)  # empty if the sentence has only its text
    note: Element | None = None  # ours
    record: dict[str, Any] = field(default_factory=dict)
    remark: str = ""  # typed into our note
    entries: dict[int, Entry] = field(default_factory=dict)


def is_guess(element: Element | None) -> bool:
    return element is not None and element.get(STATUS, "").startswith("guess")


def _status(element: Element | None) -> Status:
    return Status.GUESS if is_guess(element) else Status.HUMAN


def details(morphs: Iterable[Element], gloss_language: str) -> str:
    """What else a segmentation holds: changing any of it is human work too."""
    found = []
    for morph in morphs:
        found.append(morph.get("type", ""))
        for item in morph.iter("item"):
            main = item.get("type") == "txt" or (item.get("type"), item.get("lang")) == ("gls", gloss_language)
            found += ["" if main else text_of(item), item.get(STATUS, "")]
    return " ".join(sorted(filter(None, found)))


def count_glosses(root: Element) -> Counter[str]:
    """Glosses by language. Guesses only break ties."""
    counts: Counter[str] = Counter()
    for element in root.iter("item"):
        parent = element.getparent() if element.get("type") == "gls" else None
        if parent is not None and text_of(element) and parent.find("words") is None and parent.tag != "phrase":
            human = not is_guess(element) and not is_guess(parent.getparent())
            counts[element.get("lang", "")] += human
    return counts


class Reader:
    def __init__(self, root: Element, gloss_language: str, counts: Counter[str]) -> None:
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
        # Suggestions can only be told from edits in the language that they were written in.
        ours = (record.find(text_of(note)) for note in root.iterfind(".//item[@type='note']"))
        self.gloss_language = next(
            (str(found["lang"]) for found in ours if found and "lang" in found), self.gloss_language
        )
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
        found = {tag: text for tag, element in items.items() if (text := text_of(element))}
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
                elif not source.record:
                    source.note, source.record = note, record.find(said) or {}
                    source.remark = _remark(said, source.record) if source.record else ""
                    sentence.notes += [source.remark] if source.remark else []
        for child in element.iterfind("words/word"):
            source.words.append(WordSource(child, self._language))
            sentence.words.append(self._word(source.words[-1]))
        if not source.words:
            sentence.words = tokenise(text)
        elif source.record.get("lang") == self.gloss_language:
            self._judge(source, sentence.words)
        tags = {word.language for word, read in zip(source.words, sentence.words, strict=False) if read.is_word} or {
            source.language
        }
        if len(tags) == 1 and language_tags.primary(min(tags)) != language_tags.primary(self._language):
            sentence.language = _declared(min(tags))
        sentence.text = text or join_words(sentence.words)
        return sentence

    def _word(self, source: WordSource) -> Word:
        items = self._items(source.element, "word")
        form, source.language = self._pick(items.get("txt"), self._language)
        word = Word(form, kind=kind_of(form), category=self._pick(items.get("pos"), self.gloss_language)[0])
        if not form:
            word.form = self._pick(items.get("punct"), self._language)[0]
            word.kind = Kind.FILLER if kind_of(word.form) is not Kind.PUNCTUATION else Kind.PUNCTUATION
        if (gloss := items.get("gls", {}).get(self.gloss_language)) is not None:
            source.slots[WORD_GLOSS] = gloss
            word.gloss = leipzig.value(text_of(gloss))
            word.gloss_status = _status(gloss) if word.gloss else Status.HUMAN
        if any(tag != self.gloss_language and text_of(other) for tag, other in items.get("gls", {}).items()):
            self.unread.add("word glosses in other languages")
        source.morphemes = source.element.find("morphemes")
        if source.morphemes is not None:
            source.slots[SEGMENTATION] = source.morphemes
            source.morphs = list(source.morphemes.iterchildren("morph"))
            if any(text_of(item) for item in source.morphemes.iter("item")):
                word.segmentation_status = _status(source.morphemes)
                word.morphemes = [self._morpheme(source, index, word) for index in range(len(source.morphs))]
        return word

    def _morpheme(self, source: WordSource, index: int, word: Word) -> Morpheme:
        element = source.morphs[index]
        items = self._items(element, "morph")
        glosses = items.get("gls", {})
        gloss = glosses.get(self.gloss_language)
        citation = self._pick(items.get("cf"), source.language)[0]
        form = self._pick(items.get("txt"), source.language)[0]
        morpheme = leipzig.morpheme(form or citation, "" if gloss is None else text_of(gloss))
        if gloss is not None:
            source.slots[str(index)] = gloss
        if morpheme.gloss:
            morpheme.status = Status.GUESS if is_guess(gloss) else word.segmentation_status
        morpheme.citation, morpheme.type = citation, element.get("type", "")
        morpheme.homograph = self._pick(items.get("hn"), self.gloss_language)[0]
        morpheme.category = self._pick(items.get("msa"), self.gloss_language)[0]
        for tag, other in glosses.items():
            if other is not gloss and not is_guess(other) and (text := leipzig.morpheme("", text_of(other)).gloss):
                morpheme.other_glosses[tag] = text
        return morpheme

    def _judge(self, phrase: PhraseSource, words: list[Word]) -> None:
        def extras(index: int) -> str:
            return details(phrase.words[index].morphs, self.gloss_language)

        for index, entry in record.match(words, phrase.record["words"], extras).items():
            word, source = words[index], phrase.words[index]
            flagged = [slot for slot in entry.slots if is_guess(source.slots.get(slot))]
            # FLEx names each morph's type by guid, and we never do: these are its own guesses, beside our old note.
            if not flagged or (SEGMENTATION in flagged and any(morph.get("guid") for morph in source.morphs)):
                continue
            record.judge(word, entry, extras(index))
            confirmed = [slot for slot in entry.slots if slot in source.slots and slot not in flagged]
            # Taking the flag off the morphemes, or off their first gloss, covers the rest of the word.
            record.set_status(word, entry.slots if entry.slots[0] in confirmed else confirmed, Status.HUMAN)
            word.confidence = word.confidence if word.suggested else None
            phrase.entries[index] = entry
        asides = {key.partition(".")[2]: aside for key, aside in phrase.record.get("asides", {}).items()}
        for word, key in zip(words, record.word_keys(words) if asides else (), strict=False):
            word.aside = str(asides.get(key.partition(".")[2], "")) if Status.GUESS in word.statuses else ""


def _remark(note: str, content: dict[str, Any]) -> str:
    """What someone has typed into our note. The readable part counts as theirs once they have changed it."""
    before, after = record.around(note)
    ours = record.digest(before.split()) == content.get("shown")
    return after if ours else f"{before.removeprefix(NOTE_PREFIX)} {after}".strip()


def _declared(tag: str) -> str:
    return "" if tag in ("und", "und-x-gloss") else tag
