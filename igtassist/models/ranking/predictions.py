"""Candidates, turned back into parses that can be written."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from igtassist.igt.model import CLITIC
from igtassist.models.examples import Parse, ParsePart, Prediction, Token
from igtassist.models.ranking.arrays import Array, group_sum, join, objects, starts_of
from igtassist.models.ranking.candidates.hypotheses import NO_WORD_TYPE
from igtassist.models.ranking.candidates.kinds import GUESSED_ROOT_KINDS, GlossSource, ParseKind
from igtassist.models.ranking.candidates.search import SearchResult
from igtassist.models.ranking.counts import events
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.inventory import COPIED, Allomorph
from igtassist.models.ranking.counts.parses import MorphemeRole
from igtassist.models.ranking.counts.shapes import HYPHEN
from igtassist.models.ranking.counts.spelling_changes import SpellingChanges
from igtassist.models.ranking.counts.trends import morpheme_subjects
from igtassist.models.ranking.ranker.abstention import OfferedCandidates
from igtassist.models.ranking.ranker.doubts import DOUBTFUL

# The two tables give a prediction's `source`, here called its evidence: the key of a phrase in `SOURCES`, in
# app/static/evidence.js, by which the review says where an analysis is from.
EVIDENCE_OF_KIND = {
    ParseKind.ATTESTED: "attested",
    ParseKind.LOOSELY_ATTESTED: "attested",
    ParseKind.KNOWN_ROOT: "morphemes",
    ParseKind.SIMILAR_ROOT: "similar",
    ParseKind.NEW_ROOT: "morphemes",
    ParseKind.RELABELLED: "latest",
}
EVIDENCE_OF_SOURCE = {
    GlossSource.LEMMA: "translation",
    GlossSource.WORD: "translation",
    GlossSource.PHRASE: "translation",
    GlossSource.KNOWN_GLOSS: "translation",
    GlossSource.VARIANT: "similar",
    GlossSource.COPY: "copy",
    GlossSource.SHARED_GLOSS: "model",
    GlossSource.UNGLOSSED_TEXT: "elsewhere",
}
_ONLY_IN_THE_DICTIONARY = "lexicon"
_ONLY_AFFIXES = "morphemes"
# A change at the end of a root is applied to a new one if so many roots like it have it, and more than this share.
_LEAST_ROOTS_WITH_CHANGE = 2
_LEAST_SHARE_WITH_CHANGE = 0.6


class _WrittenHypothesis(NamedTuple):
    parse: Parse
    root_place: int
    evidence: str
    token: Token  # one of its word
    most_confidence: float


class _EndingChange(NamedTuple):
    """How a root's underlying form differs from its letters in a word."""

    letters_removed: int = 0
    added: str = ""


def predictions_of(search: SearchResult, offered: OfferedCandidates, attention: Array) -> list[Prediction]:
    """One for each offered candidate. `attention` has a value for each of `WordAlignment.matches`."""
    written = cache(_HypothesisWriter(search).write)  # many tokens share a hypothesis
    candidates = search.candidates[offered.candidate]
    root_gloss = np.where(offered.omits_root_gloss, "", search.glosses.text[candidates.root_gloss])
    rows = zip(
        candidates.hypothesis.tolist(),
        root_gloss.tolist(),
        candidates.source.tolist(),
        offered.confidence.tolist(),
        _attention_by_word(search, offered.candidate, attention),
        strict=True,
    )
    predictions = []
    for hypothesis, gloss, source, confidence, by_word in rows:
        parse, root_place, evidence, token, most_confidence = written(hypothesis)
        confidence = min(confidence, most_confidence)
        if not gloss:
            parse = _with_gloss(parse, root_place, "")
            evidence = _ONLY_AFFIXES
        elif source != GlossSource.HYPOTHESIS:
            parse = _with_gloss(parse, root_place, gloss)
            evidence = EVIDENCE_OF_SOURCE[source]
        predictions.append(Prediction(_keeping_given(parse, token), confidence, evidence, by_word if gloss else ()))
    return predictions


def _attention_by_word(search: SearchResult, candidate: Array, attention: Array) -> list[tuple[float, ...]]:
    """For some candidates: how much the root attends to each word of the translation."""
    translations = search.text.translations
    match_gloss, matches = search.alignment.matches
    sizes = translations.sizes[search.candidate_sentence[candidate]]
    starts = starts_of(sizes)
    asked, match = join(search.alignment.roots.token_gloss[candidate], match_gloss)
    weights = np.zeros(sizes.sum())
    weights[starts[asked] + translations.place[matches.position[match]]] = attention[match]
    end_to_end = weights.tolist()
    return [
        tuple(end_to_end[start : start + size]) for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)
    ]


def _with_gloss(parse: Parse, place: int, gloss: str) -> Parse:
    return (*parse[:place], parse[place]._replace(gloss=gloss), *parse[place + 1 :])


def _keeping_given(parse: Parse, token: Token) -> Parse:
    """A person's segmentation and glosses as they wrote them, with ours only where they have none."""
    if not token.given:
        return parse
    pairs = zip(token.given, parse, strict=True)
    return tuple(given._replace(gloss=given.gloss or ours.gloss) for given, ours in pairs)


class _HypothesisWriter:
    """Writes out hypotheses as parses."""

    def __init__(self, search: SearchResult) -> None:
        self._search = search
        self._ending_context = events.root_ending_context(search.parses)
        self._usual_changes: dict[int, _EndingChange] = {}  # by that context
        # The counts speak for the old label long after it has been given up, so what they choose gets the new one.
        parses = search.parses
        self._current_glosses = search.counts.trends.replacements.settled(morpheme_subjects(parses), parses.glosses)
        self._is_outdated = group_sum(parses.morphemes.parse, self._current_glosses != parses.glosses) > 0

    def write(self, hypothesis: int) -> _WrittenHypothesis:
        search = self._search
        parses = search.parses
        kind = ParseKind(search.hypotheses.kind[hypothesis])
        root_place = int(parses.root_place[hypothesis])
        token = search.words.tokens[search.hypotheses.word[hypothesis]]
        morphemes = slice(parses.first_morpheme[hypothesis], parses.last_morpheme[hypothesis] + 1)
        word_type = search.hypotheses.word_type[hypothesis]
        if word_type == NO_WORD_TYPE:
            parse = _parse_of(self._allomorphs(hypothesis, morphemes), root_place, token)
        else:
            _, parse = parses.inventory.word_types[word_type]
        if kind == ParseKind.RELABELLED or self._is_outdated[hypothesis]:
            glosses = search.glosses.text[self._current_glosses[morphemes]]
            parse = tuple(part._replace(gloss=gloss) for part, gloss in zip(parse, glosses, strict=True))

        evidence = EVIDENCE_OF_KIND[ParseKind.RELABELLED if self._is_outdated[hypothesis] else kind]
        if kind == ParseKind.KNOWN_ROOT and self._is_only_in_dictionary(parses.root.allomorph[hypothesis]):
            evidence = _ONLY_IN_THE_DICTIONARY
        return _WrittenHypothesis(
            parse, root_place, evidence, token, DOUBTFUL if self._is_outdated[hypothesis] else 1.0
        )

    def _allomorphs(self, hypothesis: int, morphemes: slice) -> list[Allomorph]:
        """Those of a hypothesis that was built, with the forms that they have in this word."""
        parses = self._search.parses
        allomorphs: list[Allomorph] = parses.inventory.allomorphs.object[parses.allomorphs[morphemes]].tolist()
        root_place = parses.root_place[hypothesis]
        root = allomorphs[root_place]
        # A root that this project writes in an underlying form keeps it, however it is spelled here.
        is_guessed = self._search.hypotheses.kind[hypothesis] in GUESSED_ROOT_KINDS
        if is_guessed and parses.inventory.segmented and root.form == root.surface:
            allomorphs[root_place] = root._replace(form=self._form_of_root(hypothesis, root.form))
        words = self._search.words
        if (lifting := parses.word[hypothesis] - words.first_rest) >= 0:
            copied = words.liftings.letters[lifting].strip(HYPHEN)
            return [one._replace(form=copied) if one.form == COPIED else one for one in allomorphs]
        return allomorphs

    def _is_only_in_dictionary(self, root: int) -> bool:
        morphology = self._search.morphology
        return morphology.is_listed[MorphemeRole.ROOT, root] and not morphology.uses[:, MorphemeRole.ROOT, root].any()

    def _form_of_root(self, hypothesis: int, known_form: str) -> str:
        """Its letters, with the change undone that most roots like it undergo before this affix.

        A known root keeps its form if it differs from these letters as other roots differ from their forms.
        """
        parses = self._search.parses
        row = slice(hypothesis, hypothesis + 1)
        [surface] = parses.letters.substrings(parses.root.start[row], parses.root.end[row])
        surface = surface.strip(HYPHEN) or surface  # the word's own hyphen stands between two morphemes
        if known_form:
            change = SpellingChanges.between(objects([surface]), objects([known_form]))
            if self._search.counts["inner affix by change of root"].total(change.hash).any():
                return known_form
        context = int(self._ending_context[hypothesis])
        if context not in self._usual_changes:
            self._usual_changes[context] = _usual_change(self._search.counts, context)
        letters_removed, added = self._usual_changes[context]
        if letters_removed >= len(surface):
            return surface
        return surface[: len(surface) - letters_removed] + added


def _parse_of(allomorphs: list[Allomorph], root_place: int, token: Token) -> Parse:
    """With the marks between the morphemes, and those of a word that is itself a clitic."""
    first_mark = CLITIC if token.key.startswith(CLITIC) else ""
    last_mark = CLITIC if token.key.endswith(CLITIC) else ""
    marks = [allomorph.mark for place, allomorph in enumerate(allomorphs) if place != root_place]
    pairs = zip(allomorphs, [first_mark, *marks], strict=True)
    parts = [ParsePart(allomorph.form, allomorph.gloss, lead) for allomorph, lead in pairs]
    parts[-1] = parts[-1]._replace(trail=last_mark)
    return tuple(parts)


def _usual_change(counts: Counts, ending_context: int) -> _EndingChange:
    roots = counts["root by ending"].outcomes(np.array([ending_context])).outcome
    changes: Counter[_EndingChange] = Counter()
    for root in counts.inventory.allomorphs.object[roots]:
        shared = Prefix.similarity(root.surface, root.form)
        changes[_EndingChange(len(root.surface) - shared, root.form[shared:])] += 1
    for change, times in changes.items():
        if times >= _LEAST_ROOTS_WITH_CHANGE and times > _LEAST_SHARE_WITH_CHANGE * changes.total():
            return change
    return _EndingChange()
