"""What a conversion has lost, found by comparing the values that were read with those that its output holds."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from igtassist.converters import extras
from igtassist.igt import language_tags, slots
from igtassist.igt.language_names import languages_of
from igtassist.igt.leipzig import bare
from igtassist.igt.model import SETTING, Extra, Line, Sentence, Status, Text, Word, sentences_of
from igtassist.igt.spelling import nfc, plain

SUGGESTIONS = "suggestions"
_EXTRA = "extra:"
# Values are counted once more under these, by who they come from.
_UNREVIEWED, _OWN_AMONG_UNREVIEWED = "status:unreviewed", "status:own"
_DEMOTED = "marks on your own work in partly unreviewed words"
_LANGUAGES = "the division into languages"
_NAMES = {
    "text": "transcriptions",
    "word": "words",
    "morph": "morphs",
    "gloss": "glosses",
    "category": "categories",
    "citation": "citation forms",
    "homograph": "homograph numbers",
    "type": "morph types",
    "word-gloss": "word glosses",
    "word-category": "word categories",
    "corrected": "corrected words",
    "translation": "translations",
    "note": "notes",
    "id": "sentence references",
}
# These are kept only as they stand, in their own place. Any other value may turn up in a note or a field.
_PLACED = {"word", "times", *Line} - {Line.CORRECTED}
# Times are cited with each example, though only to the second.
_NOT_FOR_READERS = {
    "times",
    "FLEx guids",
    "media links",
    "recording offsets",
    "language codes",
    "the division into texts",
    _LANGUAGES,
}
_TOKENS = re.compile(r"[^\W_]+")

Values = Counter[tuple[str, str, str]]  # by line, tier and value


class Loss(NamedTuple):
    what: str
    tier: str  # or marker, if it has one
    number: int

    def __str__(self) -> str:
        return f"{self.what}{f' ({self.tier})' * bool(self.tier)}: {self.number:,}"


def values_of(texts: Sequence[Text], name_of: Callable[[int, str], str] = lambda *_: "") -> Values:
    found: Values = Counter()
    sentences = ((text, sentence) for text in texts for sentence in text.sentences)
    tiers: dict[tuple[str, str], str] = {}
    for number, (text, sentence) in enumerate(sentences):
        for line, value in _of_sentence(sentence, text.media_offsets.get(next(iter(text.media), ""), 0)):
            if value:
                if (tier := tiers.get((sentence.speaker, line))) is None:
                    tier = tiers[sentence.speaker, line] = name_of(number, line)
                found[line, tier, value] += 1
    for place, text in enumerate(texts):
        found.update((line, "", value) for line, value in _of_text(text, place) if value)
    if len(languages := languages_of(texts)) > 1:
        found[_LANGUAGES, "", "¶"] = len(languages)
    return found


def for_readers(values: Values, texts: Sequence[Text]) -> Values:
    """Without what is there for programs, which nobody looks for on a page."""
    carried = [extra for text in texts for extra in text.extras]
    for sentence in sentences_of(texts):
        carried += (*sentence.extras, *extras.of_words(sentence))
    lines = _NOT_FOR_READERS | {_EXTRA + extras.label(extra) for extra in carried if extra.type == SETTING}
    return Values({key: number for key, number in values.items() if key[0] not in lines})


def _of_extras(own: Iterable[Extra]) -> Iterator[tuple[str, str]]:
    return ((_EXTRA + extras.label(extra), extra.described) for extra in own)


def _of_text(text: Text, place: int) -> Iterator[tuple[str, str]]:
    yield from (("titles", text.title), ("FLEx guids", text.guid), ("the division into texts", "§" * bool(place)))
    yield from (("media links", link) for link in (*text.media, *text.nearby_media.values()))
    yield from (("recording offsets", str(text.media_offsets.get(url, ""))) for url in text.media[1:])
    yield from _of_extras(text.extras)
    if not place:
        yield from (("language codes", language_tags.primary(tag)) for tag in (text.language, text.gloss_language))


def _of_sentence(sentence: Sentence, offset: int) -> Iterator[tuple[str, str]]:
    yield "text", extras.transcription(sentence)
    yield from (("id", sentence.id), ("speakers", sentence.speaker), ("FLEx guids", sentence.guid))
    if sentence.start is not None and sentence.end is not None:
        yield "times", f"{sentence.start + offset}→{sentence.end + offset}"
    yield from ((f"translation:{tag}", words) for tag, words in sentence.translations.items())
    yield from (("note", note) for note in sentence.notes)
    yield from _of_extras(sentence.extras)
    for word in sentence.words:
        yield from _of_word(word)
        yield from _by_status(word)


def _by_status(word: Word) -> Iterator[tuple[str, str]]:
    if word.statuses <= {Status.HUMAN}:
        return
    for slot, value in slots.values(word).items():
        is_own = slots.status(word, slot) is Status.HUMAN
        # A format may change the spaces and marks in a value.
        yield _OWN_AMONG_UNREVIEWED if is_own else _UNREVIEWED, plain(value) or value


def _of_word(word: Word) -> Iterator[tuple[str, str]]:
    def line(name: str, status: Status) -> str:
        return SUGGESTIONS if status is Status.SUGGESTED else name

    yield "word", word.form
    yield line(Line.WORD_GLOSS.value, word.gloss_status), word.gloss
    yield "marks on words that are to stay unglossed", "¤" * (word.declined and not word.statuses)
    for morpheme in word.morphemes:
        yield line("morph", word.segmentation_status), morpheme.form
        yield line("gloss", morpheme.status), morpheme.gloss
    for part in (word, *word.morphemes):
        for name, value in part.details.items():
            if name != Line.CORRECTED or value != word.form:
                yield line(name, part.detail_status.get(name, Status.HUMAN)), bare(value)
        if part.extras:
            yield from _of_extras(part.extras)


def _spelled(value: str) -> str:
    return " ".join((value if value.isascii() else nfc(value)).split())


def _tokens(value: str) -> list[str]:
    return _TOKENS.findall(value) or list(value.replace(" ", ""))


def losses(read: Values, held: Values, shown: str = "") -> list[Loss]:
    """`held` is what the output gives when it is read back. Output that cannot be read back is `shown` as text."""
    found = _lost_values(_without_statuses(read), _without_statuses(held), shown)
    demoted = _on_line(read, _OWN_AMONG_UNREVIEWED)
    if not shown:  # a page marks each word as a whole, so there all of these are lost
        demoted -= _on_line(held, _OWN_AMONG_UNREVIEWED)
        demoted &= _on_line(held, _UNREVIEWED) - _on_line(read, _UNREVIEWED)
    if demoted:
        found.append(Loss(_DEMOTED, "", demoted.total()))
    return found


def _on_line(values: Values, wanted: str) -> Counter[str]:
    found: Counter[str] = Counter()
    for (line, _, value), number in values.items():
        if line == wanted:
            found[value] += number
    return found


def _without_statuses(values: Values) -> Values:
    return Values({key: n for key, n in values.items() if key[0] not in (_UNREVIEWED, _OWN_AMONG_UNREVIEWED)})


def _lost_values(read: Values, held: Values, shown: str) -> list[Loss]:
    left: Values = Counter()
    spare: Counter[tuple[str, str]] = Counter()
    for (line, _, value), number in held.items():
        spare[line, _spelled(value)] += number
    for (line, tier, value), number in read.items():
        value = _spelled(value)
        spare[line, value] -= (kept := min(number, spare[line, value]))
        left[line, tier, value] += number - kept
    # A value may stand on another line now, such as a word's gloss on the line of the morphemes' glosses.
    elsewhere: Counter[str] = Counter()
    for (_, value), number in spare.items():
        elsewhere[value] += number
    left = +left
    for key, number in left.items():
        elsewhere[key[2]] -= (kept := min(number, elsewhere[key[2]]))
        left[key] -= kept
    # Or it may be part of a longer one.
    pool = Counter([*_TOKENS.findall(shown := nfc(shown)), *re.findall(r"[^\w\s]", shown)])
    for (line, value), number in spare.items():
        if line.partition(":")[0] not in _PLACED and (number := min(number, elsewhere[value])):
            for token in (*_TOKENS.findall(value), *re.findall(r"[^\w\s]", value)):
                pool[token] += number
    found: Counter[tuple[str, str]] = Counter()
    for (line, tier, value), number in sorted((+left).items(), key=lambda item: _rank(item[0][0])):
        may_have_moved = bool(shown) or line.partition(":")[0] not in _PLACED
        kept = _take(pool, _tokens(value), number) if may_have_moved else 0
        found[_name(line), tier] += number - kept
    return [Loss(*key, number) for key, number in found.items() if number]


def _take(pool: Counter[str], tokens: list[str], most: int) -> int:
    """Take a value's tokens out of the pool up to `most` times. Returns how often they were all there."""
    if not all(token in pool for token in tokens):  # as with most values that are lost, which need no counting
        return 0
    needed = Counter(tokens)
    taken = min([most, *(pool[token] // times for token, times in needed.items())])
    for token, times in needed.items():
        pool[token] -= taken * times
    return taken


def _rank(line: str) -> int:
    """Where values compete for the same words of the output, the lines that it is likeliest to hold come first."""
    order = (
        "word",
        "morph",
        "gloss",
        SUGGESTIONS,
        "word-gloss",
        "translation",
        "text",
        "titles",
        "id",
        "note",
        "speakers",
    )
    return order.index(line) if line in order else order.index("translation") if line.startswith("translation") else 99


def _name(line: str) -> str:
    kind, _, tag = line.partition(":")
    return tag if line.startswith(_EXTRA) else _NAMES.get(kind, kind) + f" in {tag}" * bool(tag)
