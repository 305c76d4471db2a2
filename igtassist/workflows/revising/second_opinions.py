"""The words that the glosser would confidently analyse otherwise, if it had not learned from their sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Analysis, Morpheme, Sentence, Word
from igtassist.igt.slots import WORD_GLOSS
from igtassist.igt.spelling import plain, translation_words, word_key
from igtassist.models.examples import unglossed
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, Settings
from igtassist.project.uses import Sense, lines_of
from igtassist.workflows.revising.doubts import Doubt, FindingKind, Usage, glossed_parts, times
from igtassist.workflows.revising.occurrences import Occurrence
from igtassist.workflows.revising.reanalysis import recut
from igtassist.workflows.revising.texts import Indexed
from igtassist.workflows.revising.word_glosses import with_word_gloss

FEWEST_WORDS = 100  # glossed ones, below which the glosser knows too little to contradict anyone
_FOLDS = 8
_CONFIDENT = 0.6
_UNRIVALLED = 0.6  # the share of a morph's uses from which its gloss is not doubted in a word that is used once
_ALIKE = 0.34  # the share of their letters that two analyses of one word have in common, at the least
_START = 4  # letters by which a gloss is known again in a translation


def second_opinions(
    language: Indexed, usage: Usage, places: Sequence[Occurrence], progress: Progress
) -> Iterator[Doubt]:
    """Every eighth sentence is forgotten at a time, and glossed anew."""
    sentences = list({id(entry): entry.sentence for entry, _, _ in language.confirmed()}.values())
    if sum(word.glossed for sentence in sentences for word in sentence.words) < FEWEST_WORDS:
        return
    # Adapting would take most of the time, and would learn the very slips that are looked for.
    glosser = language.subcorpus.untrained(sentences, Settings(device="cpu"), ()).start()
    uses = Counter(_analysis_of(word) for _, _, word in language.confirmed())
    asked = _worth_asking(places, usage, uses)
    for fold in range(_FOLDS):
        progress("Looking for inconsistencies", fold, _FOLDS)
        left_out = sentences[fold::_FOLDS]
        own = [asked[id(sentence)] for sentence in left_out if id(sentence) in asked]
        rankings = glosser.second_opinions(left_out, list(map(_as_question, own)), most=4) if own else []
        for of_sentence, ranking in zip(own, rankings, strict=True):
            for place in of_sentence:
                if doubt := _doubt(place, ranking.get(place.position, []), glosser, usage, uses):
                    yield doubt


def _analysis_of(word: Word) -> tuple[object, ...]:
    return word_key(word.form), *glossed_parts(word)


def _worth_asking(
    places: Sequence[Occurrence], usage: Usage, uses: Counter[tuple[object, ...]]
) -> dict[int, list[Occurrence]]:
    """By the id of their sentence. Asking takes most of the time, and is no use where the corpus has no other way."""
    analyses = Counter(analysis[0] for analysis in uses)

    def has_a_rival(sense: Sense) -> bool:
        return usage.counts[sense] < _UNRIVALLED * usage.glosses[sense[0]].total()

    asked = defaultdict(list)
    for place in places:
        analysis = _analysis_of(place.old)
        if analyses[analysis[0]] > 1 or (uses[analysis] == 1 and any(map(has_a_rival, glossed_parts(place.old)))):
            asked[id(place.entry.sentence)].append(place)
    return asked


def _as_question(places: Sequence[Occurrence]) -> Sentence:
    sentence, positions = places[0].entry.sentence, {place.position for place in places}
    words = [unglossed(word) if index in positions else word for index, word in enumerate(sentence.words)]
    return replace(sentence, words=words)


def _doubt(
    place: Occurrence, ranked: Sequence[Analysis], glosser: Glosser, usage: Usage, uses: Counter[tuple[object, ...]]
) -> Doubt | None:
    word = place.old
    if not ranked or ranked[0].confidence < _CONFIDENT or bool(word.morphemes) != glosser.segmented:
        return None
    best, theirs = ranked[0].as_word(word.form), glossed_parts(word)
    ours = glossed_parts(best)
    gone, come = [sense for sense in theirs if sense not in ours], [sense for sense in ours if sense not in theirs]
    if not gone or not come or not all(usage.counts[sense] for sense in come):
        return None  # a guess at a new stem is no evidence against anyone
    own_confidence = sum(other.confidence for other in ranked if glossed_parts(other.as_word(word.form)) == theirs)
    likelihood = 0.9 * (ranked[0].confidence - own_confidence) * _weight(place, gone, come, usage)
    own_uses, other_uses = uses[_analysis_of(word)], uses[_analysis_of(best)]
    likelihood *= (other_uses + 1.5) / (other_uses + 1.5 + own_uses / 2)
    detail = f"{word.form} is {_shown(word)} {times(own_uses)}, and igtassist would make it {_shown(best)}"
    detail += f", as it is {times(other_uses)}." if other_uses else "."
    if _has_others_morphs(word, best):
        fixed, detail = place, f"{detail} The lines of its sentence may have shifted."
    else:
        fixed = replace(place, new=_reanalysed(word, best, glosser))
    return Doubt(FindingKind.ANALYSIS, (tuple(gone), tuple(come)), likelihood, detail, fixed)


def _has_others_morphs(word: Word, best: Word) -> bool:
    """Such morphs may be a neighbour's, and a fix of this word alone would delete them."""
    theirs, ours = (plain("".join(morpheme.form for morpheme in own.morphemes)) for own in (word, best))
    return Levenshtein.normalized_similarity(theirs, ours) < _ALIKE


def _weight(place: Occurrence, gone: list[tuple[str, str]], come: list[tuple[str, str]], usage: Usage) -> float:
    """A rare sense that the translation bears out is no slip, and one that it speaks against is likelier to be."""
    starts = {
        plain(word)[:_START] for text in place.entry.sentence.translations.values() for word in translation_words(text)
    }

    def is_translated(senses: list[tuple[str, str]]) -> bool:
        runs = (run for _, gloss in senses for run in usage.labels.runs(gloss))
        return any(plain(piece)[:_START] in starts for piece, is_label in runs if not is_label and plain(piece))

    if is_translated(gone):
        return 0.3
    return 1.0 if is_translated(come) else 0.85


def _shown(word: Word) -> str:
    morphs, gloss = lines_of(word)
    return f"{morphs} ‘{gloss}’".strip()


def _reanalysed(word: Word, best: Word, glosser: Glosser) -> Word:
    """The word with the glosser's morphemes in the place of those that differ. The others stay as they are."""
    if not word.morphemes:
        return slots.with_values(word, {WORD_GLOSS: leipzig.gloss_of(best)})
    theirs, ours = glossed_parts(word), glossed_parts(best)
    shortest = min(len(theirs), len(ours))
    start = next(index for index in range(shortest) if theirs[index] != ours[index])
    kept = next((count for count in range(shortest - start) if theirs[-1 - count] != ours[-1 - count]), 0)

    def known(form: str, gloss: str) -> Morpheme | None:
        return glosser.conventions.known(form, gloss)

    stop = len(theirs) - kept
    run = recut(word, word.morphemes[start:stop], best.morphemes[start : len(ours) - kept], known)
    return with_word_gloss(word, replace(word, morphemes=[*word.morphemes[:start], *run, *word.morphemes[stop:]]))
