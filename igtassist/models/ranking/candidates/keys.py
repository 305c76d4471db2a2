"""What candidates in different sentences can have in common."""

from dataclasses import dataclass

from igtassist.models.ranking.arrays import Array, Rows


@dataclass
class CandidateKeys(Rows):
    """A row is a candidate, reduced to what other candidates can agree with and what its confidence depends on."""

    target: Array
    sentence_hash: Array  # the same for a sentence that is repeated, which is no second opinion
    word_hash: Array
    gloss_line_hash: Array
    affixes_hash: Array
    root_hash: Array  # its letters
    root_start_hash: Array
    lexeme_hash: Array  # the root gloss's main one, or the whole gloss if it has none
    aligned_word_hash: Array  # in this sentence, or 0
    is_unseen_word: Array
    has_new_root: Array
    has_guessed_root: Array
