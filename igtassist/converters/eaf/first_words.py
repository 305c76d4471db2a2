"""Cutting sentences that have only a transcription into other words than the transcription's own."""

from collections.abc import Collection, Sequence

from igtassist.converters.eaf.fitting import glosses_whole_words, word_tier_for
from igtassist.converters.eaf.layout import Words
from igtassist.converters.eaf.reader import SentenceSource
from igtassist.converters.lines import bundle
from igtassist.converters.lines.fitting import row_for
from igtassist.igt import leipzig
from igtassist.igt.model import Line, Word
from igtassist.igt.spelling import kind_of

_HYPHENATED = 0.2  # the share of tokens with several morphs from which a tier is safely read as hyphenated


def cut(cuts: Sequence[tuple[SentenceSource, Sequence[Word]]], kept_lines: Collection[str]) -> None:
    """Give each sentence its words as they will be read, once they are on their tier."""
    by_tier: dict[Words | None, list[Word]] = {}
    for source, own in cuts:
        by_tier.setdefault(word_tier_for(source.layout), []).extend(own)
    for words, own in by_tier.items():
        if words and not words.tier.filled and glosses_whole_words(words, keeps_morphs=Line.MORPH in kept_lines):
            _hyphenate(words, own)
    for source, own in cuts:
        words = word_tier_for(source.layout)
        is_hyphenated = words and words.forms is words.tier
        source.sentence.words = [_hyphenated(w) if is_hyphenated else Word(w.form, kind=w.kind) for w in own]


def _hyphenate(words: Words, tokens: Sequence[Word]) -> None:
    """An empty tier of words with only their glosses beneath has no other place for morphs than the words."""
    if not words.forms and sum(len(word.morphemes) > 1 for word in tokens) > _HYPHENATED * len(tokens):
        words.forms = words.tier
        words.lines = {row_for(line, has_morph_line=False): tiers for line, tiers in words.lines.items()}


def _hyphenated(word: Word) -> Word:
    token = leipzig.segmentation(leipzig.on_a_line(word).morphemes) or word.form
    read = Word(bundle.unsegmented(token), kind=kind_of(token))
    bundle.analyse(read, token, "")
    bundle.drop_trivial(read)
    return read
