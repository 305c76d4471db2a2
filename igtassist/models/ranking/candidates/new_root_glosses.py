"""Glosses for the new roots in a text, from every `GlossSource`, and in the project's patterns."""

from dataclasses import dataclass, replace

import numpy as np

from igtassist.igt.spelling import fold
from igtassist.models.ranking.arrays import (
    Array,
    Rows,
    deduplicate,
    group_max,
    hash_of,
    ints,
    join,
    join_unsorted,
    objects,
    pack,
    top_k,
)
from igtassist.models.ranking.candidates.draft import DraftGlossing
from igtassist.models.ranking.candidates.hypotheses import Hypotheses
from igtassist.models.ranking.candidates.kinds import ATTESTED_KINDS, GlossSource
from igtassist.models.ranking.candidates.patterns import BARE, GlossPatterns
from igtassist.models.ranking.candidates.table import Candidates
from igtassist.models.ranking.candidates.translation_glosses import TranslationGlossSearch
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import LEXEME_MARK, Glosses, main_lexeme
from igtassist.models.ranking.counts.tally import ANY
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translations import NOWHERE

# Candidates with a new root, for one token.
_MOST_FOR_AN_UNSEEN_WORD = 32
_MOST_FOR_A_SEEN_WORD = 5
_TRANSLATION_BEAM = 5.0
# These give a lexeme, which is put into the project's patterns. The other sources give a whole gloss.
_LEXEME_SOURCES = (GlossSource.LEMMA, GlossSource.WORD, GlossSource.VARIANT)
_PATTERN_WEIGHT = 0.7
# Variants.
_VARIANT_LIKENESS_WEIGHT = 4
_VARIANT_COST = 4.5
# Glosses that owe nothing to the sentence cannot tell where the root ends, so only likely roots get them.
_LIKELY_ROOT_BEAM = 2.5
_COPY_WITH_AFFIXES_COST = 0.5
_SMALL_LETTER_COPY_COST = 2.5
_FIRST_WORD_NAME_COST = 1.5  # its capital may only start the sentence
_MOST_SHARED_GLOSSES = 3
_LEAST_SHARING_ROOTS = 4
_SHARE_WEIGHT = 0.8
_GUESS_COST = 1.0


@dataclass
class GlossProposals(Rows):
    """A row is a candidate with a new root, whose gloss is still a text and a pattern. See `Candidates`."""

    token: Array
    hypothesis: Array
    text: Array  # the gloss, or the lexeme to put into the pattern
    pattern: Array
    source: Array
    position: Array
    fit: Array
    likeness: Array
    rough_score: Array

    @classmethod
    def for_roots(
        cls,
        roots: Candidates,
        *,
        text: Array,
        source: Array | GlossSource,
        rough_score: Array,
        position: Array | int = NOWHERE,
        fit: Array | float = 0.0,
        likeness: Array | float = 0.0,
    ) -> "GlossProposals":
        """One proposal for each of some open roots. `text` is an array of strings; see `Candidates` for the rest."""
        return cls.of(
            token=roots.token,
            hypothesis=roots.hypothesis,
            text=text,
            pattern=BARE,
            source=source,
            position=position,
            fit=fit,
            likeness=likeness,
            rough_score=rough_score,
        )


@dataclass
class NewRootGlossSearch:
    """The search for new roots' glosses in one text, with a method for each source."""

    counts: Counts
    text: TextTables
    hypotheses: Hypotheses
    draft: DraftGlossing
    patterns: GlossPatterns
    open_roots: Candidates  # the `NEW_ROOT` hypotheses at each token, whose roots are still blank
    glossed_roots: Candidates  # all other hypotheses at each token

    def find(self) -> tuple[Candidates, Glosses]:
        """The best few candidates with a new root for each token, and a table of glosses that has theirs too."""
        likely_roots = self._likely_roots()
        from_each_source = [
            self._from_translation(),
            self._variants(),
            *self._copies(likely_roots),
            *self._shared_glosses(likely_roots),
            self._guessed_elsewhere(),
        ]
        proposals = self._in_patterns(GlossProposals.concatenate(from_each_source))
        best = top_k(proposals.token, proposals.rough_score, self._limit(proposals.hypothesis))
        # A guess may only repeat what this sentence suggests, and then the sentence is the better witness.
        best = best[np.argsort(proposals.source[best] == GlossSource.UNGLOSSED_TEXT, kind="stable")]
        return self._as_candidates(proposals[best])

    def _limit(self, hypothesis: Array) -> Array:
        is_seen = self.hypotheses.word_uses[hypothesis] > 0
        return np.where(is_seen, _MOST_FOR_A_SEEN_WORD, _MOST_FOR_AN_UNSEEN_WORD)

    def _likely_roots(self) -> Candidates:
        """The open roots that are near their token's best, or are the whole word."""
        roots = self.open_roots
        best = group_max(roots.token, roots.rough_score, len(self.text.tokens), floor=-np.inf)
        is_whole_word = self.hypotheses.parses.size[roots.hypothesis] == 1
        return roots[(roots.rough_score > best[roots.token] - _LIKELY_ROOT_BEAM) | is_whole_word]

    # The sources.

    def _from_translation(self) -> GlossProposals:
        """The best pairs of an open root and a gloss that the translation suggests for its token."""
        roots = self.open_roots
        search = TranslationGlossSearch(self.counts, self.text, self.draft, self.patterns)
        glosses = search.find(np.unique(roots.token))
        root, gloss = join(roots.token, glosses.token)
        score = roots.rough_score[root] + glosses.rough_score[gloss]
        best = top_k(roots.token[root], score, self._limit(roots.hypothesis[root]), _TRANSLATION_BEAM)
        glosses = glosses[gloss[best]]
        return GlossProposals.for_roots(
            roots[root[best]],
            text=glosses.text,
            source=glosses.source,
            rough_score=score[best],
            position=glosses.position,
            fit=glosses.fit,
            likeness=glosses.likeness,
        )

    def _variants(self) -> GlossProposals:
        """Where a known root with labels has the same letters and affixes: its lexeme, for `go.PST` beside `go.PRS`."""
        inventory = self.counts.inventory
        glosses = inventory.glosses
        parses = self.hypotheses.parses
        has_labels = (glosses.lexeme_count > 0) & (glosses.pattern_hash != self.patterns.hash[BARE])
        is_built = ~np.isin(self.hypotheses.kind, ATTESTED_KINDS)
        known = self.glossed_roots[is_built[self.glossed_roots.hypothesis] & has_labels[self.glossed_roots.root_gloss]]

        all_but_root_gloss = hash_of(parses.root.start, parses.root.end, parses.affixes_hash)
        known_row, open_row = join_unsorted(
            hash_of(known.token, all_but_root_gloss[known.hypothesis]),
            hash_of(self.open_roots.token, all_but_root_gloss[self.open_roots.hypothesis]),
        )
        known = known[known_row]
        roots = self.open_roots[open_row]
        likeness = self.hypotheses.root_likeness[known.hypothesis]
        return GlossProposals.for_roots(
            roots,
            text=objects(main_lexeme(gloss, inventory.labels) for gloss in glosses.text[known.root_gloss]),
            source=GlossSource.VARIANT,
            rough_score=roots.rough_score + _VARIANT_LIKENESS_WEIGHT * likeness - _VARIANT_COST,
            likeness=likeness,
        )

    def _copies(self, roots: Candidates) -> list[GlossProposals]:
        """A loan or a name is its own gloss: in small letters, and as it is written if it has a capital."""
        tokens = self.text.tokens
        parses = self.hypotheses.parses
        root = parses.root[roots.hypothesis]
        letters = objects(parses.letters.substrings(root.start, root.end))
        score = roots.rough_score - _COPY_WITH_AFFIXES_COST * (parses.size[roots.hypothesis] > 1)
        loans = GlossProposals.for_roots(
            roots, text=letters, source=GlossSource.COPY, rough_score=score - _SMALL_LETTER_COPY_COST, likeness=1.0
        )
        names = replace(loans, rough_score=score - _FIRST_WORD_NAME_COST * (tokens.place[roots.token] == 0))
        names = names[tokens.is_capitalised[roots.token]]
        words = [tokens.objects[token].text for token in names.token.tolist()]
        names.text = objects(map(_as_written, names.text, words))
        return [loans, names]

    def _shared_glosses(self, roots: Candidates) -> list[GlossProposals]:
        """Some projects give many different roots one gloss, such as `NAME`."""
        seen = self.counts["root gloss"].outcomes(ANY)
        commonest = top_k(seen.asked, seen.times, _MOST_SHARED_GLOSSES)
        commonest = commonest[seen.times[commonest] >= _LEAST_SHARING_ROOTS]
        log_shares = np.log(seen.times[commonest] / self.counts["root gloss"].grand_total)
        return [
            GlossProposals.for_roots(
                roots,
                text=objects([self.counts.inventory.glosses.text[gloss]]),
                source=GlossSource.SHARED_GLOSS,
                rough_score=roots.rough_score + _SHARE_WEIGHT * log_share,
                fit=log_share,
            )
            for gloss, log_share in zip(seen.outcome[commonest], log_shares, strict=True)
        ]

    def _guessed_elsewhere(self) -> GlossProposals:
        """The glosses that the same letters were given in the unglossed text."""
        guesses = self.counts.guesses
        root, guess = join(self.hypotheses.parses.root_surface_hash[self.open_roots.hypothesis], guesses.root_hash)
        roots = self.open_roots[root]
        support = guesses.root_support[guess]
        return GlossProposals.for_roots(
            roots,
            text=guesses.root_gloss[guess],
            source=GlossSource.UNGLOSSED_TEXT,
            rough_score=roots.rough_score + np.log(support / (support + 1)) - _GUESS_COST,
        )

    # From proposals to candidates.

    def _in_patterns(self, proposals: GlossProposals) -> GlossProposals:
        """Each lexeme in each pattern that suits its root's affixes, and the whole glosses as they are."""
        is_lexeme = np.isin(proposals.source, _LEXEME_SOURCES)
        lexemes = proposals[is_lexeme]
        hypotheses, numbers = np.unique(lexemes.hypothesis, return_inverse=True)
        likely = self.patterns.likely(self.hypotheses.parses.inner_affix_hashes[:, hypotheses])
        lexeme_row, pattern_row = join(numbers, likely.asked)
        patterned = lexemes[lexeme_row]
        patterned.pattern = likely.pattern[pattern_row]
        patterned.rough_score += _PATTERN_WEIGHT * likely.score[pattern_row]
        return GlossProposals.concatenate([patterned, proposals[~is_lexeme]])

    def _as_candidates(self, proposals: GlossProposals) -> tuple[Candidates, Glosses]:
        # Many proposals have the same text and pattern, so each different gloss is written out once.
        text_numbers: dict[str, int] = {}
        text_number = ints(text_numbers.setdefault(text, len(text_numbers)) for text in proposals.text.tolist())
        first, numbers = deduplicate(pack(text_number, proposals.pattern))
        pairs = zip(self.patterns.text[proposals.pattern[first]], proposals.text[first], strict=True)
        glosses = [pattern.replace(LEXEME_MARK, text) for pattern, text in pairs]
        inventory = self.counts.inventory.with_glosses(glosses)
        candidates = Candidates(
            token=proposals.token,
            hypothesis=proposals.hypothesis,
            root_gloss=ints(inventory.gloss_numbers[gloss] for gloss in glosses)[numbers],
            source=proposals.source,
            position=proposals.position,
            fit=proposals.fit,
            likeness=proposals.likeness,
            rough_score=proposals.rough_score,
        )
        return candidates, inventory.glosses


def _as_written(letters: str, word: str) -> str:
    """Some case-folded letters of a word, with the capitals that they have there."""
    start = fold(word).find(letters)
    return word[start : start + len(letters)] if start >= 0 else letters
