"""A change to what a sentence says: words that are respelled, split or joined, or a translation that is corrected."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from igtassist.igt.edits import Edit, contents, net
from igtassist.igt.model import Place, Sentence, Status, Word
from igtassist.igt.spelling import kind_of, nfc, peel, with_case_of, word_key

_TOKEN = re.compile(r"[^\s\u200b]+")


def wording_of(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(nfc(word.form) for word in words)


@dataclass(frozen=True)
class Retranslation:
    language: str
    old: str
    new: str


@dataclass(frozen=True)
class Rewording:
    """A run of words as it is expected to be found, and as it is to be left.

    If there are as many new words as old ones, each is respelled and keeps its analysis. Otherwise the old words go
    with their analyses, and the new ones come with theirs.
    """

    sentence: int
    wording: tuple[str, ...]  # of the whole sentence, as it is expected
    start: int = 0
    old: tuple[Word, ...] = ()
    new: tuple[Word, ...] = ()
    translation: Retranslation | None = None
    keeps_text: bool = False  # only the words change, and not the transcription above them

    @classmethod
    def of_words(cls, number: int, sentence: Sentence, start: int, count: int, forms: Sequence[str]) -> "Rewording":
        """Other spellings in the place of `count` words."""
        old = tuple(sentence.words[start : start + count])
        new = tuple(Word(form, kind=kind_of(form)) for form in forms)
        return cls(number, wording_of(sentence.words), start, old, new)

    @classmethod
    def of_translation(cls, number: int, sentence: Sentence, language: str, text: str) -> "Rewording":
        change = Retranslation(language, sentence.translations.get(language, ""), text)
        return cls(number, wording_of(sentence.words), translation=change)

    @property
    def stop(self) -> int:
        return self.start + len(self.old)

    @property
    def place(self) -> Place:
        """It stands for the whole sentence, and so is no word's."""
        return Place(self.sentence, -1)

    @property
    def regroups(self) -> bool:
        """Whether words are split or joined."""
        return len(self.old) != len(self.new)

    @property
    def respelled(self) -> dict[int, str]:
        """The new spelling of each word that keeps its place."""
        pairs = () if self.regroups else enumerate(zip(self.old, self.new, strict=True), self.start)
        return {index: new.form for index, (old, new) in pairs if old.form != new.form}

    @property
    def inverse(self) -> "Rewording":
        wording = (*self.wording[: self.start], *wording_of(self.new), *self.wording[self.stop :])
        change = self.translation and Retranslation(
            self.translation.language, self.translation.new, self.translation.old
        )
        return Rewording(self.sentence, wording, self.start, self.new, self.old, change, self.keeps_text)

    def moved(self, index: int) -> int | None:
        """A word's position afterwards. None if it is split or joined."""
        if index < self.start or not self.regroups:
            return index
        return index + len(self.new) - len(self.old) if index >= self.stop else None

    def expects(self, sentence: Sentence) -> bool:
        if change := self.translation:
            return nfc(sentence.translations.get(change.language, "")) == nfc(change.old)
        if wording_of(sentence.words) != self.wording:
            return False
        # Words that someone has glossed since must not be split or joined.
        found = (word.keeping(Status.HUMAN) for word in sentence.words[self.start : self.stop])
        pairs = zip(found, self.old, strict=True) if self.regroups else ()
        return all(not word.statuses or contents(word) == contents(old.keeping(Status.HUMAN)) for word, old in pairs)

    def is_made_in(self, sentence: Sentence) -> bool:
        """Whether a sentence has the new translation or the new words, whatever else has changed in it."""
        if self.translation:
            return self.inverse.expects(sentence)
        return set(wording_of(self.new)) <= set(wording_of(sentence.words))

    @property
    def as_edit(self) -> Edit:
        """For naming it to the user: its old text and its new one, each as a word."""
        if self.translation:
            old, new = self.translation.old, self.translation.new
        else:
            old, new = (" ".join(word.form for word in words) for words in (self.old, self.new))
        return Edit(Place(self.sentence, self.start), Word(old), Word(new))

    def applied_to(self, sentence: Sentence) -> Sentence:
        words = list(sentence.words)
        if self.regroups:
            words[self.start : self.stop] = self.new
        for index, form in self.respelled.items():
            words[index] = replace(words[index], form=form)
        translations = dict(sentence.translations)
        if self.translation:
            translations[self.translation.language] = self.translation.new
        translations = {language: text for language, text in translations.items() if text}
        return replace(sentence, text=self.retyped(sentence.text), words=words, translations=translations)

    def retyped(self, text: str) -> str:
        """The sentence's transcription with the new words. Where it does not have the old ones, it stays as it is."""
        if self.keeps_text:
            return text
        tokens = [token for token in _TOKEN.finditer(text) if word_key(token[0])]
        spans = _spans(self.wording, tokens)
        for start, stop, new in reversed(list(self._runs())):
            if all(index in spans for index in range(start, stop)):
                first, last = spans[start][0], spans[stop - 1][1]
                text = text[:first] + _retyped(text[first:last], self.wording[start:stop], new) + text[last:]
        return text

    def _runs(self) -> Iterator[tuple[int, int, str]]:
        if self.regroups:
            yield self.start, self.stop, " ".join(word.form for word in self.new)
        for index, form in self.respelled.items():
            yield index, index + 1, form


def changed_places(edits: Iterable[Edit], rewordings: Iterable[Rewording]) -> set[Place]:
    """The words that differ afterwards. A split, a join or a translation counts as one."""
    places = {edit.place for edit in net(edits)}
    for rewording in rewordings:
        places.update([Place(rewording.sentence, index) for index in rewording.respelled] or [rewording.place])
    return places


def _spans(forms: Sequence[str], tokens: Sequence[re.Match[str]]) -> dict[int, tuple[int, int]]:
    """Where each word stands in a transcription that has it. A word may be a phrase of several tokens."""
    pieces = [(index, key) for index, form in enumerate(forms) for key in map(word_key, form.split()) if key]
    steps = Levenshtein.editops([key for _, key in pieces], [word_key(token[0]) for token in tokens])
    matches = {run.a + step: tokens[run.b + step] for run in steps.as_matching_blocks() for step in range(run.size)}
    spans: dict[int, tuple[int, int]] = {}
    for number, token in matches.items():
        index = pieces[number][0]
        spans[index] = spans.get(index, token.span())[0], token.end()
    return spans


def _retyped(found: str, old: Sequence[str], new: str) -> str:
    """A transcription may have punctuation and a capital that its words lack. Those stay."""
    if nfc(found).split() == " ".join(old).split():
        return new
    before, letters, after = peel(found)
    if len(letters.split()) != len(" ".join(old).split()):
        return found  # something else stands between the words
    return before + with_case_of(letters, peel(old[0])[1], peel(new)[1]) + after
