"""What speaks for an analysis: people's uses of it and of its morphemes, the dictionary, and the translations."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from igtassist.igt.labels import Labels
from igtassist.igt.model import Analysis, Word
from igtassist.igt.spelling import fold, word_key
from igtassist.project import search
from igtassist.project.index import Index
from igtassist.project.uses import Level, Query, Sense, Use, UseStatus, query_for, senses_of, signature
from igtassist.workflows.review.board import Spot
from igtassist.workflows.review.sitting import Knowledge, Sitting

_EXAMPLES = 3
_MOST_RELATIVES = 60  # letters that more words than this have in common say nothing of a stem


class Attestation(NamedTuple):
    """How often people have glossed a word or a morpheme in one way."""

    uses: int
    total: int  # of all its uses that they have glossed


class StemMatch(StrEnum):
    """Which words are taken to have a new stem. This goes by their letters, since how we cut them is no evidence."""

    START = "start"  # those that begin with it, as this word does
    INSIDE = "inside"  # those that have it anywhere
    WORD = "word"  # only this word


class Borrowing(NamedTuple):
    """The word of the translation that a new stem's gloss was taken from, and how the other translations agree."""

    morpheme: int
    word: str
    letters: str  # the stem's
    match: StemMatch
    sentences: int  # the other translated ones with such a word
    agreeing: int  # those of them whose translation has that word, or the gloss itself


def _attestation(knowledge: Knowledge, query: Query) -> Attestation:
    return Attestation(knowledge.index.count(query), knowledge.index.count(replace(query, morphs=None, gloss=None)))


def _word_query(form: str, analysis: Analysis | Word) -> Query:
    morphs, gloss = signature(analysis)
    return Query(Level.WORD, form, morphs, gloss, UseStatus.HUMAN)


def of_word(knowledge: Knowledge, form: str, analysis: Analysis | Word) -> Attestation:
    return _attestation(knowledge, _word_query(form, analysis))


def of_morpheme(knowledge: Knowledge, sense: Sense) -> Attestation:
    return _attestation(knowledge, query_for(sense, UseStatus.HUMAN))


def written_senses(analysis: Analysis | Word) -> list[Sense]:
    """The senses with their forms as they are written, by which their concordances are asked for."""
    senses = senses_of(analysis)
    return [(m.form, gloss) for m, (_, gloss) in zip(analysis.morphemes, senses, strict=False)] or senses


def stem_of(analysis: Analysis | Word, labels: Labels) -> int | None:
    """The position of the stem: the longest morpheme that has no label for its gloss, and is no affix or clitic."""
    senses = senses_of(analysis)
    bound = {position for position, m in enumerate(analysis.morphemes) if m.lead or m.trail}

    def rank(position: int) -> tuple[bool, bool, int]:
        is_lexical, length = labels.stem_rank(*senses[position])
        return is_lexical, position not in bound, length

    return max(range(len(senses)), key=rank, default=None)


def examples(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> list[Use]:
    """Other sentences in which people have given this very analysis or, failing that, its stem."""
    knowledge = sitting.knowledge(spot[0])

    def elsewhere(query: Query) -> Iterator[Use]:
        listed = {sitting.origins[spot[0]].address}
        for use in knowledge.index.latest(query):
            if use.sentence not in listed:
                listed.add(use.sentence)
                yield use

    found = list(islice(elsewhere(_word_query(sitting.board.word(spot).form, analysis)), _EXAMPLES))
    stem = stem_of(analysis, knowledge.conventions.labels)
    if found or stem is None:
        return found
    return list(islice(elsewhere(query_for(written_senses(analysis)[stem], UseStatus.HUMAN)), _EXAMPLES))


def _relatives(index: Index, form: str, stem: str) -> tuple[StemMatch, list[str]]:
    """The words that may have the same stem as this one."""
    letters = word_key(form)
    if stem and fold(stem) in letters:
        at_start = letters.startswith(fold(stem))
        words = list(islice(index.words_with(stem, at_start=at_start), _MOST_RELATIVES + 1))
        if len(words) <= _MOST_RELATIVES:
            return StemMatch.START if at_start else StemMatch.INSIDE, words
    return StemMatch.WORD, [form]


def borrowing(sitting: Sitting, spot: Spot, analysis: Analysis) -> Borrowing | None:
    """For a stem that was glossed from the translation. The default engine's attention names the word there."""
    knowledge = sitting.knowledge(spot[0])
    word, weight = max(analysis.attention, key=lambda pair: pair[1], default=("", 0.0))
    senses = written_senses(analysis)
    if analysis.source != "translation" or not weight or not senses:
        return None
    new = [position for position, sense in enumerate(senses) if not knowledge.is_used(sense)]
    position = new[0] if len(new) == 1 else stem_of(analysis, knowledge.conventions.labels) or 0
    form, gloss = senses[position]
    match, relatives = _relatives(knowledge.index, sitting.board.word(spot).form, form)
    queries = [Query(Level.WORD, relative) for relative in relatives]
    translations = knowledge.index.translations(queries, besides=sitting.origins[spot[0]].address)
    as_translated, as_glossed = (search.pattern_for(text, whole=True) for text in (word, gloss))
    agreeing = [text for text in translations if as_translated.search(text) or as_glossed.search(text)]
    return Borrowing(position, word, form, match, len(translations), len(agreeing))
