"""Which glosses are grammatical labels, in a corpus that does not write those in capitals: `pl`, `$pl` or `_pl`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.model import MARKS, Sentence, Word
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import fold, peel, translation_words

_PIECE = re.compile(r"[^\W_]+")
_MARK = re.compile(r"[$_@%#&^*+§!](?=[^\W_])")
_BETWEEN_LABELS = re.compile(r"[\s.:;,_/\\>+|()\[\]]+")
SENTENCES = 3000  # that are enough to learn from
_CAPITALS = 0.5  # a corpus in which this share of the likely labels are in capitals needs nothing more
_MARKED = 0.3  # the share of the affixes' glosses that carry a mark, if it is the mark of labels
_MOSTLY = 0.6  # the share of a label's uses that are on affixes
_TRANSLATED = 0.2  # a piece that its sentence's translation holds so often is a word
_SEEN = 3  # the uses from which a piece can be judged
# A short piece that is used often and never translated is a label, if translations hold this share of all pieces.
_FREQUENT, _ABBREVIATION, _SAME_LANGUAGE = 10, 5, 0.5
_START = 4  # letters by which a gloss is known again in a translation, whatever its ending
# Those of the Leipzig rules and some other common ones, without any that are English words too, such as `all`.
_STANDARD = frozenset(
    "abl abs acc adj adv agr antip aor appl aux ben caus clf cnj com comp compl cond conj cop cvb dat decl def dem det "  # noqa: SIM905
    "dist distr du dur emph erg evid excl f foc fut gen imp incl ind indf inf ins instr intr ipfv irr loc m masc fem "
    "n neg nmlz nom obj obl pfv pl poss pred prep prf prog proh pron prox prs pst ptcp purp q quot recp refl rel res "
    "sbj sbjv sg tr voc".split()
)


class Glossed(NamedTuple):
    """A sentence, as far as it shows which glosses are labels."""

    words: Sequence[Sequence[str]]  # each word's glosses, one for each morpheme
    translation: Sequence[str]


@dataclass(frozen=True)
class Labels:
    """A corpus's labels. Those in capitals are known without it, so the empty value serves where there is no corpus."""

    pieces: frozenset[str] = frozenset()
    mark: str = ""  # what follows it in a gloss is a label

    def capitalised(self, gloss: str) -> str:
        """The gloss as it would be in a corpus with labels in capitals."""
        return _capitalised(self, gloss) if self.pieces or self.mark else gloss

    def is_label(self, gloss: str) -> bool:
        return leipzig.is_label(self.capitalised(gloss))

    def stem_rank(self, form: str, gloss: str) -> tuple[bool, int]:
        return leipzig.stem_rank(form, self.capitalised(gloss))

    def runs(self, gloss: str) -> list[tuple[str, bool]]:
        """A gloss in pieces, each with whether it is a label, to be set in small capitals."""
        own, capitalised = leipzig.label_runs(gloss), leipzig.label_runs(self.capitalised(gloss))
        if len(own) != len(capitalised):
            return own  # a letter's capital has a combining accent
        return [(piece, is_label) for (piece, _), (_, is_label) in zip(own, capitalised, strict=True)]


@lru_cache(maxsize=2**16)
def _capitalised(labels: Labels, gloss: str) -> str:
    if labels.mark:
        # An underscore also stands for a space, so a mark counts only where no letter is before it.
        marked = rf"(?<![^\W_]){re.escape(labels.mark)}[^\s\-=~<>]+"
        return re.sub(marked, lambda label: label[0].upper(), gloss)
    return _PIECE.sub(lambda piece: piece[0].upper() if piece[0] in labels.pieces else piece[0], gloss)


def label_key(label: str) -> str:
    """A label without its case, and without a sign such as that of `$pl`."""
    return fold(peel(label)[1] or label)


def label_keys(gloss: str) -> set[str]:
    """The keys of a whole gloss and of its parts."""
    return {label_key(label) for label in (gloss, *_BETWEEN_LABELS.split(gloss)) if label}


@lru_cache(maxsize=2**16)
def labels_in(gloss: str, labels: Labels) -> tuple[str, ...]:
    """The grammatical labels in a gloss, as they are written there. `I` is a word, and a bare number is a label."""
    return tuple(piece for piece in pieces_of(gloss) if piece != "I" and labels.is_label(piece))


def pieces_of(gloss: str) -> list[str]:
    """Each of its words and labels, once."""
    return list(dict.fromkeys(piece.strip(MARKS) for piece in _BETWEEN_LABELS.split(gloss)))


def labels_of(sentences: Sequence[Sentence]) -> Labels:
    """The labels that people's glosses show."""
    glossed = [sentence for sentence in sentences if not sentence.problem and any(w.glossed for w in sentence.words)]
    return learned(
        Glossed([_glosses(word) for word in sentence.words if word.glossed], translation_words(sentence.translation()))
        for sentence in sample(glossed, SENTENCES)
    )


def _glosses(word: Word) -> list[str]:
    return [morpheme.gloss for morpheme in word.morphemes] or [gloss for _, gloss, _ in leipzig.cut(word.gloss)]


def learned(glossed: Iterable[Glossed]) -> Labels:
    """Labels are what glosses affixes: either all with one mark, or else pieces that seldom gloss anything else."""
    sentences = list(glossed)
    stems, affixes = _stems_and_affixes(dict.fromkeys(tuple(word) for words, _ in sentences for word in words))
    marks = Counter(found[0] for found in map(_MARK.match, affixes) if found)
    for mark, count in marks.most_common(1):
        if count >= max(_MARKED * len(affixes), _SEEN):
            return Labels(mark=mark)
    on_affixes = Counter(_PIECE.findall(" ".join(affixes)))
    uses = on_affixes + Counter(_PIECE.findall(" ".join(stems)))
    standard = {piece for piece in uses if piece.lower() in _STANDARD}
    bound = {piece for piece, count in on_affixes.items() if count >= max(_MOSTLY * uses[piece], _SEEN)}
    likely = standard | bound
    if sum(uses[piece] for piece in likely if piece.isupper()) >= _CAPITALS * sum(uses[piece] for piece in likely):
        return Labels()
    translated, untranslated = _by_translations(sentences)
    numbered = {piece for piece in uses if any(map(str.isdigit, piece))}
    pieces = (likely - translated) | untranslated | numbered
    return Labels(frozenset(piece for piece in pieces if piece != piece.upper()))


def _stems_and_affixes(words: Iterable[Sequence[str]]) -> tuple[list[str], list[str]]:
    """Stems are an open class, so a word's stem is the morpheme that is found in the fewest different words."""
    words = list(words)
    counts = Counter(gloss for word in words for gloss in word)
    stems, affixes = list[str](), list[str]()
    for word in filter(None, words):
        stem, *others = sorted(word, key=lambda gloss: (counts[gloss], -len(gloss)))
        stems.append(stem)
        affixes += others
    return stems, affixes


def _by_translations(sentences: Iterable[Glossed]) -> tuple[set[str], set[str]]:
    """The pieces that translations show to be words, as `and` on a clitic is, and those that they show not to be."""
    uses, found = Counter[str](), Counter[str]()
    for words, translation in (sentence for sentence in sentences if sentence.translation):
        starts = {word.lower()[:_START] for word in translation}
        pieces = {piece for word in words for gloss in word for piece in _PIECE.findall(gloss)}
        uses.update(pieces)
        found.update(piece for piece in pieces if piece.lower()[:_START] in starts)
    translated = {piece for piece, count in found.items() if count >= _TRANSLATED * uses[piece]}
    if len(translated) < _SAME_LANGUAGE * len(uses):
        return translated, set()
    frequent = (piece for piece, count in uses.items() if count >= _FREQUENT and len(piece) <= _ABBREVIATION)
    return translated, {piece for piece in frequent if not found[piece]}
