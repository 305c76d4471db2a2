"""A corpus's own spelling: which symbols, such as `+`, `#` or a comma, its glossed words use as letters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from igtassist.igt.model import MARKS, Kind, Sentence, Word
from igtassist.igt.spelling import fold, is_punctuation, kind_of, peel

# These stand for other things on a morpheme line: boundaries, infixes, failed parses and silent parts.
_NOTATION = MARKS + "–<>*()[]{}"
_ZERO_WIDTH_SPACE = "\u200b"  # how Thai and Khmer texts mark the ends of words
# A symbol is only a stray mark on the morpheme line if this share of its morphemes also occur without it.
_STRAY = 0.25
_SELDOM_LETTERS = '.,;…"“”„«»'  # these are letters only where they cannot be punctuation
_GLOTTAL_STOPS = "?!"  # and these also if they are at the edge of so many words in mid-sentence:
_MID_SENTENCE = 2


@dataclass(frozen=True)
class Orthography:
    letters: str = ""  # symbols that are always letters
    # Morphemes with a symbol that is also used as punctuation. It is a letter in words that start or end with them.
    morphs: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.letters or self.morphs)

    def __or__(self, other: "Orthography") -> "Orthography":
        letters = "".join(sorted({*self.letters, *other.letters}))
        return Orthography(letters, tuple(sorted({*self.morphs, *other.morphs})))

    def letters_in(self, token: str) -> str:
        if not self.morphs or token.isalnum():
            return self.letters
        key = fold(token)
        at_edges = (morph for morph in self.morphs if key.startswith(morph) or _ends_with(key, morph))
        return self.letters + "".join(sorted({symbol for morph in at_edges for symbol in _symbols(morph)}))

    def peel(self, token: str, keep: str = "") -> tuple[str, str, str]:
        """The punctuation before a word, the word, and the punctuation after it."""
        return peel(token, keep + self.letters_in(token))

    def key(self, form: str) -> str:
        """What two occurrences of one word have in common."""
        return fold(self.peel(form)[1])

    def kind_of(self, token: str) -> Kind:
        kind = kind_of(token)
        is_spelled = kind is Kind.FILLER and any(map(str.isalnum, token)) and token[0] in self.letters_in(token)
        return Kind.WORD if is_spelled else kind

    def tokenise(self, text: str) -> list[Word]:
        """Cut a sentence into words and punctuation, changing no spelling."""
        words = []
        for token in text.replace(_ZERO_WIDTH_SPACE, " ").split():
            pieces = self.peel(token, MARKS) if self.kind_of(token) is Kind.WORD else (token,)
            words += [Word(piece, kind=self.kind_of(piece)) for piece in pieces if piece]
        return words


def _ends_with(token: str, morph: str) -> bool:
    return token.endswith(morph) or peel(token, _symbols(morph))[1].endswith(morph)


@lru_cache(maxsize=2**17)
def _symbols(text: str) -> str:
    return "".join(c for c in text if is_punctuation(c) and c not in _NOTATION and not c.isspace())


def _senses(word: Word) -> Iterable[tuple[str, str]]:
    """The spelled and glossed parts of a word. Where it has no morphemes, that is the word itself."""
    parts = [(m.form, m.gloss) for m in word.morphemes] or [(word.form, word.gloss)]
    for form, gloss in parts:
        if gloss and gloss != form and any(map(str.isalnum, form)):
            yield fold(form), gloss


def _is_placed_as_letter(symbol: str, uses: int, closing: int, *, is_meant: bool) -> bool:
    """Whether a symbol stands where a letter would. `closing` of its uses end a sentence.

    `is_meant`: it is also found where it cannot be punctuation, as within a word.
    """
    if symbol in _GLOTTAL_STOPS and is_meant:
        return True
    if symbol in _GLOTTAL_STOPS and uses - closing < _MID_SENTENCE:
        return False
    return 2 * closing <= uses and (is_meant or symbol not in _SELDOM_LETTERS)


def orthography_of(sentences: Sequence[Sentence]) -> Orthography:
    """The spelling that the glossed words show."""
    uses: Counter[tuple[str, str]] = Counter()  # of each morpheme with a symbol, with its gloss
    closing: Counter[str] = Counter()  # how often a symbol closes the last word of a sentence
    mid_sentence: set[str] = set()  # the morphemes with a symbol that does not close their sentence
    as_punctuation: Counter[str] = Counter()
    unsegmented: set[str] = set()
    within_words: set[str] = set()  # or at their start, for the marks that only ever end a sentence
    for sentence in sentences:
        for word in sentence.words:
            if word.form.isalnum():
                continue
            senses = [(form, gloss) for form, gloss in _senses(word) if _symbols(form)]
            spelled = {symbol for form, _ in senses for symbol in _symbols(form)}
            uses.update(sense for sense in senses if set(_symbols(sense[0])) & set(word.form))
            within_words |= spelled & {*peel(word.form)[1], *(c for c in word.form[:1] if c in _GLOTTAL_STOPS)}
            if word.morphemes or not word.is_word:
                as_punctuation.update(set(_symbols(word.form)) - spelled)
            else:
                unsegmented |= spelled
            closes = spelled & {word.form[-1:]} if word is sentence.words[-1] else set()
            closing.update(closes)
            mid_sentence.update(form for form, _ in senses if form[-1] not in closes)
    if not uses:
        return Orthography()
    known = {sense for sentence in sentences for word in sentence.words for sense in _senses(word)}
    known_forms = {form for form, _ in known}
    letters, morphs = [], set[str]()
    for symbol in sorted({symbol for form, _ in uses for symbol in _symbols(form)}):
        own = {(form, gloss): count for (form, gloss), count in uses.items() if symbol in form}
        total = sum(own.values())
        stray = sum(
            n
            for (form, gloss), n in own.items()
            if symbol in gloss or (form.strip(symbol) != form and (form.strip(symbol), gloss) in known)
        )
        # A word that nobody has segmented keeps its punctuation anyway, so there only a symbol within it counts.
        within = any(symbol in peel(form)[1] for form, _ in own)
        if stray >= _STRAY * total or (symbol in unsegmented and not within):
            continue
        # Where morphs leave out the commas and full stops of the text, a comma that one does have is meant.
        is_meant = symbol == "," and as_punctuation[symbol] > 0 and not closing["."]
        if not _is_placed_as_letter(symbol, total, closing[symbol], is_meant=is_meant or symbol in within_words):
            continue
        if as_punctuation[symbol] or symbol in unsegmented:
            at_edges = {form for form, _ in own if form.strip(symbol) != form and symbol not in unsegmented}
            morphs.update(form for form in at_edges & mid_sentence if form.strip(symbol) not in known_forms)
        else:
            letters.append(symbol)
    return Orthography("".join(letters), tuple(sorted(morphs)))
