"""The search for candidates, put together: hypotheses for each word, then glosses for new roots in each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from igtassist.models.examples import Example
from igtassist.models.ranking.arrays import Array, first_of_each, hash_of, join
from igtassist.models.ranking.candidates.draft import DraftGlossing
from igtassist.models.ranking.candidates.hypotheses import Hypotheses, find_hypotheses
from igtassist.models.ranking.candidates.keys import CandidateKeys
from igtassist.models.ranking.candidates.kinds import GUESSED_ROOT_KINDS, GlossSource, ParseKind
from igtassist.models.ranking.candidates.new_root_glosses import NewRootGlossSearch
from igtassist.models.ranking.candidates.patterns import GlossPatterns
from igtassist.models.ranking.candidates.table import Candidates
from igtassist.models.ranking.candidates.word_alignment import WordAlignment
from igtassist.models.ranking.candidates.words import Targets, TargetWords, find_targets
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.events import ParseSummaries
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.morphology import Morphology
from igtassist.models.ranking.counts.parses import Parses
from igtassist.models.ranking.counts.root_spelling import NewRootModel
from igtassist.models.ranking.counts.text import TextTables
from igtassist.models.ranking.counts.translations import NOWHERE, at_positions

_ROOT_START_LETTERS = 3  # roots that begin alike count as one, since where a new root ends is often in doubt


@dataclass
class SearchResult:
    """The candidates for a text, with all that the search worked out on the way. The features are made of this."""

    # What is known of the corpus.
    counts: Counts
    morphology: Morphology
    patterns: GlossPatterns
    # The text.
    text: TextTables
    targets: Targets
    words: TargetWords
    new_root_model: NewRootModel  # over the letters of `words`
    # What was found.
    hypotheses: Hypotheses  # in order of word
    draft: DraftGlossing
    open_roots: Candidates  # the `NEW_ROOT` hypotheses at each token, before they had glosses
    glosses: Glosses  # those of the inventory, and after them the new ones
    candidates: Candidates  # in order of token, with at least one for each target

    @property
    def parses(self) -> Parses:
        """Of the hypotheses."""
        return self.hypotheses.parses

    @cached_property
    def candidate_target(self) -> Array:
        """For each candidate, its row in `targets`."""
        return np.searchsorted(self.targets.token, self.candidates.token)

    @cached_property
    def candidate_sentence(self) -> Array:
        return self.text.tokens.sentence[self.candidates.token]

    @cached_property
    def alignment(self) -> WordAlignment:
        return WordAlignment(self.counts, self.glosses, self.text, self.parses, self.candidates)

    @cached_property
    def summaries(self) -> ParseSummaries:
        """A row for each candidate."""
        root_gloss_hash = self.glosses.hash[self.candidates.root_gloss]
        hypothesis = self.candidates.hypothesis
        return ParseSummaries.of_parses(self.parses, hypothesis, root_gloss_hash, self.alignment.position)

    @cached_property
    def keys(self) -> CandidateKeys:
        """A row for each candidate."""
        parses = self.parses
        tokens = self.text.tokens
        hypothesis = self.candidates.hypothesis
        start_end = np.minimum(parses.root.end, parses.root.start + _ROOT_START_LETTERS)
        lexeme = np.where(self.glosses.lexeme_count > 0, self.glosses.main_lexeme_hash, self.glosses.hash)
        aligned_word = at_positions(self.text.translations.word_in_sentence_hash, self.alignment.position, otherwise=0)
        kind = self.hypotheses.kind
        return CandidateKeys(
            target=self.candidate_target,
            sentence_hash=tokens.sentence_hashes[self.candidate_sentence],
            word_hash=tokens.word_hash[self.candidates.token],
            gloss_line_hash=self.summaries.gloss_line_hash,
            affixes_hash=parses.affixes_hash[hypothesis],
            root_hash=parses.root_surface_hash[hypothesis],
            root_start_hash=parses.letters.plain_hash_between(parses.root.start, start_end)[hypothesis],
            lexeme_hash=lexeme[self.candidates.root_gloss],
            aligned_word_hash=aligned_word,
            is_unseen_word=(self.hypotheses.word_uses == 0)[hypothesis],
            has_new_root=(kind == ParseKind.NEW_ROOT)[hypothesis],
            has_guessed_root=np.isin(kind, GUESSED_ROOT_KINDS)[hypothesis],
        )


def find_candidates(counts: Counts, examples: Sequence[Example]) -> SearchResult:
    """Stage 2: the candidates for each token of some sentences that no person has glossed."""
    text = TextTables(examples, counts.translation_language)
    targets, words = find_targets(counts, text.tokens.objects)
    morphology = Morphology(counts)
    new_root_model = NewRootModel(counts, words.letters)
    hypotheses = find_hypotheses(morphology, new_root_model, words)

    at_tokens = _at_each_token(hypotheses, targets)
    has_new_root = hypotheses.kind[at_tokens.hypothesis] == ParseKind.NEW_ROOT
    open_roots = at_tokens[has_new_root]
    glossed_roots = at_tokens[~has_new_root]
    draft = DraftGlossing(counts, text, hypotheses, targets)
    patterns = GlossPatterns(counts)
    gloss_search = NewRootGlossSearch(counts, text, hypotheses, draft, patterns, open_roots, glossed_roots)
    new_roots, glosses = gloss_search.find()

    # Of a token's candidates with the same glosses the first stays, so a known root prevails over a new one.
    candidates = Candidates.concatenate([glossed_roots, new_roots])
    candidates = candidates[first_of_each(hash_of(candidates.token, glossing_hash(candidates, hypotheses, glosses)))]
    return SearchResult(
        counts=counts,
        morphology=morphology,
        patterns=patterns,
        text=text,
        targets=targets,
        words=words,
        new_root_model=new_root_model,
        hypotheses=hypotheses,
        draft=draft,
        open_roots=open_roots,
        glosses=glosses,
        candidates=candidates[np.argsort(candidates.token, kind="stable")],
    )


def glossing_hash(candidates: Candidates, hypotheses: Hypotheses, glosses: Glosses) -> Array:
    """A hash of each candidate's glosses and of the marks between them."""
    parses = hypotheses.parses
    gloss_line = parses.gloss_line_hash_with(candidates.hypothesis, glosses.hash[candidates.root_gloss])
    return hash_of(gloss_line, parses.marks_hash[candidates.hypothesis])


def _at_each_token(hypotheses: Hypotheses, targets: Targets) -> Candidates:
    """Each hypothesis at each token of its word, with the root's gloss that it has."""
    target, hypothesis = join(targets.word, hypotheses.word)
    return Candidates.of(
        token=targets.token[target],
        hypothesis=hypothesis,
        root_gloss=hypotheses.parses.root.gloss[hypothesis],
        source=GlossSource.HYPOTHESIS,
        position=NOWHERE,
        fit=0.0,
        likeness=0.0,
        rough_score=hypotheses.rough_score[hypothesis],
    )
